"""Tables that hold neither advice nor experts' losses: inputs by name, gradients, or features with a target."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import get_args

from ..base.errors import InputError
from ..language.games import Roles
from ..language.system import Choose
from .arguments import Loss
from .cells import OUTCOME, quoted
from .columns import check_rows, check_summaries, sort_columns
from .inputs import Examples, Rounds, as_rounds, in_order, index_names, own_columns, read_input
from .tables import Table


def read_named_inputs(table: Table, wanted: Mapping[str, Choose], roles: Roles) -> Rounds:
    """Each input has the columns of its name. A scalar may be pointed out instead, and one input may take the rest."""
    if table.options.scale is not None:
        raise InputError("--scale is for losses of experts or arms. Scale the table itself.")
    if roles.gradient and table.options.loss:
        return _read_examples(table, table.options.loss, wanted, roles)
    if table.options.loss:
        raise InputError("--loss is for the games experts, bandit and convex.")
    columns = {name: own for name, chosen in wanted.items() if (own := own_columns(table, chosen))}
    scalars = [name for name, chosen in wanted.items() if name not in columns and not chosen.is_vector]
    pointed = _pointed_out(table)
    if roles.gradient in wanted and not scalars:
        _ask_for_a_loss(table, pointed or _outcomes(table, columns))
    if pointed and len(scalars) != 1:
        raise InputError("--label and --target name the column of the one scalar input that has none of its own name.")
    if len(scalars) == 1 and len(outcomes := pointed or _outcomes(table, columns)) == 1:
        columns[scalars[0]] = outcomes
    names = _give_out_the_rest(table, wanted, columns)
    inputs = {name: read_input(table, own, wanted[name], table.numbers(own)) for name, own in columns.items()}
    sources = [
        f"{name} from {table.describe(own[0])}"
        for name, own in columns.items()
        if not wanted[name].is_vector and table.name(own[0]) != name
    ]
    return Rounds(table, as_rounds(table, inputs), columns, names, ", ".join(sources), tuple(table.notes))


def _pointed_out(table: Table) -> list[int]:
    name = table.options.target or table.options.label
    return [table.find(name, "--target" if table.options.target else "--label")] if name else []


def _outcomes(table: Table, columns: Mapping[str, Sequence[int]]) -> list[int]:
    """The free columns that are called `y`, `target` or the like."""
    settled = table.ignored.union(table.kept, *columns.values())
    return [at for at, name in enumerate(table.header) if at not in settled and OUTCOME.fullmatch(name)]


def _ask_for_a_loss(table: Table, targets: Sequence[int]) -> None:
    if targets:
        remedy = (
            f"If the others are features, add --loss with one of {', '.join(get_args(Loss))}. Else add --keep {{0}}."
        )
        raise table.doubt(targets[0], "may be a target, and no part of a gradient", remedy)


def _give_out_the_rest(
    table: Table, wanted: Mapping[str, Choose], columns: dict[str, list[int]], target: Sequence[int] = ()
) -> tuple[str, ...]:
    """Complete `columns`, with each vector's in the order of the indices. Return the names of those."""
    lacking = [chosen for name, chosen in wanted.items() if name not in columns]
    if len(lacking) > 1:
        headings = [f"{each.name}[a], {each.name}[b], …" if each.is_vector else each.name for each in lacking]
        listed = " and ".join(map(quoted, headings))
        raise InputError(
            f"The file reads inputs that the table does not name. Head their columns {listed}.", table.path
        )
    taken = set(target).union(*columns.values())
    table.kept |= taken
    if not lacking:
        table.ignored |= set(range(table.width)) - taken
    data, naming = sort_columns(table, taken if lacking else (), size="any")
    check_rows(table, data, naming)
    vectors = [name for name in columns if wanted[name].is_vector]
    names = tuple(table.name(at)[len(vectors[0]) + 1 : -1] for at in columns[vectors[0]]) if vectors else ()
    for chosen in lacking:
        if not chosen.is_vector and len(data) > 1:
            remedy = "Say which it is with --target COLUMN."
            raise InputError(f"No column is called {quoted(chosen.name)}. {remedy}", table.path)
        check_summaries(table, data, naming, [], table.numbers(data))
        columns[chosen.name] = data
        names = index_names(table, data) if chosen.is_vector else names
    for name in vectors:
        columns[name] = in_order(table, wanted[name], columns[name], names)
    return names


def _read_examples(table: Table, loss: Loss, wanted: Mapping[str, Choose], roles: Roles) -> Rounds:
    """The features take the columns that the gradient would."""
    gradient = roles.gradient or ""
    side = {name: each for name, each in wanted.items() if name not in (roles.cost, roles.rival_loss)}
    columns = {name: own for name, chosen in side.items() if (own := own_columns(table, chosen))}
    target = _pointed_out(table) or _outcomes(table, columns)
    if len(target) != 1:
        problem = f"{'More than one' if target else 'No'} column is called y, label, target or the like"
        raise InputError(f"{problem}. Name it with --target COLUMN, or give its position.", table.path)
    names = _give_out_the_rest(table, side, columns, target)
    data = columns.pop(gradient)
    inputs = {name: read_input(table, own, side[name], table.numbers(own)) for name, own in columns.items()}
    value = table.numbers(data, target)
    truth = table.signs(target, value) if loss in ("hinge", "logistic") else value
    examples = Examples(loss, table.translate(data, value), [truth[cell] for cell in table.column(target[0])])
    meaning = f"features, and the {loss} loss against {table.describe(target[0])}"
    return Rounds(table, as_rounds(table, inputs), columns, names, meaning, tuple(table.notes), examples)
