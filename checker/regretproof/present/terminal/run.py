"""The outcome of `run`, for the terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from ...exact import numbers
from ...language import sets
from ...running.playing import Run
from ...running.referee import ONE_RUN_CANNOT_TEST, ClaimRun, Comparison
from ...teach.run_table import RunTable, has_indices
from ...teach.run_tree import run_tree
from ..text import count, one_line, short_path
from ..text_table import TextTable, text_table
from ..trees import tree_table
from ..values import assignments, comparison_text, equation
from .layout import BAD, OPEN, QUIET, Lines, claim_list, indent, labelled, marked
from .rounds import FittedTable

_MOST_NAMES = 24


def run_view(run: Run, source: str | None, rounds: RunTable | None) -> Lines:
    yield Text.assemble((short_path(run.system.path), "bold"), f" on {one_line(source)}" if source else "")
    yield indent(labelled(_setting(run)))
    if rounds:
        claim = next(iter(rounds.of_claims()), None)
        yield from ("", indent(FittedTable(text_table(rounds, claim))))
        if claim:
            yield indent(Text(f"✗ marks where {claim.name} fails.", QUIET))
    if tree := _tree(run):
        yield from ("", indent(FittedTable(tree)))
    if run.values:
        yield from ("", indent(labelled(_scores(run))))
    # Lemmas have no place in a run, nor the other claims at a lemma's point.
    listed = [
        each
        for each in run.claims
        if each.verdict != "skipped" or (each.claim.scope.has_game == bool(run.witness.n) and not each.claim.theorem)
    ]
    if listed:
        yield from ("", indent(claim_list((_mark(each), each.claim, _about(each, run)) for each in listed)))


def _tree(run: Run) -> TextTable | None:
    """The runs behind a mean that fails: that of the claim which the witness was found for, or else the first."""
    failed = [each for each in run.claims if each.claim.over_runs and each.failure]
    if shown := min(failed, key=lambda each: each.name != run.found_for, default=None):
        written = [shown.claim.statement.value or shown.claim.formula]
        return tree_table(run_tree(run.system, run.scope, run.witness.cut(shown.round or 0), written))
    return None


def _setting(run: Run) -> Iterator[tuple[str, RenderableType]]:
    if run.witness.n is None:
        yield "at", assignments(run.witness.params)
        return
    noun = _noun(run)
    horizon = "" if run.rounds == run.T else f" of T = {run.T:,}"
    plural = "indices" if noun == "index" else f"{noun}s"
    width = f"{run.n:,} {noun if run.n == 1 else plural}, " if has_indices(run.system) else ""
    yield "run", f"{width}{count(run.rounds, 'round')}{horizon}"
    if run.all_runs:
        yield "draws", "every outcome was played, and the values below are exact means"
    elif run.seed is not None:
        yield "draws", f"sampled with --seed {run.seed}"
    if run.names and run.names[0] != f"{noun} 1":
        yield plural, one_line(_names(run.names))
    if run.meaning:
        yield "read as", run.meaning
    if run.notes:
        yield "note", "\n".join(map(one_line, run.notes))
    if run.witness.set or run.system.names("set"):
        description = {name: v for name, v in run.witness.params.items() if name.startswith(sets.PREFIX)}
        unused = "" if run.system.names("set") else ", though the file never projects"
        yield "set", assignments({sets.KIND.name: numbers.ZERO, **description}) + unused
    if run.params:
        origin = f"  (as in theorem {run.theorem})" if run.theorem else ""
        yield "with", assignments(run.params) + origin
    if run.halt:
        cause = "the algorithm has no value" if run.halt.undefined else "a limit was met"
        text = f"{_when(run.halt.round)}, {cause}: {run.halt.reason}"
        yield "stopped", Text(text, BAD if run.halt.undefined else OPEN)


def _names(names: Sequence[str]) -> str:
    return ", ".join(names if len(names) <= _MOST_NAMES else [*names[: _MOST_NAMES - 2], "…", names[-1]])


def _scores(run: Run) -> Iterator[tuple[str, RenderableType]]:
    roles, values = run.system.roles, run.values

    def said(name: str, written: str | None = None) -> str:
        return equation(f"E({written or name})" if run.all_runs else written or name, values[name])

    if not roles.scores:
        yield "at the end", ", ".join(map(said, values))
    if roles.total and roles.total in values:
        yield "learner", said(roles.total)
    if roles.best and roles.best in values and run.best_name is None:
        yield "comparator" if roles.comparator else f"best {_noun(run)}", said(roles.best)
    elif roles.best and roles.best in values:
        others = run.totals.count(values[roles.best]) - 1
        tied = f" (tied with {others:,} more)" if others > 0 else ""
        yield f"best {_noun(run)}", f"{said(roles.best)}, by {one_line(str(run.best_name))}{tied}"
    if roles.regret and roles.regret in values:
        yield roles.regret, said(roles.regret, f"{roles.total} - {roles.best or roles.rival_totals}")


def _noun(run: Run) -> str:
    return run.system.game.index if run.system.game else ""


def _mark(each: ClaimRun) -> Text:
    return Text("- skipped", QUIET) if each.verdict == "skipped" else marked(each.status, each.verdict)


def _about(each: ClaimRun, run: Run) -> Text:
    if each.verdict == "skipped":
        is_tuned = bool(each.claim.scope.settings) and each.claim.scope.owner != run.theorem
        is_tuned = is_tuned and each.reason != ONE_RUN_CANNOT_TEST
        return Text(f"needs --theorem {each.claim.scope.owner}" if is_tuned else each.reason or "", QUIET)
    if each.verdict == "held":
        found = _slack(each.final) if each.final and each.claim.kind != "step" else ""
    else:
        when = _when(each.round or 0) if each.claim.scope.has_game else None
        found = ": ".join(filter(None, (when, _sides(each.failure, run) if each.failure else each.reason)))
    remarks = {"held": "marked `refute`", "violated": "as expected"} if each.claim.refute else {}
    return Text("\n").join(filter(None, (Text(found), Text(remarks.get(each.verdict, ""), QUIET))))


def _when(round_number: int) -> str:
    return f"in round {round_number:,}" if round_number else "at the start"


def _sides(found: Comparison, run: Run) -> str:
    whose = "" if found.index is None else f" for {one_line(run.names[found.index])}"
    return f"{comparison_text(found.left, found.op, found.right)} is false{whose}"


def _slack(found: Comparison) -> str:
    if found.op in ("==", "!="):
        return ""
    sides = comparison_text(found.left, found.op, found.right).replace("≈", "")
    return f"{sides}, slack {numbers.text(found.slack, 4)}".replace("≈", "≈ ")
