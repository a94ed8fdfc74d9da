"""Where the data lies among a file's rows: the titles, header and totals around it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile, pairwise

from ..base.errors import InputError
from .arguments import TableOptions
from .cells import OUTCOME, ROW_KEY, TOTAL, is_date, is_missing, is_number, is_text, is_word, rough
from .tables import ROOM_FOR_TITLES, Record, Table, swapped


def arrange(records: list[Record], options: TableOptions, separator: str) -> Table:
    filled = [row for row in records if any(row.cells) and not row.cells[0].startswith("```")]
    comments = {row.line: row.cells for row in filled if row.cells[0].startswith("#") and _is_comment(row, separator)}
    rows = kept = _without_ending([row for row in filled if row.line not in comments])
    if options.transpose:
        kept = list(dropwhile(_is_title, rows))
        rows = [row for row in swapped(kept) if any(row.cells)]
    top, body = _header_and_body(rows, options.header, separator)
    lines = [row.line for row in (kept if options.transpose else body)]
    if top is None and options.header is not False:  # NumPy writes its header as a comment.
        for line, (first, *rest) in comments.items():
            names = tuple(rest) if first == "#" else (first.lstrip("# "), *rest)
            if line < lines[0] and len(names) == len(body[0].cells) and all(map(is_text, names)):
                top = Record(line, names)
    used = {*lines, top.line if top else 0}
    notes = [f"skipped line {row.line}: {row}" for row in filled if row.line not in used]
    notes += [f"skipped a column: {row}" for row in rows[: -len(body)] if options.transpose and row is not top]
    empty = (row.line for row in records if not any(row.cells) and len(row.cells) >= min(2, len(body[0].cells)))
    if gaps := [line for line in empty if lines[0] < line < lines[-1]]:
        notes.append(f"skipped {len(gaps):,} row{'s' if gaps[1:] else ''} of empty cells, from line {gaps[0]}")
    header = top.cells if top else ()
    if header and (separator != "," or len(body) > 2) and _lacks_a_corner(header, body):
        header = ("", *header)
    table = Table(header, body, options, separator)
    table.lines, table.notes = lines, notes + table.notes
    return table


def _is_title(row: Record) -> bool:
    return len(row.filled) == 1 and (is_text(row.filled[0]) or row.filled[0].startswith("--"))


def _is_comment(row: Record, separator: str) -> bool:
    """Of a row that starts with #. Not `#3`, nor a lone `#` above such numbers, nor `#N/A`."""
    is_value = row.cells[0][1:2].isdigit() or is_missing(row.cells[0])
    return not is_value and (bool(row.cells[0].strip("#")) or separator == " " or len(row.filled) == 1)


def _without_ending(rows: list[Record]) -> list[Record]:
    """Without a row labelled Total and closing remarks. With one column, a remark could as well be a bad cell."""
    wide = any(len(row.filled) > 1 for row in rows[-ROOM_FOR_TITLES:])
    while len(rows) > 1:
        cells = rows[-1].filled
        is_total = (TOTAL.fullmatch(cells[0]) or TOTAL.fullmatch(cells[-1])) and not any(map(is_date, cells))
        is_sentence = len(rows[-1].cells) == 1 and re.match(r"[^\W\d]+ ", cells[0])
        is_remark = is_sentence or all(map(is_word, cells)) or (_is_title(rows[-1]) and not is_date(cells[0]))
        if not (is_total or (wide and is_remark)):
            break
        rows.pop()
    return rows


def _header_and_body(rows: list[Record], header: bool | None, separator: str) -> tuple[Record | None, list[Record]]:
    found = [[at for at, cell in enumerate(row.cells) if is_number(cell)] for row in rows[-ROOM_FOR_TITLES:]]
    counts, with_numbers = Counter(at for columns in found for at in columns), sum(map(bool, found))
    numeric = [at for at, count in counts.items() if 2 * count >= with_numbers] or list(counts)
    if not numeric:
        raise InputError("The table has no row of numbers, true/false or yes/no." if rows else "The table is empty.")
    top = _named_header(rows, numeric) if header is not False else None
    if top is None:
        top = next(at for at, row in enumerate(rows) if not _is_title(row))
        first, below = rows[top], rows[top + 1 : top + ROOM_FOR_TITLES]
        torn = top and separator == "," and all(re.fullmatch(r"-?\d+,\d+", ",".join(row.cells)) for row in below)
        if torn and header is None and any(row.cells[1] not in ("0", "1") for row in below):
            raise InputError("This may be one column. Add --decimal , if its commas are decimal, or else --no-header.")
        if header is False or not (header or _is_numbered_header(first, below)):
            return None, rows[top:]
    # Units, or a rule such as `---|---`, may follow. A row of NaN, or one with a date, is a round with no values.
    body = list(dropwhile(lambda row: all(is_word(cell) for cell in row.cells if cell.strip("-–—:")), rows[top + 1 :]))
    if not body:
        raise InputError("The table has a header but no rows.")
    return rows[top], body


def _named_header(rows: Sequence[Record], numeric: Sequence[int]) -> int | None:
    """Above the first complete row of numbers, the row with the most names that is not too wide."""
    candidates, width = [], max(len(row.cells) for row in rows[-2:])
    for at, row in enumerate(rows[:ROOM_FOR_TITLES]):
        cells = [row.cells[column] for column in numeric if column < len(row.cells)]
        if sum(map(is_number, cells)) == len(numeric) and not row.cells[0].endswith(":"):
            break
        if any(map(is_text, cells)) and not any(map(is_number, cells)) and not (_is_title(row) and numeric[1:]):
            names_each = len(set(filter(is_word, cells))) == len(numeric)  # Unlike a first round of `3 kW`.
            candidates.append((len(row.filled) <= width, names_each, len(set(row.filled)), at))
    return max(candidates)[-1] if candidates else None


def _is_numbered_header(first: Record, below: Sequence[Record]) -> bool:
    """Whether a first row that holds numbers is a header, such as the `,0,1,2` that pandas writes."""
    numbers = [cell for cell in first.cells if is_number(cell)]
    fits = below and (len(first.cells) == len(below[-1].cells) or _lacks_a_corner(first.cells, below))
    if not numbers or not fits:
        return False
    corner, side = first.cells[0], [row.cells[0] for row in below]
    above_index, counting = not corner and all(side), _count_up(numbers)
    if above_index and (all(map(is_text, side)) or (side[0] in ("0", "1") and (counting or _count_up(side)))):
        return True
    if len(set(numbers)) < len(numbers) and not above_index:
        return False
    rest = [[cell for cell in row.cells if is_number(cell)] for row in below]
    small = all(abs(rough(cell) or 0) <= 1 for cells in rest for cell in cells)
    too_large = small and all(map(str.isdecimal, numbers)) and int(numbers[-1]) > 1
    has_a_name = any(ROW_KEY.fullmatch(cell) or OUTCOME.fullmatch(cell) for cell in first.cells)
    if has_a_name or (is_word(corner) and (too_large or all(map(is_date, side)))) or (too_large and counting):
        return True
    pairs = zip(first.cells, below[0].cells, strict=False)
    word_above_number = any(is_word(cell) and (is_number(under) or is_date(under)) for cell, under in pairs)
    only_digits = counting and not any(all(map(str.isdecimal, cells)) for cells in rest)
    only_words = all(map(str.isalpha, numbers)) and not any(cell.isalpha() for cells in rest for cell in cells)
    numbered = counting and (len(numbers) > 2 or (corner == "0" and not small))
    if above_index or word_above_number or only_digits or only_words or numbered:
        remedy = f"Add --header if so, or else {'mend it' if word_above_number else 'add --no-header'}."
        raise InputError(f"The first row, {first}, may name the columns. {remedy}", line=first.line or None)
    return False


def _count_up(cells: Sequence[str]) -> bool:
    whole = [int(cell) for cell in cells if cell.isdecimal() and is_number(cell)]
    return len(whole) == len(cells) > 1 and all(after - before == 1 for before, after in pairwise(whole))


def _lacks_a_corner(header: Sequence[str], body: Sequence[Record]) -> bool:
    """R's write.table and pandas' to_string put no cell above the names or numbers of the rows."""
    start = 0 if body[0].cells[0] == "0" and len(body) > 2 else 1
    named = (cells[0] == str(at) or is_text(cells[0]) for at, (_, cells) in enumerate(body, start))
    return all(len(cells) == len(header) + 1 and cells[-1] for _, cells in body) and all(named)
