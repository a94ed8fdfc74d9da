"""The best run of each length: a sweep in floats, then exact arithmetic on the paths that floats cannot rule out."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..exact.numbers import Number, Real, Undecided, sign
from ..exact.witness import Witness
from .arrays import Array, distinct
from .graph import Flaw, StateGraph, Step

_NO_STATES: Array = np.empty(0, np.intp)


class Path(NamedTuple):
    """A run as a linked list: the path `before`, then `move` in `state`. Without a `before`, `move` is the start."""

    value: Any
    before: Path | None
    state: int
    move: int


class Layer(NamedTuple):
    """The states reached after some number of rounds, in order, and the best total gain with which each is."""

    states: Array
    scores: Array


class Sweep:
    """With `width` it is a beam: each round expands only that many new states, and runs stop at the others.

    `tops` has the best float value of a run that ends in each layer. `flaw` is the first move without a value,
    with its layer, and `valueless` has for a layer a state in which the objective has none.
    """

    def __init__(self, graph: StateGraph, width: int | None = None) -> None:
        self.graph = graph
        self.layers: list[Layer] = []
        self.tops: list[float] = []
        self.flaw: tuple[int, Flaw] | None = None
        self.valueless: dict[int, Flaw] = {}
        self._width = width
        self._best: Array = np.empty(0)
        self._add_layer([(graph.entrances, graph.openings)])

    @property
    def depth(self) -> int:
        return len(self.layers) - 1

    @property
    def ended(self) -> bool:
        return not len(self.layers[-1].states)

    @property
    def steady(self) -> bool:
        """Whether every later layer will be the same as the last."""
        if self.depth < 1 or not self._ties_are_exact(self.depth):
            return False
        (states, scores), (earlier, before) = self.layers[-1], self.layers[-2]
        return np.array_equal(states, earlier) and bool((np.abs(scores - before) <= 2 * self.margin(self.depth)).all())

    def margin(self, depth: int) -> float:
        """How far a score or a top of this layer can be from the truth. Its terms are an opening, gains and a worth."""
        return self.graph.accuracy.margin(depth + 2)

    def advance(self) -> None:
        graph, (states, scores) = self.graph, self.layers[-1]
        graph.expand(self._likeliest(states, scores, self._width) if self._width else states)
        if graph.flaw and not self.flaw:
            self.flaw = self.depth, graph.flaw
        target, gain = graph.target.array, graph.gain.array
        self._add_layer((target[edges], scores[owners] + gain[edges]) for edges, owners in graph.edges(states))

    def exceeds(self, value: Number, other: Number) -> bool:
        """If that cannot be decided, the graph is marked so. Subtracting first cancels what two runs share."""
        try:
            return sign(value - other) > 0
        except Undecided:
            self.graph.undecided = True
            return False

    def best_paths(self, depths: Sequence[int], *, any_will_do: bool = False) -> dict[int, Path]:
        """The best run that ends in each of these layers, with its exact value. Each must have a top.

        The path that floats rank first is the `single` one looked at if ties are exact, or if any good run will do.
        """
        single = any_will_do or self._ties_are_exact(max(depths))
        ends = {depth: self.near_the_top(depth, single) for depth in depths}
        states = distinct(np.concatenate(list(ends.values())), len(self.graph))[0]
        worths = dict(zip(states.tolist(), self.graph.exact_worths(states), strict=True))
        best: dict[int, Path] = {}
        for depth, paths in enumerate(self._exact_paths(ends, single)):
            for state in ends.get(depth, _NO_STATES).tolist():
                path = paths[state]
                self._offer(best, depth, path._replace(value=path.value + worths[state]))
        return best

    def witness(self, path: Path, last: Step | None = None) -> Witness:
        steps = [last] if last else []
        while path.before:
            steps.append((path.state, path.move))
            path = path.before
        with self.graph.budget.waived():
            return self.graph.witness(path.move, steps[::-1])

    def witness_of(self, depth: int, flaw: Flaw) -> Witness:
        *_, paths = self._exact_paths({depth: np.array([flaw.state])}, single=True)
        return self.witness(paths[flaw.state], None if flaw.move is None else (flaw.state, flaw.move))

    def near_the_top(self, depth: int, single: bool) -> Array:
        """The states in which the best run of this layer may end."""
        states, scores = self.layers[depth]
        values = scores + self.graph.worth.array[states]
        near: Array = states[(values > -math.inf) & (values >= self.tops[depth] - self._doubt(depth, single))]
        return near[:1] if single else near

    def _doubt(self, depth: int, single: bool) -> float:
        """How far a float may fall short of the best one in its layer, and still belong to the best path."""
        return 0 if single else 2 * self.margin(depth)

    def _likeliest(self, states: Array, scores: Array, count: int) -> Array:
        """Of the states not yet expanded, the best so far and those nearest the start, where long runs cycle."""
        fresh = self.graph.is_unexpanded(states)
        states, values = states[fresh], scores[fresh] + self.graph.outlook.array[states[fresh]]
        chosen = np.arange(len(states)) < count // 2
        chosen[np.argsort(-values, kind="stable")[: count // 2]] = True
        return np.asarray(states[chosen])

    def _ties_are_exact(self, depth: int) -> bool:
        """Whether values that floats cannot tell apart are equal, as all lie on a grid much coarser than the error."""
        return self.graph.accuracy.is_finer_than_grain(8 * (depth + 1) * self.margin(depth))

    def _add_layer(self, arrivals: Iterable[tuple[Array, Array]]) -> None:
        """Of the scores with which these states are reached, keep the best for each."""
        graph = self.graph
        if len(self._best) < len(graph):
            self._best = np.full(2 * len(graph), -math.inf)
        low, high = len(graph), 0
        for targets, scores in arrivals:
            np.maximum.at(self._best, targets, scores)
            low, high = int(targets.min(initial=low)), int(targets.max(initial=high))
        reached = self._best[low : high + 1]
        states = (reached > -math.inf).nonzero()[0] + low
        scores = self._best[states]
        reached[:] = -math.inf
        if graph.round.ranked:
            kept = graph.table.extremes(states, graph.round.ranked)
            states, scores = states[kept], scores[kept]
        graph.budget.keep(400 + 12 * len(states))
        self.layers.append(Layer(states.astype(np.int32), scores))
        worths = graph.worth.array[states]
        self.tops.append(float(np.fmax.reduce(scores + worths, initial=-math.inf)))
        if np.isnan(worths).any():
            self.valueless[self.depth] = Flaw(int(states[np.isnan(worths).argmax()]))

    def _survivors(self, ends: Mapping[int, Array], single: bool) -> list[tuple[Array, Array]]:
        """For each round, the sources and edges that can lie on a best path to one of the ends."""
        graph, needed, rounds = self.graph, _NO_STATES, []
        least = np.full(len(graph), math.inf)
        for depth in range(max(ends), 0, -1):
            needed = np.concatenate([needed, ends.get(depth, _NO_STATES)])
            (states, scores), (reached, best) = self.layers[depth - 1], self.layers[depth]
            least[needed] = best[reached.searchsorted(needed)] - self._doubt(depth, single)
            found = []
            for edges, owners in graph.edges(states):
                close = (scores[owners] + graph.gain.array[edges] >= least[graph.target.array[edges]]).nonzero()[0]
                graph.budget.keep(0 if single else 200 * len(close))
                found.append((states[owners[close]], edges[close]))
            sources, edges = map(np.concatenate, zip(*found, strict=True))
            if single:
                firsts = np.unique(graph.target.array[edges], return_index=True)[1]
                sources, edges = sources[firsts], edges[firsts]
            least[needed], needed = math.inf, sources
            rounds.append((sources, edges))
        return rounds[::-1]

    def _exact_paths(self, ends: Mapping[int, Array], single: bool) -> Iterator[dict[int, Path]]:
        """For each layer, the best path to each state that survives."""
        graph, rounds = self.graph, self._survivors(ends, single)
        paths: dict[int, Path] = {}
        for start, state in zip(graph.starts.tolist(), graph.entrances.tolist(), strict=True):
            self._offer(paths, state, Path(graph.exact_openings[start], None, state, start))
        yield paths
        if not rounds:
            return
        sources, edges = map(np.concatenate, zip(*rounds, strict=True))
        edges, firsts = np.unique(edges, return_index=True)
        gains = dict(zip(edges.tolist(), graph.exact_gains(sources[firsts], edges), strict=True))
        for sources, edges in rounds:
            graph.budget.spend(20 + 4 * len(edges))
            earlier, paths = paths, {}
            steps = (sources, edges, graph.target.array[edges], graph.move.array[edges])
            for source, edge, target, move in zip(*(part.tolist() for part in steps), strict=True):
                self._offer(paths, target, Path(earlier[source].value + gains[edge], earlier[source], source, move))
            yield paths

    def _offer(self, paths: dict[int, Path], key: int, path: Path) -> None:
        if isinstance(path.value, Real):
            self.graph.budget.spend(20 * len(path.value.terms))
        if key not in paths or self.exceeds(path.value, paths[key].value):
            paths[key] = path
