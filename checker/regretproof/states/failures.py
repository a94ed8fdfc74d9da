"""Runs on which a claim fails, at a fixed n and T. They are yet to be replayed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ..base.budget import Budget, Exhausted
from ..exact.numbers import Undecided, sign
from ..exact.witness import Witness
from ..language.system import Claim
from .endings import Endings
from .graph import StateGraph
from .greedy import GreedySearch, has_greedy_adversaries
from .objectives import Objective, against
from .settings import Request, Setting, find_settings
from .support import unsupported
from .sweep import Sweep

NOTHING_COVERED = -1


@dataclass(frozen=True)
class FailureSearch:
    """A run that fails, or else the number of `rounds` up to which none does.

    That number is -1 if not even t = 0 was covered. `tried` has the values that inputs and parameters were given.
    """

    witness: Witness | None
    rounds: int
    tried: Mapping[str, Sequence[Fraction]]


def first_failure(claim: Claim, request: Request, rounds: int, budget: Budget) -> FailureSearch:
    """Try every run of up to `rounds` rounds, the shortest first."""
    (objective, strict), work = against(claim), budget.work
    if unsupported(objective):
        return FailureSearch(None, NOTHING_COVERED, {})
    settings, tried = find_settings(claim.scope, request, budget, in_order=objective.reads_order)
    if tried.undefined:
        return FailureSearch(tried.undefined, NOTHING_COVERED, tried.values)
    witness, limit = None, min(rounds, request.T)
    covered = NOTHING_COVERED if tried.stopped or tried.undecided else limit
    for setting in settings:
        share = Budget(work / len(settings), deadline=budget.deadline)
        found, depth = _first_in_setting(objective, strict, setting, limit, share)
        covered = min(covered, depth)
        if found:
            witness, limit = found, len(found.rounds) - 1
    return FailureSearch(witness, covered, tried.values)


def _first_in_setting(
    objective: Objective, strict: bool, setting: Setting, rounds: int, budget: Budget
) -> tuple[Witness | None, int]:
    horizon, covered = setting.request.T, NOTHING_COVERED
    with suppress(Exhausted, Undecided):
        budget.check()
        sweep = Sweep(StateGraph(objective, setting, budget))
        endings = Endings(sweep)
        for depth in range(rounds + 1):
            if depth:
                sweep.advance()
            with budget.waived():
                if witness := endings.flaw(depth, horizon):
                    return witness, covered
                if endings.span(depth, horizon).high >= 0:
                    path = sweep.best_paths([depth])[depth]
                    side = sign(endings.value(path, depth, horizon))
                    if side > 0 or (side == 0 and strict):
                        return sweep.witness(path), covered
            is_done = endings.covers(rounds)
            if not sweep.graph.undecided:
                covered = rounds if is_done else depth
            if is_done:
                break
    return None, covered


def greedy_failure(claim: Claim, request: Request, rounds: int, budget: Budget) -> Witness | None:
    """The shortest run of a greedy adversary on which floats say that the claim is false."""
    objective, _ = against(claim)
    if claim.kind == "step" or unsupported(objective) or not has_greedy_adversaries(objective):
        return None
    settings, _ = find_settings(claim.scope, request, budget)
    with suppress(Exhausted):
        for setting in settings:
            search = GreedySearch(objective, setting, min(rounds, request.T), budget, until_positive=True)
            if witness := search.shortest_positive():
                return witness
            budget.check()
    return None
