"""Rounds that are completed as they are played: draws are sampled, and a named loss is taken at the point played."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from random import Random

from gmpy2 import mpq

from ..data.inputs import Examples
from ..exact.machine import Frame, Illegal, Machine, Stop
from ..exact.numbers import total
from ..exact.trace import Row, rows
from ..exact.witness import Witness
from ..language.system import Choose, System, Value
from .losses import revealed

_RANDOM_BITS = 128
_BITS = Fraction(0), Fraction(1)


def as_input(draw: Choose, outcome: int, n: int) -> Value:
    return tuple(_BITS[index == outcome] for index in range(n)) if draw.is_vector else Fraction(outcome)


class Dealer:
    """It deals one run. `rounds` are those played so far, in full, and `has_sampled` says that the seed mattered."""

    def __init__(self, seed: int, examples: Examples | None = None) -> None:
        self.seed, self._source, self._examples = seed, Random(seed), examples
        self.rounds: list[Mapping[str, Value]] = []
        self.has_sampled = False

    def rows(self, system: System, machine: Machine, witness: Witness) -> Iterator[Row]:
        (row,) = rows(system, machine, replace(witness, rounds=()))
        yield row
        for number, given in enumerate(witness.rounds, 1):
            if (state := row.state) is None:
                return
            inputs = dict(given)
            try:
                played = self._play(machine, state, inputs)
                row = Row(number, system, machine, played, machine.after(played))
            except Stop as stop:
                row = Row(number, system, machine, machine.partial(state, inputs), None, stop)
            self.rounds.append(inputs if len(inputs) > len(given) else given)
            yield row

    def _play(self, machine: Machine, state: Frame, inputs: dict[str, Value]) -> Frame:
        if not self._examples:
            return self.finish(machine, state, inputs)
        roles, (loss, features, targets), at = machine.scope.roles, self._examples, len(self.rounds)
        assert roles.gradient and roles.cost and roles.rival_loss and roles.played
        moved = machine.advance(state, inputs)
        if roles.played not in moved:
            return machine.step(moved, inputs)  # It says what is missing.
        rival = None if roles.comparator in machine.scope.absent else moved[roles.comparator or ""]
        names = roles.gradient, roles.cost, roles.rival_loss
        exactly, with_room = revealed(loss, features[at], targets[at], moved[roles.played], rival)
        inputs.update(zip(names, exactly, strict=True))
        with suppress(Illegal):
            return self.finish(machine, moved, inputs)
        inputs.update(zip(names, with_room, strict=True))
        return self.finish(machine, moved, inputs)

    def finish(self, machine: Machine, frame: Frame, inputs: dict[str, Value]) -> Frame:
        """Play the rest of a round, and add to `inputs` the draws that they lack."""
        draws = machine.scope.draws
        if all(each.name in inputs for each in draws):
            return machine.step(frame, inputs)
        later = {each.name for each in draws}
        chosen = frame = machine.advance(frame, {name: v for name, v in inputs.items() if name not in later})
        for draw in draws:
            if machine.awaited(frame) is not draw:
                break
            if draw.name not in inputs:
                inputs[draw.name] = as_input(draw, self.sample(machine, draw, frame), frame.n)
            if draw is not draws[-1]:
                with suppress(Stop):  # The whole step meets it again, and knows which stop comes first.
                    frame = machine.advance(frame, {draw.name: inputs[draw.name]})
        return machine.step(chosen, inputs)

    def sample(self, machine: Machine, draw: Choose, frame: Frame) -> int:
        """The side of a coin, or an index. A random point of (0, 1) is compared exactly with sums of the chances."""
        assert draw.chance
        self.has_sampled = True
        point = mpq(2 * self._source.getrandbits(_RANDOM_BITS) + 1, 2 << _RANDOM_BITS)
        chance = machine.value(draw.chance, frame)
        if not draw.is_vector:
            assert not isinstance(chance, tuple)
            return int(chance > point)
        weights = chance if isinstance(chance, tuple) else (chance,) * frame.n
        mark = total(weights) * point
        return bisect_right(range(1, frame.n), False, key=lambda count: total(list(weights[:count])) > mark)
