"""How tight a bound is, for the terminal. Each statement says whether it is proved, a witness or the best found."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from rich.console import RenderableType
from rich.text import Text

from ...checking.results import Verdict
from ...exact.numbers import decimal, estimate, text
from ...exact.witness import Rounds, Witness
from ...language import show
from ...language.system import Value
from ...tightness import CloseRun, ConstantRange, RunFamily, Tightness
from ..compact import compact_rounds
from ..text import count
from ..values import assignments, brief
from .layout import BAD, GOOD, OPEN, Lines, indent, labelled, marked, records
from .worst import given

_Rows = Iterator[tuple[str, RenderableType]]
_WIDEST_LISTED = 16


def tightness_view(result: Tightness) -> Lines:
    claim = result.theorem
    yield Text(f"How tight is {claim.name}: {show(claim.statement.value or claim.formula)}", "bold")
    yield ""
    answer = _constant(result, result.constant) if result.constant else _ratio(result)
    yield indent(labelled([*answer, *given(claim.scope)]))
    if len(result.runs) > 1:
        yield "\nThe best run found at each size. Each was replayed, and better ones may exist.\n"
        yield indent(records([_row(result, run) for run in result.runs], left={"parameters", "remark"}))
    if result.family:
        yield f"\nA family of runs, with {_setting(result, result.family.witness(0), horizon=False)}\n"
        yield indent(labelled(_family(result, result.family)))
    notes = list(result.notes)
    if result.timed_out:
        notes.append("The time limit was reached. A larger --timeout may find more.")
    if notes:
        yield ""
        yield from notes


def _ratio(result: Tightness) -> _Rows:
    assert result.verdict
    style = {Verdict.PROVED: GOOD, Verdict.UNPROVED: OPEN}.get(result.verdict, BAD)
    yield "theorem", Text(result.verdict.value, style)
    best, is_false = result.best, result.verdict is Verdict.REFUTED
    if is_false and not (best and best.ratio is not None and estimate(best.ratio) >= 1):
        yield "answer", Text("false, though on none of the runs that count here; `check` shows a counterexample", BAD)
        return
    if not best or best.ratio is None or best.bound is None:
        yield (
            "answer",
            Text("none: no run was found on which the bound says something and both sides are above 0", OPEN),
        )
        return
    if best.attained:
        yield "answer", Text(f"attained: both sides are {text(best.value)} on the witness", GOOD)
    elif is_false:
        yield "answer", Text(f"false: the witness has {text(best.value)} against a bound of {text(best.bound)}", BAD)
    else:
        yield "answer", Text(f"not attained on any run found; the best ratio found is {brief(best.ratio)}", OPEN)
    yield "witness", _run_text(result, best.witness)


def _constant(result: Tightness, found: ConstantRange) -> _Rows:
    name, refuted, proved = found.name, found.refuted_at, found.proved_at
    if refuted is not None and proved is not None:
        low, high = map(_plain, sorted((refuted, proved)))
        yield "answer", Text(f"the best {name} lies between {low} and {high}", "bold")
    if proved is None:
        yield "proved", Text(f"for no value of {name} that was tried; `check --set {name}=VALUE` says why", OPEN)
    else:
        yield "proved", Text(f"with {name} = {_plain(proved)}, for all sizes", GOOD)
    if refuted is None or not found.witness:
        yield "refuted", Text(f"for no value of {name}, by the runs that were found", OPEN)
    else:
        yield "refuted", f"with {name} = {_plain(refuted)}, by the witness"
        yield "witness", _run_text(result, found.witness)


def _row(result: Tightness, run: CloseRun) -> dict[str, str]:
    figures = {"value": run.value, "bound": run.bound, "ratio": run.ratio}
    return {
        "n": str(run.witness.n),
        "T": str(run.witness.T),
        "rounds": str(len(run.witness.rounds)),
        **{name: "" if value is None else brief(value) for name, value in figures.items()},
        "refutes": "" if run.refutes is None else _plain(run.refutes),
        "parameters": assignments(_chosen(result, run.witness)),
        "remark": "attained" if run.attained else "",
    }


def _family(result: Tightness, family: RunFamily) -> _Rows:
    def listed(rounds: Rounds) -> str:
        return compact_rounds(replace(family.witness(0), rounds=rounds), result.theorem.scope)

    if family.start:
        yield "start", listed(family.start)
    yield "block", f"{listed(family.block)}, repeated {count(family.times, 'time')} in the run found"
    if family.end:
        yield "end", listed(family.end)
    which = "exactly, in every repetition replayed" if family.steady else "in the last repetition replayed; it varies"
    yield "per round", f"value {text(family.rate)} and bound {text(family.bound_rate)}, {which}"
    if family.limit is not None:
        yield "their ratio", text(family.limit)
    if result.lower_bound:
        for each in result.lower_bound.theorems:
            statement = show(each.claim.statement.value or each.claim.formula)
            yield "for every T", Text.assemble(marked(each.status, each.verdict.value), "  ", statement)
        if not result.lower_bound.theorems:
            yield "for every T", Text("no lower bound was found", OPEN)


def _chosen(result: Tightness, witness: Witness) -> dict[str, Value]:
    """The parameters that the search gave a value, but for the constant."""
    free = (each.name for each in result.theorem.scope.parameters if each.fixed is None and not each.is_optional)
    return {name: witness.params[name] for name in free if not result.constant or name != result.constant.name}


def _setting(result: Tightness, witness: Witness, *, horizon: bool = True) -> str:
    sizes = f"n = {witness.n}, T = {witness.T}" if horizon else f"n = {witness.n}"
    return ", ".join(filter(None, (sizes, assignments(_chosen(result, witness)))))


def _run_text(result: Tightness, witness: Witness) -> str:
    rounds = count(len(witness.rounds), "round")
    if (witness.n or 1) > _WIDEST_LISTED:
        return f"{_setting(result, witness)}; {rounds}, which --json lists"
    is_listed = witness.rounds and result.theorem.scope.inputs
    return f"{_setting(result, witness)}; {rounds}" + (
        f": {compact_rounds(witness, result.theorem.scope)}" if is_listed else ""
    )


def _plain(value: Fraction) -> str:
    """A decimal if that is exact, since the values of a constant are there to be compared."""
    written = decimal(value, 12)
    return written if Fraction(written) == value else str(value)
