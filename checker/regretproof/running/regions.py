"""The set of `game convex`, as a user gives it: a box or a ball."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TypeAlias

from ..base.errors import InputError
from ..data.arguments import Number, listed, value
from ..exact.machine import evaluate
from ..exact.numbers import Quantity
from ..exact.witness import Witness, describing
from ..language import sets
from ..language.building import comparison, for_every_index
from ..language.syntax import Name, Project
from ..language.system import System, Value

Extent: TypeAlias = Number | Iterable[Number | Iterable[Number]]
Region: TypeAlias = Mapping[str, Value]  # As `Witness.set` gives it, but one number may stand for a whole vector.

_POINT = Name("point", indexed=True)
_INSIDE = for_every_index(comparison(Project(_POINT), "==", _POINT))


def region(system: System, box: Extent | None, ball: Extent | None) -> Region:
    """A box is R or (low, high), and a ball R or (centre, R). With neither, it is the whole space."""
    if box is None and ball is None:
        return {}
    if not system.roles.comparator:
        raise InputError("A box or a ball is for `game convex`.", system.path)
    if box is not None and ball is not None:
        raise InputError("Give a box or a ball, not both.")
    match [value(each) for each in listed(ball if box is None else box)]:
        case [Fraction() as reach]:
            return {"centre": Fraction(0), "radius": reach} if box is None else {"low": -reach, "high": reach}
        case [first, second]:
            return {"centre": first, "radius": second} if box is None else {"low": first, "high": second}
    raise InputError("A box is R or LOW,HIGH, and a ball is R or CENTRE,R.")


def described(given: Region, n: int) -> dict[str, Value]:
    """The entries of `params` that stand for the set. It raises InputError if there is no such set."""
    vectors = {name: each if isinstance(each, tuple) else (each,) * n for name, each in given.items()}
    radius = given.get("radius", Fraction(0))
    if isinstance(radius, tuple) or radius < 0:
        raise InputError("The radius of a ball is one number, from 0 up.")
    for name, entries in vectors.items():
        if len(entries) != n:
            raise InputError(f'The set has {len(entries)} numbers for "{name}", but n = {n}. Give one for each.')
    if any(low > high for low, high in zip(vectors.get("low", ()), vectors.get("high", ()), strict=True)):
        raise InputError("The box is empty: its low end is above its high end.")
    return describing({name: radius if name == "radius" else entries for name, entries in vectors.items()})


def nearest(params: Mapping[str, Value], point: tuple[Fraction, ...]) -> Quantity:
    """The projection onto the set that `params` describe."""
    return evaluate(Project(_POINT), _values(params, point), len(point))


def holds(params: Mapping[str, Value], point: tuple[Fraction, ...]) -> bool:
    return bool(evaluate(_INSIDE, _values(params, point), len(point)))


def check_comparator(system: System, witness: Witness) -> None:
    """Regret is measured against a point of the set, whether or not the file projects onto it."""
    name = system.roles.comparator
    point = witness.params.get(name or "")
    if isinstance(point, tuple) and len(point) == witness.n and not holds(witness.params, point):
        shape = "ball" if "radius" in witness.set else "box"
        raise InputError(f"The comparator `{name}` lies outside the {shape}. Move it into the set, or widen the set.")


def _values(params: Mapping[str, Value], point: tuple[Fraction, ...]) -> dict[str, Value]:
    return {sets.KIND.name: Fraction(0), **params, _POINT.name: point}
