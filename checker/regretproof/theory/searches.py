"""Searches for a shattered set, a shattered tree and a bad sequence for Halving.

Each asks "can d be reached?", which needs 2 ** (d - 1) hypotheses on both sides of some point, and tries even
splits first. Each raises Exhausted rather than guess.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ..base.budget import Budget
from .certificates import HalvingRun, MistakeTree
from .hypotheses import HypothesisClass, first
from .limits import Bracket, narrow

WORK = 8_000_000
_BITS_PER_UNIT = 1500  # Looking at one point costs a unit, and another for every so many hypotheses.
_VISIT = 12


class Halves(NamedTuple):
    """How a point divides a set of hypotheses: the smaller side, its size and its label. At a tie that label is 0."""

    fewer: int
    point: int
    label: int
    minority: int


class Searches:
    """What has been settled about sets of hypotheses is kept from one question to the next.

    Each figure may take `work`. All of it is charged to `budget`.
    """

    def __init__(self, hypotheses: HypothesisClass, budget: Budget | None = None, work: int = WORK) -> None:
        self.hypotheses = hypotheses
        self._budget, self._work = budget or Budget(), work
        self._unit = 1 + hypotheses.size // _BITS_PER_UNIT
        self._trees: dict[tuple[int, int], MistakeTree | None] = {}

    def splits(self, alive: int, points: Sequence[int], *, mirrored: bool = False) -> list[Halves]:
        """The distinct ways in which the points divide `alive`, the most even first.

        With `mirrored`, two points with opposite labels both count: Halving tells them apart at a tie.
        """
        self._budget.spend(self._unit * (len(points) + _VISIT))
        columns, size = self.hypotheses.columns, alive.bit_count()
        found: dict[int, Halves] = {}
        for point in points:
            ones = alive & columns[point]
            if ones and ones != alive:
                if 2 * (count := ones.bit_count()) < size:
                    split = Halves(count, point, 1, ones)
                else:
                    split = Halves(size - count, point, 0, alive ^ ones)
                found.setdefault(ones if mirrored else min(ones, alive ^ ones), split)
        return sorted(found.values(), key=lambda split: -split.fewer)

    def ceiling(self, alive: int) -> int:
        """No figure exceeds this: the first mistake leaves a minority, and each later one at most half."""
        self._budget.work -= self._unit * self.hypotheses.points
        ones = ((alive & column).bit_count() for column in self.hypotheses.columns)
        size = alive.bit_count()
        return max(min(count, size - count) for count in ones).bit_length()

    def littlestone(self, alive: int) -> Bracket[int]:
        """The Littlestone dimension of a set of hypotheses that is not empty."""
        return self.largest(Bracket(0, self.ceiling(alive)), partial(self.tree, alive))

    def largest(self, known: Bracket[int], find: Callable[[int], object]) -> Bracket[int]:
        """The largest d at which one of these searches finds something, or bounds on it."""
        return narrow(known, lambda d: find(d) is not None, self._budget, self._work)

    def tree(self, alive: int, depth: int, points: Sequence[int] | None = None) -> MistakeTree | None:
        """A shattered tree of this depth, from 1 up, or None if there is none."""
        if (alive, depth) not in self._trees:
            self._trees[alive, depth] = self._grow(alive, depth, points or range(self.hypotheses.points))
        return self._trees[alive, depth]

    def _grow(self, alive: int, depth: int, points: Sequence[int]) -> MistakeTree | None:
        if depth == 1:
            columns = self.hypotheses.columns
            for tried, point in enumerate(points):
                if 0 != alive & columns[point] != alive:
                    self._budget.spend(self._unit * (tried + _VISIT))
                    return MistakeTree(point, None, None)
            return None
        if self._unit > 1 and 8 * alive.bit_count() < self.hypotheses.size:
            # Few are left, and sets of them are quicker to handle once they are numbered afresh.
            self._budget.spend(self.hypotheses.size // 50 + alive.bit_count() * (self.hypotheses.points + 20) // 100)
            few = self.hypotheses.part(alive)
            return Searches(few, self._budget).tree(few.everyone, depth, points)
        splits = self.splits(alive, points)
        useful = [split.point for split in splits]
        shallow: list[int] = []
        for fewer, point, label, minority in splits:
            if fewer < 1 << (depth - 1):
                break
            majority = alive ^ minority
            # No part of a set that is too shallow can be deeper.
            self._budget.spend(self._unit * len(shallow) // 4)
            if any(side & failed == side for failed in shallow for side in (minority, majority)):
                continue
            small = self.tree(minority, depth - 1, useful)
            large = small and self.tree(majority, depth - 1, useful)
            if large:
                return MistakeTree(point, large, small) if label else MistakeTree(point, small, large)
            shallow.append(majority if small else minority)
        return None

    def greedy_set(self, most: int) -> tuple[int, ...]:
        """A shattered set of at most this many points, found by taking each point that keeps it shattered."""
        cells, chosen = [self.hypotheses.everyone], []
        for point, column in enumerate(self.hypotheses.columns):
            if all(0 != cell & column != cell for cell in cells):
                chosen.append(point)
                if len(chosen) == most:
                    break
                cells = _divide(cells, column)
        return tuple(chosen)

    def shattered_set(self, size: int) -> tuple[int, ...] | None:
        everyone = self.hypotheses.everyone
        splits = self.splits(everyone, range(self.hypotheses.points))
        return self._extend([everyone], [split.point for split in splits], size)

    def _extend(self, cells: list[int], candidates: list[int], more: int) -> tuple[int, ...] | None:
        """`cells` has the hypotheses of each labelling of the points chosen so far."""
        if not more:
            return ()
        columns, least = self.hypotheses.columns, 1 << (more - 1)
        for cell in cells:
            # The last point only has to divide each cell, which is far quicker to see than by how much.
            self._budget.spend(self._unit * len(candidates) // (6 if more == 1 else 1) + 1)
            if more == 1:
                candidates = [point for point in candidates if 0 != cell & columns[point] != cell]
            else:
                most = cell.bit_count() - least
                candidates = [point for point in candidates if least <= (cell & columns[point]).bit_count() <= most]
            if len(candidates) < more:
                return None
        for place, point in enumerate(candidates[: len(candidates) - more + 1]):
            self._budget.spend(self._unit * len(cells) + _VISIT)
            rest = self._extend(_divide(cells, columns[point]), candidates[place + 1 :], more - 1)
            if rest is not None:
                return (point, *rest)
        return None

    def halving_run(self, mistakes: int) -> HalvingRun | None:
        """A target and points on which Halving errs this often, from 1 up."""
        asked: list[int] = []
        start = (self.hypotheses.everyone, mistakes)
        seen, pending = {start}, [self._rounds(*start, range(self.hypotheses.points))]
        # A loop, not recursion: a path can be as long as there are points.
        while pending:
            for point, alive, owed, useful in pending[-1]:
                if not owed:
                    return HalvingRun(first(alive), (*asked, point))
                if (alive, owed) not in seen:
                    seen.add((alive, owed))
                    asked.append(point)
                    pending.append(self._rounds(alive, owed, useful))
                    break
            else:
                pending.pop()
                del asked[-1:]
        return None

    def _rounds(self, alive: int, owed: int, points: Sequence[int]) -> Iterator[tuple[int, int, int, list[int]]]:
        """Mistakes first. A round without one can still pay, since it changes later majorities."""
        splits = self.splits(alive, points, mirrored=True)
        useful, size = [split.point for split in splits], alive.bit_count()
        costly = [split for split in splits if split.fewer >= 1 << (owed - 1)]
        yield from ((split.point, split.minority, owed - 1, useful) for split in costly)
        if costly:
            harmless = (split for split in splits if size - split.fewer >= 1 << owed)
            yield from ((split.point, alive ^ split.minority, owed, useful) for split in harmless)


def _divide(cells: list[int], column: int) -> list[int]:
    """Smallest first, since those are the likeliest to rule a point out."""
    return sorted((part for cell in cells for part in (cell & column, cell & ~column)), key=int.bit_count)
