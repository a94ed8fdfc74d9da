"""Interval arithmetic that keeps its reasons: the signs and ranges that a reader sees at a glance."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from gmpy2 import mpq

from ..base.budget import Budget
from ..kernel.arithmetic import with_bits
from ..kernel.formulas import Relation, some
from ..kernel.functions import FUNCTIONS, argmax
from ..kernel.terms import ONE, Atom, Monomial, Poly, Rational, Sort, as_poly, term
from .algebra import booleans, exp_part, exponent, factors, has_common_atom, part, real_part, varying
from .ends import End, added, best_of, enclosed, packed, rounded
from .facts import Fact, Reason, rule, square_of

MAX_SPLIT = 4
ROUGH_BITS, COARSE_BITS = 12, 40


@lru_cache(maxsize=1 << 14)
def _direction(poly: Poly) -> tuple[Poly, Rational, Rational]:
    """p = scale * direction + offset, where parallel polynomials share the direction."""
    moving = varying(poly)
    scale = moving.content
    return moving * (1 / scale), scale, poly.terms.get((), 0)


class Bounds:
    """`everywhere` must know only what holds for every i; sums are bounded through it.

    With `bits`, the ranges of ln, exp and sqrt are computed to that precision. Otherwise only their signs are.
    """

    def __init__(self, budget: Budget, everywhere: Bounds | None = None, bits: int = 0) -> None:
        self.budget = budget
        self._consulted: set[Poly] = set()
        self._everywhere = everywhere
        self.bits = bits
        self._stated: dict[Poly, End] = {}
        self._nonzero: dict[Poly, Fact] = {}
        self.plainer: dict[Monomial, tuple[Poly, tuple[Reason, ...]] | None] = {}  # For `cancelling` to fill.
        self.definitions: dict[Atom, tuple[Poly, tuple[Reason, ...]]] = {}
        self._cache: dict[Poly, End | None] = {}
        self._monomials: dict[tuple[Monomial, int], End | None] = {}

    @property
    def everywhere(self) -> Bounds:
        return self._everywhere or self

    def learn(self, facts: Iterable[Fact], passes: int = 2) -> None:
        """Take in the facts that are single comparisons, and let each bound its terms by the others."""
        linking = []
        for fact in facts:
            if not isinstance(fact.formula, Relation):
                continue
            poly, op = fact.formula.poly, fact.formula.op
            if op == "!=":
                self._nonzero |= {poly: fact, -poly: fact}
                self._forget()
                if poly.sort is Sort.BOOLEAN:
                    self._state(poly, End(1, False, (fact,)))
                continue
            if op == "==" and not fact.incidental:
                self._define(poly, fact)
            sides = (poly, -poly) if op == "==" else (poly,)
            for side in sides:
                self._state(side, End(0, op == ">", (fact,)))
                if not fact.incidental and not booleans(side) and len(varying(side).terms) > 1:
                    linking.append((side, op == ">", fact))
        for _ in range(passes):
            improved = [self._propagate(*relation) for relation in linking]
            if not any(improved):
                break
            self._forget()

    def _define(self, poly: Poly, fact: Fact) -> None:
        """An equation such as a + b == t or eta == sqrt(1 / T) defines the variable that stands alone on its side."""
        atoms = list(poly.nested_atoms())
        if len(poly.atoms) < 2 or any(
            each.index or each.sort is Sort.BOOLEAN or each in self.definitions for each in atoms
        ):
            return
        for side in (poly, -poly):
            (alone, size), *others = [pair for pair in varying(side).terms.items() if pair[1] > 0] or [((), 0)]
            if not others and len(alone) == 1 and alone[0][0].kind == "var" and alone[0][1] == 1:
                variable = alone[0][0]
                value = variable.poly - side * (1 / size)
                if variable not in value.nested_atoms():
                    self.definitions[variable] = value, (fact,)
                    self.plainer.clear()
                    return

    def _forget(self) -> None:
        self._cache.clear()
        self._monomials.clear()
        self._consulted.clear()

    def _state(self, poly: Poly, end: End, *, forget: bool = True) -> None:
        direction, scale, offset = _direction(poly)
        new = End((end.value - offset) / scale, end.strict, end.reasons)
        if len(direction.terms) == 1:
            new = rounded(direction, new)
        old = self._stated.get(direction)
        if not old or new[:2] > old[:2]:
            self._stated[direction] = new
            self.plainer.clear()
            if forget and direction in self._consulted:
                cached = self._cache.get(direction)
                if not cached or new[:2] > cached[:2]:
                    self._forget()

    def _look_up(self, direction: Poly) -> End | None:
        self._consulted.add(direction)
        return self._stated.get(direction)

    def _propagate(self, poly: Poly, strict: bool, fact: Fact) -> bool:
        self.budget.spend(10 * len(poly.terms))
        tops = {monomial: self._term(monomial, -c) for monomial, c in poly.terms.items()}
        unbounded = [monomial for monomial, top in tops.items() if not top]
        if len(unbounded) > 1:
            return False
        improved = False
        for monomial in unbounded or tops:
            others = [top for other, top in tops.items() if top and other != monomial]
            new = added([*others, End(0, strict, (fact,))])
            old = self._term(monomial, poly.terms[monomial])
            if monomial and (not old or new[:2] > old[:2]):
                self._state(term(monomial, poly.terms[monomial]), new, forget=False)
                improved = True
        return improved

    def lower(self, poly: Poly) -> End | None:
        if poly not in self._cache:
            self.budget.spend(20 + 8 * len(poly.terms))
            end = self._lower(poly)
            if end and end[:2] == (0, False) and (fact := self._nonzero.get(poly * (1 / poly.content))):
                end = End(0, True, (*end.reasons, fact))
            self._cache[poly] = end
        return self._cache[poly]

    def sign(self, poly: Poly, *, strict: bool) -> tuple[int, End] | None:
        """1 or -1, with the bound that shows the polynomial times it positive, or at least not negative."""
        for side in (1, -1):
            end = self.lower(poly if side > 0 else -poly)
            if end and (end.positive if strict else end.value >= 0):
                return side, end
        return None

    def is_not_zero(self, poly: Poly) -> tuple[Reason, ...] | None:
        if sign := self.sign(poly, strict=True):
            return sign[1].reasons
        stated = self._nonzero.get(poly * (1 / poly.content))
        return (stated,) if stated else None

    def only_value(self, factor: Atom) -> End | None:
        """If facts about the atom alone leave it one value."""
        low, high = self._stated.get(factor.poly), self._stated.get(-factor.poly)
        if factor.sort is Sort.BOOLEAN:
            low, high = low or End(0), high or End(-1)
        return End(low.value, False, (packed(low, high),)) if low and high and low.value == -high.value else None

    def shows(self, relation: Relation) -> tuple[Reason, ...] | None:
        poly, op = relation.poly, relation.op
        if op == "!=":
            return self.is_not_zero(poly)
        ends = [self.lower(side) for side in ((poly, -poly) if op == "==" else (poly,))]
        return (packed(*ends),) if all(e and (e.positive if op == ">" else e.value >= 0) for e in ends) else None

    def simplify(self, clause: Fact) -> Fact | None:
        """Without the alternatives that plainly fail, or None if one plainly holds."""
        if len(clause.literals) < 2:
            return clause
        if any(self.shows(literal) is not None for literal in clause.literals):
            return None
        failing = {literal: why for literal in clause.literals if (why := self.refutes(literal)) is not None}
        kept = some(literal for literal in clause.literals if literal not in failing)
        return clause.giving(kept, *(reason for why in failing.values() for reason in why)) if failing else clause

    def refutes(self, relation: Relation) -> tuple[Reason, ...] | None:
        opposite = ~relation
        return self.shows(opposite) if isinstance(opposite, Relation) else None

    def _lower(self, poly: Poly) -> End | None:
        if poly.constant is not None:
            return End(poly.constant)
        direction, scale, offset = _direction(poly)
        stated = self._look_up(direction)
        end = stated and End(stated.value * scale + offset, stated.strict, stated.reasons)
        cases = booleans(poly)
        if 0 < len(cases) <= MAX_SPLIT:
            return best_of(end, self._by_cases(poly, cases[0]))
        terms = [self._term(monomial, c) for monomial, c in poly.terms.items()]
        end = best_of(end, added(list(filter(None, terms))) if all(terms) else None)
        if not (end and end.value >= 0) and len(poly.terms) > 1 and has_common_atom(poly):
            number, (first, *others) = factors(poly)
            rest = as_poly(number)
            for other in others:
                rest *= other
            end = best_of(end, self._product(first, rest) if others else None)
        return end

    def _by_cases(self, poly: Poly, case: Atom) -> End | None:
        true, false = self._look_up(case.poly), self._look_up(-case.poly)
        values = [
            value for value, ruled in ((False, true and true.positive), (True, false and false.value > -1)) if not ruled
        ]
        ends = [self.lower(with_bits(poly, {case: value})) for value in values]
        if not ends or not all(ends):
            return None
        least = min(filter(None, ends), key=lambda end: (end.value, end.strict))
        return End(least.value, least.strict, (packed(*ends, *((true, false) if len(ends) == 1 else ())),))

    def _term(self, monomial: Monomial, coefficient: Rational) -> End | None:
        if not monomial:
            return End(coefficient)
        key = monomial, 1 if coefficient > 0 else -1
        if key not in self._monomials:
            self.budget.spend(30)
            self._monomials[key] = self._monomial(*key)
        end = self._monomials[key]
        return end and End(end.value * abs(coefficient), end.strict, end.reasons)

    def _monomial(self, monomial: Monomial, side: int) -> End | None:
        signed = term(monomial, side)
        if real_part(monomial) != monomial:
            end = self._term(real_part(monomial), side)
            return end and End(min(end.value, 0), end.strict and end.value < 0, end.reasons)
        end = best_of(self._look_up(signed), self._from_parts(monomial, side))
        return end and rounded(signed, end)

    def _from_parts(self, monomial: Monomial, side: int) -> End | None:
        exponential = exp_part(monomial)
        (first, power), *others = monomial
        if exponential == monomial:
            return self._monotone("exp", exponent(monomial), side)
        if exponential:
            return self._product(term(exponential), term(part(monomial, lambda f: f.kind != "exp"), side))
        if others:
            return self._product(term(monomial[:1]), term(monomial[1:], side))
        if power > 1:
            half = first.poly ** int(power // 2)
            square = End(0, False, square_of(half))
            other = first.poly ** int(power - power // 2) * side
            return best_of(self._product(half, other), square if power % 2 == 0 and side > 0 else None)
        return self._atom(first, side)

    def _product(self, left: Poly, right: Poly) -> End | None:
        """The least of the four corners, shown by multiplying the distances to the ends."""
        low, other_low = self.lower(left), self.lower(right)
        if low and other_low and low.value >= 0 and other_low.value >= 0:

            def why() -> Iterator[Reason]:
                yield from (*low.reasons, *other_low.reasons, rule("product", left, right))
                if low.value and other_low.value:
                    yield rule("product", left - low.value, right)

            value = low.value * other_low.value
            return End(
                value, low.positive and other_low.positive and (not value or low.strict or other_low.strict), (why,)
            )
        ends = [[(side, self.lower(each * side)) for side in (1, -1)] for each in (left, right)]
        corners = []
        for a_side, a in ends[0]:
            for b_side, b in ends[1]:
                if a and b:
                    strict = (a.strict and (b.strict or b.value != 0)) or (b.strict and a.value != 0)
                    corners.append((a_side * a.value * b_side * b.value, bool(strict)))
                    continue
                # An infinite end is harmless only if it meets a factor that sends it upwards, or zero.
                infinite, other_side, other = (-a_side, b_side, b) if not a else (-b_side, a_side, a)
                if (other_side * other.value if other else -other_side) * infinite < 0:
                    return None
        if not corners:
            return None

        def reasons() -> Iterator[Reason]:
            gaps = []
            for each, pair in zip((left, right), ends, strict=True):
                found = [(each * side, end) for side, end in pair if end]
                yield packed(*(end for _, end in found))
                gaps.append([p - end.value for p, end in found] + [p for p, end in found if end.value > 0])
            yield from (rule("product", a, b) for a in gaps[0] for b in gaps[1])

        return End(*min(corners), (reasons,))

    def _atom(self, factor: Atom, side: int) -> End | None:
        match factor.kind:
            case "ln" | "sqrt":
                return self._monotone(factor.kind, factor.args[0], side)
            case "over":
                return self._quotient(factor, side)
            case "sum":
                return self._sum_of(factor.args[0] * side)
            case "max":
                ends = [self.lower(arg * side) for arg in factor.args]
                if side > 0 and factor.args[0] == -factor.args[1]:
                    ends.append(End(0))
                known = [end for end in ends if end]
                if known and (side > 0 or all(ends)):
                    value, strict = (max if side > 0 else min)(end[:2] for end in known)
                    return End(value, strict, (packed(*known), rule("maximum", *factor.args)))
            case "floor" if end := self.lower(factor.args[0] * side):
                return End(
                    end.value - (side > 0), side > 0 or end.strict, (*end.reasons, rule("rounding", *factor.args))
                )
        return None

    def _sum_of(self, body: Poly) -> End | None:
        end = self.everywhere.lower(body)
        if not end or end.value < 0:
            return None
        each = end.about(body)
        return End(end.value, end.strict, (each, lambda: [each.at(argmax(-body))], rule("lift", body)))

    def _quotient(self, factor: Atom, side: int) -> End | None:
        numerator, denominator = factor.args
        below, above = self.sign(denominator, strict=True), self.sign(numerator, strict=False)
        if not below or not above:
            return None
        size, value = denominator * below[0], factor.poly * (below[0] * above[0])
        top = self.lower(-size)
        shared = (packed(below[1], above[1]), rule("quotient", *factor.args), rule("product", -value, size))
        if side == below[0] * above[0]:
            if top and top.value < 0 and numerator == ONE:
                return End(
                    -1 / mpq(top.value), top.strict, (*shared, packed(top), rule("product", value, -size - top.value))
                )
            return End(0, above[1].positive, shared)
        if numerator == ONE and below[1].value > 0:
            least = below[1].value
            return End(-1 / mpq(least), below[1].strict, (*shared, rule("product", value, size - least)))
        return None

    def _monotone(self, kind: str, arg: Poly, side: int) -> End | None:
        """Compare with the function's value at an end of its argument's range, or at the point where it is plain."""
        value = FUNCTIONS[kind](arg)
        if _is_constant(arg):
            return enclosed(value * side, max(self.bits, COARSE_BITS))
        least, end = self.lower(arg), self.lower(arg * side)
        free = None
        if kind == "exp" and side > 0:
            free = End(0, True, (rule("exp_tangent", arg),))
        elif kind == "sqrt" and side > 0:
            strict = bool(least and least.positive)
            free = End(0, strict, (rule("root", arg), packed(least), rule("product", value, value)))
        in_domain = kind == "exp" or (least and (least.positive if kind == "ln" else least.value >= 0))
        if not end or not in_domain:
            return free
        plain = 0 if kind == "exp" else 1
        edge = end.value * side
        # Outside lemmas, the one number that matters is that ln(n) is at least ln(2).
        is_measured = (kind == "exp" or edge > 0) if self.bits else (kind == "ln" and end.value == 2)
        point = edge if is_measured else plain
        there = FUNCTIONS[kind](as_poly(point))
        at_point = (
            End(there.constant * side)
            if there.constant is not None
            else enclosed(there * side, self.bits or ROUGH_BITS)
        )
        if end.value < point * side or not at_point:
            return free
        order = (
            (rule("root", arg), rule("root", point), rule("product", (there - value) * side, there + value))
            if kind == "sqrt"
            else (rule(f"{kind}_order", arg, point),)
        )
        strict = kind != "sqrt" and (end.strict or end.value > point * side)
        return best_of(free, End(at_point.value, strict, (packed(least, end, at_point), *order)))


@lru_cache(maxsize=1 << 12)
def _is_constant(poly: Poly) -> bool:
    return not any(factor.kind in ("var", "sum", "between") for factor in poly.nested_atoms())
