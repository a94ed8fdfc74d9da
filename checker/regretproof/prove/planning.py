"""Proving a whole file: which claims may rest on which, and what to redo when one fails."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partial

from ..base.budget import Budget, Exhausted
from ..kernel.checking import Kernel, uses_guarantee
from ..kernel.derivations import Argument, Certificate, Derivation, Use, cites
from ..kernel.formulas import Formula, every
from ..kernel.goals import Goal, Goals, Purpose, View, cited
from ..kernel.terms import OutOfReach
from ..language.system import Claim, Scope
from . import obvious
from .examples import NO_EXAMPLES, TrialPoints, Valuations
from .facts import Fact
from .generators import GENERATORS
from .generators.taylor import precision
from .generators.vectors import as_written
from .hints import instances
from .implicit import with_implicit
from .means import MeanProver
from .memory import Memory
from .search import Context, prove
from .solving import Solvers
from .states import sample
from .writing import Unjustified, derivation

# Whether a claim's goal is sure not to follow from the claims above it and all those at hand.
CannotFollow = Callable[[Goals, Goal, Claim, Sequence[Claim], Sequence[Claim]], bool]
_WORK_BEFORE_DOUBT = 500_000  # Most goals take less, and the examples stop many false ones sooner.


class Effort(IntEnum):
    """The work that one goal may take."""

    GLANCE = 30_000
    LIGHT = 300_000
    MEDIUM = 1_500_000
    FULL = 4_000_000


@dataclass(kw_only=True)
class _Wary(Budget):
    """Once less work than `ask_below` is left, it asks whether to spend the rest at all."""

    ask_below: float
    is_hopeless: Callable[[], bool]

    def spend(self, work: float) -> None:
        if self.work < self.ask_below:
            self.ask_below = -math.inf
            if self.is_hopeless():
                self.work = -1
        super().spend(work)


@dataclass(frozen=True)
class Failure:
    """The goal that was not reached and the claims that were at hand, or why the work stopped before that.

    `unclosed` are parts and plainer forms of the goal, at which the search came to a halt.
    """

    goal: Goal | None = None
    at_hand: tuple[Claim, ...] = ()
    stopped: str | None = None
    timed_out: bool = False
    unclosed: tuple[Formula, ...] = ()


class Planner:
    """Supposes every claim until it fails, and then redoes whatever cited it, until nothing more falls."""

    def __init__(
        self,
        kernel: Kernel,
        claims: Sequence[Claim],
        deadline: float,
        cannot_follow: CannotFollow | None = None,
        memory: Memory | None = None,
    ) -> None:
        self._memory = memory
        self.kernel, self.deadline, self._cannot_follow = kernel, deadline, cannot_follow
        ends = {claim.theorem or claim.name: claim.line for claim in claims}
        # A theorem comes after the lines of its proof. Lemmas can go first, since they cite nothing else.
        self._written = sorted(
            claims, key=lambda claim: (ends[claim.name], 1) if claim.kind == "theorem" else (claim.line, 0)
        )
        self.claims = sorted(self._written, key=lambda claim: claim.kind != "lemma")
        self.arguments: dict[Claim, Argument] = {}
        self.safety: dict[Scope, tuple[Derivation, ...]] = {}
        self.guarantees: dict[Scope, tuple[Derivation, ...]] = {}
        self._unguaranteed: set[Scope] = set()
        self.failures: dict[Claim | Scope, Failure] = {}
        self.leaned_on: dict[Claim | Scope, set[str]] = {}
        self._wanted: list[Claim] = []
        self.needed: set[str] = set()
        self._tried: set[Claim] = set()
        self._guessed: set[Scope] = set()
        self.guesses: list[Claim] = []
        self.timed_out = False
        self.solvers = Solvers()
        self._unclosed: list[Formula] = []
        self._points: dict[Scope, Valuations] = {}

    def run(self, usable: Collection[Claim], asked: Collection[Claim]) -> Certificate:
        """Argue the claims that are `asked` for, and those of the `usable` ones that they turn out to cite."""
        self._wanted = [claim for claim in self.claims if claim in usable]
        self.needed = {claim.name for claim in asked}
        # The grants are held back at first, so that what can be proved without them is.
        self.failures = {claim: Failure() for claim in usable if claim.granted}
        if self.failures:
            self._settle()
            self.failures, self.leaned_on, self._tried = {}, {}, set()
        self._settle()
        order = [claim for claim in self._in_order() if claim in self.arguments]
        return Certificate(tuple(self.arguments[claim] for claim in order), dict(self.safety), self.guarantees)

    def _settle(self) -> None:
        while (task := self._next_task()) is not None:
            try:
                outcome = self._argue_safety(task) if isinstance(task, Scope) else self._argue(task)
            except Exhausted:
                self.timed_out = True
                outcome = Failure(stopped="the time limit was reached", timed_out=True)
            except RecursionError:
                outcome = Failure(stopped="its terms are nested too deeply")
            except OutOfReach as error:
                outcome = Failure(stopped=str(error))
            if outcome:
                self._fail(task, outcome)

    def _in_order(self) -> list[Claim]:
        lemmas = [claim for claim in self._wanted if claim.kind == "lemma"]
        return [*lemmas, *self.guesses, *self._wanted[len(lemmas) :]]

    def _next_task(self) -> Claim | Scope | None:
        for claim in (each for each in self._wanted if each.name in self.needed):
            for task, done in ((claim.scope, self.safety), (claim, self.arguments)):
                if task not in done and task not in self.failures:
                    return task
        return None

    def _fail(self, task: Claim | Scope, failure: Failure) -> None:
        self.failures[task] = failure
        lost = {claim.name for claim in self._in_order() if task in (claim, claim.scope)}
        for claim, argument in list(self.arguments.items()):
            if claim.scope is not task and (leaning := lost & cites(argument.derivations)):
                self.leaned_on.setdefault(claim, set()).update(leaning)
                del self.arguments[claim]
        for scope, derivations in list(self.safety.items()):
            if leaning := lost & cites(derivations):
                self.leaned_on.setdefault(scope, set()).update(leaning)
                del self.safety[scope]

    def _usable(self, claim: Claim, scope: Scope) -> bool:
        return (
            not claim.refute
            and claim not in self.failures
            and (claim.scope is scope or claim.scope not in self.failures)
        )

    def visible(self, claim: Claim, among: Iterable[Claim]) -> tuple[list[Claim], list[Claim]]:
        """The claims above it in its scope, and those that hold before a round: these and the invariants below."""
        proofs = (None, claim.theorem or claim.name)
        inside = [other for other in among if other.theorem in proofs and not other.refute]
        later = self._written[self._written.index(claim) :] if claim in self._written else []
        above = [other for other in inside if other not in later]
        below = [other for other in inside if other.kind == "invariant" and other not in above]
        return above, [*above, *below]

    def _argue(self, claim: Claim) -> Failure | None:
        if claim.granted:
            self.arguments[claim] = Argument(claim, False, ())
            return None
        usable = [other for other in self._in_order() if self._usable(other, claim.scope)]
        below = self._written[self._written.index(claim) :]
        steps = [each for each in below if each.kind == "step" and each.theorem == claim.theorem and each in usable]
        can_wait = claim.kind == "invariant" and bool(steps) and claim not in self._tried
        # A theorem above those steps would lose the invariant, so then it gets all its work where it stands.
        is_free = can_wait and all(each.kind != "theorem" for each in below[: below.index(steps[-1])])
        outcome = self.argument(
            claim, usable, Effort.LIGHT if claim.refute else Effort.MEDIUM if is_free else Effort.FULL
        )
        self._tried.add(claim)
        if not isinstance(outcome, Failure):
            self.arguments[claim] = outcome
            self.needed |= cites(outcome.derivations)
            return None
        if can_wait and outcome.goal and outcome.goal.purpose is Purpose.INDUCTION_STEP:
            # The steps that carry an invariant may stand below it, and then it is argued after them.
            for order in (self._written, self._wanted):
                order.remove(claim)
                order.insert(order.index(steps[-1]) + 1, claim)
            for passed in below[1 : below.index(steps[-1]) + 1]:
                if passed in self.arguments and claim.name in cites(self.arguments[passed].derivations):
                    del self.arguments[passed]
            return None
        return outcome

    def argument(
        self, claim: Claim, among: Sequence[Claim], effort: Effort, in_place_of: Claim | None = None
    ) -> Argument | Failure:
        above, before = self.visible(in_place_of or claim, among)
        plans = [(False, effort)]
        if claim.kind == "invariant":
            plans = [(True, effort)]
        elif claim.kind in ("have", "theorem"):
            plans.append((True, min(effort, Effort.MEDIUM)))
        failures = []
        for inductive, allowed in plans:
            goals = self.kernel.goals(claim.scope).of_claim(claim, inductive=inductive)
            hypotheses = [*before, claim] if inductive and claim not in before else before
            outcome = self.reach(goals, above, hypotheses, allowed, claim)
            if not isinstance(outcome, Failure):
                return Argument(claim, inductive, outcome)
            failures.append(outcome)
        return failures[0]

    def _argue_safety(self, scope: Scope) -> Failure | None:
        self._guess(scope)
        usable = [claim for claim in self._in_order() if self._usable(claim, scope)]
        lemmas = [claim for claim in usable if claim.kind == "lemma" and scope.has_game]
        before = [c for c in usable if c.theorem in (None, scope.owner) and (c.scope is scope or not c.scope.owner)]
        goals = self.kernel.goals(scope).of_safety()
        # Most algorithms are defined whatever their invariants say, and then no claim waits on another.
        outcome = self.reach(goals, [], [claim for claim in before if obvious.is_guess(claim)], Effort.GLANCE)
        if isinstance(outcome, Failure):
            outcome = self.reach(goals, lemmas, [claim for claim in before if claim.kind != "theorem"], Effort.FULL)
        if isinstance(outcome, Failure):
            return outcome
        self.safety[scope] = outcome
        self.needed |= cites(outcome)
        return None

    def _guess(self, scope: Scope) -> None:
        if scope in self._guessed:
            return
        self._guessed.add(scope)
        for ladder in obvious.guesses(self.kernel.goals(scope)):
            for claim in ladder:
                usable = [
                    each
                    for each in self.guesses
                    if self._usable(each, scope) and each.scope.owner in (None, scope.owner)
                ]
                if any(each.formula == claim.formula for each in usable):
                    break
                goals = self.kernel.goals(scope).of_claim(claim, inductive=True)
                outcome = self.reach(goals, usable, [*usable, claim], Effort.LIGHT)
                if not isinstance(outcome, Failure):
                    self.guesses.append(claim)
                    self.arguments[claim] = Argument(claim, True, outcome)
                    break

    def reach(
        self,
        goals: Sequence[Goal],
        above: Sequence[Claim],
        before: Sequence[Claim],
        effort: Effort,
        of: Claim | None = None,
    ) -> tuple[Derivation, ...] | Failure:
        """`of` is the claim that the goals are for, if they are for one."""
        derive = self._derive_by_hints if of and of.hints else self._derive
        if self._memory:
            derive = partial(self._remembering, self._memory, derive)
        found = []
        for goal in goals:
            Budget(deadline=self.deadline).check()
            self._unclosed = []
            written = derive(goal, above, before, effort, of)
            if written and uses_guarantee(goal, written) and not self._is_guaranteed(goal):
                written = derive(goal, above, before, effort, of)
            if not written:
                return Failure(goal, _at_hand(goal, above, before), unclosed=tuple(self._unclosed))
            found.append(written)
        return tuple(found)

    def _remembering(
        self,
        memory: Memory,
        derive: Callable[..., Derivation | None],
        goal: Goal,
        above: Sequence[Claim],
        before: Sequence[Claim],
        effort: Effort,
        of: Claim | None,
    ) -> Derivation | None:
        search = partial(derive, goal, above, before, effort, of)
        if goal.scope in self._unguaranteed:
            return search()
        claims = tuple((each.statement.text, each.formula) for each in (*filter(None, [of]), *above, *before))
        problem = goal.formula, effort, claims, tuple(goal.scope.expressions())
        return memory.derive(
            goal, {each.name: each for each in above}, {each.name: each for each in before}, problem, search
        )

    def _is_guaranteed(self, goal: Goal) -> bool:
        """The game's guarantees are proved when they are first used. If that fails, no later goal is offered them."""
        scope = goal.scope
        if goal.purpose is not Purpose.GUARANTEE and scope not in self.guarantees:
            found = self.reach(self.kernel.goals(scope).of_guarantees(), [], [], Effort.FULL)
            if isinstance(found, Failure):
                self._unguaranteed.add(scope)
            else:
                self.guarantees[scope] = found
        return scope not in self._unguaranteed

    def _derive_by_hints(
        self, goal: Goal, above: Sequence[Claim], before: Sequence[Claim], effort: Effort, of: Claim | None
    ) -> Derivation | None:
        """First with no claims but those that are named, and then with all."""
        assert of
        names = {of.name, *(hint.name for hint in of.hints)}

        def named(claims: Sequence[Claim]) -> list[Claim]:
            return [each for each in claims if each.name in names or obvious.is_guess(each)]

        few = named(above), named(before)
        if few != (list(above), list(before)) and (found := self._derive(goal, *few, min(effort, Effort.MEDIUM), of)):
            return found
        return self._derive(goal, above, before, effort, of)

    def _derive(
        self, goal: Goal, above: Sequence[Claim], before: Sequence[Claim], effort: Effort, of: Claim | None
    ) -> Derivation | None:
        givens = [
            Fact(given.formula, (Use("given", number),))
            for number, given in enumerate(goal.givens)
            if not (given.guaranteed and goal.scope in self._unguaranteed)
        ]
        claims = [
            (claim, Fact(formula, (Use(view, claim.name),)))
            for view in reversed(list(goal.views))
            for claim in reversed(before if view is View.BEFORE else above)
            if (formula := cited(claim, view, goal))
        ]
        routine = (*givens, *(fact for claim, fact in claims if obvious.is_guess(claim)))
        # What is plain without a claim, such as most of its definedness, should not count as a use of it.
        plain = Context(routine, GENERATORS, self.solvers)
        news = (clause for _, fact in claims for clause in fact.clauses() if not plain.evident(clause.formula))
        lemmas = tuple(claim for claim in above if claim.kind == "lemma")
        hinted = instances(of.hints, lemmas, goal, self.kernel.goals(goal.scope).state.meaning) if of else ()
        facts = with_implicit(goal.formula, (*hinted, *news, *routine))
        names = {} if goal.purpose is Purpose.GUARANTEE else self.kernel.goals(goal.scope).state.meaning.values
        bits = 0 if goal.scope.has_game else precision(goal.formula, facts)
        written = cache(partial(as_written, goal, self.claims))

        def context_of(known: Sequence[Fact]) -> Context:
            examples = cache(partial(self._examples, goal, known))
            return Context(
                tuple(known), GENERATORS, self.solvers, lemmas, names, examples, bits, written, unclosed=self._unclosed
            )

        is_hopeless = partial(self._is_hopeless, goal, above, before, of)
        budget = _Wary(effort, deadline=self.deadline, ask_below=effort - _WORK_BEFORE_DOUBT, is_hopeless=is_hopeless)
        cited_claims = {claim.name: claim for claim in (*above, *before)}
        try:
            if goal.averaging:
                fact = MeanProver(goal.averaging, facts, context_of).prove(goal.formula, budget)
            else:
                fact = prove(goal.formula, context_of(facts), budget)
            return derivation(fact, goal, cited_claims, self.solvers, self.deadline) if fact else None
        except (Unjustified, ArithmeticError, LookupError, ValueError) as fault:
            warnings.warn(f"The prover met a fault of its own: {fault!r}. Please report this.", stacklevel=1)
            return None

    def _is_hopeless(self, goal: Goal, above: Sequence[Claim], before: Sequence[Claim], of: Claim | None) -> bool:
        # A state shows nothing against a lemma that may be false.
        is_doubtful = any(each.kind == "lemma" and (each.granted or each not in self._wanted) for each in above)
        if is_doubtful or not (of and self._cannot_follow and goal.scope.has_game):
            return False
        return self._cannot_follow(self.kernel.goals(goal.scope), goal, of, above, _at_hand(goal, above, before))

    def _examples(self, goal: Goal, facts: Sequence[Fact]) -> TrialPoints:
        claims = [claim for claim in self.claims if claim.scope is goal.scope]
        if not claims:
            return NO_EXAMPLES
        if goal.scope not in self._points:
            shared = [each for each in self.claims if each.scope is goal.scope or not each.scope.owner]
            invariants = [each for each in shared if each.kind == "invariant" and not each.refute]
            self._points[goal.scope] = sample(claims, invariants, self.kernel.goals(goal.scope))
        return TrialPoints.among(self._points[goal.scope]).meeting(
            every(fact.formula for fact in facts), everywhere=True
        )


def _at_hand(goal: Goal, above: Sequence[Claim], before: Sequence[Claim]) -> tuple[Claim, ...]:
    return tuple(dict.fromkeys([*above, *(before if View.BEFORE in goal.views else ())]))
