"""The columns that hold an input of a round, and the rounds that come of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from ..base.errors import InputError
from ..language.constants import constant
from ..language.printer import show_domain
from ..language.syntax import Members
from ..language.system import Choose, Value
from .arguments import Loss
from .cells import quoted
from .tables import Numbers, Table


class Examples(NamedTuple):
    """The features and the target of each round, which a named loss makes into a convex function."""

    loss: Loss
    features: Sequence[tuple[Fraction, ...]]
    targets: Sequence[Fraction]


@dataclass(frozen=True)
class Rounds:
    """A table as the inputs of each round, with the `columns` of each input and the `names` of the indices.

    There are no names if no input is a vector. With `examples`, the rounds lack what depends on the point played.
    """

    table: Table
    rounds: tuple[Mapping[str, Value], ...] = field(repr=False)
    columns: Mapping[str, Sequence[int]]
    names: tuple[str, ...]
    meaning: str
    notes: tuple[str, ...]
    examples: Examples | None = field(default=None, repr=False)

    def outside_domain(self, row: int, chosen: Choose, index: int) -> InputError:
        """The error for a value that the domain of its input does not hold."""
        columns, problem = self.columns[chosen.name], f"puts `{chosen.name}` outside {show_domain(chosen.domain)}"
        return self.table.refusal([(row, columns[index])], columns, problem)


def as_rounds(table: Table, inputs: Mapping[str, Sequence[Value]]) -> tuple[Mapping[str, Value], ...]:
    return tuple({name: values[row] for name, values in inputs.items()} for row in range(len(table.rows)))


def own_columns(table: Table, chosen: Choose) -> list[int]:
    """The column with the input's name, or for a vector the columns `h[alice]`, `h[bob]` and so on."""
    if chosen.is_vector:
        return [at for at, heading in enumerate(table.header) if heading.startswith(f"{chosen.name}[")]
    return [at for at, heading in enumerate(table.header) if heading == chosen.name]


def in_order(table: Table, chosen: Choose, found: Sequence[int], indices: Iterable[str]) -> list[int]:
    wanted = Counter([f"{chosen.name}[{name}]" for name in indices] if chosen.is_vector else [chosen.name])
    have, position = Counter(map(table.name, found)), {table.name(at): at for at in found}
    if odd := [*(wanted - have), *(have - wanted)]:
        problem = f"The column {quoted(odd[0])} is {'one too many' if odd[0] in have else 'missing'}"
        raise InputError(f"{problem}. This file reads `{chosen.name}` in each round.", table.path)
    return [position[name] for name in wanted]


def index_names(table: Table, data: Sequence[int]) -> tuple[str, ...]:
    first = dict[str, int]()
    for column in data:
        if first.setdefault(table.name(column), column) != column:
            raise table.doubt(column, "occurs twice", "Rename one, or drop the second with --ignore {0}.")
    return tuple(first)


def read_input(table: Table, columns: Sequence[int], chosen: Choose, value: Numbers) -> Sequence[Value]:
    if chosen.boolean:
        value = table.bits(columns, value)
    elif isinstance(chosen.domain, Members) and set(map(constant, chosen.domain.values)) == {-1, 1}:
        value = table.signs(columns, value)
    return table.translate(columns, value) if chosen.is_vector else [value[cell] for cell in table.column(columns[0])]
