"""From a table to the rounds of a game: losses, advice with labels, or forecasts with a target."""

from __future__ import annotations

from decimal import ROUND_CEILING, Context
from fractions import Fraction
from functools import cache
from typing import get_args

from ..base.errors import InputError
from ..exact.numbers import decimal
from ..language.constants import plainly_outside
from ..language.printer import show_domain
from ..language.system import Choose, Scope, Stage
from .arguments import Loss, TableOptions
from .cells import LABEL, OUTCOME, is_number, quoted, rough
from .columns import Size, check_rows, check_summaries, sort_columns
from .inputs import Rounds, as_rounds, in_order, index_names, own_columns, read_input
from .named_inputs import read_named_inputs
from .tables import MOST_DISTINCT_CELLS, Numbers, Table

_Losses = list[tuple[Fraction, ...]]


def read_rounds(table: Table, scope: Scope) -> Rounds:
    """Each row gives the inputs that the scope asks for in a round."""
    options, roles, side = table.options, scope.roles, _wanted(table, scope)
    _check_options(options, scope)
    if not side:
        raise InputError("This file's rounds have no input, so a table has none to give. Use --rounds N in its place.")
    main = side.pop(roles.example or roles.losses or "", None)
    if main is None:
        return read_named_inputs(table, side, roles)
    label, is_loss = side.pop(roles.label or "", None), main.name == roles.losses
    _check_forecasting(options, is_loss)
    reference = _reference_column(table, is_loss, needed=label is not None)
    target = reference if options.target else []
    columns = {name: own_columns(table, chosen) for name, chosen in side.items()}
    small = plainly_outside(Fraction(2), main.domain) and not (options.scale or options.target)
    size: Size = "small" if small else "alike" if is_loss else "any"
    data, naming = sort_columns(table, set(reference).union(*columns.values()), target, size)
    check_rows(table, data, naming)
    value = table.numbers(data, reference)
    check_summaries(table, data, naming, target, value)
    experts, meaning = index_names(table, data), ""
    if naming.get(0) == "row names" and not options.transpose:
        table.notes.append("each row was taken as a round; if the rows are experts, add --transpose")
    columns = {name: in_order(table, chosen, columns[name], experts) for name, chosen in side.items()}
    inputs = {name: read_input(table, own, side[name], table.numbers(own)) for name, own in columns.items()}
    columns[main.name] = data
    if is_loss:
        inputs[main.name], meaning = _losses(table, data, reference, value, main)
    else:
        inputs[main.name] = read_input(table, data, main, value)
    if label and reference:
        columns[label.name], meaning = reference, f"labels from {table.describe(reference[0])}"
        inputs[label.name] = read_input(table, reference, label, value)
    elif reference and not is_loss:
        table.notes.append(f"set aside {table.describe(reference[0])}: this file forces the label")
    return Rounds(table, as_rounds(table, inputs), columns, experts, meaning, tuple(table.notes))


def _wanted(table: Table, scope: Scope) -> dict[str, Choose]:
    """The inputs to read. A draw may be left to chance, and the values of a convex loss to its gradient."""
    roles, wanted = scope.roles, {chosen.name: chosen for chosen in scope.inputs}
    for draw in scope.inputs_at(Stage.DRAWN):
        if not own_columns(table, draw):
            del wanted[draw.name]
        for column in set(range(table.width)) - table.ignored - table.kept:
            if draw.is_vector and table.headings[column] == draw.name:
                remedy = f"Drop it with --ignore {{0}}, or give a column of 0 and 1 for each, as `{draw.name}[a]`."
                raise table.doubt(column, "is named like the index that is drawn", remedy)
    values = [wanted[name] for name in (roles.cost, roles.rival_loss) if name and name in wanted]
    if roles.gradient in wanted and not any(own_columns(table, each) for each in values):
        return {name: chosen for name, chosen in wanted.items() if chosen not in values}
    return wanted


def _check_options(options: TableOptions, scope: Scope) -> None:
    if options.target and options.label:
        raise InputError("Give --label for advice or --target for forecasts, not both.")
    roles = scope.roles
    known = get_args(Loss) if roles.gradient else ("absolute", "squared")
    if options.loss not in (None, *known):
        raise InputError(f"--loss is {' or '.join(known)}, not {quoted(str(options.loss))}.")
    forced = {roles.gradient, roles.cost, roles.rival_loss} - {each.name for each in scope.inputs}
    if options.loss and roles.gradient and forced:
        raise InputError(f"This file forces `{min(map(str, forced))}`, so it has its own loss. Drop --loss.")


def _check_forecasting(options: TableOptions, is_loss: bool) -> None:
    if not is_loss and (options.target or options.scale is not None or options.loss):
        raise InputError("--target, --loss and --scale are for `game experts`. This file takes --label COLUMN.")
    if options.loss and not options.target:
        raise InputError("--loss needs --target COLUMN, the column that the others forecast.")
    if options.scale is not None and options.scale <= 0:
        raise InputError("--scale must be positive.")


def _reference_column(table: Table, is_loss: bool, needed: bool) -> list[int]:
    """The one column of labels or targets, or none."""
    if name := table.options.target or table.options.label:
        return [table.find(name, "--target" if table.options.target else "--label")]
    settled = table.ignored | table.kept
    names = {at: name.lower() for at, name in enumerate(table.header) if at not in settled}
    if not is_loss:
        labels = [at for at, name in names.items() if LABEL.fullmatch(name)]
        if len(labels) > 1 or (needed and not labels):
            problem = f"{'More than one' if labels else 'No'} column is called y, label or outcome"
            raise InputError(f"{problem}. Name the labels with --label COLUMN, or give their position.", table.path)
        return labels
    lettered = {"x", "y", "z"} <= set(names.values())
    for at, name in names.items():
        if OUTCOME.fullmatch(name) and not (lettered and name == "y") and any(map(is_number, table.distinct[at])):
            remedy = "Add --target {0} if the others are forecasts of it, or --keep {0} if it holds losses."
            if set(map(rough, table.cells_in([at - 1, at]))) <= {-1, 0, 1}:
                remedy += " If they are advice about it, add --label {0}."
            raise table.doubt(at, "may be no expert", remedy)
    return []


def _losses(table: Table, data: list[int], reference: list[int], value: Numbers, main: Choose) -> tuple[_Losses, str]:
    """The losses of each row, and how they were made. Advice is a forecast of 0 or 1, and its label the target."""
    options, distinct = table.options, []
    scale, power = options.scale or Fraction(1), 2 if options.loss == "squared" else 1

    @cache  # By numerator and denominator, which hash far faster than a Fraction.
    def loss(top: int, bottom: int) -> Fraction:
        distinct.append(Fraction((top * scale.denominator) ** power, (bottom * scale.numerator) ** power))
        if len(distinct) > MOST_DISTINCT_CELLS:
            raise InputError(f"A table may give {MOST_DISTINCT_CELLS:,} different losses. Round the cells.", table.path)
        return distinct[-1]

    if not reference:
        meaning = "cell"
        value = value if scale == 1 else {cell: number / scale for cell, number in value.items()}
        rows, distinct = table.translate(data, value), list(value.values())
    else:
        meaning = f"|{'advice' if options.label else 'forecast'} - {table.name(reference[0])}|"
        advice, labels = (table.bits(some, value) if options.label else value for some in (data, reference))
        ratios = {cell: number.as_integer_ratio() for cell, number in advice.items()}
        truths = (labels[cell].as_integer_ratio() for cell in table.column(reference[0]))
        rows = [
            tuple([loss(abs(p * bottom - top * q), q * bottom) for p, q in forecasts])
            for forecasts, (top, bottom) in zip(table.translate(data, ratios), truths, strict=True)
        ]
    _check_losses(table, data, rows, distinct, main)
    meaning += "" if scale == 1 else f" / {decimal(scale, 12)}"
    return rows, "" if meaning == "cell" else f"loss = ({meaning})²" if power == 2 else f"loss = {meaning}"


def _check_losses(table: Table, experts: list[int], rows: _Losses, distinct: list[Fraction], chosen: Choose) -> None:
    """Refuse at once what the run would refuse only when it got there."""
    low, high, domain = min(distinct), max(distinct), chosen.domain
    if not any(plainly_outside(loss, domain) for loss in (low, high, *distinct[:100])):
        return
    outside, largest = {id(loss) for loss in distinct if plainly_outside(loss, domain)}, max(-low, high)
    places = ((row, experts[at]) for row, own in enumerate(rows) for at, loss in enumerate(own) if id(loss) in outside)
    if largest <= 1 or any(plainly_outside(loss / largest, domain) for loss in (low, high, largest / 2)):
        more = f"To allow it, write `input {chosen.name}[i] in …` in the file."
    else:
        more = f"--scale {sufficient_scale(largest, table.options)} brings every loss to at most 1."
        more += "" if table.options.target or len(experts) < 2 else " If these are forecasts, add --target COLUMN."
    raise table.refusal(places, experts, f"makes a loss outside {show_domain(domain)}", more)


def sufficient_scale(largest: Fraction, options: TableOptions) -> str:
    """A scale of two digits under which a loss that is now `largest` is at most 1."""
    context, power = Context(prec=2, rounding=ROUND_CEILING), 2 if options.loss == "squared" else 1
    unscaled = context.divide(*(largest * (options.scale or 1) ** power).as_integer_ratio())
    return f"{context.next_plus(context.sqrt(unscaled)) if power == 2 else unscaled:f}"  # sqrt may round down.
