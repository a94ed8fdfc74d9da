"""A run round by round, cut to the width of the terminal."""

from __future__ import annotations

from dataclasses import dataclass, replace

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from ..text_table import TextColumn, TextTable
from ..values import WIDEST_VECTOR
from .layout import BAD, GAP, QUIET, table

_NARROWEST_VECTOR = 13


@dataclass(frozen=True)
class FittedTable:
    """Vectors are shortened, and spare columns dropped from the right, until it fits."""

    whole: TextTable

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        crosses = ["✗" if fails else "" for fails in self.whole.failing]
        marks = [TextColumn("", crosses)] if any(crosses) else []
        columns, room = _fitted([*self.whole.columns, *marks], options.max_width)
        shown = replace(self.whole, columns=columns)
        rows = ([Text(text, BAD if fails else "") for text in texts] for texts, fails in shown.rows(room))
        vectors = {column.heading for column in columns if column.is_vector}
        yield table([column.heading for column in columns], rows, left=vectors)
        yield Text(shown.note, QUIET)


def _fitted(columns: list[TextColumn], width: int) -> tuple[list[TextColumn], int]:
    """The columns to keep, and the room for a vector."""
    spare = [column for column in columns if not column.needed]
    for room in range(WIDEST_VECTOR, (2 if spare else 1) * _NARROWEST_VECTOR - 1, -1):
        widths = (max(map(len, (column.heading, *column.texts(room)))) for column in columns)
        if sum(widths) + GAP * (len(columns) - 1) <= width:
            return columns, room
    if spare:
        return _fitted([column for column in columns if column is not spare[-1]], width)
    return columns, _NARROWEST_VECTOR
