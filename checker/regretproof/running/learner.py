"""The algorithm of a file as an object that plays one round at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from numbers import Integral
from typing import Any, TypeAlias

from .. import language
from ..base.errors import InputError
from ..base.threads import one_at_a_time
from ..data.arguments import Number, Params, Source, load, value, whole
from ..exact.machine import Frame, Illegal, Machine, Undecided, Undefined
from ..exact.numbers import Figure, figures, quantity
from ..exact.trace import lookup
from ..exact.witness import Witness
from ..language.secrets import as_observed
from ..language.syntax import Binary, Expr, Name
from ..language.system import Assign, Choose, Scope, Stage, Value
from ..language.trees import reads, walk
from .dealing import Dealer, as_input
from .regions import Extent, check_comparator, described, region
from .scopes import linear_loss, playable_scope

Given: TypeAlias = Number | Iterable[Number]

_expression = lru_cache(maxsize=256)(language.expression)  # The machine keeps every tree that it is shown.


class Learner:
    """Plays exactly, for as long as you like: no weight underflows, and no round is kept.

    >>> learner = Learner("weighted_majority", {"eps": "1/2"}, n=3)
    >>> learner.predict([1, 0, 0])
    Fraction(0, 1)
    >>> learner.update(1)
    Fraction(1, 1)
    >>> learner["w"]
    (Fraction(1, 1), Fraction(1, 2), Fraction(1, 2))

    `T` is needed only if the algorithm reads it. `theorem` applies that theorem's `with`. `seed` fixes the draws, and
    `box` or `ball` the set. A value that the file does not allow raises InputError, and the learner stays as it was.
    """

    @one_at_a_time
    def __init__(
        self,
        source: Source,
        params: Params | None = None,
        *,
        n: int | None = None,
        T: int | None = None,
        theorem: str | None = None,
        seed: int = 0,
        box: Extent | None = None,
        ball: Extent | None = None,
    ) -> None:
        self.system = load(source, params)
        scope = as_observed(self.system, playable_scope(self.system, theorem))
        if n is None and any(symbol.is_vector for symbol in self.system.symbols.values()):
            raise InputError("This file has a value for each index. Pass n.", self.system.path)
        n = 1 if n is None else n
        for name, size in (("n", n), ("T", 1 if T is None else T)):
            if not isinstance(size, Integral) or size < 1:
                raise InputError(f"{name} must be a whole number from 1 up, not {size!r}.")
        if T is None and scope.reads_horizon:
            raise InputError("This algorithm reads the horizon. Pass T.", self.system.path)
        if missing := [each.name for each in scope.parameters if each.fixed is None and not each.is_optional]:
            raise InputError(f"Give a value for {', '.join(missing)} in `params`.", self.system.path)
        if scope.inputs_at(Stage.MOVE):
            raise InputError("This file leaves the move open, so it has no algorithm to play.", self.system.path)
        self.n, self.T, self.t = int(n), None if T is None else int(T), 0
        self._machine, self._dealer = Machine(scope), Dealer(whole("seed", seed))
        setting = described(region(self.system, box, ball), self.n)
        fixed = {each.name: each.fixed for each in scope.parameters if each.fixed is not None}
        check_comparator(self.system, Witness(self.n, self.T, setting | fixed))
        with self._explained():
            self._state = self._machine.start(self.n, self.T or 1, setting)
        self._begun: Frame | None = None
        self._drawn: dict[str, int] = {}
        # Built once, since the machine keeps every tree that it is shown.
        self._linear = _linear_values(scope) if self.system.roles.gradient else {}

    @one_at_a_time
    def predict(self, x: Given | None = None, **shown: Given) -> Figure:
        """The prediction on what is shown: 0 or 1, the probability of predicting 1, or in `game open` any number."""
        prediction: Figure = self._move("predict", x, shown)
        return prediction

    @one_at_a_time
    def play(self, x: Given | None = None, **shown: Given) -> tuple[Figure, ...]:
        """The probability of each expert or arm, or the point played. `shown` is the file's side information."""
        move: tuple[Figure, ...] = self._move("play", x, shown)
        return move

    @one_at_a_time
    def draw(self, name: str | None = None) -> int:
        """This round's first draw, or the one named: the side of a coin, or an index from 0, such as the arm."""
        draws = {each.name: each for each in self._machine.scope.draws}
        if (wanted := name or next(iter(draws), None)) not in draws:
            raise InputError(f"The file has no such draw. It draws: {', '.join(draws) or 'nothing'}.")
        with self._explained():
            begun = self._begun or self._begin({}, "Call predict or play before draw.")
            frame = begun.sibling(begun)
            for draw in draws.values():
                assert draw.chance
                if draw.name not in self._drawn:
                    if later := reads(draw.chance) & {each.name for each in self._later_values} - frame.keys():
                        raise InputError(f"`{draw.name}` depends on `{min(later)}`, so it is drawn in update.")
                    self._drawn[draw.name] = self._dealer.sample(self._machine, draw, frame)
                if draw.name == wanted:
                    break
                frame[draw.name] = quantity(as_input(draw, self._drawn[draw.name], self.n))
        self._begun = begun
        return self._drawn[str(wanted)]

    @one_at_a_time
    def update(self, outcome: Given | None = None, **revealed: Given) -> Figure | None:
        """End the round. Return the learner's cost, if the game has one.

        `outcome` is the label, the losses, the loss of the arm drawn, the gradient or the first input that is revealed.
        Further inputs go by name, and so do draws that you made yourself.
        """
        scope = self._machine.scope
        with self._explained():
            shown: dict[str, Given] = {}
            if not scope.move and not self._begun:
                shown = {each.name: revealed.pop(each.name) for each in self._shown if each.name in revealed}
                if outcome is not None and not scope.inputs_at(Stage.REVEALED):
                    shown, outcome = self._with_first(self._shown, outcome, shown), None
            remedy = "Call predict or play before update." if scope.move else "Pass it by name."
            begun = self._begun or self._begin(shown, remedy)
            played = self._dealer.finish(self._machine, begun, self._ending(begun, outcome, revealed))
            cost: Figure | None = self._figures(scope.roles.cost, played) if scope.roles.cost else None
            self._state = self._machine.after(played)
        self._begun, self._drawn, self.t = None, {}, self.t + 1
        return cost

    @one_at_a_time
    def __getitem__(self, what: str) -> Any:
        """The value now of a name, such as `"w"` or `"regret"`, or of an expression. A vector is a tuple."""
        symbol = self.system.symbols.get(what)
        expr = symbol.meaning if symbol else _expression(self.system, what)
        if self.T is None and (what == "T" or (expr and Name("T") in walk(expr))):
            raise InputError("This learner has no horizon. Pass T when you make it.")
        try:
            with self._explained():
                return figures(lookup(self.system, self._machine, what if symbol else expr or what, self._state))
        except KeyError as missing:
            if missing.args[0] in self._machine.scope.absent:
                if self.system.roles.losses in self._machine.scope.absent:
                    raise InputError(f"`{what}` depends on what this learner is never told.") from None
                raise InputError(f"`{what}` depends on a secret. Give that a value in `params`.") from None
            raise InputError(f"`{what}` exists only during a round.") from None

    @property
    def _shown(self) -> tuple[Choose, ...]:
        return self._machine.scope.inputs_at(Stage.SHOWN)

    @property
    def _later_values(self) -> list[Choose | Assign]:
        return [action for action in self._machine.scope.round if isinstance(action, Choose | Assign)]

    def _move(self, verb: str, first: Given | None, shown: Mapping[str, Given]) -> Any:
        game = self.system.game
        assert game
        if not game.roles.played:
            raise InputError("This file has no move. Call update with each round's inputs.")
        if verb != game.verb:
            raise InputError(f"In the game `{game}`, call {game.verb} instead.")
        if first is not None:
            is_own = self._shown and not any(each.name == "x" for each in self._shown)
            shown = self._with_first(self._shown, first, shown) if is_own else {"x": first, **shown}
        with self._explained():
            begun = self._begin(shown, "Pass it by name.")
            move = self._figures(game.roles.played, begun)
        self._begun, self._drawn = begun, {}
        return move

    def _with_first(self, choices: Sequence[Choose], first: Given, named: Mapping[str, Given]) -> dict[str, Given]:
        """The value without a name goes to the first input that is still free."""
        if not (free := [each.name for each in choices if each.name not in named]):
            raise InputError("This value has no input left to go to." if choices else "The file forces the outcome.")
        return {free[0]: first, **named}

    def _ending(self, begun: Frame, outcome: Given | None, named: Mapping[str, Given]) -> dict[str, Any]:
        """The inputs that are left of a round. Draws that nobody has made yet are not among them."""
        scope, roles = self._machine.scope, self.system.roles
        choices, draws = scope.inputs_at(Stage.REVEALED), {each.name: each for each in scope.draws}
        given = dict(named) if outcome is None else self._with_first(choices, outcome, named)
        if roles.rival_loss in scope.absent:
            given.pop(str(roles.rival_loss), None)
        own = {name: whole(name, given.pop(name)) for name in draws if name in given}
        if unknown := given.keys() - {each.name for each in choices}:
            known = ", ".join([*(each.name for each in choices), *draws]) or "nothing"
            raise InputError(f"`{min(unknown)}` is not revealed after the move. update takes: {known}.")
        inputs: dict[str, Any] = _exact(given)
        inputs |= {name: as_input(draws[name], side, self.n) for name, side in (self._drawn | own).items()}
        if roles.losses in scope.absent and roles.losses in inputs:
            if isinstance(inputs[roles.losses], tuple) or roles.arm not in inputs:
                raise InputError(f"Give the loss of one arm: the one that draw() gave, or your own as {roles.arm}=….")
            inputs[roles.losses] = (inputs[roles.losses],) * self.n
        for each in choices:
            if each.name not in inputs and each.name in self._linear and roles.gradient in inputs:
                inputs[each.name] = self._machine.value(self._linear[each.name], self._machine.advance(begun, inputs))
            if each.name not in inputs:
                raise InputError(f"update needs `{each.name}`.")
        return inputs

    def _begin(self, shown: Mapping[str, Given], remedy: str) -> Frame:
        if self.t == self.T:
            raise InputError(f"All T = {self.T} rounds have been played.")
        needed = [each.name for each in self._shown]
        if unknown := shown.keys() - set(needed):
            raise InputError(f"`{min(unknown)}` is not shown before the move. Shown: {', '.join(needed) or 'nothing'}.")
        if missing := [name for name in needed if name not in shown]:
            raise InputError(f"The move needs `{missing[0]}`. {remedy}")
        return self._machine.advance(self._state, _exact(shown))

    def _figures(self, name: str, frame: Frame) -> Any:
        return figures(lookup(self.system, self._machine, name, frame))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Illegal as stop:
            entry = "" if stop.index is None else f", at position {stop.index}"
            raise InputError(f"The file does not allow this: {stop}{entry}.", self.system.path) from None
        except Undefined as stop:
            raise InputError(f"There is no value here: {stop}.", self.system.path) from None
        except Undecided as stop:
            raise InputError(f"This cannot be computed exactly: {stop}.", self.system.path) from None


def _exact(given: Mapping[str, Any]) -> dict[str, Value]:
    return {name: value(each) for name, each in given.items()}


def _linear_values(scope: Scope) -> dict[str, Expr]:
    """What a convex loss is taken to be where it is not given: linear at the point played, and the tangent beyond.

    An algorithm that reads its cost must be told it.
    """
    roles = scope.roles
    assert roles.cost and roles.rival_loss
    own, rival = linear_loss(roles, roles.played), linear_loss(roles, roles.comparator)
    values: dict[str, Expr] = {roles.rival_loss: Binary("+", Binary("-", Name(roles.cost), own), rival)}
    rules = (each for each in scope.round if isinstance(each, Assign) and each.stage in (Stage.MOVE, Stage.UPDATE))
    return (
        values if any(reads(each.value) & {roles.cost, roles.total} for each in rules) else {roles.cost: own, **values}
    )
