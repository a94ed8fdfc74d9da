"""Playing as the learner, on a class, against an optimal adversary."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from typing import NamedTuple, Unpack

from ..base.errors import InputError
from ..data.arguments import TableKeywords, table_options
from ..exact.witness import Witness
from ..language.games import ADVICE
from ..language.system import Value
from ..theory.hypotheses import members
from ..theory.limits import require_between
from ..theory.searches import Searches
from ..theory.sources import load_class

MOST_HYPOTHESES, MOST_POINTS = 512, 64


class Turn(NamedTuple):
    """`alive` is the set of hypotheses that fit once the label is known."""

    point: int
    prediction: int
    label: int
    alive: int


class PlayAsLearner:
    """The adversary forces `optimum` mistakes on anyone, and more on a learner who slips.

    Of the points that keep that promise it asks one on which the two predictions are not equally good, if there is one.
    """

    def __init__(self, source: object, **table: Unpack[TableKeywords]) -> None:
        hypotheses = load_class(source, table_options(table))
        require_between("to play, the number of hypotheses", hypotheses.size, 2, MOST_HYPOTHESES)
        require_between("to play, the number of points", hypotheses.points, 1, MOST_POINTS)
        self.hypotheses = hypotheses
        self.turns: list[Turn] = []
        self._littlestone = cache(Searches(hypotheses).littlestone)
        self.optimum = self._dimension(hypotheses.everyone)

    @property
    def alive(self) -> tuple[int, ...]:
        return members(self._alive)

    @property
    def mistakes(self) -> int:
        return sum(turn.prediction != turn.label for turn in self.turns)

    @property
    def point(self) -> int | None:
        """The next question, or None once a single hypothesis is left."""

        def merit(point: int) -> tuple[int, bool, int]:
            zero, one = self.outlook(point)
            return min(zero, one), zero != one, min(self.votes(point))

        return max((each for each in range(self.hypotheses.points) if all(self.votes(each))), key=merit, default=None)

    def votes(self, point: int) -> tuple[int, int]:
        """How many of the hypotheses that are left say 0, and how many say 1."""
        return self._side(point, 0).bit_count(), self._side(point, 1).bit_count()

    def outlook(self, point: int) -> tuple[int, int]:
        """The mistakes that can still be forced, this round's included, after predicting 0 and after predicting 1."""
        zeros, ones = (self._dimension(self._side(point, label)) for label in (0, 1))
        return max(zeros, 1 + ones), max(ones, 1 + zeros)

    def predict(self, prediction: int) -> Turn:
        point = self.point
        if point is None:
            raise InputError("The game is over: one hypothesis is left.")
        if prediction not in (0, 1):
            raise InputError(f"Predict 0 or 1, not {prediction!r}.")
        prediction = int(prediction)
        can_contradict = 1 + self._dimension(self._side(point, 1 - prediction)) == self.outlook(point)[prediction]
        label = 1 - prediction if can_contradict else prediction
        self.turns.append(Turn(point, prediction, label, self._side(point, label)))
        return self.turns[-1]

    def undo(self) -> None:
        if not self.turns:
            raise InputError("There is nothing to undo.")
        self.turns.pop()

    @property
    def witness(self) -> Witness:
        """The questions and answers as a run of `advice`, in which each hypothesis is an expert."""
        (advice,), (label,) = ADVICE.shown, ADVICE.revealed
        rounds: list[dict[str, Value]] = []
        for turn in self.turns:
            votes = tuple(Fraction(row[turn.point]) for row in self.hypotheses.rows)
            rounds.append({advice.name: votes, label.name: Fraction(turn.label)})
        return Witness(self.hypotheses.size, max(1, len(rounds)), {}, tuple(rounds))

    @property
    def _alive(self) -> int:
        return self.turns[-1].alive if self.turns else self.hypotheses.everyone

    def _side(self, point: int, label: int) -> int:
        return self.hypotheses.agreeing(self._alive, point, label)

    def _dimension(self, alive: int) -> int:
        bounds = self._littlestone(alive)
        if not bounds.exact:
            raise InputError("The optimal adversary is too costly to compute on this class. Choose a smaller one.")
        return bounds.low
