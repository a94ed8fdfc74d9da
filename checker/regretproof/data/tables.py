"""A table's cells, and the places and values that they have."""

from __future__ import annotations

import re
import shlex
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from fractions import Fraction
from heapq import nsmallest
from itertools import filterfalse, islice, zip_longest
from operator import itemgetter
from statistics import mode
from typing import NamedTuple, TypeVar

from ..base.errors import InputError
from .arguments import TableOptions
from .cells import TWO_READINGS, DecimalMark, is_missing, is_number, number, quoted

MOST_ROWS, MOST_CELLS, MOST_DISTINCT_CELLS = 1_000_000, 20_000_000, 2_000_000
ROOM_FOR_TITLES = 50

Numbers = Mapping[str, Fraction]  # The value of each cell.
_Meaning = TypeVar("_Meaning")
_DROP_OR_KEEP = "Add --ignore {0} to drop it, or --keep {0} to use it."


class Record(NamedTuple):
    line: int  # 0 if it was no line of a file.
    cells: tuple[str, ...]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def __str__(self) -> str:
        return quoted(" ".join(self.filled))


class _SharedCells(dict[str, str]):
    """Trims cells and keeps one copy of each."""

    def __missing__(self, cell: str) -> str:
        if len(self) >= MOST_DISTINCT_CELLS:
            raise InputError(f"A table may have {MOST_DISTINCT_CELLS:,} different values. Round to fewer decimals.")
        return self.setdefault(cell, cell.strip().strip("\ufeff\u200b"))


def collect(records: Iterable[tuple[int, Iterable[str]]]) -> list[Record]:
    shared, rows, size = _SharedCells(), [], 0
    for line, cells in records:
        rows.append(row := Record(line, tuple(map(shared.__getitem__, cells))))
        check_size(len(rows), len(row.cells), size := size + len(row.cells))
    return rows


def check_size(rows: int, columns: int, cells: int) -> None:
    if rows > MOST_ROWS + ROOM_FOR_TITLES or columns > MOST_ROWS + ROOM_FOR_TITLES or cells > MOST_CELLS:
        raise InputError(f"A table may have {MOST_CELLS:,} cells, {MOST_ROWS:,} rows, and as many columns. Use fewer.")


def swapped(rows: Sequence[Record]) -> list[Record]:
    """The columns of these rows, as rows."""
    check_size(0, 0, len(rows) * max((len(row.cells) for row in rows), default=0))
    return [Record(0, cells) for cells in zip_longest(*(row.cells for row in rows), fillvalue="")]


class Table:
    """The rows that the user wants, in the order wanted, as text. Its `notes` collect all that is left out."""

    def __init__(
        self, header: Sequence[str], body: Sequence[Record], options: TableOptions, separator: str = ""
    ) -> None:
        self.header, self.options, self.separator = header, options, separator
        self.path: str | None = None
        self.lines = [row.line for row in body]  # Of each row as it was saved, or of each column if transposed.
        dropped = set(options.ignore_row)
        self.row_numbers = [number for number in range(1, len(body) + 1) if number not in dropped]
        if not self.row_numbers or len(self.row_numbers) + len(dropped) > len(body):
            raise InputError(f"Rows count from 1 to {len(body)}, without the header, and one must be left.")
        self.rows = [body[number - 1].cells for number in self.row_numbers]
        self.width = len(header) or mode(map(len, reversed(self.rows)))
        self.headings = header or [""] * self.width  # A column without a name has "".
        self._even_out()
        self.notes = [f"ignored row {number}: {body[number - 1]}" for number in sorted(dropped)]
        if options.missing is not None:
            self.notes.append(f"missing cells count as {options.missing}")
        if options.reverse:
            self.rows, self.row_numbers = self.rows[::-1], self.row_numbers[::-1]
            self.notes.append("took the rows from the last to the first")
        self.distinct = [frozenset(cells) for cells in zip(*self.rows, strict=True)]
        self.ignored = {self.find(name, "--ignore") for name in options.ignore}
        self.kept = {self.find(name, "--keep") for name in options.keep}

    def _even_out(self) -> None:
        check_size(0, 0, len(self.rows) * self.width)
        uneven = [(at, cells) for at, cells in enumerate(self.rows) if len(cells) != self.width]
        for at, cells in uneven:
            number, others = self.row_numbers[at], "the header has" if self.header else "others"
            if any(cells[self.width :]) or (len(cells) < self.width and number == 1 and not self.header):
                problem = f"Row {number} has {len(cells)} cells, but {others} {self.width}."
                remedy = "A number with a comma in it needs quotes, or semicolons between the cells."
                if 2 * len(uneven) < len(self.rows):
                    remedy += f" To drop the row, add --ignore-row {number}."
                raise InputError(f"{problem} {remedy}", line=self.lines[number - 1] or None)
            self.rows[at] = cells[: self.width] + ("",) * (self.width - len(cells))

    def name(self, column: int) -> str:
        return self.headings[column] or f"column {column + 1}"

    def describe(self, column: int) -> str:
        kind, name = "row" if self.options.transpose else "column", self.headings[column]
        return f"{kind} {quoted(name) if name else column + 1}"

    def column(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def cells_in(self, columns: Iterable[int]) -> frozenset[str]:
        return frozenset[str]().union(*(self.distinct[column] for column in columns))

    def translate(self, columns: Sequence[int], meaning: Mapping[str, _Meaning]) -> list[tuple[_Meaning, ...]]:
        """Each row's cells in these columns, replaced by what they mean."""
        adjacent = list(columns) == list(range(columns[0], columns[-1] + 1))
        pick = itemgetter(slice(columns[0], columns[-1] + 1)) if adjacent else itemgetter(*columns)
        return [tuple(map(meaning.__getitem__, pick(row))) for row in self.rows]

    def _called(self, name: str) -> list[int]:
        """The columns with this name, in any case, or else the one at this position, counted from 1."""
        position = re.fullmatch("(?:column )?([1-9][0-9]{0,8})", name, re.IGNORECASE)
        return (
            [at for at, own in enumerate(self.header) if own == name]
            or [at for at, own in enumerate(self.header) if own.casefold() == name.strip().casefold()]
            or ([int(position[1]) - 1] if position and int(position[1]) <= self.width else [])
        )

    def find(self, name: str, option: str) -> int:
        if len(found := self._called(name)) == 1:
            return found[0]
        problem = f"{len(found) or 'No'} columns have this name. Give a position, from 1 to {self.width}."
        if self.header and not found:
            close = get_close_matches(name, self.header, 1) or self.header[:12]
            problem = f"There is no such column. Did you mean {' or '.join(map(quoted, close))}?"
        raise InputError(f"{option} {name}: {problem}", self.path)

    def option_value(self, column: int) -> str:
        """How to name the column on a command line."""
        for name in (self.headings[column], str(column + 1)):
            if re.fullmatch(r"\w[\w .()/-]*", name) and self._called(name) == [column]:
                return name if name.isalnum() else shlex.quote(name)
        return f"'column {column + 1}'"

    def doubt(self, column: int, seen: str, remedy: str = _DROP_OR_KEEP) -> InputError:
        """A question about a column, whose name takes the place of {0} in the remedy."""
        return InputError(f"The {self.describe(column)} {seen}. {remedy.format(self.option_value(column))}", self.path)

    def error(self, row: int, column: int | None, message: str) -> InputError:
        """An error about a cell or a whole row, both counted from 0."""
        saved, transposed = self.row_numbers[row], self.options.transpose
        where = f"{'Round' if transposed else 'Row'} {saved}"
        if column is not None:
            where += f", {self.describe(column)}"
        down, across = (column, saved - 1 + bool(self.header)) if transposed else (saved - 1, column)
        line = self.lines[down] if any(self.lines) and down is not None else None
        return InputError(f"{where}: {message}", self.path, line, across + 1 if line and across is not None else None)

    def places(self, cells: Collection[str], columns: Sequence[int]) -> Iterator[tuple[int, int]]:
        return ((at, column) for at, row in enumerate(self.rows) for column in columns if row[column] in cells)

    def refusal(self, places: Iterable[tuple[int, int]], data: Sequence[int], cause: str, more: str = "") -> InputError:
        """About the first of these bad cells. It offers to drop a row or a column only if a few such steps will do."""
        rows, columns = zip(*islice(places, 1000), strict=True)
        cell, remedy = self.rows[rows[0]][columns[0]], "Mend it"
        if len(set(rows)) < min(4, len(self.rows)):
            remedy += f", or drop the row with --ignore-row {self.row_numbers[rows[0]]}"
        if len(set(columns)) < min(4, len(data)) and columns[0] in data:
            remedy += f", or drop the column with --ignore {self.option_value(columns[0])}"
        message = f"{quoted(cell) if cell else 'an empty cell'} {cause}. {remedy}. {more}"
        return self.error(rows[0], columns[0], message.strip())

    def numbers(self, data: Sequence[int], reference: Sequence[int] = ()) -> Numbers:
        """The value of each cell in `data` and in a `reference` column of labels or targets, which is never filled."""
        cells = self.cells_in([*data, *reference])
        mark = self.options.decimal or self._decimal_mark(cells, [*data, *reference])
        values = {cell: value for cell in cells if (value := number(cell, mark)) is not None}
        unread = frozenset(filterfalse(values.__contains__, cells))
        if self.options.missing is not None:
            values |= dict.fromkeys(filter(is_missing, unread), self.options.missing)
        for bad, among in ((unread.difference(values), data), (unread, reference)):
            if bad and not bad.isdisjoint(self.cells_in(among)):
                row, column = next(self.places(bad, among))
                cause, more = "is not a number such as 0.25, -3 or 1/4, nor true/false or yes/no", ""
                if is_missing(self.rows[row][column]):
                    cause, more = "has no value", "--missing VALUE fills every such cell." if among is data else ""
                elif is_number(self.rows[row][column]):
                    cause = f'does not use the decimal mark "{mark}" of the other cells'
                raise self.refusal(self.places(bad, among), data, cause, more)
        return values

    def bits(self, columns: Sequence[int], value: Numbers) -> Numbers:
        """The bit that each cell of these columns stands for: they hold 0/1, ±1, true/false or yes/no."""
        cells, in_order = self.cells_in(columns), (value[row[column]] for row in self.rows for column in columns)
        false = next((each for each in in_order if each in (0, -1)), 0)
        if others := {cell for cell in cells if value[cell] not in (false, 1)}:
            cause = "is not 0/1, true/false or yes/no. ±1 will do, but a table cannot have both 0 and -1"
            raise self.refusal(self.places(others, columns), columns, cause)
        return {cell: Fraction(value[cell] == 1) for cell in cells}

    def signs(self, columns: Sequence[int], value: Numbers) -> Numbers:
        """As `bits`, with -1 for false."""
        return {cell: 2 * bit - 1 for cell, bit in self.bits(columns, value).items()}

    def _decimal_mark(self, cells: frozenset[str], columns: Sequence[int]) -> DecimalMark:
        """A cell such as 1,300 has two readings, and takes the one that the other cells or the separator settle."""
        telling = filterfalse(TWO_READINGS.fullmatch, filter(re.compile("[.,．，]").search, cells))
        lead = sum((number(cell, ",") is None) - (number(cell, ".") is None) for cell in nsmallest(100, telling))
        if lead or not (doubtful := set(filter(TWO_READINGS.fullmatch, cells))):
            return "," if lead < 0 else "."
        usual: DecimalMark = "," if self.separator == ";" else "."
        beside_hundreds = any(re.fullmatch(r"-?\d{3}", cell) for cell in cells)
        if self.separator != "\t" and not beside_hundreds and all(usual in cell for cell in doubtful):
            return usual
        row, column = next(self.places(doubtful, columns))
        problem = f"in {quoted(self.rows[row][column])} the mark may separate decimals or thousands"
        raise self.error(row, column, f"{problem}. Add --decimal . for a decimal point, or --decimal , for a comma.")
