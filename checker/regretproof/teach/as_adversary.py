"""Playing as the adversary against a file's algorithm: one input at a time, with undo, hints and a score."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..base.errors import InputError
from ..base.threads import one_at_a_time
from ..data.arguments import Number, Params, Source, listed, load, whole
from ..data.arguments import value as as_value
from ..exact import numbers
from ..exact.machine import Frame, Illegal, Machine, Stop
from ..exact.numbers import Figure
from ..exact.trace import Row
from ..exact.witness import Witness
from ..language import expand, expression, show
from ..language.building import both_ways, implication
from ..language.system import Choose, Stage, System, Value
from ..language.trees import free_index, reads
from ..running.dealing import Dealer
from ..theory.limits import require_between
from ..worst_case import WorstCell, continuation
from .example_run import example_run
from .run_table import Round, record, watched_by_default

MOST_INDICES, MOST_ROUNDS = 32, 1000
_SEARCH_SECONDS = 5.0


class PlayAsAdversary:
    """The player tries to make `maximize` large. Sizes and parameters that are not given get plain values.

    Draws are made as they come, from `seed`. A round that is taken back is drawn afresh.
    """

    @one_at_a_time
    def __init__(
        self,
        source: Source,
        params: Params | None = None,
        *,
        n: int | None = None,
        T: int | None = None,
        maximize: str | None = None,
        seed: int = 0,
    ) -> None:
        self.system = system = load(source, params)
        if system.scope is None:
            raise InputError("This file has only lemmas, so there is no game to play.", system.path)
        for name, size, most in (("n", n, MOST_INDICES), ("T", T, MOST_ROUNDS)):
            if size is not None:
                require_between(name, whole(name, size), 1, most)
        self.objective = maximize or system.roles.objective or _bounded_by_a_theorem(system)
        self._score = expression(system, self.objective) if self.objective else None
        self._dealer = Dealer(whole("seed", seed))
        example = example_run(system, system.scope, n and int(n), T and int(T))
        if example is None:
            remedy = "Try another -n or -T, or give the parameters with --set."
            raise InputError(f"No run was found that the file's assumptions allow. {remedy}", system.path)
        self.example = example.rounds[0]
        self._opening = replace(example, rounds=())
        self.scope = system.scope
        self._machine = Machine(system.scope)
        self._claims = [each for each in system.claims if each.scope is system.scope]
        start = self._machine.start(example.n, example.T, example.params)
        self._rows = [Row(0, system, self._machine, None, start)]
        self._rounds: list[Mapping[str, Value]] = []
        self._pending: dict[str, Value] = {}

    @property
    def witness(self) -> Witness:
        """The rounds that are complete."""
        return replace(self._opening, rounds=tuple(self._rounds))

    @property
    def is_over(self) -> bool:
        return len(self._rounds) == self._opening.T

    @property
    def awaited(self) -> Choose | None:
        """The next input, or None if the file forces or draws them all."""
        return next((each for each in self.choices if each.name not in self._pending), None)

    @property
    def choices(self) -> list[Choose]:
        """What the player gives in each round."""
        return [each for each in self._machine.scope.inputs if each.stage is not Stage.DRAWN]

    @property
    def has_optimum(self) -> bool:
        """Where luck has a part, no one run is the one to beat."""
        return bool(self.objective) and not self._machine.scope.draws

    @one_at_a_time
    def latest(self) -> Round:
        watched = watched_by_default(self.system, ())
        return record(self._rows[-1], watched, watched, self._claims)

    @one_at_a_time
    def so_far(self) -> Round:
        """As much of the round under way as is known, such as the learner's move."""
        row = Row(len(self._rows), self.system, self._machine, self._machine.partial(self._now, self._pending), None)
        return record(row, watched_by_default(self.system, ()), (), ())

    @one_at_a_time
    def give(self, given: Number | Iterable[Number] = "") -> bool:
        """Play the awaited input, as numbers or as typed, and say whether that ended the round."""
        if self.is_over:
            raise InputError("The game is over.")
        inputs = self._pending | ({choice.name: self._read(choice, given)} if (choice := self.awaited) else {})
        try:
            if all(each.name in inputs for each in self.choices):
                frame = self._dealer.finish(self._machine, self._now, inputs)
            else:
                frame = self._machine.advance(self._now, inputs)
            after = None if self._machine.awaited(frame) else self._machine.after(frame)
        except Illegal as stop:
            raise InputError(f"Not allowed: {stop}.") from None
        except Stop as stop:
            raise InputError(f"The algorithm cannot go on from there: {stop}.") from None
        self._pending = {} if after else inputs
        if after:
            self._rounds.append(inputs)
            self._rows.append(Row(len(self._rows), self.system, self._machine, frame, after))
        return after is not None

    def undo(self) -> None:
        """Take back the round under way or, if none has begun, the last one."""
        if self._pending:
            self._pending = {}
        elif self._rounds:
            del self._rounds[-1], self._rows[-1]
        else:
            raise InputError("There is nothing to undo.")

    @one_at_a_time
    def hint(self) -> tuple[Mapping[str, Value], WorstCell]:
        """The next round of the best run that continues this one, and that run."""
        if self.is_over:
            raise InputError("The game is over.")
        if not self.has_optimum:
            cause = "the best move depends on draws yet to come" if self.objective else "there is no score"
            raise InputError(f"There is no hint, since {cause}.")
        best = continuation(self.system, self.witness, self.objective, timeout=_SEARCH_SECONDS)
        if best.witness is None:
            raise InputError("The search found no round that is allowed from here. Try undo.")
        return best.witness.rounds[len(self._rounds)], best

    def differs_from(self, inputs: Mapping[str, Value]) -> bool:
        """Whether the round under way began otherwise."""
        return any(inputs[name] != value for name, value in self._pending.items())

    @one_at_a_time
    def score(self) -> Figure | None:
        """The objective's largest value after any round so far, as the optimum too is over runs of at most T."""
        values = (self._score and row.after(self._score) for row in self._rows[1:])
        scores = [value for value in values if value is not None and not isinstance(value, tuple)]
        return numbers.figure(max(scores, key=numbers.estimate)) if scores else None

    @one_at_a_time
    def optimum(self) -> WorstCell:
        return continuation(self.system, self._opening, self.objective, timeout=_SEARCH_SECONDS)

    @property
    def _now(self) -> Frame:
        state = self._rows[-1].state
        assert state is not None
        return state

    def _read(self, choice: Choose, given: Number | Iterable[Number]) -> Value:
        wanted = choice.shape.count(self._opening.n or 1)
        entries = as_value(_typed_entries(given, wanted) if isinstance(given, str) else listed(given))
        assert isinstance(entries, tuple)
        if len(entries) != wanted:
            what = f"{wanted} numbers, one for each index" if wanted > 1 else "one number"
            raise InputError(f"Give {what}, such as {typed_form(self.example[choice.name])}. Or type help.")
        return entries if choice.is_vector else entries[0]


def _bounded_by_a_theorem(system: System) -> str:
    """In a game with no score: the first number that changes and that a theorem puts a ceiling on."""
    assert system.scope
    for claim in system.claims:
        if claim.kind == "theorem" and claim.scope.has_game and not claim.has_mean and claim.statement.value:
            for side, op, _ in both_ways(implication(claim.statement.value)[1]):
                value = expand(system, side)
                if op[0] == "<" and not free_index(value) and reads(value) & set(system.names("state")):
                    return show(side)
    return ""


def _typed_entries(typed: str, wanted: int) -> list[str]:
    """Bits may be typed with nothing between them."""
    parts = re.findall(r"[^\s,;()\[\]]+", typed)
    return list(parts[0]) if wanted > 1 and len(parts) == 1 and re.fullmatch("[01]+", parts[0]) else parts


def typed_form(value: Value) -> str:
    return " ".join(map(str, listed(value)))
