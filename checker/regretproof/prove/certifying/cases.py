"""What the kernel knows at a node of a refutation, and which of the choices above that node each part depends on.

A set of choices is an int, with one binary digit for each depth.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, reduce
from heapq import nlargest
from operator import or_
from typing import NamedTuple

from gmpy2 import lcm

from ...base.budget import Budget
from ...kernel.arithmetic import EVIDENT, Combination, Refutation, implied_by, with_bits
from ...kernel.formulas import Formula, Relation
from ...kernel.terms import Atom, Monomial, Poly, Rational, Sort, term, total
from .simplex import LinearBound, Tableau

_WORK_OF_A_CASE = 50
_BITS_TRIED = 5


class Found(NamedTuple):
    refutation: Refutation
    choices: int


class TooCoarse(Exception):
    """Strict relations can be met, but not by the margin that stands in for "more than 0"."""


@dataclass(eq=False)
class Literal:
    """The one object for a relation. `watchers` are the disjunctions that have it, at any depth."""

    relation: Relation
    bits: list[Atom]
    watchers: list[Group] = field(default_factory=list)
    negation: Literal = field(init=False)


@dataclass(eq=False)
class Group:
    conjunctive: bool
    parts: list[Part]


Part = Literal | Group


class Problem:
    """What all the cases of one search share."""

    def __init__(self, margin: Rational, budget: Budget) -> None:
        self.margin, self.budget = margin, budget
        self.with_bit: dict[Atom, list[Literal]] = defaultdict(list)
        self._literals: dict[Relation, Literal] = {}
        self.put_in = cache(lambda poly, bit, value: with_bits(poly, {bit: value}))
        self.implied_by = cache(lambda bit, value: self.part(implied_by(bit, value)))
        self.signs = cache(self._signs)

    def _signs(self, literal: Literal) -> tuple[Literal, Literal]:
        """That its term is above 0, and that it is below."""
        poly = literal.relation.poly
        return self.literal(Relation(poly, ">")), self.literal(Relation(-poly, ">"))

    def part(self, formula: Formula, inside: tuple[Group, ...] = ()) -> Part:
        if isinstance(formula, Relation):
            literal = self.literal(formula)
            literal.watchers += inside
            return literal
        group = Group(formula.conjunctive, [])
        group.parts += (self.part(each, inside if group.conjunctive else (*inside, group)) for each in formula.parts)
        return group

    def literal(self, relation: Relation) -> Literal:
        if literal := self._literals.get(relation):
            return literal
        bits = [factor for factor in relation.poly.atoms if factor.sort is Sort.BOOLEAN]
        opposite = ~relation
        assert isinstance(opposite, Relation)
        literal = self._literals[relation] = Literal(relation, bits)
        literal.negation = self._literals[opposite] = Literal(opposite, bits)
        literal.negation.negation = literal
        for bit in bits:
            self.with_bit[bit].append(literal)
        return literal


class Case:
    """One choice more than its `parent`: that something is `supposed`, and perhaps that a Boolean is `decided`.

    If it is contradictory by propagation or by a sum, `refuted` says how. If not, it has a point.
    """

    def __init__(
        self, problem: Problem, parent: Case | None, supposed: Part, decided: tuple[Atom, bool] | None = None
    ) -> None:
        self.problem = problem
        self.choice: int = parent.choice * 2 if parent else 1
        self.false: dict[Literal, int] = dict(parent.false) if parent else {}
        self.known: dict[Literal, int] = dict(parent.known) if parent else {}
        self.open: dict[Group, int] = dict(parent.open) if parent else {}
        self.bits: dict[Atom, bool] = parent.bits if parent else {}
        self._bit_choices: dict[Atom, int] = parent._bit_choices if parent else {}
        self._polys: dict[Literal, Poly] = dict(parent._polys) if parent else {}
        self._tableau: Tableau = parent._tableau if parent else Tableau()
        self._sources: list[Literal | None] = list(parent._sources) if parent else []
        self._more: list[LinearBound] = []
        self._pending: list[tuple[Part, int]] = [(supposed, self.choice)]
        if decided:
            self._decide(*decided)
        choices = self._propagate()
        self.refuted = self._combination() if choices is None else Found(EVIDENT, choices)
        problem.budget.spend(_WORK_OF_A_CASE)

    def supposing(self, part: Part) -> Case:
        return Case(self.problem, self, part)

    def deciding(self, bit: Atom, value: bool) -> Case:
        return Case(self.problem, self, self.problem.implied_by(bit, value), (bit, value))

    def poly(self, literal: Literal) -> Poly:
        """With the decided Booleans put in."""
        if not (literal.bits and self.bits):
            return literal.relation.poly
        if literal not in self._polys:
            poly = literal.relation.poly
            for bit, value in self.bits.items():
                if bit in poly.atoms:
                    poly = self.problem.put_in(poly, bit, value)
            self._polys[literal] = poly
        return self._polys[literal]

    def meets(self, part: Part) -> bool:
        """Whether it holds at the point."""
        if isinstance(part, Group):
            return (all if part.conjunctive else any)(map(self.meets, part.parts))
        return _holds(self._tableau.value(self.poly(part).terms), part.relation.op)

    def is_free(self, literal: Literal) -> bool:
        """Whether it has an unknown about which nothing is known."""
        return not self.poly(literal).terms.keys() <= self._tableau.places.keys()

    def is_true(self, part: Part) -> bool:
        if isinstance(part, Group):
            return (all if part.conjunctive else any)(map(self.is_true, part.parts))
        return part.negation in self.false

    def why_false(self, part: Part) -> int | None:
        if isinstance(part, Literal):
            return self.false.get(part)
        reasons = [why for why in map(self.why_false, part.parts) if why is not None]
        if part.conjunctive:
            return min(reasons, default=None)
        return _union(reasons) if len(reasons) == len(part.parts) else None

    def unsettled(self, part: Part) -> Iterator[Literal]:
        """The relations on which it still depends."""
        if self.why_false(part) is None and not self.is_true(part):
            if isinstance(part, Group):
                for each in part.parts:
                    yield from self.unsettled(each)
            else:
                yield part

    def unsigned(self) -> list[Literal]:
        """The known relations `p != 0` of which the sign of p is not known."""
        known = (each for each in self.known if each.relation.op == "!=" and self.poly(each).atoms)
        return [each for each in known if not any(map(self.is_true, self.problem.signs(each)))]

    def conditional(self) -> list[Literal]:
        """The relations that have Booleans and still matter."""
        if not self.problem.with_bit:
            return []
        literals = (*self.known, *(each for group in self.open for each in self.unsettled(group)))
        return [literal for literal in literals if literal.bits]

    def undecided(self) -> list[Atom]:
        """The Booleans most worth deciding: those in many relations, or in one that has few others."""
        weights: dict[Atom, float] = defaultdict(float)
        for literal in self.conditional():
            bits = [factor for factor in self.poly(literal).atoms if factor.sort is Sort.BOOLEAN]
            for bit in bits:
                weights[bit] += 1 / len(bits)
        return nlargest(_BITS_TRIED, weights, key=weights.__getitem__)

    def _decide(self, bit: Atom, value: bool) -> None:
        self.bits, self._bit_choices = self.bits | {bit: value}, self._bit_choices | {bit: self.choice}
        for literal in self.problem.with_bit[bit]:
            if (before := self._polys.pop(literal, None)) is not None:
                self._polys[literal] = self.problem.put_in(before, bit, value) if bit in before.atoms else before
            self._polys.pop(literal.negation, None)
            if (before is None or before.atoms) and (number := self.poly(literal).constant) is not None:
                self._pending.append((literal if _holds(number, literal.relation.op) else literal.negation, 0))
        # The constraints so far keep their monomials, and equations tie those to what is left of them.
        monomials = {monomial: None for each in self._tableau.constraints for monomial in each.terms}
        for monomial in monomials:
            if (bit, 1) in monomial and self._is_current(monomial, bit):
                rest = self.problem.put_in(term(monomial), bit, value)
                self._more.append(LinearBound((term(monomial) - rest).terms, 0, is_equation=True))
                self._sources.append(None)

    def _is_current(self, monomial: Monomial, newest: Atom) -> bool:
        return all(factor is newest or factor not in self.bits for factor, _ in monomial)

    def _propagate(self) -> int | None:
        """As the kernel does. If a formula comes out false, the choices that make it so."""
        while self._pending:
            part, choices = self._pending.pop()
            if isinstance(part, Literal):
                if (clash := self._learn(part, choices)) is not None:
                    return clash
            elif part.conjunctive:
                self._pending += ((each, choices) for each in reversed(part.parts))
            elif not self.is_true(part):
                reasons = [self.why_false(each) for each in part.parts]
                if reasons.count(None) > 1:
                    self.open[part] = choices
                    continue
                choices |= _union(filter(None, reasons))
                if None not in reasons:
                    return choices
                self._pending.append((part.parts[reasons.index(None)], choices))
        return None

    def _learn(self, literal: Literal, choices: int) -> int | None:
        poly, op = self.poly(literal), literal.relation.op
        if not poly.atoms and not _holds(poly.constant, op):
            return choices | self._why_constant(literal.relation.poly)
        if literal.negation in self.false:
            return None
        if not poly.atoms:
            choices = self._why_constant(literal.relation.poly)
        if literal in self.false:
            return choices | self.false[literal]
        self.false[literal.negation] = choices
        for group in (*literal.watchers, *literal.negation.watchers):
            if group in self.open:
                self._pending.append((group, self.open.pop(group)))
        if poly.atoms:
            self.known[literal] = choices
            if op != "!=":
                self._more.append(LinearBound(poly.terms, self.problem.margin if op == ">" else 0, op == "=="))
                self._sources.append(literal)
        return None

    def _why_constant(self, poly: Poly) -> int:
        """The choices of Booleans that it takes to make the term a number. The latest are spared first."""
        needed = {bit: value for bit, value in self.bits.items() if bit in poly.atoms}
        for bit in reversed(list(needed)):
            fewer = {other: value for other, value in needed.items() if other is not bit}
            if fewer and with_bits(poly, fewer).constant is not None:
                needed = fewer
        return _union(self._bit_choices[bit] for bit in needed)

    def _combination(self) -> Found | None:
        self._tableau = Tableau(self._tableau, self._more)
        self.problem.budget.spend(self._tableau.work)
        if self._tableau.conflict is None:
            return None
        blamed = ((self._sources[place], multiplier) for place, multiplier in sorted(self._tableau.conflict.items()))
        # One that the Booleans have made true adds nothing, and the kernel need not know it.
        used = {literal: multiplier for literal, multiplier in blamed if literal and self.poly(literal).atoms}
        summed = total(literal.relation.poly * multiplier for literal, multiplier in used.items())
        value = with_bits(summed, self.bits).constant
        if value is None or value > 0 or (value == 0 and all(each.relation.op != ">" for each in used)):
            raise TooCoarse
        scale = lcm(1, *(multiplier.denominator for multiplier in used.values()))
        parts = tuple((multiplier * scale, literal.relation) for literal, multiplier in used.items())
        return Found(Combination(parts), _union(self.known[each] for each in used) | self._why_constant(summed))


def _holds(value: Rational, op: str) -> bool:
    return bool(value > 0 if op == ">" else value >= 0 if op == ">=" else (value == 0) == (op == "=="))


def _union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)
