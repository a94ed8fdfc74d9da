"""A named loss of one example, as the three values that `game convex` reveals.

They are exact while they are short rationals. Otherwise they are rounded to 40 decimals, in a way that leaves a legal
round of the game: the machine checks that as it does for any input, so no verdict rests on this file.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import mul

from gmpy2 import mpq

from ..data.arguments import Loss
from ..exact.monomials import PRECISION, Ball, bits, flint, rational_ball
from ..exact.numbers import ONE, ZERO, Number, Real, Undecided, fraction, total

_GRID = 10**40
_SHORT_BITS, _LARGEST = 256, 10**300


def revealed(
    loss: Loss, features: Sequence[Fraction], target: Fraction, point: Sequence[Number], rival: Sequence[Number] | None
) -> Iterator[tuple[tuple[Fraction, ...], Fraction, Fraction]]:
    """The gradient and the loss at `point`, and the loss at `rival`; then the same with the last raised a little.

    The first can break convexity by a rounding error. The second cannot, nor strong convexity.
    """
    row, truth = list(map(mpq, features)), mpq(target)
    prediction = _rounded(total(list(map(mul, point, row))))
    if abs(prediction) > _LARGEST:
        raise Undecided("the prediction has passed 10 ** 300, so the algorithm diverges")
    theirs = total(list(map(mul, rival, row))) if rival else prediction
    assert not isinstance(theirs, Real)
    (cost, slope), (rival_loss, _) = _value_and_slope(loss, prediction, truth), _value_and_slope(loss, theirs, truth)
    gradient = tuple(fraction(slope * entry) for entry in row)
    yield gradient, fraction(cost), fraction(rival_loss)
    room = 8 * (1 + abs(prediction) + abs(theirs) + abs(truth)) / _GRID
    yield gradient, fraction(cost), fraction(rival_loss + room)


def _value_and_slope(loss: Loss, prediction: mpq, truth: mpq) -> tuple[mpq, mpq]:
    """At a kink the slope is 0."""
    error, margin = prediction - truth, prediction * truth
    match loss:
        case "squared":
            return error * error, 2 * error
        case "absolute":
            return abs(error), mpq((error > 0) - (error < 0))
        case "hinge":
            return (ONE - margin, -truth) if margin < 1 else (ZERO, ZERO)
        case "logistic":
            with flint().ctx.workprec(PRECISION):
                small = (-rational_ball(abs(margin))).exp()
                value, steepness = _on_grid(small.log1p()), _on_grid((small if margin > 0 else 1) / (1 + small))
            return value + max(ZERO, -margin), -truth * steepness


def _rounded(value: Number) -> mpq:
    if isinstance(value, Real):
        if not value.ball.rad() * _GRID < 1:
            raise Undecided("the point played is known too roughly to compute its loss")
        with flint().ctx.workprec(PRECISION):
            return _on_grid(value.ball)
    return value if bits(value) <= _SHORT_BITS else mpq(round(value * _GRID), _GRID)


def _on_grid(ball: Ball) -> mpq:
    return mpq(int((ball * _GRID + 0.5).mid().floor().unique_fmpz()), _GRID)
