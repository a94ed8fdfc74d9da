"""What a command is given: a witness or a table, as a file or as an object."""

from __future__ import annotations

import csv
import gzip
import io
import json
import os
import re
import sys
import zlib
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import chain, islice
from statistics import mode
from typing import Any
from zipfile import BadZipFile, ZipFile

from ..base.errors import InputError
from ..exact.witness import Witness
from .arguments import TableOptions
from .cells import TWO_READINGS, is_number, is_text, quoted
from .layout import arrange
from .tables import ROOM_FOR_TITLES, Record, Table, check_size, collect, swapped

LONGEST_LINE = LONGEST_WITNESS = 50_000_000
LONGEST_FILE = 400_000_000
_SPARSE_ROW = re.compile(r"[-+.\d]+(\s+(0|[1-9][0-9]{0,8}|qid):[^\s:]+)*+")


@dataclass
class SavedWitness:
    witness: Witness
    claim: str | None = None  # The one that it was found for, if its file says so.
    path: str | None = None


def source_name(path: str) -> str:
    return "<stdin>" if path == "-" else path


def read_source(data: object, options: TableOptions) -> SavedWitness | Table:
    """`data` is a witness, its JSON form, rows, named columns, or a path, which is `-` for standard input."""
    is_json = isinstance(data, Mapping) and (isinstance(data.get("params"), Mapping) or {"n", "rounds"} <= data.keys())
    if is_json or isinstance(data, Witness):
        return _saved(data, options)
    if not isinstance(data, str | os.PathLike):
        return _from_object(data, options)
    name = source_name(path := os.fspath(data))
    try:
        source = _from_file(path, options)
    except (gzip.BadGzipFile, BadZipFile, zlib.error, EOFError):
        raise InputError("This file is broken, or not what its name says. Save it again, or as CSV.", name) from None
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.", name) from None
    except InputError as error:
        raise replace(error, path=name) from None
    source.path = name
    return source


def read_table(data: object, options: TableOptions) -> Table:
    if isinstance(table := read_source(data, options), SavedWitness):
        raise InputError("This is a witness. Give a table.", table.path)
    return table


def _from_file(path: str, options: TableOptions) -> SavedWitness | Table:
    suffix = os.path.splitext(path)[1].lower()
    if suffix in (".xls", ".ods", ".numbers", ".parquet", ".npy", ".zip", ".bz2", ".xz"):
        raise InputError(f"A {suffix} file cannot be read. Save this one as CSV or .xlsx.")
    if suffix in (".xlsx", ".xlsm"):
        return arrange(collect(enumerate(_sheet_rows(path, options.sheet), 1)), options, "\t")
    with closing(_text_lines(path, gzip.open if suffix == ".gz" else open, options.encoding)) as rest:
        opening = list(islice(rest, ROOM_FOR_TITLES))
        if "".join(opening).lstrip().startswith("{") or suffix == ".json":
            return _saved(_json(chain(opening, rest)), options)
        sparse = [_SPARSE_ROW.fullmatch(text) for line in opening if (text := line.partition("#")[0].strip())]
        if any(row and ":" in row[0] for row in sparse) and sparse[0]:
            return _from_sparse(chain(opening, rest), options)
        if opening and (declared := re.fullmatch(r'"?sep=([^"\n])"?\n', opening[0])):
            separator, opening[0] = declared[1], ""
        else:
            separator = _separator(opening, options.decimal)
        return arrange(collect(_records(chain(opening, rest), separator)), options, separator)


def _text_lines(path: str, opener: Any, encoding: str) -> Generator[str]:
    try:
        with ExitStack() as stack:
            stream = sys.stdin.buffer if path == "-" else stack.enter_context(opener(path, "rb"))
            file, length = io.TextIOWrapper(stream, encoding=encoding), 0
            stack.callback(file.detach)
            while line := file.readline(LONGEST_LINE):
                if (length := length + len(line)) > LONGEST_FILE or len(line) == LONGEST_LINE:
                    raise InputError(f"A file may have {LONGEST_FILE:,} characters, and a line {LONGEST_LINE:,}.")
                if "\0" in line:
                    remedy = "Unpack it if it is an archive, such as a .tar.gz. For UTF-16, add --encoding utf-16-le."
                    raise InputError(f"This file holds NUL bytes, so it is no table in text. {remedy}")
                yield line
    except (LookupError, UnicodeError) as error:
        problem = "is no known encoding" if isinstance(error, LookupError) else "is not the encoding of this text"
        remedy = 'Save it as "CSV UTF-8", or add --encoding NAME, such as utf-16, cp1252 or cp932.'
        raise InputError(f"{encoding.removesuffix('-sig').upper()} {problem}. {remedy}") from None


def _separator(opening: Sequence[str], decimal: str | None) -> str:
    """The one that first splits a number off in most lines. `csv.Sniffer` would split `0,5;1` at the comma."""
    lines = [line[:2000].strip("\n") for line in reversed(opening) if line.strip() and not re.match(r"#\D", line)]
    votes = []
    for line in lines:
        for separator in ";|\t,， ":
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
            # A comma inside `0,5 0,25`, or a tab after a comma, separates nothing.
            torn = any(re.fullmatch(r".*,|-?\d+ +-?\d+", cell) and not re.search(r" \d{3}$", cell) for cell in cells)
            if (cells[1:] or separator == " ") and any(map(is_number, cells)) and (separator in ";| " or not torn):
                votes.append(separator if cells[1:] else ",")
                break
    separator = mode(votes or ",")
    return ";" if separator == decimal and lines and is_number(lines[0]) else separator  # One column, such as 0,5.


def _records(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line it starts on."""
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            if reader.line_num > start:  # After a stray quote, a cell of several lines holds a row's worth of cells.
                inner = (cell.replace(separator, "\n").split("\n") for cell in map(str.strip, cells) if "\n" in cell)
                if any(len(parts) > len(cells) and any(map(is_number, map(str.strip, parts))) for parts in inner):
                    raise csv.Error
            yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        raise InputError('A cell that starts here does not end. Is a closing " missing?', line=start) from None


def _from_sparse(lines: Iterable[str], options: TableOptions) -> Table:
    """LIBSVM's rows. The libraries for this format need SciPy, and round to floats."""
    rows = [row for row in collect(enumerate((line.partition("#")[0].split() for line in lines), 1)) if row.cells]
    pairs = {cell: cell.partition(":")[::2] for cell in {cell for row in rows for cell in row.cells[1:]}}
    used = [1, *(int(index) for index, _ in pairs.values() if re.fullmatch(r"\d{1,9}", index))]
    check_size(len(rows), max(used), len(rows) * max(used))
    indices = list(map(str, range(min(used), max(used) + 1)))
    for at, (line, cells) in enumerate(rows):
        values = dict(map(pairs.__getitem__, cells[1:]))
        if len(values) < len(cells) - 1 or not _SPARSE_ROW.fullmatch(" ".join(cells)):
            raise InputError("A LIBSVM row is a label, then index:value once for each feature. Mend it.", line=line)
        rows[at] = Record(line, (cells[0], *[values.get(index, "0") for index in indices]))
    table = Table(["y", *(f"x{index}" for index in indices)], rows, replace(options, decimal=".", transpose=False))
    table.kept = set(range(1, table.width))  # The format has room for nothing but data.
    return table


def _sheet_rows(path: str, wanted: str | None) -> Iterator[list[str]]:
    """The rows of the sheet with this name, or of the only one that shows numbers."""
    from python_calamine import CalamineError, SheetVisibleEnum, load_workbook

    with ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > LONGEST_FILE:
            raise InputError(f"A workbook may have {LONGEST_FILE:,} bytes once unpacked. Save the sheet as CSV.")
        if archive.testzip():  # Only now are those sizes known to be true.
            raise BadZipFile
        for name in archive.namelist():  # One stray cell far away would have calamine fill gigabytes.
            if corner := re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', archive.open(name).read(2000)):
                width = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(corner[1])))
                check_size(0, 0, width * int(corner[2]))
    try:
        with load_workbook(path) as book:
            names = [name for name in book.sheet_names if wanted and name.casefold() == wanted.casefold()]
            shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names or shown)
            tops = ((sheet, map(_spelling, chain(*sheet.to_python(nrows=ROOM_FOR_TITLES)))) for sheet in sheets)
            found = list(islice((sheet for sheet, cells in tops if any(map(is_number, cells))), 2))
            if (wanted and not names) or len(found) > 1:
                raise InputError(f"Choose a sheet with --sheet NAME. There are {', '.join(map(quoted, shown))}.")
            for sheet in found:
                yield from (list(map(_spelling, row)) for row in sheet.iter_rows(preserve_errors=True))
    except CalamineError as error:
        raise InputError(f"The workbook cannot be read: {error}. Save the sheet as CSV.") from None


def _spelling(cell: object) -> str:
    if not isinstance(cell, float):
        return str(getattr(cell, "value", cell))
    text = repr(cell).removesuffix(".0")
    return text + "0" if TWO_READINGS.fullmatch(text) else text  # Stored as a number, 1.125 is not in doubt.


def _json(lines: Iterable[str]) -> object:
    text = io.StringIO()
    for line in lines:
        text.write(line)
        if text.tell() > LONGEST_WITNESS:
            raise InputError(f"A witness may have {LONGEST_WITNESS:,} characters. Give a run this long as a table.")
    try:
        return json.loads(text.getvalue(), parse_float=str)
    except json.JSONDecodeError as error:
        source = error.doc.split("\n")[error.lineno - 1]
        raise InputError(f"This is not valid JSON: {error.msg}.", None, error.lineno, error.colno, source) from None
    except (ValueError, RecursionError):
        raise InputError("This JSON is nested too deeply, or has a number too long to stand without quotes.") from None


def _saved(document: object, options: TableOptions) -> SavedWitness:
    """A witness alone, or a claim from the output of `check --json` with its witness."""
    if replace(options, header=None, transpose=False, decimal=None) != TableOptions(encoding=options.encoding):
        raise InputError("This is a witness, so options about the rows and columns of a table do not apply.")
    fields = document if isinstance(document, Mapping) else {}
    claim = fields.get("claim", fields.get("name"))
    witness = document if isinstance(document, Witness) else Witness.from_json(fields.get("witness", document))
    return SavedWitness(witness, claim if isinstance(claim, str) else None)


def _from_object(data: Any, options: TableOptions) -> Table:
    """A float counts as the decimal that it prints as, so 0.1 is 1/10."""
    by_column = hasattr(data, "columns") or isinstance(data, Mapping)
    try:
        keys = list(getattr(data, "columns", data)) if by_column else []
        if len(set(keys)) < len(keys):
            raise InputError("Two columns have the same name. Rename one.")
        lists = [data[key] for key in keys] if by_column else list(data)
        if not hasattr(data, "columns") and all(hasattr(each, "keys") for each in lists):  # Match dicts and Series.
            inner = list(dict.fromkeys(chain.from_iterable(each.keys() for each in lists)))
            check_size(0, 0, len(lists) * len(inner))
            lists = [each if list(each.keys()) == inner else [each.get(key, "") for key in inner] for each in lists]
            keys = keys or inner
        rows = collect((0, map(str, _cells(each))) for each in lists)
    except (TypeError, KeyError):
        raise InputError("A table is a path, a list of rows, a 2-D array, a dict or a DataFrame.") from None
    sizes = [len(row.cells) for row in rows]
    if not any(sizes):
        raise InputError("The table is empty.")
    if uneven := [at for at, size in enumerate(sizes) if size != sizes[0]]:
        kind = "Column" if by_column else "Row"
        raise InputError(f"{kind} {uneven[0] + 1} has {sizes[uneven[0]]} cells, but the first has {sizes[0]}.")
    names, index = tuple(map(str, keys)), getattr(data, "index", ()) if by_column else ()
    if options.transpose:
        names = () if all(str(name).isdigit() for name in index) else tuple(map(str, index))
    elif hasattr(index, "year"):  # A DataFrame's dates show whether it runs backwards.
        names, rows = (*names, "the index"), [*rows, Record(0, tuple(map(str, index)))]
    rows = swapped(rows) if by_column != options.transpose else rows
    if not names and len(rows) > 1 and all(map(is_text, rows[0].cells)):
        names = rows.pop(0).cells
    return Table(names, rows, replace(options, decimal="."))


def _cells(given: Any) -> Any:
    if isinstance(given, str | bytes | set | frozenset):
        raise TypeError
    # Iterating a pandas column would widen float32, and 0.1 would turn into 0.10000000149.
    return given.values() if isinstance(given, Mapping) else getattr(given, "array", given)
