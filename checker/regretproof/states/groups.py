"""One run with very many indices, in floats. Indices that have been treated alike form a group.

In each round some indices are hit, which is to say that they get the inputs that are bad for the learner.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from ..base.budget import Budget
from ..exact.numbers import estimate
from ..exact.witness import Witness
from ..language.system import Assign, Assume, Require, Value
from ..sampling.float_eval import FloatFrame, to_float
from .arrays import Array
from .objectives import Objective, run_names
from .settings import Setting

_MOST_SCALARS = 4  # inputs at which both ends are tried


class _Inputs(NamedTuple):
    """The same in every round: for each vector its entry for an index that is hit and for one that is not."""

    vectors: Mapping[str, tuple[Fraction, Fraction]]
    scalars: Mapping[str, Fraction]


@dataclass(frozen=True)
class GroupedRun:
    """The groups are in order of their `hits` so far. `were_hit` marks the indices that the last round hit."""

    values: Mapping[str, Array]
    hits: Array
    group_of: Array
    counts: Array
    rounds: int = 0
    before: GroupedRun | None = None
    were_hit: Array | None = None


class GroupPlayer:
    """Plays rounds in which so many of each group are hit. Use it under `np.errstate(all="ignore")`."""

    def __init__(self, objective: Objective, setting: Setting, budget: Budget) -> None:
        self._objective, self._scope, self._budget = objective, objective.scope, budget
        self._assignments = [each for each in self._scope.round if isinstance(each, Assign)]
        checks = (each for each in self._scope.round if isinstance(each, Assume | Require))
        self._tests = [each.formula for each in checks if isinstance(each, Require) or not each.domain_of]
        self._opening, exact = setting.starts[0]
        self._constants = {name: np.asarray(estimate(value)) for name, value in setting.constants.items()}
        values = {
            key: np.array([[estimate(entry)] for entry in exact[key]] if name.indexed else [estimate(exact[key])])
            for key, name in run_names(self._scope).items()
        }
        n = setting.request.n
        self.start = _regrouped(GroupedRun(values, np.zeros(n), np.arange(n), np.ones(n, int)))
        self._inputs = max(self._candidate_inputs(setting), key=self._harm)

    def totals(self, run: GroupedRun, taken: Array, inputs: _Inputs | None = None) -> Array:
        """The learner's total after each of some rounds, given as a column of how many of each group are hit."""
        total = f"{self._scope.roles.total}'"
        return self._play(run, taken, inputs or self._inputs, until=total).values[total]

    def advance(self, run: GroupedRun, taken: Array) -> GroupedRun | None:
        """The run after the round, or None if that is not allowed. The first indices of each group are hit."""
        frame = self._play(run, taken[:, None], self._inputs)
        if not all(frame.truth(test)[0] == 1 for test in self._tests):
            return None
        order = run.group_of.argsort(kind="stable")
        rank = np.empty(len(order), int)
        rank[order] = np.arange(len(order)) - (run.counts.cumsum() - run.counts).repeat(run.counts)
        are_hit = rank < taken[run.group_of]
        values = {name: frame.values.get(name + "'", frame.values[name]) for name in run.values}
        hits = np.concatenate([run.hits + 1, run.hits])
        group_of = np.where(are_hit, run.group_of, run.group_of + len(taken))
        self._budget.spend(100 + len(order) / 30)
        return _regrouped(GroupedRun(values, hits, group_of, frame.counts[:, 0], run.rounds + 1, run, are_hit))

    def worth(self, run: GroupedRun) -> float:
        """The objective's value if the run ends here, and -inf if it may not."""
        frame = FloatFrame({**self._constants, **run.values}, run.counts[:, None])
        value = float(frame.spread(frame.value(self._objective.value))[0])
        self._budget.spend(4 * frame.steps)
        return value if frame.truth(self._objective.where)[0] == 1 and np.isfinite(value) else -np.inf

    def witness(self, run: GroupedRun, horizon: int) -> Witness:
        rounds = []
        while run.before and run.were_hit is not None:
            spared = (~run.were_hit).tolist()
            inputs: dict[str, Value] = dict(self._inputs.scalars)
            inputs |= {name: tuple(map(pair.__getitem__, spared)) for name, pair in self._inputs.vectors.items()}
            rounds.append({each.name: inputs[each.name] for each in self._scope.inputs})
            run = run.before
        return replace(self._opening, T=horizon, rounds=(*self._opening.rounds, *reversed(rounds)))

    def _candidate_inputs(self, setting: Setting) -> list[_Inputs]:
        """To be hit is to get the highest entries, or the lowest. Each scalar is at one of its ends."""
        ends = {name: (values[-1], values[0]) for name, values in setting.inputs.items()}
        high_first = {each.name: ends[each.name] for each in self._scope.inputs if each.is_vector}
        low_first = {name: (low, high) for name, (high, low) in high_first.items()}
        scalars = [name for name in ends if name not in high_first]
        options = [ends[name] if place < _MOST_SCALARS else ends[name][:1] for place, name in enumerate(scalars)]
        return [
            _Inputs(vectors, dict(zip(scalars, values, strict=True)))
            for vectors in (high_first, low_first)
            for values in product(*options)
        ]

    def _harm(self, inputs: _Inputs) -> tuple[float, float]:
        """What hitting everyone adds to the learner's total, and what hitting just half does: ties go one way only."""
        doubled = replace(self.start, counts=2 * self.start.counts)
        nobody, half, everyone = np.nan_to_num(self.totals(doubled, self.start.counts[:, None] * np.arange(3), inputs))
        return everyone - nobody, half - nobody

    def _play(self, run: GroupedRun, taken: Array, inputs: _Inputs, until: str | None = None) -> FloatFrame:
        """The values of a whole round, or only those up to the key `until`.

        Each group becomes two lines. An empty one repeats the other, so that it cannot change a min or a max.
        """
        left = run.counts[:, None] - taken
        are_hit = np.concatenate([taken > 0, left == 0])
        values = {name: np.concatenate([v, v]) if v.ndim == 2 else v for name, v in run.values.items()}
        values |= {name: np.where(are_hit, *map(to_float, pair)) for name, pair in inputs.vectors.items()}
        values |= {name: np.asarray(to_float(value)) for name, value in inputs.scalars.items()}
        frame = FloatFrame(self._constants | values, np.concatenate([taken, left]))
        for action in self._assignments:
            frame.values[action.name] = frame.spread(frame.value(action.value), action.is_vector)
            if action.name == until:
                break
        self._budget.spend(frame.steps * (7 + are_hit.size / 300))
        return frame


def _regrouped(run: GroupedRun) -> GroupedRun:
    """Without empty groups, and with equal ones merged."""
    vectors = [name for name, value in run.values.items() if value.ndim == 2]
    table = np.hstack([run.hits[:, None], *(run.values[name] for name in vectors)])
    rows = list(map(tuple, table.tolist()))
    kept = sorted({row for row, count in zip(rows, run.counts, strict=True) if count})
    places = {row: place for place, row in enumerate(kept)}
    group_of = np.array([places.get(row, 0) for row in rows])[run.group_of]
    hits, *columns = np.array(kept).T
    values = {**run.values, **{name: column[:, None] for name, column in zip(vectors, columns, strict=True)}}
    return replace(run, values=values, hits=hits, group_of=group_of, counts=np.bincount(group_of, minlength=len(kept)))
