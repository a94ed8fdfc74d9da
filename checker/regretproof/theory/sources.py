"""A class from a family's name or from a user's table."""

from __future__ import annotations

import os
import re
from dataclasses import replace

from ..base.errors import InputError
from ..data.arguments import TableOptions
from ..data.columns import sort_columns
from ..data.sources import read_table
from .families import FAMILIES, family
from .hypotheses import HypothesisClass


def load_class(spec: object, options: TableOptions | None = None) -> HypothesisClass:
    """`FAMILY:K`, or a table with a row per hypothesis and a column per point. A class stands for itself."""
    if isinstance(spec, HypothesisClass):
        return spec
    if not isinstance(spec, str):
        return _from_table(spec, options)
    name, colon, k = spec.partition(":")
    if not (name in FAMILIES or (colon and k.isdecimal())) or os.path.isfile(spec):
        return _from_table(spec, options)
    if not re.fullmatch(r"[0-9]{1,20}", k):
        raise InputError(f"{spec}: write the family with a whole number, as in {name}:5")
    return family(name, int(k))


def _from_table(source: object, options: TableOptions | None) -> HypothesisClass:
    table = read_table(source, options or TableOptions())
    data, naming = sort_columns(table)
    digits = {cell: str(bit) for cell, bit in table.bits(data, table.numbers(data)).items()}
    hypotheses = HypothesisClass.of(
        map("".join, table.translate(data, digits)),
        tuple(table.column(min(naming))) if naming else None,
        tuple(map(table.name, data)) if table.header else None,
    )
    repeats = len(table.rows) - hypotheses.size
    merged = (f"Equal rows count once: {len(table.rows):,} rows make {hypotheses.size:,}.",) if repeats else ()
    return replace(hypotheses, notes=(*table.notes, *merged))
