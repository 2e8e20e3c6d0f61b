"""Reading CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from solvplug.formats import limits
from solvplug.formats.layout import HEAD_ROWS, NumberedCells, find_layout, fit_rows, looks_like_structure
from solvplug.formats.source import FileFault
from solvplug.formats.table import Table

# Tab comes first, and so wins for a single column, whose InChI or CXSMILES may have bare commas.
_SEPARATORS = "\t,;|"
_EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=."?\s*')
_MOST_LINES_IN_A_ROW = 1000


def read_delimited(lines: Iterator[str], structure_column: str | int | None = None) -> Table:
    """Read a table with whichever separator gives the most convincing header."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    start = list(islice(lines, 2 * HEAD_ROWS))
    if start and _EXCEL_SEPARATOR_LINE.fullmatch(start[0]):
        start[0] = ""
    separator = max(_SEPARATORS, key=lambda separator: _merit(start, separator, structure_column))
    records = _records(chain(start, lines), separator, _is_padded(start, separator))
    head = list(islice(records, HEAD_ROWS))
    if not any(cell.strip(_SEPARATORS + " ") for _, cells in head for cell in cells):
        raise FileFault("it is empty")
    layout = find_layout([cells for _, cells in head], structure_column)
    data = chain(head[layout.first_data_row :], records)
    return Table(layout.columns, fit_rows(data, len(layout.columns), separator))


def _merit(start: list[str], separator: str, structure_column: str | int | None) -> tuple[bool, bool, int]:
    if separator != "\t" and not any(separator in line for line in start):
        return False, False, 0
    head = [cells for _, cells in islice(_records(start, separator), HEAD_ROWS)]
    if not any(cell.strip() for cells in head for cell in cells):
        return False, False, 0
    layout = find_layout(head, structure_column)
    if separator == "|" and not layout.names_structures:
        return False, False, 0  # CXSMILES has bars too
    return layout.merit


def _is_padded(start: list[str], separator: str) -> bool:
    """Whether the file's style is a space after each separator."""
    lines = [line for line in start if separator in line]
    first_is_padded = bool(lines) and lines[0].count(separator) == lines[0].count(separator + " ")
    return first_is_padded and all(separator + " " in line for line in lines)


def _records(lines: Iterable[str], separator: str, padded: bool = False) -> Iterator[NumberedCells]:
    """The rows that are not empty, with their line numbers."""
    source = enumerate(lines, 1)
    returned: deque[tuple[int, str]] = deque()  # lines read in search of a closing quote that never came
    blank = separator + " \t\xa0"
    while numbered := (returned.popleft() if returned else next(source, None)):
        number, line = numbered
        if '"' in line:
            cells = _quoted_cells(line, source, returned, separator)
            if len(cells) == 1 or any(cells):  # a lone "" is how an empty cell of one column is written
                yield number, cells
        elif line.strip(blank):
            cells = line.split(separator)
            yield number, [cell.lstrip(" ") for cell in cells] if padded else cells


def _quoted_cells(
    line: str, source: Iterator[tuple[int, str]], returned: deque[tuple[int, str]], separator: str
) -> list[str]:
    """Split a row that has quotes. A stray one must not swallow the rows below it."""
    borrowed: list[tuple[int, str]] = []

    def continuation() -> Iterator[str]:
        yield line + "\n"
        while len(borrowed) < _MOST_LINES_IN_A_ROW:
            if not (numbered := returned.popleft() if returned else next(source, None)):
                return
            borrowed.append(numbered)
            if _is_sibling_row(line, numbered[1], separator):
                return
            yield numbered[1] + "\n"

    spaced = separator + ' "' in line and separator + '"' not in line
    try:
        return next(csv.reader(continuation(), delimiter=separator, skipinitialspace=spaced, strict=True))
    except csv.Error:
        returned.extendleft(reversed(borrowed))
    if separator == "\t" or line.count('"') % 2:
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=spaced))


def _is_sibling_row(line: str, later: str, separator: str) -> bool:
    """Whether `later` is a row of its own, with a structure in the same place as `line`."""
    cells, later_cells = line.split(separator), later.split(separator)
    return len(cells) == len(later_cells) and any(
        looks_like_structure(cell) and looks_like_structure(later_cell)
        for cell, later_cell in zip(cells, later_cells, strict=True)
    )
