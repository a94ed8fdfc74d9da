"""Why the prover stopped at a claim: a gap of its own, or a claim above it that does not stand."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ..kernel.goals import Goal, Goals, Purpose, View
from ..kernel.terms import Sort
from ..language.system import Claim, System
from ..prove.attempts import Prover
from ..refute.limits import Limits
from ..refute.unreachable import breaking_state
from .verdicts import Evidence


def find_cause(evidence: Evidence, gathered: Mapping[str, Evidence], prover: Prover, limits: Limits) -> None:
    """A state is worth showing only if no claim above rules it out, whether or not that claim is proved."""
    claim, attempt = evidence.claim, evidence.attempt
    assert attempt and attempt.stuck
    evidence.cause_sought = True
    if not claim.scope.has_game:
        return
    above = [
        gathered[other.name]
        for other in prover.planner.visible(claim, prover.planner.claims)[0]
        if other not in attempt.at_hand
    ]
    # A theorem is seldom there for the sake of the claims below it, nor any claim for the sake of the algorithm.
    false = [each.claim for each in above if each.witness and each.claim.kind != "theorem"]
    if false and not claim.refute and attempt.stuck.purpose is not Purpose.DEFINED:
        evidence.rests_on = tuple(each.name for each in false)
        return
    search = _state_search(prover.system, claim, attempt.stuck, prover.kernel.goals(claim.scope), limits)
    evidence.state = search(known=attempt.at_hand)
    unproved = [
        each.claim for each in above if each.claim.scope.has_game and _is_open_apart_from(each, claim, gathered)
    ]
    if evidence.state and unproved:
        evidence.state = search(known=(*attempt.at_hand, *unproved))
        if not evidence.state and not claim.refute:
            evidence.rests_on = tuple(each.name for each in unproved)


def _is_open_apart_from(evidence: Evidence, claim: Claim, gathered: Mapping[str, Evidence]) -> bool:
    """Unproved, and not for want of `claim`: if two claims rested on each other, neither would show the cause."""
    behind = {evidence.claim.name}
    while more := {other for name in behind for other in gathered[name].lacks} - behind:
        behind |= more
    return bool(evidence.attempt and evidence.attempt.obstacle) and claim.name not in behind


def cannot_follow(
    system: System,
    limits: Limits,
    goals: Goals,
    goal: Goal,
    claim: Claim,
    above: Sequence[Claim],
    known: Sequence[Claim],
) -> bool:
    """Whether a glance finds a state that meets all that the prover has and breaks the goal, so that no work helps."""
    about_runs = [each for each in (claim, *known) if each.scope.has_game]
    if any(each.has_mean or each.scope not in (claim.scope, system.scope) for each in about_runs):
        return False
    after = [each for each in above if each in about_runs and each.kind != "step" and View.AFTER in goal.views]
    return bool(_state_search(system, claim, goal, goals, limits)(known=known, known_after=after, glance=True))


def _state_search(
    system: System, claim: Claim, goal: Goal, goals: Goals, limits: Limits
) -> Callable[..., tuple[tuple[str, str], ...]]:
    """It keeps to whole numbers, or to 0 and 1, for the state that the kernel knows to be so."""
    sorts = {name: goals.state.meaning.values[name].sort for name in claim.scope.state}
    whole, boolean = ([name for name in sorts if sorts[name] is sort] for sort in (Sort.WHOLE, Sort.BOOLEAN))
    return partial(breaking_state, system, claim, purpose=goal.purpose, whole=whole, boolean=boolean, limits=limits)
