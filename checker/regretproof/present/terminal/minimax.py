"""Game values as a table."""

from __future__ import annotations

from collections.abc import Sequence

from rich.text import Text

from ...exact import numbers
from ...theory.minimax import GameValue
from .layout import OPEN, Lines, records

_LONGEST_FRACTION = 40


def minimax_view(title: str, values: Sequence[GameValue]) -> Lines:
    rows = [{name: str(size) for name, size in each.sizes.items()} | {"value": _written(each)} for each in values]
    if any(value.low.denominator > 1 for value in values):
        for row, value in zip(rows, values, strict=True):
            row["decimal"] = numbers.decimal(value.low)
    yield Text(title, "bold")
    yield records(rows)
    if not all(value.exact for value in values):
        yield Text("Where two numbers stand, the search reached its limit and the value lies between them.", OPEN)


def _written(value: GameValue) -> str:
    if not value.exact:
        return f"{value.low} to {value.high}"
    written = numbers.to_json(value.low)
    return written if isinstance(written, str) and len(written) <= _LONGEST_FRACTION else "see --json"
