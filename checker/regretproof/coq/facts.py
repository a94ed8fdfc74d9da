"""What an exported file shows on the way to its theorems. Each fact is about one scope, and has its cases."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, partial

from ..kernel.checking import Checked, Theorem
from ..kernel.goals import Goals, Purpose
from ..kernel.terms import Sort
from ..language.building import conjunction
from ..language.syntax import Expr
from ..language.system import Assign, Claim, Scope, Stage, Symbol
from ..language.trees import reads
from .expressions import TRUE, CoqExpr, Time, Translator, is_bit, is_whole
from .timeline import Aspect, Entry, timeline


class Phase(Enum):
    """Where a case is argued, and so what is known there."""

    SETUP = auto()  # Part of the way through the setup.
    START = auto()
    NOW = auto()
    ROUND = auto()  # In a round, or part of the way through it.
    STEP = auto()  # In a round, about the state after it.

    @property
    def time(self) -> Time:
        """The state that its goal is about."""
        return {Phase.SETUP: Time.START, Phase.START: Time.START, Phase.STEP: Time.AFTER}.get(self, Time.NOW)

    @property
    def given_time(self) -> Time:
        """The state that its hypotheses are about."""
        return Time.START if self.time is Time.START else Time.NOW

    @property
    def in_round(self) -> bool:
        return self in (Phase.ROUND, Phase.STEP)


@dataclass(frozen=True)
class FactCase:
    """One goal for the checker. Without a derivation it is evident, or already known."""

    phase: Phase
    aspect: Aspect
    goal: CoqExpr
    checked: Checked | None = None


@dataclass(frozen=True, eq=False)
class ShownFact:
    """What it `says` depends on the state that it is read at. If `after` is given, just those entries precede it."""

    scope: Scope
    says: Callable[[Time], tuple[CoqExpr, ...]]
    cases: tuple[FactCase, ...]
    claim: Claim | None = None
    after: Sequence[Entry] | None = None

    @property
    def phase(self) -> Phase:
        """SETUP if it holds once and for all, NOW if between rounds, and ROUND if in each of them."""
        first = self.cases[0].phase
        return Phase.NOW if first is Phase.START else first

    @property
    def over_runs(self) -> bool:
        return bool(self.claim and self.claim.over_runs)


class ScopeFacts:
    """What is known of a scope's runs before any claim: its duties, and what the kernel takes every state to meet."""

    def __init__(self, scope: Scope, symbols: Mapping[str, Symbol], theorems: Sequence[Theorem]) -> None:
        self.scope, self.goals = scope, Goals(scope)
        self.reader, self.run_reader = Translator(scope, symbols), Translator(scope, symbols, over_runs=True)
        self.setup = timeline(scope.setup, self.reader, Time.START)
        self.round = timeline(scope.round, self.reader, Time.NOW)
        self._safety = theorems[0].safety
        self.duties = {**dict(self._duties(self.setup, Phase.SETUP)), **dict(self._duties(self.round, Phase.ROUND))}
        self.of_states = [*self._sorts(symbols), *self._assumed_of_states()]
        self.of_rounds: list[ShownFact] = []
        if guarantees := next((each.guarantees for each in theorems if each.guarantees), None):
            self._add_guarantees(*guarantees)

    def _duties(self, entries: Sequence[Entry], phase: Phase) -> Iterator[tuple[Entry, ShownFact]]:
        meaning = (self.goals.start if phase is Phase.SETUP else self.goals.round).meaning
        for position, entry in enumerate(entries):
            if entry.supposed:
                continue
            formula = meaning.defined(entry.expr) if entry.aspect is Aspect.DEFINED else meaning.truth(entry.expr)
            found = (each for each in self._safety if each.goal.action is entry.action and each.goal.formula == formula)
            case = FactCase(phase, entry.aspect, self.reader.statement(entry.expr, phase.time), next(found, None))
            yield entry, ShownFact(self.scope, partial(_always, entry.says), (case,), after=entries[:position])

    def _sorts(self, symbols: Mapping[str, Symbol]) -> Iterator[ShownFact]:
        for name in self.scope.state:
            sort = self.goals.state.meaning.values[name].sort
            if sort is not Sort.REAL:
                says = partial(self._of_sort, symbols[name].reference, is_bit if sort is Sort.BOOLEAN else is_whole)
                cases = (FactCase(phase, Aspect.TRUE, says(phase.time)[0]) for phase in (Phase.START, Phase.STEP))
                yield ShownFact(self.scope, says, tuple(cases))

    def _of_sort(self, name: Expr, test: Callable[[CoqExpr], CoqExpr], time: Time) -> tuple[CoqExpr, ...]:
        return (test(self.reader.number(name, time)),)

    def _assumed_of_states(self) -> Iterator[ShownFact]:
        known = tuple(FactCase(phase, Aspect.TRUE, TRUE) for phase in (Phase.START, Phase.STEP))
        for entry in self.setup:
            if entry.supposed and reads(entry.expr) & set(self.scope.state):
                yield ShownFact(self.scope, partial(self.reader.claimed, entry.expr), known)

    def _add_guarantees(self, start: Checked, settled: Checked, step: Checked) -> None:
        scope, reader = self.scope, self.reader
        always, in_round = conjunction(scope.guarantees.always), conjunction(scope.guarantees.settled)
        cases = (
            FactCase(phase, Aspect.TRUE, reader.statement(always, phase.time), checked)
            for phase, checked in ((Phase.START, start), (Phase.STEP, step))
        )
        self.of_states.append(ShownFact(scope, lambda time: (reader.statement(always, time),), tuple(cases)))
        totals = next(k for k, each in enumerate(scope.round) if isinstance(each, Assign) and each.stage is Stage.TOTAL)
        before = [entry for entry in self.round if any(entry.action is each for each in scope.round[:totals])]
        shown: list[tuple[CoqExpr, Checked | None]] = [(reader.statement(in_round), settled)]
        if isinstance(scope.move, Assign) and scope.move.boolean:
            shown.append((is_bit(reader.number(scope.move.reference)), None))
        for goal, checked in shown:
            case = FactCase(Phase.ROUND, Aspect.TRUE, goal, checked)
            self.of_rounds.append(ShownFact(scope, partial(_always, (goal,)), (case,), after=before))

    def of_claim(self, theorem: Theorem) -> ShownFact:
        claim = theorem.claim
        assert claim
        says = partial((self.run_reader if claim.over_runs else self.reader).claimed, claim.formula)
        plain = Phase.SETUP if not self.scope.has_game else Phase.ROUND if claim.kind == "step" else Phase.NOW
        phases = {Purpose.BASE_CASE: Phase.START, Purpose.INDUCTION_STEP: Phase.STEP}
        # A granted claim has no parts, and its one case is never argued.
        parts = [(phases.get(part.goal.purpose, plain) if part else plain, part) for part in theorem.parts or [None]]
        cases = tuple(FactCase(phase, Aspect.HOLDS, says(phase.time)[-1], part) for phase, part in parts)
        return ShownFact(self.scope, says, cases, claim, None if self.scope.has_game else self.setup)


def _always(says: tuple[CoqExpr, ...], _: Time) -> tuple[CoqExpr, ...]:
    return says


class FileFacts:
    """All that the kernel has proved of one file, by scope and by the name of a claim."""

    def __init__(self, symbols: Mapping[str, Symbol], theorems: Mapping[str, Theorem]) -> None:
        self._symbols, self._theorems = symbols, theorems
        self.of_scope, self.of_claim = cache(self._of_scope), cache(self._of_claim)

    def _of_scope(self, scope: Scope) -> ScopeFacts:
        theorems = [each for each in self._theorems.values() if each.claim and each.claim.scope is scope]
        return ScopeFacts(scope, self._symbols, theorems)

    def _of_claim(self, name: str) -> ShownFact:
        theorem = self._theorems[name]
        assert theorem.claim
        return self.of_scope(theorem.claim.scope).of_claim(theorem)
