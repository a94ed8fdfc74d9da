"""Facts that remember why they hold, so that a derivation can be written out once a goal is reached."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product as combinations
from math import prod
from typing import TypeAlias

from ..kernel.derivations import Use
from ..kernel.formulas import Formula, Relation, instance, is_indexed, relations, some
from ..kernel.ledger import LEDGER
from ..kernel.terms import EVERY, Atom, Index, Monomial, Poly, Rational, as_poly
from .algebra import real_part

MAX_CLAUSES = 48

# Most facts are never used, so a reason may be a function that is called only when it is needed.
Reason: TypeAlias = "Use | Fact | Callable[[], Iterable[Reason]]"


@dataclass(frozen=True, eq=False)
class Fact:
    """A formula that follows by linear arithmetic from its reasons, read at `index`.

    A `supposed` fact has no reasons; it holds until a fact that lists it under `discharges`. `incidental` marks the
    many facts about functions, as opposed to those of the file. A conjecture gets its `proof` later, and its reasons
    are what that may suppose.
    The mean of a fact that supposes nothing has no reasons but the fact that it `averages`.
    """

    formula: Formula
    reasons: tuple[Reason, ...] = ()
    index: Index = EVERY
    supposed: bool = False
    discharges: tuple[Fact, ...] = ()
    incidental: bool = False
    proof: list[Fact] = field(default_factory=list)
    averages: Fact | None = None

    @cached_property
    def grounds(self) -> tuple[Use | Fact, ...]:
        return tuple(dict.fromkeys(_spelled_out(self.reasons, set())))

    @cached_property
    def suppositions(self) -> frozenset[Fact]:
        if self.supposed:
            return frozenset({self})
        inherited = frozenset().union(*(each.suppositions for each in self.grounds if isinstance(each, Fact)))
        return inherited - set(self.discharges)

    @cached_property
    def universal(self) -> bool:
        """Whether it holds for every i, and not only for one that a supposition describes."""
        return not any(is_indexed(each.formula) for each in self.suppositions)

    @cached_property
    def literals(self) -> tuple[Relation, ...]:
        """The alternatives, if the formula is a clause."""
        formula = self.formula
        if isinstance(formula, Relation):
            return (formula,)
        found = tuple(part for part in formula.parts if isinstance(part, Relation))
        return found if not formula.conjunctive and len(found) == len(formula.parts) else ()

    @cached_property
    def polys(self) -> tuple[Poly, ...]:
        return tuple(relation.poly for relation in relations(self.formula))

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        return tuple({each: None for poly in self.polys for each in poly.atoms})

    @cached_property
    def monomials(self) -> dict[Monomial, None]:
        """Without their Booleans."""
        return {real_part(monomial): None for poly in self.polys for monomial in poly.terms}

    @cached_property
    def size(self) -> int:
        return sum(len(poly.terms) for poly in self.polys)

    @cached_property
    def length(self) -> float:
        """How much there is to write: a half for each term, and for each of its factors."""
        terms = (monomial for poly in self.polys for monomial in poly.terms)
        return sum(1 + sum(1 if each.kind == "exp" else int(power) for each, power in term) for term in terms) / 2

    @property
    def about_sum(self) -> bool:
        return any(each.kind == "sum" for each in self.atoms)

    def at(self, index: Index) -> Fact:
        return Fact(instance(self.formula, index), (self,), index, incidental=self.incidental)

    def giving(self, formula: Formula, *reasons: Reason) -> Fact:
        """A consequence of this fact."""
        return Fact(formula, (self, *reasons), incidental=self.incidental)

    def with_literal(self, old: Relation, new: Formula, *reasons: Reason) -> Fact:
        """The clause with one alternative replaced by a consequence of it."""
        return self.giving(some(new if literal is old else literal for literal in self.literals), *reasons)

    def clauses(self) -> list[Fact]:
        parts = clauses(self.formula)
        return [self] if parts == [self.formula] else [self.giving(part) for part in parts]


def _spelled_out(reasons: Iterable[Reason], called: set[Reason]) -> Iterator[Use | Fact]:
    """Each function is called once: the bounds on a power share their reasons exponentially often."""
    for reason in reasons:
        if isinstance(reason, Use | Fact):
            yield reason
        elif reason not in called:
            called.add(reason)
            yield from _spelled_out(reason(), called)


def conjectures_in(fact: Fact, conjectures: Container[Fact]) -> list[Fact]:
    """Those of them on which the fact rests."""
    seen, pending = {fact: None}, [fact]
    while pending:
        last = pending.pop()
        fresh = [each for each in (*last.grounds, *last.proof) if isinstance(each, Fact) and each not in seen]
        seen |= dict.fromkeys(fresh)
        pending += fresh
    return [each for each in seen if each in conjectures]


def clauses(formula: Formula) -> list[Formula]:
    """Formulas that together say the same, each a plain `or` unless that would take too many."""
    if isinstance(formula, Relation):
        return [formula]
    parts = [clauses(part) for part in formula.parts]
    if formula.conjunctive:
        return list(dict.fromkeys(clause for part in parts for clause in part))
    if prod(map(len, parts)) > MAX_CLAUSES:
        return [formula]
    return list(dict.fromkeys(map(some, combinations(*parts))))


def rule(name: str, *terms: Poly | Rational) -> Use:
    return Use("rule", name, tuple(map(as_poly, terms)))


def from_ledger(name: str, *terms: Poly | Rational) -> Fact:
    use = rule(name, *terms)
    return Fact(LEDGER[name](*use.terms), (use,), incidental=True)


def incidental(formula: Formula, *reasons: Reason) -> Fact:
    return Fact(formula, reasons, incidental=True)


def square_of(value: Poly) -> tuple[Use]:
    """Why its square is not negative."""
    return (rule("square", value),)
