"""Where the runs of a sweep may end, once the clock is taken into account."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gmpy2 import mpq

from ..exact.numbers import Number, Undecided, Undefined
from ..exact.witness import Witness
from ..language.trees import reads
from .balls import ROUNDING, rounded
from .batch import Gap, MaybeNumber
from .graph import Flaw
from .objectives import compile_once
from .sweep import Path, Sweep


class Span(NamedTuple):
    """Floats between which a value lies."""

    low: float
    high: float


class BestRun(NamedTuple):
    witness: Witness
    at_least: float


class _ClockTerm(NamedTuple):
    """What the clock adds at some t and T, and a ball around that."""

    value: MaybeNumber
    middle: float
    radius: float


_NO_RUN = Span(-math.inf, -math.inf)
_CLOCK_WORK = 40


class Endings:
    """A depth counts the rounds of the sweep. A horizon counts those of its prefix too."""

    def __init__(self, sweep: Sweep) -> None:
        self.sweep, self._graph = sweep, sweep.graph
        self._played = len(self._graph.setting.request.prefix)
        value, where = self._graph.round.clock
        self._reads = reads(value) | reads(where)
        self._clock_value, self._clock_allows = compile_once(value), compile_once(where)
        self._clock_terms: dict[tuple[int, int], _ClockTerm | None] = {}

    def covers(self, horizon: int) -> bool:
        """Whether a longer sweep could find nothing better."""
        sweep = self.sweep
        return self._played + sweep.depth >= horizon or sweep.ended or ("t" not in self._reads and sweep.steady)

    def span(self, depth: int, horizon: int) -> Span:
        """The value of the best run that ends in this layer."""
        top, clock = self.sweep.tops[depth], self._clock(depth, horizon)
        if clock is None or isinstance(clock.value, Gap) or top == -math.inf:
            return _NO_RUN
        middle = top + clock.middle
        error = self.sweep.margin(depth) + clock.radius + 4 * ROUNDING * (abs(top) + abs(clock.middle))
        return Span(middle - error, middle + error) if math.isfinite(error) else Span(-math.inf, math.inf)

    def value(self, path: Path, depth: int, horizon: int) -> Number:
        clock = self._clock(depth, horizon)
        assert clock, "a layer with a span is one in which runs may end"
        return path.value + clock.value

    def flaw(self, depth: int, horizon: int) -> Witness | None:
        """A run on which the algorithm has no value in the round before this layer, or the objective has none in it."""
        sweep, clock = self.sweep, self._clock(depth, horizon)
        if sweep.flaw and sweep.flaw[0] == depth - 1:
            witness = sweep.witness_of(*sweep.flaw)
        elif clock and depth in sweep.valueless:
            witness = sweep.witness_of(depth, sweep.valueless[depth])
        elif clock and clock.value is Gap.UNDEFINED and sweep.tops[depth] > -math.inf:
            witness = sweep.witness_of(depth, Flaw(int(sweep.near_the_top(depth, single=True)[0])))
        else:
            return None
        return replace(witness, T=horizon)

    def first_flaw(self, horizon: int) -> Witness | None:
        return next(filter(None, (self.flaw(depth, horizon) for depth in self._depths(horizon))), None)

    def best(self, horizons: Sequence[int], *, any_will_do: bool = False) -> Iterator[tuple[int, BestRun | None]]:
        """Each horizon with its best run, if it has a run. With `any_will_do`, one that floats cannot tell from it."""
        contenders = {horizon: self._contenders(horizon)[: 1 if any_will_do else None] for horizon in horizons}
        all_depths = sorted({depth for depths in contenders.values() for depth in depths})
        paths = self.sweep.best_paths(all_depths, any_will_do=any_will_do) if all_depths else {}
        for horizon, depths in contenders.items():
            if not depths:
                yield horizon, None
                continue
            depth = self._winner(paths, depths, horizon)
            witness = replace(self.sweep.witness(paths[depth]), T=horizon)
            yield horizon, BestRun(witness, self.span(depth, horizon).low)

    def _depths(self, horizon: int) -> range:
        self._graph.budget.check()
        return range(min(self.sweep.depth, horizon - self._played) + 1)

    def _contenders(self, horizon: int) -> list[int]:
        """The layers in which the best run may end. Of equal runs the shortest is preferred, unless it has no round."""
        spans = {depth: self.span(depth, horizon) for depth in (*self._depths(horizon)[1:], 0)}
        assured = max(span.low for span in spans.values())
        return [depth for depth, span in spans.items() if span != _NO_RUN and span.high >= assured]

    def _winner(self, paths: dict[int, Path], depths: Sequence[int], horizon: int) -> int:
        winner, best = depths[0], self.value(paths[depths[0]], depths[0], horizon)
        for depth in depths[1:]:
            self._graph.budget.check()
            value = self.value(paths[depth], depth, horizon)
            if self.sweep.exceeds(value, best):
                winner, best = depth, value
        return winner

    def _clock(self, depth: int, horizon: int) -> _ClockTerm | None:
        """None if no run may end then."""
        key = self._played + depth if "t" in self._reads else 0, horizon if "T" in self._reads else 0
        if key not in self._clock_terms:
            self._clock_terms[key] = self._clock_at(*key)
        return self._clock_terms[key]

    def _clock_at(self, t: int, horizon: int) -> _ClockTerm | None:
        graph = self._graph
        graph.budget.spend(_CLOCK_WORK)
        known = {**graph.setting.constants, "t": mpq(t), "T": mpq(horizon)}
        try:
            if not self._clock_allows(known, graph.n):
                return None
            value = self._clock_value(known, graph.n)
        except Undefined:
            value = Gap.UNDEFINED
        except Undecided:
            value, graph.undecided = Gap.UNDECIDED, True
        middle, radius = rounded([value])
        return _ClockTerm(value, float(middle[0]), float(radius[0]))
