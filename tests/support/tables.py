"""Tables as text, read as `run` reads them."""

import io
from unittest import mock

from regretproof.data.arguments import TableOptions
from regretproof.data.rounds import read_rounds
from regretproof.data.sources import read_table
from regretproof.language import parse

EXPERTS = parse("game experts\nplay 1\n")
ANY_LOSS = parse("game experts\ninput loss[i] in [-10000, 10000]\nplay 1\n")
ADVICE = parse("game advice\npredict any(x[i])\n")
FEATURES = parse("game features\ninput x[i] in [-9, 9]\npredict 1\n")


def read(source, system=EXPERTS, **options):
    """A string is the text of a table."""
    text = source if isinstance(source, str) else ""
    with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode()))):
        table = read_table("-" if isinstance(source, str) else source, TableOptions(**options))
    return read_rounds(table, system.scope)


def losses(source, system=ANY_LOSS, **options):
    found = read(source, system, **options)
    return list(found.names), [list(inputs["loss"]) for inputs in found.rounds]


def with_column(name, cells, table, last=False):
    pairs = zip([name, *cells.split()], table.splitlines(), strict=True)
    return "".join(f"{row},{cell}\n" if last else f"{cell},{row}\n" for cell, row in pairs)
