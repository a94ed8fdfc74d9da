"""The options that several commands share, and how their text is read."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any, Literal

import typer

from ..base.errors import InputError
from ..data.arguments import option_number
from ..language.system import Value

File = Annotated[
    str, typer.Argument(metavar="FILE", help="A .proof file, or a library name such as weighted_majority.")
]
Paths = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH]...", help="Files, folders or library names.  [default: the whole library]"),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document instead of text.")]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Fix a parameter: eps=1/4, or a vector as q=1/2,1/4,1/4."),
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, metavar="J", help="Processes to use.  [default: one per core]")
]
Force = Annotated[bool, typer.Option("--force", help="Overwrite output files that exist.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="The most time to spend on one file.")]
Widths = Annotated[str, typer.Option("-n", metavar="N", help="Experts: 4, a range 2..6, or a list 2,4,8.")]


def _table_options(
    header: Annotated[
        bool | None,
        typer.Option("--header/--no-header", help="Whether the first row names the columns.  [default: inferred]"),
    ] = None,
    transpose: Annotated[
        bool, typer.Option("--transpose", "--experts-in-rows", help="Swap the table's rows and columns first.")
    ] = False,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Drop a column, by name or position.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Use a column that looks like a date, an id or a summary."),
    ] = None,
    ignore_row: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Drop a row, counted from 1 below the header.")
    ] = None,
    missing: Annotated[
        str | None, typer.Option(metavar="VALUE", help="What an empty cell, NaN and the like count as.")
    ] = None,
    decimal: Annotated[
        Literal[".", ","] | None, typer.Option(metavar="MARK", help="Point or comma.  [default: inferred]")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The table's text encoding.  [default: UTF-8]")
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")] = None,
) -> None:
    """Only its parameters are used."""


def reads_a_table(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options about a table, in its last parameter, `**table`."""
    *own, _ = inspect.signature(command, eval_str=True).parameters.values()
    shared = inspect.signature(_table_options, eval_str=True).parameters.values()
    described: Any = command
    described.__signature__ = inspect.Signature([*own, *shared])
    described.__annotations__ = {each.name: each.annotation for each in (*own, *shared)}
    return command


def params(assignments: Sequence[str] | None) -> dict[str, Value]:
    """The values of `--set`. A comma makes a vector, so a vector of one is written `q=1,`."""
    values: dict[str, Value] = {}
    for assignment in assignments or ():
        name, _, text = (part.strip() for part in assignment.partition("="))
        if not name or not text:
            raise InputError(f"--set {assignment}: Write NAME=VALUE, as in --set eps=1/4.")
        if name in values:
            raise InputError(f"--set gives {name} twice. Keep one.")
        numbers = tuple(option_number(f"--set {name}", part) for part in text.removesuffix(",").split(","))
        values[name] = numbers if "," in text else numbers[0]
    return values


def sizes(option: str, text: str) -> Iterator[int]:
    """`4`, `2..6` with both ends included, `10..100:10` in steps, or several of these between commas."""
    for part in text.split(","):
        span, stepped, step = part.partition(":")
        if stepped and not re.fullmatch(r"\s*[1-9][0-9]{0,8}\s*", step):
            raise InputError(f"{option} {text}: a step is a whole number from 1 up, as in 10..100:10")
        found = re.fullmatch(r"\s*([0-9]{1,15})\s*(?:\.\.\s*([0-9]{1,15})\s*)?", span)
        if not found:
            raise InputError(f"{option} {span}: write a whole number of up to 15 digits, or a range such as 2..6")
        least, most = int(found[1]), int(found[2] or found[1])
        if least > most:
            raise InputError(f"{option} {span}: the range is empty; write {most}..{least}")
        yield from range(least, most + 1, int(step or 1))
