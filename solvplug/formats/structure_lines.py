"""Reading SMILES and InChI files: a structure on each line, then an optional name."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from solvplug.formats import columns as roles
from solvplug.formats.delimited import read_delimited
from solvplug.formats.layout import HEAD_ROWS, NumberedCells, default_columns, fit_rows, looks_like_structure
from solvplug.formats.source import FileFault
from solvplug.formats.table import Table

# The structure with its CXSMILES block, if any, and the rest of the line.
_LINE = re.compile(r"\s*(\S*(?: +\|[^|]*\|(?=\s|$))?)\s*(.*)")
_NOT_COMPOUNDS = ("#", "AuxInfo=")
_CONDITIONS = (roles.SOLVENT, roles.TEMPERATURE_C, roles.TEMPERATURE_K, roles.TEMPERATURE_WITHOUT_UNIT)


def has_structure_lines(head: list[str]) -> bool:
    """Whether text of unknown format is a SMILES or InChI file rather than a table."""
    lines = [line for line in head if line.strip() and not line.startswith(_NOT_COMPOUNDS)]
    if not lines:
        return False
    if _is_header(lines[0]):
        return (
            not re.search(r"[\t,;|]", lines[0])
            and len(lines[0].split()) > 1
            and _most_are_compounds(lines[1:])
        )
    may_be_a_header = re.search(r"[\t,;]", lines[0]) and not _most_are_compounds(lines[:1])
    has_later_header = any(map(_is_header, lines[1:5]))
    return _most_are_compounds(lines) and not (
        may_be_a_header or has_later_header or _is_table_header(lines[0])
    )


def read_structure_lines(lines: Iterator[str], structure_column: str | int | None = None) -> Table:
    start = list(islice(lines, HEAD_ROWS))
    first = next((line for line in start if line.strip()), "")
    if _is_table_header(first) or _is_separated(first):
        return read_delimited(chain(start, lines), structure_column)
    records = _records(chain(start, lines), skip=start.index(first) + 1 if _is_header(first) else 0)
    head = list(islice(records, HEAD_ROWS))
    head_cells = [cells for _, cells in head]
    data: Iterator[NumberedCells] = chain(head, records)
    if _is_header(first):
        columns = _header_columns(first, head_cells)
        if len(columns) > 2:
            data = _split_words(data, columns)
    elif head:
        columns = default_columns(head_cells, [0])
        if len(columns) == 1 and len(head) == HEAD_ROWS:
            columns.append("name")
    else:
        raise FileFault("it is empty")
    return Table(columns, fit_rows(_with_surplus_as_name(data, len(columns)), len(columns), "\t"))


def _records(lines: Iterator[str], skip: int = 0) -> Iterator[NumberedCells]:
    for number, line in enumerate(islice(lines, skip, None), skip + 1):
        if line.strip() and not line.startswith(_NOT_COMPOUNDS):
            yield number, _cells(line)


def _cells(line: str) -> list[str]:
    line = line.rstrip()
    if "\t" in line:  # then a space is no separator, and "CCC O" must not pass for propane
        return line.lstrip(" ").split("\t")
    match = _LINE.match(line)
    assert match  # every part of the pattern may be empty
    return [match[1], match[2]] if match[2] else [match[1]]


def _with_surplus_as_name(records: Iterator[NumberedCells], width: int) -> Iterator[NumberedCells]:
    """The structure always comes first here, so more fields than the first lines had do no harm."""
    for number, cells in records:
        if len(cells) > width > 1:
            cells[width - 1 :] = [" ".join(cells[width - 1 :])]
        yield number, cells


def _is_header(line: str) -> bool:
    words = line.split()
    return bool(words) and roles.STRUCTURE.rank(words[0][:100]) is not None


def _is_table_header(line: str) -> bool:
    cells = re.split(r"[\t,;]", line[:10_000])
    named = any(roles.STRUCTURE.rank(cell) in range(3) for cell in cells)
    return len(cells) > 1 and (named or _is_header(cells[0]))


def _is_separated(line: str) -> bool:
    """Whether a comma or semicolon, which SMILES never has, follows the structure."""
    return bool(re.match(r"(?!InChI=|#)\S+[,;]", line.lstrip()))


def _most_are_compounds(lines: list[str]) -> bool:
    return 2 * sum(looks_like_structure(line.split()[0]) for line in lines) >= len(lines)


def _header_columns(header: str, head: list[list[str]]) -> list[str]:
    """A header of `SMILES Compound name` is two columns, and `smiles name solvent` is three."""
    structure, *words = header.lstrip("# ").split()
    one_cell_each = all(len(" ".join(cells[1:]).split()) == len(words) for cells in head)
    if one_cell_each or any(
        role.rank(word) is not None for role in (*_CONDITIONS, roles.MELTING_POINT) for word in words
    ):
        return [structure, *(words or ["name"] * (len(head) == HEAD_ROWS))]
    return [structure, " ".join(words) or "name"]


def _split_words(records: Iterator[NumberedCells], columns: list[str]) -> Iterator[NumberedCells]:
    """Share a line's words among the columns. Spare words go to the solvent, the name or the last column."""
    # A solvent with a word too many is refused, but "dibutyl ether" cut to "ether" would be
    # another solvent. So the solvent takes the spare words, even where there is a name.
    names = [i for i, column in enumerate(columns) if i and "name" in column.lower()]
    wide = roles.find_column(columns, roles.SOLVENT) or (names[0] if names else len(columns) - 1)
    for number, cells in records:
        if len(cells) == 2:
            cells = [cells[0], *cells[1].split()]
            end = wide + 1 + max(len(cells) - len(columns), 0)
            cells[wide:end] = [" ".join(cells[wide:end])]
        yield number, cells
