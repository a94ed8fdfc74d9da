"""Linear constraints in exact rationals: a point that meets them, or multipliers that show there is none."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gmpy2 import mpq

from ...kernel.terms import Monomial, Rational

# A column is an unknown, the constant (), or the place of a constraint, which then stands for its slack.
_Row = dict[Monomial | int, Rational]
_ZERO, _ONE = mpq(0), mpq(1)


class LinearBound(NamedTuple):
    """The terms add up to at least `least`, or to just that. Each monomial is an unknown of its own."""

    terms: Mapping[Monomial, Rational]
    least: Rational
    is_equation: bool


class Tableau:
    """The unknowns that have been solved for, in terms of the others and of the slacks of the tight constraints.

    Its point is where all of those are 0. It is never changed once it is made, so cases can share it. If the
    constraints cannot be met, `conflict` has a multiplier for the place of each that is to blame. `places` lists
    the constraints that each unknown is in.
    """

    def __init__(self, before: Tableau | None = None, more: Sequence[LinearBound] = ()) -> None:
        self.constraints: list[LinearBound] = [*(before.constraints if before else ()), *more]
        self._rows: dict[Monomial, _Row] = dict(before._rows) if before else {(): {(): _ONE}}
        self._point: dict[Monomial, Rational] = dict(before._point) if before else {(): _ONE}
        self.places: dict[Monomial, tuple[int, ...]] = dict(before.places) if before else {(): ()}
        self.work = 0
        new = range(len(self.constraints) - len(more), len(self.constraints))
        for place in new:
            for unknown in filter(None, self.constraints[place].terms):
                self.places[unknown] = (*self.places.get(unknown, ()), place)
        self.conflict = self._solve(set(new))

    def value(self, terms: Mapping[Monomial, Rational]) -> Rational:
        value = _ZERO
        for monomial, coefficient in terms.items():
            if size := self._point.get(monomial):
                value += coefficient * size
        return value

    def _solve(self, suspects: set[int]) -> dict[int, Rational] | None:
        """Always taking the first constraint and the first slack is Bland's rule, which cannot go in circles."""
        while suspects:
            suspects.remove(place := min(suspects))
            terms, least, is_equation = self.constraints[place]
            value = self.value(terms)
            if value == least or (value > least and not is_equation):
                continue
            slack: _Row = {(): -least}
            for monomial, coefficient in terms.items():
                _add(slack, coefficient, self._rows.get(monomial) or {monomial: _ONE})
            entering: Monomial | int
            if free := [key for key in slack if key and not isinstance(key, int)]:
                entering = min(free, key=lambda unknown: len(self.places[unknown]))
            else:
                sign = _ONE if value < least else -_ONE
                tight = {key: c * sign for key, c in slack.items() if isinstance(key, int)}
                helpful = [key for key, c in tight.items() if c > 0 and not self.constraints[key].is_equation]
                if not helpful:
                    return {place: sign} | {key: -c for key, c in tight.items()}
                entering = min(helpful)
            for unknown in self._pivot(slack, place, entering):
                suspects.update(self.places[unknown])
            suspects.discard(place)
        return None

    def _pivot(self, slack: _Row, place: int, entering: Monomial | int) -> list[Monomial]:
        """Make a constraint tight by changing one column. Returns the unknowns that move."""
        scale = -1 / slack.pop(entering)
        solved = {key: c * scale for key, c in slack.items()} | {place: -scale}
        if not isinstance(entering, int):
            self._rows[entering] = {entering: _ONE}
        moved = [unknown for unknown, row in self._rows.items() if entering in row]
        for unknown in moved:
            row = self._rows[unknown] = dict(self._rows[unknown])
            _add(row, row.pop(entering), solved)
            self._point[unknown] = row.get((), _ZERO)
        self.work += len(moved) * len(solved) + len(self._rows) // 8
        return moved


def _add(row: _Row, multiplier: Rational, other: _Row) -> None:
    for key, coefficient in other.items():
        if value := row.get(key, _ZERO) + multiplier * coefficient:
            row[key] = value
        else:
            del row[key]
