"""A table of worst cases for the terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text

from ...exact.numbers import Enclosure, Figure, decimal, text
from ...exact.witness import Witness
from ...language import show, show_domain
from ...language.syntax import Members
from ...language.system import Scope
from ...teach.run_table import WHOLE_RUN, tabulate
from ...teach.run_tree import tree_of_cell
from ...worst_case import WorstCell, WorstTable
from ..compact import compact_rounds
from ..text import count
from ..text_table import text_table
from ..trees import adversary_text, means_text, tree_table
from ..values import assignments
from .layout import BAD, GOOD, OPEN, Lines, indent, labelled, records
from .rounds import FittedTable

_LONGEST_EXACT = 200
_FULL_LENGTH = "exactly T rounds, since the bound says nothing on the closest run of all"


def worst_view(result: WorstTable, *, runs: bool = False) -> Lines:
    """One cell in detail, or several as a table. `runs` lists the run of each."""
    yield Text(_title(result), "bold")
    yield ""
    if len(result.cells) == 1:
        yield from _one(result, result.cells[0])
    else:
        yield from _several(result, runs)
    cell = next((cell for cell in result.cells if cell.undefined), None)
    if cell and cell.undefined:
        yield ""
        yield Text(f"Something has no value at the end of this run, with n = {cell.n} and T = {cell.T}:", BAD)
        yield indent(_run_text(result, cell.undefined))
        yield "Runs without a value are left out. If the expression is the cause, exclude them with --where."


def _title(result: WorstTable) -> str:
    claim = result.theorem
    if claim and claim.statement.value:
        asked = f"Closest run to {claim.name}: {show(claim.statement.value)}"
    else:
        asked = f"Largest {result.maximize}"
    return f"{asked}, where {result.where}" if result.where else asked


def _one(result: WorstTable, cell: WorstCell) -> Lines:
    rows: list[tuple[str, RenderableType]] = [("size", f"n = {cell.n}, T = {cell.T}")]
    if cell.value is not None:
        rows.append(("value", Text(_in_full(cell.value), "bold")))
    if cell.bound is not None and cell.gap is not None:
        rows.append(("bound", f"{_in_full(cell.bound)}, as theorem {cell.bound_from} states"))
        rows.append(("gap", Text.assemble(text(cell.gap), "  ", _remark(cell))))
    if cell.minimax is not None:
        rows.append(("minimax", f"{_in_full(cell.minimax)}, for the best possible learner"))
    if cell.upper_bound is not None:
        rows.append(("at most", f"{_in_full(cell.upper_bound)}, {_proof(cell)}"))
    rows.append(("search", _search(cell)))
    if cell.full_length:
        rows.append(("length", _FULL_LENGTH))
    rows += _conditions(result)
    if cell.witness:
        rows.append(("run", _run_text(result, cell.witness)))
    if tree := tree_of_cell(result, cell):
        rows.append(("means", means_text(tree)))
    yield indent(labelled(rows))
    if tree:
        if drawn := tree_table(tree):
            yield from ("", indent(FittedTable(drawn)))
    elif cell.witness and 0 < len(cell.witness.rounds) <= WHOLE_RUN:
        yield ""
        yield indent(FittedTable(text_table(tabulate(result.system, result.scope, cell.witness))))


def _search(cell: WorstCell) -> Text:
    if not cell.optimal:
        return Text(f"{'the best found' if cell.witness else 'no run found'}: {cell.reason}", OPEN)
    if not cell.witness:
        return Text("no run is allowed: none meets the assumptions and the condition", BAD)
    if not cell.exhaustive:
        return Text("optimal, since the run meets a proved bound", GOOD)
    return Text(f"optimal: exhaustive, over {count(cell.states, 'state')}", GOOD)


def _several(result: WorstTable, runs: bool) -> Lines:
    def row(cell: WorstCell) -> dict[str, RenderableType]:
        figures = {
            "minimax": cell.minimax,
            "value" if result.theorem else "worst": cell.value,
            "at most": None if cell.optimal else cell.upper_bound,
            "bound": cell.bound,
            "gap": cell.gap,
        }
        texts = {name: "" if value is None else text(value) for name, value in figures.items()}
        return {"n": str(cell.n), "T": str(cell.T), **texts, "remark": _remark(cell)}

    cells = result.cells
    yield indent(records(list(map(row, cells)), left={"remark"}))
    yield ""
    yield indent(labelled([*_findings(result), *_conditions(result)]))
    if runs:
        yield ""
        yield indent(labelled((_place([cell]), _run_text(result, cell.witness)) for cell in cells if cell.witness))


def _findings(result: WorstTable) -> Iterator[tuple[str, RenderableType]]:
    cells = result.cells
    if sources := list(dict.fromkeys(cell.bound_from for cell in cells if cell.bound_from)):
        lowest = ", whichever is lowest" if len(sources) > 1 else ""
        yield "bound", f"as stated by theorem {' or '.join(sources)}{lowest}"
        attained = [cell for cell in cells if cell.attained]
        yield "attained", Text(f"at {_place(attained)}", GOOD) if attained else "on none of these runs"
    if broken := [cell for cell in cells if cell.violated]:
        yield "violated", Text(f"at {_place(broken)}", BAD)
    if full := [cell for cell in cells if cell.full_length]:
        yield "length", f"at {_place(full)}: {_FULL_LENGTH}"
    for reason in dict.fromkeys(cell.reason for cell in cells if cell.reason):
        yield "best found", Text(f"at {_place([cell for cell in cells if cell.reason == reason])}: {reason}", OPEN)
    for proof in dict.fromkeys(_proof(cell) for cell in cells if cell.upper_bound is not None and not cell.optimal):
        yield "at most", proof
    if all(cell.optimal for cell in cells):
        yield "search", Text("optimal in every cell", GOOD)


def _conditions(result: WorstTable) -> Iterator[tuple[str, RenderableType]]:
    """The values behind the answer: all that a user did not choose, unless they are a whole finite domain."""
    scope, tried = result.scope, []
    for choice in (*scope.parameters, *scope.inputs):
        values = sorted({value for cell in result.cells for value in cell.tried.get(choice.name, ())})
        if values and not (isinstance(choice.domain, Members) and len(choice.domain.values) == len(values)):
            tried.append(f"{choice.written} in {{{', '.join(map(str, values))}}}, of {show_domain(choice.domain)}")
    if tried:
        yield "tried", "; ".join(tried)
    yield from given(scope)


def given(scope: Scope) -> Iterator[tuple[str, str]]:
    """A row for the parameters that were fixed and the conditions, if there are any."""
    fixed = assignments({each.name: each.fixed for each in scope.parameters if each.fixed is not None})
    if texts := [*filter(None, [fixed]), *(condition.text for condition in scope.conditions)]:
        yield "given", "; ".join(texts)


def _proof(cell: WorstCell) -> str:
    return f"by theorem {cell.proved_by}, which is proved" if cell.proved_by else "by the rules of the game"


def _remark(cell: WorstCell) -> Text:
    if cell.violated:
        return Text("violated", BAD)
    if cell.attained:
        return Text("attained", GOOD)
    if cell.says_nothing:
        return Text("any learner meets it", OPEN)
    return Text("" if cell.witness else "no run") if cell.optimal else Text("best found", OPEN)


def _in_full(value: Figure) -> str:
    """The exact fraction beside its first digits, unless it would fill the screen."""
    short, exact = text(value), str(value)
    if isinstance(value, Enclosure) or len(exact) > _LONGEST_EXACT:
        return short
    return exact if value.denominator == 1 else f"{exact} ≈ {decimal(value)}"


def _run_text(result: WorstTable, witness: Witness) -> str:
    unset = {each.name for each in result.scope.parameters if each.fixed is None}
    chosen = {name: value for name, value in witness.params.items() if name in unset}
    rounds = (
        f"{count(len(witness.rounds), 'round')}: {compact_rounds(witness, result.scope)}"
        if witness.rounds
        else "no rounds"
    )
    if result.has_mean and witness.length:
        rounds = ": ".join(filter(None, [count(witness.length, "round"), adversary_text(witness, result.scope)]))
    return f"{assignments(chosen)}; {rounds}" if chosen else rounds


def _place(cells: Sequence[WorstCell]) -> str:
    """Such as `n = 2, 4 and T = 2..6; n = 8 and T = 3..6`."""
    by_width = [(n, _spans(cell.T for cell in row)) for n, row in groupby(cells, lambda cell: cell.n)]
    alike = groupby(by_width, lambda row: row[1])
    return "; ".join(f"n = {_spans(n for n, _ in rows)} and T = {horizons}" for horizons, rows in alike)


def _spans(numbers: Iterable[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
