"""Refutations: why some formulas cannot hold together, by cases and by sums of inequalities in exact rationals.

A product of unknowns counts as one more unknown, and so does a function's value. Only Booleans are known to be 0 or 1.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace

from gmpy2 import mpq

from .formulas import FALSE, TRUE, Formula, Junction, Relation, compare, every, rebuilt_formula, relations, some
from .functions import rebuilt
from .terms import Atom, Monomial, Poly, Rational, Sort, total


@dataclass(frozen=True)
class Combination:
    """Multiples of known relations that add up to a false one between numbers."""

    parts: tuple[tuple[Rational, Relation], ...]


@dataclass(frozen=True)
class Split:
    """A relation holds or fails."""

    relation: Relation
    holds: Refutation
    fails: Refutation


@dataclass(frozen=True)
class Apart:
    """A term that is known not to be 0 is above or below it."""

    poly: Poly
    above: Refutation
    below: Refutation


@dataclass(frozen=True)
class Bit:
    """A Boolean is 1 or 0."""

    atom: Atom
    one: Refutation
    zero: Refutation


Refutation = Combination | Split | Apart | Bit
# For a case that is contradictory as it stands.
EVIDENT = Combination(())


def refutes(refutation: Refutation, formulas: Iterable[Formula]) -> bool:
    """Whether it shows that no values of the atoms meet all the formulas."""
    pending = [(refutation, _Situation({}, set(), {}, []).supposing(*formulas))]
    while pending:
        node, case = pending.pop()
        if case is None:
            continue
        match node:
            case Combination(parts) if case.is_refuted_by(parts):
                pass
            case Split(Relation() as relation, holds, fails):
                formula = rebuilt_formula(relation)
                pending += (holds, case.supposing(formula)), (fails, case.supposing(~formula))
            case Apart(poly, above, below) if compare(own := rebuilt(poly), "!=") in case.known:
                pending += (above, case.supposing(compare(own, ">"))), (below, case.supposing(compare(own, "<")))
            case Bit(factor, one, zero) if bit := _boolean(factor):
                pending += (one, case.deciding(bit, True)), (zero, case.deciding(bit, False))
            case _:
                return False
    return True


def with_bits(poly: Poly, bits: Mapping[Atom, bool]) -> Poly:
    """The term with these Booleans put in, though not inside any function."""
    if not bits or bits.keys().isdisjoint(poly.atoms):
        return poly
    terms: dict[Monomial, Rational] = {}
    for monomial, coefficient in poly.terms.items():
        if all(bits.get(factor, True) for factor, _ in monomial):
            rest = tuple(pair for pair in monomial if pair[0] not in bits)
            terms[rest] = terms.get(rest, 0) + coefficient
    return Poly(terms)


def implied_by(bit: Atom, value: bool) -> Formula:
    """What a Boolean's value says about its argument, if it stands for a test."""
    if bit.kind not in ("zero", "nonnegative"):
        return TRUE
    test = compare(bit.args[0], "==" if bit.kind == "zero" else ">=")
    return test if value else ~test


def _boolean(factor: Atom) -> Atom | None:
    """The atom, if it is a Boolean and the kernel would have made it so."""
    poly = Poly({((factor, 1),): mpq(1)})
    made = rebuilt(poly)
    return made.atoms[0] if made == poly and made.atoms[0].sort is Sort.BOOLEAN else None


@dataclass
class _Situation:
    """What holds at a node. A case that turns out to be contradictory is None instead.

    `known` maps each relation to itself, so that sums are taken of the kernel's copies and not the prover's. `denied`
    has their negations. Each `open` formula comes with its relations, so that it is only looked at when one is settled.
    """

    known: dict[Relation, Relation]
    denied: set[Formula]
    bits: dict[Atom, bool]
    open: list[tuple[Formula, frozenset[Relation]]]

    def supposing(self, *formulas: Formula) -> _Situation | None:
        case = _Situation(dict(self.known), set(self.denied), self.bits, self.open)
        return case if case._propagate(list(formulas)) else None

    def deciding(self, bit: Atom, value: bool) -> _Situation | None:
        case = replace(self, bits=self.bits | {bit: value})
        if any(bit in each.poly.atoms and case._by_bits(each) == FALSE for each in self.known):
            return None
        touched = case._reopen({each for _, mentioned in self.open for each in mentioned if bit in each.poly.atoms})
        return case.supposing(*touched, implied_by(bit, value))

    def _propagate(self, pending: list[Formula]) -> bool:
        """Simplify the formulas and learn from them, until nothing more is learnt. False if one of them is."""
        while pending:
            settled: set[Formula] = set()
            left_open = []
            while pending:
                formula = self._simplified(pending.pop())
                if isinstance(formula, Relation):
                    self.known[formula] = formula
                    self.denied.add(negation := ~formula)
                    settled |= {formula, negation}
                elif formula.conjunctive:
                    pending += formula.parts
                elif formula.parts:
                    left_open.append((formula, frozenset(relations(formula))))
                else:
                    return False
            self.open = self.open + left_open
            pending = self._reopen(settled)
        return True

    def _reopen(self, settled: Set[Formula]) -> list[Formula]:
        """Take out the open formulas that mention any of these."""
        touched = [formula for formula, mentioned in self.open if not mentioned.isdisjoint(settled)]
        if touched:
            self.open = [each for each in self.open if each[1].isdisjoint(settled)]
        return touched

    def _simplified(self, formula: Formula) -> Formula:
        if isinstance(formula, Junction):
            return (every if formula.conjunctive else some)(map(self._simplified, formula.parts))
        if formula in self.known:
            return TRUE
        return FALSE if formula in self.denied else self._by_bits(formula)

    def _by_bits(self, relation: Relation) -> Formula:
        value = with_bits(relation.poly, self.bits).constant
        return relation if value is None else compare(value, relation.op)

    def is_refuted_by(self, parts: Iterable[tuple[Rational, Relation]]) -> bool:
        multiples, is_strict = [], False
        for multiplier, cited in parts:
            relation = self.known.get(cited)
            if relation is None or relation.op == "!=" or type(multiplier) not in (int, mpq):
                return False
            if multiplier <= 0 and relation.op != "==":
                return False
            multiples.append(relation.poly * multiplier)
            is_strict |= relation.op == ">"
        value = with_bits(total(multiples), self.bits).constant
        return value is not None and bool(value < 0 or (value == 0 and is_strict))
