"""`regretproof run`."""

from __future__ import annotations

from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import typer

from .. import api
from ..base.errors import InputError
from ..data.arguments import Loss, option_number
from ..data.sources import source_name
from ..language import library
from ..present.files import documents
from ..present.files.spreadsheets import TraceFile
from ..teach.run_table import table_of_run
from . import options
from .console import progress, show, show_json
from .outputs import Outputs


@options.reads_a_table
def command(
    file: options.File,
    data: Annotated[
        str | None, typer.Argument(metavar="DATA", help="A table, a witness in JSON, or - for standard input.")
    ] = None,
    assignments: options.Set = None,
    theorem: Annotated[str | None, typer.Option(metavar="NAME", help="Apply this theorem's `with`.")] = None,
    label: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The labels.  [default: a column called y, label or outcome]")
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="What the other columns forecast; with --class, the true hypothesis."),
    ] = None,
    loss: Annotated[
        Loss | None,
        typer.Option(help="How a forecast's error counts (absolute by default), or the loss of `game convex`."),
    ] = None,
    box: Annotated[str | None, typer.Option(metavar="R|LOW,HIGH", help="In `game convex`, play on this box.")] = None,
    ball: Annotated[str | None, typer.Option(metavar="R", help="Or on the ball of this radius around 0.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, metavar="N", help="For the draws.  [default: 0]")] = None,
    rounds: Annotated[
        int | None, typer.Option(metavar="N", help="In place of DATA, for a file whose rounds have no input.")
    ] = None,
    n: Annotated[int | None, typer.Option("-n", metavar="N", help="The indices, if the data do not say.")] = None,
    scale: Annotated[str | None, typer.Option(metavar="S", help="Divide each error or loss by S first.")] = None,
    keep_row: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Play a row that looks like a summary.")
    ] = None,
    reverse: Annotated[
        bool | None, typer.Option("--reverse/--no-reverse", help="Whether to play from the last row to the first.")
    ] = None,
    hypotheses: Annotated[
        str | None,
        typer.Option("--class", metavar="CLASS", help="In place of DATA: FAMILY:K or a table of hypotheses."),
    ] = None,
    points: Annotated[
        str | None, typer.Option(metavar="P,P,...", help="With --class, the point of each round.")
    ] = None,
    trace: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write the values of every round.")] = None,
    force: options.Force = False,
    as_json: options.Json = False,
    **table: Any,
) -> None:
    """Play the algorithm exactly, and assert every claim in every round.

    A table has a row per round and a column per expert.

    \b
    Examples:
      regretproof run rwm_experts losses.csv --set eps=1/10
      regretproof run rwm_experts polls.csv --set eps=1/10 --target y --scale 20
      regretproof run descent.proof houses.csv --loss squared --target price --ball 10
      regretproof run walk.proof --rounds 1000 --seed 7
      regretproof run lecture.proof witnesses/lecture.bound.json
      regretproof run halving --class intervals:5 --target 01100 --points 2,0,3

    Exit status: 0 nothing was violated, 1 something was, 2 bad input, 3 something is undecided.
    """
    if [data, hypotheses, rounds].count(None) != 2 or (points and not hypotheses):
        raise InputError(
            "Give either DATA (a table or a witness), or --class with --target and --points, "
            "or --rounds for a file without inputs."
        )
    if hypotheses is not None and not (target and points):
        raise InputError("--class needs --target, the true hypothesis, and --points, the point of each round.")
    source = hypotheses if data is None else data
    outputs = Outputs(trace, inputs=[library.locate(file), source or ""], force=force)
    table |= {"label": label, "target": target, "loss": loss, "scale": scale, "keep_row": keep_row, "reverse": reverse}
    table |= {"rounds": rounds, "n": n, "seed": seed, "box": _numbers("--box", box), "ball": _numbers("--ball", ball)}
    asked = [point.strip() for point in points.split(",")] if points else None
    params, traced = options.params(assignments), TraceFile() if trace else None
    with progress("Reading") as update:
        run = api.run(file, source, params, theorem=theorem, points=asked, on_round=traced, progress=update, **table)
    if as_json:
        show_json(documents.run_document(run))
    else:
        from ..present.terminal.run import run_view

        show(*run_view(run, source and source_name(source), table_of_run(run)))
    if trace and traced:
        outputs.write(trace, traced.text(run.names))
    raise typer.Exit(run.status)


def _numbers(option: str, text: str | None) -> list[Fraction] | None:
    if text is None:
        return None
    if option == "--ball" and "," in text:
        raise InputError(f"--ball {text}: Give one number, the radius. Decimals take a point.")
    return [option_number(option, part) for part in text.split(",")]
