"""The pieces that all terminal output is built from."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.measure import Measurement
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from ...base.errors import InputError
from ...base.status import Status
from ...language.system import Claim
from ..text import one_line, printable

Lines = Iterator[RenderableType]

GOOD, BAD, OPEN, QUIET = "green", "bold red", "yellow", "dim"
# The marks say without colour what the styles say with it.
STYLES = {Status.AS_EXPECTED: GOOD, Status.WRONG: BAD, Status.BAD_INPUT: BAD, Status.OPEN: OPEN}
MARKS = {Status.AS_EXPECTED: "✓", Status.WRONG: "✗", Status.BAD_INPUT: "✗", Status.OPEN: "?"}

_WORD = re.compile(r"^ *\S+|\S+", re.MULTILINE)
_SOURCE_WIDTH = 100
_UNBOUNDED = 10**6
GAP = 2


@dataclass(frozen=True)
class Tidy:
    """Renders its content set in by `margin`, with no trailing blanks and no control characters.

    Lines break only at blanks. A number or a name that does not fit runs past the edge, where it can still be copied.
    """

    content: RenderableType
    margin: int = 0

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = options.max_width - self.margin
        if not isinstance(self.content, Table):
            width = max(width, _measure(console, self.content).minimum)
        for line in Segment.split_lines(console.render(self.content, options.update_width(max(width, 1)))):
            while line and not line[-1].text.strip():
                line.pop()
            if line:
                line[-1] = Segment(line[-1].text.rstrip(), line[-1].style)
                yield Segment(" " * self.margin)
            yield from (Segment(printable(segment.text), segment.style) for segment in line)
            yield Segment.line()


class WholeWordTable(Table):
    """A table that narrows a column only as far as its longest word. Rich's own would cut or fold the word."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        least, widths = [], []
        for column in self.columns:
            cells = [_measure(console, cell) for cell in (column.header, *column.cells)]
            widths.append(max(column.min_width or 0, *(cell.maximum for cell in cells)))
            least.append(widths[-1] if column.no_wrap else max(cell.minimum for cell in cells))
        gaps = GAP * (len(widths) - 1)
        widths = [max(low, min(width, options.max_width)) for low, width in zip(least, widths, strict=True)]
        while sum(widths) + gaps > options.max_width and widths != least:
            loose = (position for position, width in enumerate(widths) if width > least[position])
            widths[max(loose, key=widths.__getitem__)] -= 1
        for column, width in zip(self.columns, widths, strict=True):
            column.width = width
        yield from super().__rich_console__(console, options.update_width(_UNBOUNDED))


def _measure(console: Console, content: RenderableType) -> Measurement:
    """The width of the longest word, and that which needs no wrapping."""
    if not isinstance(content, str | Text):
        return Measurement.get(console, console.options.update_width(_UNBOUNDED), content)
    text = str(content)
    return Measurement(max(map(cell_len, _WORD.findall(text)), default=0), max(map(cell_len, text.split("\n"))))


def indent(content: RenderableType, by: int = 2) -> RenderableType:
    return Tidy(content, by)


def table(headings: Iterable[str], rows: Iterable[Sequence[RenderableType]], *, left: Container[str] = ()) -> Table:
    """A table with a rule under its headings. The columns named in `left` are text, the others numbers."""
    result = WholeWordTable(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), border_style=QUIET
    )
    for heading in headings:
        result.add_column(Text(heading), justify="left" if heading in left else "right")
    for row in rows:
        result.add_row(*row)
    return result


def records(rows: Sequence[Mapping[str, RenderableType]], *, left: Container[str] = ()) -> Table:
    """A table of rows with the same keys, without the columns that are empty throughout."""
    headings = [name for name in rows[0] if any(row[name] for row in rows)]
    return table(headings, ([row[name] for name in headings] for row in rows), left=left)


def grid() -> Table:
    """A table with no headings and no rules."""
    return WholeWordTable.grid(padding=(0, GAP, 0, 0))


def labelled(rows: Iterable[tuple[str, RenderableType]]) -> Table:
    """Quiet labels, each beside its value."""
    result = grid()
    result.add_column(style=QUIET)
    result.add_column()
    for label, value in rows:
        result.add_row(Text(label), value)
    return result


def marked(status: Status, word: str) -> Text:
    """Such as `✓ proved`, in its colour."""
    return Text(f"{MARKS[status]} {word}", STYLES[status])


def claim_list(rows: Iterable[tuple[Text, Claim, Text]]) -> Table:
    """A verdict, a claim and a remark on each line, with the claims of a proof set in under their theorem."""
    result = grid()
    result.add_column(no_wrap=True, min_width=10)
    result.add_column()
    result.add_column()
    for verdict, claim, remark in rows:
        kind = f"  {claim.kind} " if claim.theorem else f"{claim.kind} "
        name = Text(claim.name, "bold" if claim.kind == "theorem" else "")
        result.add_row(verdict, Text.assemble((kind, QUIET), name), remark)
    return result


def error_text(error: InputError) -> Text:
    """`path:line:column: message`, then the source line with a caret under the place."""
    text = Text(printable(str(replace(error, path=error.path and one_line(error.path)))))
    text.stylize("bold", 0, len(text) - len(error.message))
    if error.source_line is None:
        return text
    source, offset = printable(error.source_line.rstrip("\r\n")).replace("\t", " "), (error.column or 1) - 1
    if offset > _SOURCE_WIDTH - 20:
        source, offset = "…" + source[offset - _SOURCE_WIDTH // 2 :], _SOURCE_WIDTH // 2 + 1
    if len(source) > _SOURCE_WIDTH:
        source = source[:_SOURCE_WIDTH] + "…"
    gutter = f"{error.line or '':>4}"
    text.append(f"\n{gutter} | ", QUIET).append(source)
    if error.column:
        text.append(f"\n{'':>{len(gutter)}} | ", QUIET).append(" " * cell_len(source[:offset]) + "^", BAD)
    return text
