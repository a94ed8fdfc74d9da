"""Products of inequalities times squares, and multiples of equations, that add up to 0."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import accumulate, combinations_with_replacement, islice, product
from math import comb, lcm
from typing import Any, NamedTuple

import flint
import numpy as np
from gmpy2 import log10, mpq

from ...base.budget import Budget
from ...kernel.derivations import Use
from ...kernel.formulas import Relation
from ...kernel.terms import MAX_POWER, ONE, Atom, Monomial, Poly, Rational, term, times, total
from ..facts import rule
from .cones import Array, guesses

MAX_PRODUCTS = 600
MAX_GUESSES = 4
MAX_TABLE_ENTRIES = 3_000_000


class Identity(NamedTuple):
    """By the `rules`, the relations can hold together only if all the `roots` are 0."""

    rules: list[Use]
    roots: list[Poly]


class _Product(NamedTuple):
    poly: Poly
    factors: tuple[Relation, ...]

    @property
    def is_strict(self) -> bool:
        return all(each.op == ">" for each in self.factors)


class Identities:
    """Among relations that have no Booleans, no negative powers and no `!=`."""

    def __init__(self, relations: Sequence[Relation], budget: Budget) -> None:
        self._relations, self._budget = relations, budget
        powers: dict[Atom, list[Rational]] = {}
        for monomial in (monomial for each in relations for monomial in each.poly.terms):
            for factor, power in monomial:
                powers.setdefault(factor, [1]).append(power)
        # Of an exponential, the unknown is a root of which all others are powers.
        self._units = {factor: mpq(1, lcm(*(k.denominator for k in powers[factor]))) for factor in powers}

    def up_to(self, size: int) -> Iterator[Identity]:
        """By rising degree, while there are at most `size` monomials."""
        least = max(self._degree(each.poly) for each in self._relations)
        scalings = dict.fromkeys([(0,) * len(self._units), self._balanced()])
        for degree, digits in product(range(max(2, least), min(2 * least + 3, MAX_POWER)), scalings):
            if comb(len(self._units) + degree, degree) <= size:
                with suppress(OverflowError, np.linalg.LinAlgError):
                    yield from self._of_degree(degree, digits)

    def _balanced(self) -> tuple[int, ...]:
        """For each unknown a power of 10, such that the terms of each relation are then of about one size."""
        rows = []
        for poly in (each.poly for each in self._relations):
            powers = [[dict(each).get(x, 0) / unit for x, unit in self._units.items()] for each in poly.terms]
            sizes = np.column_stack([np.array(powers, float), [float(log10(abs(c))) for c in poly.terms.values()]])
            rows += list(sizes - sizes.mean(axis=0))
        digits = np.linalg.lstsq(np.array(rows)[:, :-1], -np.array(rows)[:, -1], rcond=None)[0]
        return tuple(round(count) if abs(count) > 0.8 else 0 for count in digits)

    def _scaled(self, poly: Poly, digits: Sequence[int], way: int = 1) -> Poly:
        """With each unknown times its power of 10, or else divided by it."""
        rates = {x: way * count / unit for (x, unit), count in zip(self._units.items(), digits, strict=True)}
        return Poly({m: c * mpq(10) ** int(sum(rates[x] * k for x, k in m)) for m, c in poly.terms.items()})

    def _degree(self, poly: Poly) -> int:
        return max(int(sum(power / self._units[factor] for factor, power in each)) for each in poly.terms)

    def _monomials(self, degree: int) -> list[Monomial]:
        """By rising degree."""
        units = [((factor, 1 if unit == 1 else unit),) for factor, unit in self._units.items()]
        choices = (each for count in range(degree + 1) for each in combinations_with_replacement(units, count))
        return [reduce(times, each, ()) for each in choices]

    def _products(self, degree: int) -> list[_Product]:
        found = [_Product(ONE, ())]
        for shorter in found:
            start = self._relations.index(shorter.factors[-1]) + 1 if shorter.factors else 0
            room = degree - self._degree(shorter.poly)
            for each in self._relations[start:]:
                if each.op != "==" and self._degree(each.poly) <= room and len(found) < MAX_PRODUCTS:
                    self._budget.spend(20 + 2 * len(shorter.poly.terms) * len(each.poly.terms))
                    found.append(_Product(shorter.poly * each.poly, (*shorter.factors, each)))
        return found

    def _of_degree(self, degree: int, digits: Sequence[int]) -> Iterator[Identity]:
        places = {monomial: place for place, monomial in enumerate(reversed(self._monomials(degree)))}
        equations = [each.poly for each in self._relations if each.op == "=="]
        multiples = [(each, term(m)) for each in equations for m in self._monomials(degree - self._degree(each))]
        self._budget.spend(len(places) * (10 + len(multiples)))
        rewritten = _echelon(
            [_coefficients(self._scaled(each * multiple, digits), places) for each, multiple in multiples]
        )
        remainder = np.eye(len(places))
        for place, row in rewritten.items():
            remainder[:, place] -= [float(each) for each in row]
        remainder = np.delete(remainder, list(rewritten), axis=0)
        products = self._products(degree)
        halves = [self._monomials((degree - self._degree(each.poly)) // 2) for each in products]
        bases = [[each for each in half if not each or places[each] not in rewritten] for half in halves]
        if len(remainder) * sum(len(basis) ** 2 for basis in bases) > MAX_TABLE_ENTRIES:
            return
        tables = [
            self._table(self._scaled(each.poly, digits), basis, places, remainder)
            for each, basis in zip(products, bases, strict=True)
        ]
        for guess in islice(guesses(tables, [each.is_strict for each in products], self._budget), MAX_GUESSES):
            squares = []
            for block, vector in guess:
                root = self._scaled(Poly(dict(zip(bases[block], map(mpq, vector), strict=True))), digits, -1)
                squares.append((products[block], root * (1 / root.content)))
            self._budget.spend(len(places) * (len(squares) + len(multiples)) * 3)
            if identity := _exactly(squares, multiples, places):
                yield identity

    def _table(self, poly: Poly, basis: Sequence[Monomial], places: dict[Monomial, int], remainder: Array) -> Array:
        """The polynomial times each two monomials of the basis, modulo the equations."""
        self._budget.spend(30 + len(basis) ** 2 * len(poly.terms) * (1 + len(remainder) // 100))
        largest = max(map(abs, poly.terms.values()))
        where = [[[places[times(times(a, b), each)] for each in poly.terms] for a in basis] for b in basis]
        return remainder[:, where] @ [float(each / largest) for each in poly.terms.values()]


def _exactly(
    squares: Sequence[tuple[_Product, Poly]], multiples: Sequence[tuple[Poly, Poly]], places: dict[Monomial, int]
) -> Identity | None:
    """With weights that make these products times squares, and these multiples of equations, add up to exactly 0."""
    polys = [*(each.poly * root * root for each, root in squares), *(a * b for a, b in multiples)]
    rows = [[*row, 0] for row in zip(*(_coefficients(poly, places) for poly in polys), strict=True)]
    solved = _echelon([*rows, [*(int(each.is_strict) for each, _ in squares), *(0 for _ in multiples), 1]])
    weights = [solved[place][-1] if place in solved else 0 for place in range(len(polys))]
    if len(polys) in solved or min(weights[: len(squares)]) < 0:
        return None
    used = [(each, root, weight) for (each, root), weight in zip(squares, weights, strict=False) if weight]
    rules = [rule("square", root) for _, root, _ in used]
    for block in dict.fromkeys(each for each, _, _ in used):
        sum_of_squares = total(root * root * weight for each, root, weight in used if each == block)
        chain = [*(each.poly for each in block.factors), sum_of_squares * (1 / sum_of_squares.content)]
        steps = zip(accumulate(chain, Poly.__mul__), chain[1:], strict=False)
        rules += (rule("product", so_far, factor) for so_far, factor in steps if factor.atoms)
    weighted = list(zip(multiples, weights[len(squares) :], strict=True))
    for equation in dict.fromkeys(each for each, _ in multiples):
        multiple = total(factor * weight for (each, factor), weight in weighted if each == equation)
        rules.append(rule("product", equation, multiple * (1 / multiple.content)))
    return Identity(rules, [root for each, root, _ in used if each.is_strict])


def _coefficients(poly: Poly, places: dict[Monomial, int]) -> list[Rational]:
    return [poly.terms.get(monomial, 0) for monomial in places]


def _echelon(rows: Sequence[Sequence[Rational]]) -> dict[int, list[Rational]]:
    """The rows of the reduced echelon form, by the place of their leading 1."""
    entries: Any = [[flint.fmpq(int(c.numerator), int(c.denominator)) if c else 0 for c in row] for row in rows]
    reduced, rank = flint.fmpq_mat(entries).rref()
    found = ([mpq(int(c.p), int(c.q)) if c else 0 for c in row] for row in reduced.tolist()[:rank])
    return {row.index(1): row for row in found}
