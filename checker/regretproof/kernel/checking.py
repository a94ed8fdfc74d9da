"""Checking a certificate. This module alone makes a Theorem.

Why it is sound: fix a run and argue by induction on t, and within one t on the order of the arguments. A claim read
"before" a round is known from the previous t; any other use is of an earlier argument. That shows each claim on every
run that is defined so far, and the safety goals then show that every allowed run is defined. A granted claim is
not shown but supposed, and every Theorem that rests on it, by any route, says so.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from ..language.system import Claim, Scope, System
from .arithmetic import refutes
from .derivations import Certificate, Derivation, Use, cites, rebuilt_line
from .formulas import Formula, instance
from .goals import Goal, Goals, View, applied, cited
from .ledger import LEDGER
from .terms import OutOfReach

_SEAL = object()


class Rejected(Exception):
    """A derivation does not show its goal."""


# Formulas that cannot hold together: a line's facts, and last its negation.
Leaf = tuple[Formula, ...]


@dataclass(frozen=True)
class Checked:
    """A goal, its derivation, and the leaves and the claims that this rests on."""

    goal: Goal
    derivation: Derivation
    leaves: tuple[Leaf, ...]
    cites: frozenset[str]


@dataclass(frozen=True)
class Theorem:
    """If the claims named in `granted` hold, this one is defined and true on every allowed run.

    Without a claim: the scope allows no round.
    """

    claim: Claim | None
    parts: tuple[Checked, ...]
    safety: tuple[Checked, ...]
    guarantees: tuple[Checked, ...]
    seal: object = field(repr=False)
    granted: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if self.seal is not _SEAL:
            raise TypeError("Only the kernel makes a Theorem.")


class Kernel:
    """Checks derivations about one file."""

    def __init__(self, system: System) -> None:
        self._claims = system.claims
        self._scopes = {claim.scope for claim in system.claims} | {system.scope}
        self._goals = cache(Goals)

    def goals(self, scope: Scope) -> Goals:
        if scope not in self._scopes:
            raise Rejected("the scope belongs to another file")
        return self._goals(scope)

    def check(self, certificate: Certificate) -> dict[str, Theorem | Rejected]:
        """For each claim argued, its Theorem or the reason why there is none."""
        claims = {argument.claim.name: argument.claim for argument in certificate.arguments}
        if len(claims) != len(certificate.arguments):
            raise Rejected("two arguments share a name")
        lemmas = {name: claim for name, claim in claims.items() if not claim.scope.has_game}
        outcomes: dict[str, Theorem | Rejected] = {}
        earlier: dict[str, Claim] = {}

        @cache
        def guarantees(scope: Scope) -> tuple[Checked, ...]:
            return self._check_all(self.goals(scope).of_guarantees(), certificate.guarantees.get(scope, ()), {}, {})

        @cache
        def safety(scope: Scope) -> tuple[Checked, ...]:
            usable = lemmas if scope.has_game else earlier
            return self._check_all(self.goals(scope).of_safety(), certificate.safety.get(scope, ()), usable, claims)

        for argument in certificate.arguments:
            claim, scope = argument.claim, argument.claim.scope
            try:
                # The prover may state invariants of its own, but a lemma goes to any terms, so it must be well typed.
                if not scope.has_game and claim not in self._claims:
                    raise Rejected("the file has no such lemma")
                if claim.granted and claim not in self._claims:
                    raise Rejected("the file grants no such claim")
                goals = [] if claim.granted else self.goals(scope).of_claim(claim, inductive=argument.inductive)
                parts = self._check_all(goals, argument.derivations, earlier, claims)
                is_guaranteed = any(uses_guarantee(part.goal, part.derivation) for part in parts + safety(scope))
                granted = frozenset({claim.name} if claim.granted else ())
                outcomes[claim.name] = Theorem(
                    claim, parts, safety(scope), guarantees(scope) if is_guaranteed else (), _SEAL, granted
                )
            except (Rejected, OutOfReach) as error:
                outcomes[claim.name] = Rejected(str(error))
            earlier[claim.name] = claim
        return _with_inherited_grants(_without_broken_supports(outcomes))

    def check_no_run(
        self, scope: Scope, derivations: Sequence[Derivation], guarantees: Sequence[Derivation] = ()
    ) -> Theorem:
        goals = self.goals(scope)
        parts = self._check_all(goals.of_no_run(), derivations, {}, {})
        needed = goals.of_guarantees() if any(uses_guarantee(part.goal, part.derivation) for part in parts) else []
        return Theorem(None, parts, (), self._check_all(needed, guarantees if needed else (), {}, {}), _SEAL)

    def _check_all(
        self,
        goals: list[Goal],
        derivations: Sequence[Derivation],
        earlier: Mapping[str, Claim],
        claims: Mapping[str, Claim],
    ) -> tuple[Checked, ...]:
        if len(goals) != len(derivations):
            raise Rejected("a goal has no derivation")
        pairs = zip(goals, derivations, strict=True)
        return tuple(self._check(goal, derivation, earlier, claims) for goal, derivation in pairs)

    def _check(
        self, goal: Goal, derivation: Derivation, earlier: Mapping[str, Claim], claims: Mapping[str, Claim]
    ) -> Checked:
        derivation = tuple(map(rebuilt_line, derivation))
        if not derivation or derivation[-1].formula != goal.formula:
            raise Rejected("the derivation does not end in the goal")
        shown: list[Formula] = []
        leaves = []
        for line in derivation:
            facts = [instance(read(use, goal, shown, earlier, claims), use.index) for use in line.uses]
            leaf = (*facts, ~line.formula)
            if not refutes(line.refutation, leaf):
                raise Rejected(f"line {len(shown) + 1} of a derivation was not confirmed")
            shown.append(line.formula)
            leaves.append(leaf)
        return Checked(goal, derivation, tuple(leaves), cites([derivation]))


def uses_guarantee(goal: Goal, derivation: Derivation) -> bool:
    uses = (use for line in derivation for use in line.uses if use.source == "given")
    return any(goal.givens[int(use.name)].guaranteed for use in uses)


def read(
    use: Use, goal: Goal, shown: list[Formula], earlier: Mapping[str, Claim], claims: Mapping[str, Claim]
) -> Formula:
    """What a use says, given the lines `shown` so far, the claims argued `earlier` and all `claims` argued."""
    found: Formula | None = None
    match use.source, use.name:
        case "given", int(number) if 0 <= number < len(goal.givens):
            found = goal.givens[number].formula
        case "line", int(number) if 0 <= number < len(shown):
            found = shown[number]
        case "mean", int(number) if 0 <= number < len(shown) and goal.averaging:
            found = goal.averaging.averaged(shown[number])
        case "rule", str(name) if name in LEDGER:
            found = LEDGER[name](*use.terms)
        case "lemma", str(name) if name in earlier and not earlier[name].scope.has_game:
            found = applied(earlier[name], use.terms)
        case View.BEFORE, str(name) if name in claims:
            found = cited(claims[name], View.BEFORE, goal)
        case View.NOW | View.DURING | View.AFTER, str(name) if name in earlier:
            found = cited(earlier[name], View(use.source), goal)
    if found is None:
        raise Rejected(f"{use.source} {use.name} cannot be used here")
    return found


def _without_broken_supports(outcomes: dict[str, Theorem | Rejected]) -> dict[str, Theorem | Rejected]:
    """Drop whatever cites a rejected claim, until nothing more falls."""
    while True:
        fallen = {
            name: Rejected(f"it rests on {support}")
            for name, outcome in outcomes.items()
            if isinstance(outcome, Theorem)
            for part in outcome.parts + outcome.safety
            for support in sorted(part.cites)
            if isinstance(outcomes[support], Rejected)
        }
        if not fallen:
            return outcomes
        outcomes |= fallen


def _with_inherited_grants(outcomes: dict[str, Theorem | Rejected]) -> dict[str, Theorem | Rejected]:
    """Pass each grant on to whatever cites a claim that has it, until none spreads further."""
    theorems = {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, Theorem)}
    while True:
        grown = {
            name: replace(theorem, granted=theorem.granted | theorems[support].granted)
            for name, theorem in theorems.items()
            for part in theorem.parts + theorem.safety
            for support in part.cites
            if not theorems[support].granted <= theorem.granted
        }
        if not grown:
            return outcomes | theorems
        theorems |= grown
