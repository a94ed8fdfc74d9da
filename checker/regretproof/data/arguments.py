"""What a caller gives, checked and made exact: numbers, a file with its parameters, and the options about a table."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any, Literal, TypeAlias, TypedDict

from .. import language
from ..base.errors import InputError
from ..language.system import System, Value
from .cells import TRUTH_VALUES, DecimalMark

Number: TypeAlias = int | float | str | Fraction | Decimal
Params: TypeAlias = Mapping[str, Number | Iterable[Number]]
Source: TypeAlias = System | str | os.PathLike[str]
Loss = Literal["absolute", "squared", "hinge", "logistic"]


def number(given: Number) -> Fraction:
    """A float counts as the decimal that it prints as, so 0.1 is 1/10. NumPy's scalars count as Python's."""
    if isinstance(given, Fraction):
        return given
    if isinstance(given, Integral):
        return Fraction(int(given))
    text = str(given)
    return TRUTH_VALUES[text.lower()] if text in ("True", "False") else language.rational(text)


def whole(name: str, given: object) -> int:
    if not isinstance(given, Integral):
        raise InputError(f"{name} must be a whole number, not {given!r}.")
    return int(given)


def value(given: Number | Iterable[Number]) -> Value:
    if isinstance(given, Mapping | set | frozenset):
        raise InputError(f"A vector is a list with a number for each index, in order, not a {type(given).__name__}.")
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(map(number, given))
    return number(given)


def listed(given: Any) -> Iterable[Any]:
    """One thing or several, as several."""
    return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def option_number(option: str, given: Number) -> Fraction:
    try:
        return number(given.strip() if isinstance(given, str) else given)
    except InputError as error:
        raise InputError(f"{option}: {error.message}") from None


def load(source: Source, params: Params | None = None) -> System:
    """Read a `.proof` file, or the library's file of this name. `params` fixes parameters, as `--set` does."""
    if isinstance(source, str) and "\n" in source:
        raise InputError("This is the text of a file, not its path. Pass it to regretproof.parse first.")
    system = source if isinstance(source, System) else language.load(source)
    return language.fix(system, {name: value(given) for name, given in (params or {}).items()})


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """What the user said about a table. None leaves a matter to be inferred. Rows count from 1, as positions do."""

    header: bool | None = None
    transpose: bool = False
    decimal: DecimalMark | None = None
    encoding: str = "utf-8-sig"
    sheet: str | None = None
    missing: Fraction | None = None
    reverse: bool | None = None
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    ignore_row: Sequence[int] = ()
    keep_row: Sequence[int] = ()
    label: str | None = None
    target: str | None = None
    loss: Loss | None = None
    scale: Fraction | None = None


class TableKeywords(TypedDict, total=False):
    """`header`, `decimal`, `encoding` and `sheet` concern only files. A column is given by name or position."""

    header: bool | None
    transpose: bool
    ignore: str | int | Iterable[str | int]
    keep: str | int | Iterable[str | int]
    ignore_row: int | Iterable[int]
    missing: Number | None
    decimal: DecimalMark | None
    encoding: str
    sheet: str | None


class RoundKeywords(TableKeywords, total=False):
    """For a table whose rows are rounds."""

    label: str | int | None
    target: str | int | None
    loss: Loss | None
    scale: Number | None
    keep_row: int | Iterable[int]
    reverse: bool | None


def table_options(keywords: Mapping[str, Any], known: type = TableKeywords) -> TableOptions:
    if unknown := keywords.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given = {name: value for name, value in keywords.items() if value is not None}
    for name, value in given.items():
        if name in ("ignore", "keep"):
            given[name] = tuple(map(str, listed(value)))
        elif name in ("ignore_row", "keep_row"):
            given[name] = tuple(whole("A row", row) for row in listed(value))
        elif name in ("label", "target"):
            given[name] = str(value)
        elif name == "missing":
            given[name] = option_number("--missing", str(value).replace(given.get("decimal", "."), "."))
        elif name == "scale":
            given[name] = option_number("--scale", value)
    return TableOptions(**given)
