"""For a false claim, the true one of the same file that it most resembles, and where the two differ."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from ..checking.results import ClaimResult, FileResult, Verdict
from ..language.building import both_ways, conjuncts, implication
from ..language.syntax import ZERO, Expr, Name
from ..language.system import Claim
from ..language.trees import children, reads, without_means
from .argument import is_false
from .spelling import outermost

_LEAST_LIKENESS = 0.5


def correction(file: FileResult, false: ClaimResult) -> ClaimResult | None:
    """A claim that holds, could stand in its place, and reads much the same. On a tie, the nearest in the text."""

    def likeness(other: ClaimResult) -> float:
        ratio = SequenceMatcher(None, _words(false.claim), _words(other.claim), autojunk=False).ratio()
        if other.claim.kind != false.claim.kind:
            return 0.8 * ratio
        has_the_subject = any(subject in _bounded(other.claim) for subject in list(_bounded(false.claim))[:1])
        return max(ratio, _LEAST_LIKENESS) if has_the_subject else ratio

    candidates = [
        each
        for each in file.claims
        if each.verdict in (Verdict.PROVED, Verdict.CHECKED)
        and not each.claim.refute
        and could_repair(each.claim, false.claim)
    ]
    best = max(candidates, key=lambda each: (likeness(each), -abs(each.claim.line - false.claim.line)), default=None)
    return best if best and likeness(best) >= _LEAST_LIKENESS else None


def could_repair(true: Claim, false: Claim) -> bool:
    """Whether it is of the same sort, bounds the same thing from the same side, and says more than the game does."""
    if _sort(true) != _sort(false) or _holds_of_any_learner(true):
        return False
    mine, theirs = _bounded(true), _bounded(false)
    if not (mine and theirs):
        return True
    if shared := mine.keys() & theirs.keys():
        return all(mine[side] & theirs[side] for side in shared)
    (left, *_), (other_left, *_) = mine, theirs
    return bool(mine[left] & theirs[other_left]) and reads(left) == reads(other_left)


def uncorrected(file: FileResult) -> Iterator[ClaimResult]:
    """The false theorems about the algorithm that their author took to be true, and that no claim corrects."""
    for each in filter(is_false, file.claims):
        claim = each.claim
        if claim.kind == "theorem" and claim.scope.has_game and not claim.refute and not correction(file, each):
            yield each


def _sort(claim: Claim) -> tuple[bool, bool, bool]:
    return claim.about_classes, claim.scope.has_game, claim.kind == "step"


def _bounded(claim: Claim) -> dict[Expr, set[str]]:
    """Each side that is no plain number, from left to right, and whether it has a ceiling (<), a floor (>) or both."""
    found: dict[Expr, set[str]] = {}
    for part in conjuncts(implication(claim.statement.value or claim.formula)[1]):
        for side, op, _ in both_ways(part):
            if reads(side):
                found.setdefault(side, set()).update("<>" if op == "==" else op[0])
    return found


def _holds_of_any_learner(claim: Claim) -> bool:
    """Such as `M <= t`, where no round costs more than 1."""
    game = claim.scope.game
    if not (game and game.averages):
        return False
    for side, op, bound in both_ways(implication(without_means(claim.statement.value or claim.formula))[1]):
        if isinstance(side, Name) and side.name in game.roles.scores and op == "<=" and bound in (Name("t"), Name("T")):
            return True
        if side == Name(game.roles.total or "") and op == ">=" and bound == ZERO:
            return True
    return False


def _words(claim: Claim) -> list[str]:
    return re.findall(r"\w+'?|[<>=!*]+|[^\s()\[\]]", claim.statement.text.partition(":")[2])


def differences(one: Expr, other: Expr) -> Iterator[Expr]:
    """The smallest parts of either tree, short of the whole, that would have to change to give the other."""
    if outermost(one) == outermost(other):
        for mine, theirs in zip(children(one), children(other), strict=True):
            if mine != theirs:
                yield from tuple(differences(mine, theirs)) or (mine, theirs)
