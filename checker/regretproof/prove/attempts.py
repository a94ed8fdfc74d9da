"""The outcome of trying to prove each claim of a file: the kernel's Theorem, or what stood in the way."""

from __future__ import annotations

import math
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..base.budget import Exhausted
from ..kernel.checking import Checked, Kernel, Rejected, Theorem
from ..kernel.derivations import cites
from ..kernel.goals import Goal, Purpose
from ..kernel.terms import OutOfReach
from ..language import show
from ..language.syntax import Logic, Unary
from ..language.system import Assume, Claim, Scope, System
from .memory import Memory
from .naming import Namer, goal_text
from .obvious import is_guess
from .outcomes import Cause, Obstacle, ProofPart
from .pieces import smallest_piece
from .planning import CannotFollow, Effort, Failure, Planner

_ROUTINE_RULES = ("product", "square", "gap", "largest", "quotient", "maximum")


@dataclass(frozen=True)
class Attempt:
    """`uses` names the file's claims that the proof cites. `stuck` is the goal that was not reached, if it is known."""

    claim: Claim
    theorem: Theorem | None = None
    uses: tuple[str, ...] = ()
    proof: tuple[ProofPart, ...] = ()
    obstacle: Obstacle | None = None
    reason: str | None = None
    stuck: Goal | None = None
    at_hand: tuple[Claim, ...] = ()
    timed_out: bool = False

    @property
    def proved(self) -> bool:
        """True and defined on every allowed run, by no grant. A verdict of `proved` also needs such a run."""
        return self.theorem is not None and not self.theorem.granted


def prove_system(
    system: System, *, deadline: float = math.inf, only: Collection[str] | None = None, false: Collection[str] = ()
) -> Mapping[str, Attempt]:
    """Try every claim but those known to be `false`; with `only`, just these and what their proofs cite."""
    return Prover(system, deadline, only, false).attempts()


class Prover:
    """`deadline` is a time on `time.monotonic`."""

    def __init__(
        self,
        system: System,
        deadline: float,
        only: Collection[str] | None = None,
        false: Collection[str] = (),
        cannot_follow: CannotFollow | None = None,
        memory: Memory | None = None,
    ) -> None:
        self.system = system
        self.kernel = Kernel(system)
        claims = [claim for claim in system.claims if not claim.about_classes]
        self.planner = Planner(self.kernel, claims, deadline, cannot_follow, memory)
        usable = [claim for claim in claims if claim.name not in false]
        self.certificate = self.planner.run(usable, [claim for claim in usable if only is None or claim.name in only])
        self.claims = [claim for claim in usable if claim.name in self.planner.needed]
        self._untried = {claim.name for claim in usable} - self.planner.needed
        self.outcomes = self.kernel.check(self.certificate)

    def attempts(self, *, seek_causes: bool = True) -> dict[str, Attempt]:
        """To `seek_causes` is to try each unproved claim again, supposing the others."""
        return {claim.name: self._attempt(claim, seek_causes) for claim in self.claims}

    def no_run(self, scope: Scope) -> Theorem | None:
        """That the scope's assumptions contradict each other, or allow no round."""
        with suppress(OutOfReach, Exhausted, RecursionError, Rejected):
            found = self.planner.reach(self.kernel.goals(scope).of_no_run(), [], [], Effort.MEDIUM)
            return (
                None
                if isinstance(found, Failure)
                else self.kernel.check_no_run(scope, found, self.planner.guarantees.get(scope, ()))
            )
        return None

    def never(self, theorem: Claim) -> Theorem | None:
        """That the premise of `A implies B` holds at no time, for no index."""
        assert isinstance(theorem.formula, Logic)
        statement = replace(theorem.statement, name=f"premise of {theorem.name}", granted=False)
        return self.also(replace(theorem, statement=statement, formula=Unary("not", theorem.formula.left)), theorem)

    def also(self, claim: Claim, in_place_of: Claim | None = None) -> Theorem | None:
        """A claim that the file does not make, from those above `in_place_of` or else from all, but by no grant."""
        with suppress(OutOfReach, Exhausted, RecursionError):
            argued = [argument.claim for argument in self.certificate.arguments if not argument.claim.granted]
            found = self.planner.argument(claim, argued, Effort.MEDIUM, in_place_of)
            if not isinstance(found, Failure):
                extended = replace(self.certificate, arguments=(*self.certificate.arguments, found))
                outcome = self.kernel.check(extended)[claim.name]
                return outcome if isinstance(outcome, Theorem) and not outcome.granted else None
        return None

    def leaves(self, claim: Claim) -> Iterator[Checked]:
        """The checked goals of the claim's Theorem, and those of the prover's own invariants that it cites."""
        pending, seen = [claim.name], set()
        while pending:
            outcome = self.outcomes.get(name := pending.pop())
            if name not in seen and isinstance(outcome, Theorem):
                seen.add(name)
                for part in (
                    (*outcome.parts, *outcome.safety, *outcome.guarantees) if name == claim.name else outcome.parts
                ):
                    yield part
                    pending += (each for each in sorted(part.cites) if each not in self._written)

    @property
    def _written(self) -> list[str]:
        return [claim.name for claim in self.system.claims]

    def _attempt(self, claim: Claim, seek_causes: bool) -> Attempt:
        outcome = self.outcomes.get(claim.name)
        if claim.granted:
            return Attempt(claim)
        if not isinstance(outcome, Theorem):
            return self._unproved(claim, outcome, seek_causes)
        parts = tuple(self._part(claim, each) for each in outcome.parts)
        if outcome.safety and claim.scope.has_game:
            each = [self._part(claim, part) for part in outcome.safety]
            uses, assumed = (
                {name: None for part in each for name in getattr(part, f)} for f in ("uses", "assumptions")
            )
            parts += (
                ProofPart(
                    Purpose.DEFINED, "the algorithm is defined on every allowed run", tuple(uses), tuple(assumed)
                ),
            )
        used = {name for part in outcome.parts for name in part.cites}
        return Attempt(
            claim, outcome, tuple(name for name in self._written if name in used and name != claim.name), parts
        )

    def _part(self, claim: Claim, checked: Checked) -> ProofPart:
        uses = [use for line in checked.derivation for use in line.uses]
        actions = [checked.goal.givens[int(use.name)].action for use in uses if use.source == "given"]
        lines = {action.line for action in actions if action and not (isinstance(action, Assume) and action.domain_of)}
        rules = {str(use.name): None for use in uses if use.source == "rule" and use.name not in _ROUTINE_RULES}
        lifts = [use.terms[0] for use in uses if (use.source, use.name) == ("rule", "lift")]
        namer = Namer(self.system, self.kernel.goals(claim.scope)) if lifts else None
        return ProofPart(
            checked.goal.purpose,
            goal_text(self.system, claim, checked.goal),
            tuple(name for name in self._written if name in checked.cites),
            tuple(each.text for each in claim.scope.conditions if each.place.line in lines),
            tuple(rules),
            tuple(dict.fromkeys(namer.at_least_zero(body) for body in lifts if namer)),
        )

    def _unproved(self, claim: Claim, outcome: Rejected | None, seek_causes: bool) -> Attempt:
        planner = self.planner
        task: Claim | Scope = claim if claim in planner.failures else claim.scope
        failure = planner.failures.get(task)
        if not failure:
            if isinstance(outcome, Rejected) and not planner.timed_out:
                warnings.warn(f"The kernel rejected a proof: {outcome}. Please report this.", stacklevel=1)
            return Attempt(
                claim,
                obstacle=Obstacle(Cause.GAVE_UP),
                reason=f"A proof was found, but the kernel could not confirm it: {outcome}.",
            )
        missing = self._missing(claim, seek_causes) if task is claim else self._earlier_in_scope(claim)
        if rests_on := tuple(name for name in self._written if name in missing):
            what = "It would follow from" if task is claim else "The algorithm is not known to be defined. See"
            reason = f"{what} {', '.join(rests_on)}, which {'is' if len(rests_on) == 1 else 'are'} not proved."
            return Attempt(claim, obstacle=Obstacle(Cause.RESTS_ON, rests_on=rests_on), reason=reason)
        if not failure.goal:
            reason = f"The prover gave up: {failure.stopped}."
            return Attempt(claim, obstacle=Obstacle(Cause.GAVE_UP), reason=reason, timed_out=failure.timed_out)
        titles = {Purpose.BASE_CASE: "its base case", Purpose.INDUCTION_STEP: "its induction step", Purpose.CLAIM: "it"}
        subject = titles.get(failure.goal.purpose, "that the algorithm is defined on every run")
        goal, known = goal_text(self.system, claim, failure.goal), _known(claim, failure.at_hand)
        piece = smallest_piece(self.system, self.kernel.goals(claim.scope), claim, failure.goal, failure.unclosed)
        obstacle = Obstacle(Cause.GAVE_UP, goal, known, about_algorithm=task is not claim, piece=piece)
        reason = f"The prover could not show {subject}"
        return Attempt(claim, obstacle=obstacle, reason=reason, stuck=failure.goal, at_hand=failure.at_hand)

    def _earlier_in_scope(self, claim: Claim) -> set[str]:
        """That the algorithm is not known to be defined is reported once, with the first claim that it holds up."""
        failures = self.planner.failures
        argued = (each for each in self.claims if each not in failures and not each.granted)
        first = next(each for each in argued if each.scope is claim.scope)
        return self.planner.leaned_on.get(claim.scope) or {first.name} - {claim.name}

    def _missing(self, claim: Claim, seek_causes: bool) -> set[str]:
        """Claims that are false or unproved, and would have been enough."""
        planner = self.planner
        unproved = {each.name for each in self.system.claims if not isinstance(self.outcomes.get(each.name), Theorem)}
        unproved -= {claim.name, *self._untried}
        if claim in planner.leaned_on:
            return planner.leaned_on[claim] & unproved
        among = [*planner.guesses, *planner.claims]
        may_lack = any(other.name in unproved for other in planner.visible(claim, among)[1])
        if seek_causes and may_lack and not claim.refute:
            with suppress(OutOfReach, Exhausted, RecursionError):
                found = planner.argument(claim, among, Effort.MEDIUM)
                return set() if isinstance(found, Failure) else unproved & cites(found.derivations)
        return set()


def _known(claim: Claim, at_hand: Sequence[Claim]) -> tuple[str, ...]:
    def text(other: Claim) -> str:
        assert other.statement.value
        if is_guess(other):
            return show(other.statement.value)
        own = "; ".join(each.text for each in other.scope.conditions if each not in claim.scope.conditions)
        return f"{other.name}: {show(other.statement.value)}" + (f" ({own})" if own else "")

    return (*map(text, sorted(at_hand, key=is_guess)), *(each.text for each in claim.scope.conditions))
