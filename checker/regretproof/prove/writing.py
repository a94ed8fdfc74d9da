"""From a fact and its reasons to a derivation, with nothing in it that is not needed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..base.budget import GRACE, Budget, Exhausted
from ..kernel.checking import read
from ..kernel.derivations import Derivation, Line, Use
from ..kernel.formulas import Formula, Junction, instance
from ..kernel.goals import Goal
from ..kernel.terms import EVERY, Index, OutOfReach
from ..language.system import Claim
from .certifying import refutation
from .facts import Fact
from .solving import Solvers

WORK_OF_A_LINE = 20_000_000


class Unjustified(Exception):
    """The reasons recorded for a fact do not imply it, which is a fault of the prover's."""


def derivation(fact: Fact, goal: Goal, claims: Mapping[str, Claim], solvers: Solvers, deadline: float) -> Derivation:
    writer = _Writer(goal, claims, solvers)
    writer.line(fact)
    return writer.needed(deadline + GRACE)


class _Writer:
    def __init__(self, goal: Goal, claims: Mapping[str, Claim], solvers: Solvers) -> None:
        self.goal, self.claims, self.solvers = goal, claims, solvers
        self.lines: list[Line] = []
        self.numbers: dict[Fact, int] = {}
        self.cores: list[list[Formula]] = []  # For each line, the parts of its facts and negation that clash.

    def line(self, fact: Fact) -> int:
        if fact not in self.numbers:
            uses: dict[Use, None] = {}
            self._collect(fact, EVERY, uses, set())
            needed, core = self._core(fact.formula, list(uses))
            self.numbers[fact] = len(self.lines)
            self.lines.append(Line(fact.formula, needed))
            self.cores.append(core)
        return self.numbers[fact]

    def _collect(self, fact: Fact, index: Index, uses: dict[Use, None], seen: set[tuple[Fact, Index]]) -> None:
        """Linear steps compose, so only a finished sub-proof needs a line of its own."""
        index = index if fact.index == EVERY else fact.index
        if fact.averages:
            uses[Use("mean", self.line(fact.averages), index=index)] = None
        for ground in fact.proof or fact.grounds:
            if isinstance(ground, Use):
                uses[replace(ground, index=index)] = None
            elif ground.discharges and not ground.suppositions:
                uses[Use("line", self.line(ground), index=index)] = None
            elif (ground, index) not in seen:
                seen.add((ground, index))
                self._collect(ground, index, uses, seen)

    def _core(self, formula: Formula, uses: list[Use]) -> tuple[tuple[Use, ...], list[Formula]]:
        shown = [line.formula for line in self.lines]
        facts = [instance(read(use, self.goal, shown, self.claims, self.claims), use.index) for use in uses]
        parts = [(owner, part) for owner, each in enumerate([*facts, ~formula]) for part in _conjuncts(each)]
        with self.solvers.borrowed() as solver:
            core = solver.core([part for _, part in parts], Budget())
        if core is None:
            raise Unjustified
        owners = {parts[position][0] for position in core}
        needed = tuple(use for owner, use in enumerate(uses) if owner in owners)
        return needed, [parts[position][1] for position in core]

    def needed(self, deadline: float) -> Derivation:
        keep = {len(self.lines) - 1}
        for number in reversed(range(len(self.lines))):
            if number in keep:
                keep |= {int(use.name) for use in self.lines[number].uses if use.source in ("line", "mean")}
        numbers = {old: new for new, old in enumerate(sorted(keep))}

        def renumbered(use: Use) -> Use:
            return replace(use, name=numbers[int(use.name)]) if use.source in ("line", "mean") else use

        lines = (self._certified(old, deadline) for old in numbers)
        return tuple(replace(line, uses=tuple(map(renumbered, line.uses))) for line in lines)

    def _certified(self, number: int, deadline: float) -> Line:
        budget = Budget(WORK_OF_A_LINE, deadline=deadline)
        try:
            found = refutation(self.cores[number], budget)
        except Exhausted:
            if budget.work >= 0:
                raise
            raise OutOfReach("a step of the proof has too many cases to write out") from None
        if found is None:
            raise Unjustified
        return replace(self.lines[number], refutation=found)


def _conjuncts(formula: Formula) -> Iterator[Formula]:
    if isinstance(formula, Junction) and formula.conjunctive:
        for part in formula.parts:
            yield from _conjuncts(part)
    else:
        yield formula
