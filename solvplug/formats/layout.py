"""Where the header and the data are in a grid of cells, as people lay them out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from solvplug.formats import limits
from solvplug.formats.columns import STRUCTURE, plain_name
from solvplug.formats.source import FileFault
from solvplug.formats.table import Row

HEAD_ROWS = 100  # how many rows are looked at
NumberedCells = tuple[int, list[str]]

_SMILES = re.compile(
    r"(?=[A-Za-z\[*])(?:Cl|Br|[BCNOFPSI*bcnops]|\[[\w@+:*-]+\]|[-=#$:/\\.()%\d])++( +\|.*\|)?"
)
_AROMATIC_ATOM = re.compile(r"[bcnops](?![^\[]*\])")


def looks_like_structure(cell: str) -> bool:
    """Whether a cell is spelled like SMILES or InChI. It tells data from headers, and validates nothing."""
    text = cell.strip()
    if text.startswith("InChI="):
        return True
    if not _SMILES.fullmatch(text):
        return False
    # Words such as "No" and "pos" have only the letters of atoms, but an aromatic atom needs a ring.
    return bool(re.search(r"\d", text)) or not _AROMATIC_ATOM.search(text[:200])


@dataclass(frozen=True)
class Layout:
    columns: list[str]
    first_data_row: int  # as an index into the head
    names_structures: bool  # a header row names the structure column
    has_structures: bool

    @property
    def merit(self) -> tuple[bool, bool, int]:
        return self.names_structures, self.has_structures, len(self.columns)


def find_layout(head: Sequence[list[str]], structure_column: str | int | None = None) -> Layout:
    """Lay out a table from its first rows, none of them empty. Rows above the header are a title."""
    if (header := _named_header(head, structure_column)) is not None:
        return Layout(_column_names(head, header), header + 1, True, True)
    structures = _structure_columns(head)
    first = next((i for i, cells in enumerate(head) if _has_structure(cells, structures)), None)
    if first == 0:
        return Layout(default_columns(head, structures), 0, False, True)
    widest = max(map(_filled, head[:first]))
    header = next(i for i, cells in enumerate(head) if 2 * _filled(cells) > widest)
    return Layout(_column_names(head, header), header + 1, False, bool(structures))


def default_columns(head: Sequence[list[str]], structures: Sequence[int]) -> list[str]:
    """Names for a table that has no header."""
    columns = [f"column_{i}" for i in range(1, _check_width(max(map(len, head))) + 1)]
    if len(structures) == 1:  # of several, only the user knows which is the solute
        index = structures[0]
        inchi = all(cells[index].lstrip().startswith("InChI=") for cells in head[:1] if index < len(cells))
        columns[index] = "inchi" if inchi else "smiles"
        if len(columns) > 1 and index < 2:
            columns[1 - index] = "name"
    return columns[: _width_in_use(head, len(columns))]


def fit_rows(records: Iterator[NumberedCells], width: int, separator: str) -> Iterator[Row]:
    """Give every row one cell per column. Surplus cells are kept, in the last one."""
    for line, cells in records:
        problem = None
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        elif len(cells) > width:
            if "".join(cells[width:]).strip():
                problem = (
                    f"line {line} has {len(cells)} cells for {width} columns: "
                    f"put quotes round any cell that contains {separator!r}"
                )
                cells[width - 1] = separator.join(cells[width - 1 :])
            del cells[width:]
        yield Row(cells, None, problem, line)


def _named_header(head: Sequence[list[str]], structure_column: str | int | None) -> int | None:
    """The fullest row above the data that names a structure column; a title may say SMILES too."""
    wanted = plain_name(structure_column) if isinstance(structure_column, str) else ""
    candidates = []
    for index, cells in enumerate(head):
        cells = cells[: limits.COLUMNS]
        ranks = [rank for cell in cells if len(cell) < 100 and (rank := STRUCTURE.rank(cell)) is not None]
        if wanted and not wanted.isdecimal() and wanted in map(plain_name, cells):
            ranks.append(-1)
        # A row that has a structure is data, even if a remark in it speaks of SMILES.
        is_data = any(len(cell.strip()) > 2 and looks_like_structure(cell) for cell in cells)
        if ranks and (not is_data or (min(ranks) < 3 and not candidates)):
            candidates.append((-_filled(cells), min(ranks), index))
        if is_data and (candidates or _has_structure(cells, _structure_columns(head[index:]))):
            break
        if candidates and _filled(cells) > 1 and min(ranks, default=9) < 3 and _is_widest(cells, head):
            break
    return min(candidates)[2] if candidates else None


def _is_widest(cells: list[str], head: Sequence[list[str]]) -> bool:
    return len(cells) >= max(map(len, head)) and 2 * _filled(cells) > max(map(_filled, head))


def _structure_columns(head: Sequence[list[str]]) -> list[int]:
    found = []
    for index in range(min(max(map(len, head)), limits.COLUMNS)):
        cells = [row[index] for row in head if index < len(row) and row[index].strip()]
        if cells and 2 * sum(map(looks_like_structure, cells)) >= len(cells):
            found.append((index, max(map(len, cells))))
    # A column of Y and N is not one of structures, if there is any other.
    return [index for index, longest in found if longest > 1] or [index for index, _ in found]


def _has_structure(cells: list[str], indices: Sequence[int]) -> bool:
    return any(index < len(cells) and looks_like_structure(cells[index]) for index in indices)


def _column_names(head: Sequence[list[str]], header: int) -> list[str]:
    names = head[header][: _width_in_use(head[header:], len(head[header]), len(head))]
    _check_width(len(names))
    return [name.strip() or f"column_{number}" for number, name in enumerate(names, 1)]


def _width_in_use(rows: Sequence[list[str]], width: int, head_rows: int = 0) -> int:
    """Leave out the empty columns that separators at the ends of lines make."""
    # In a file longer than its head such a column may have a value further down, so it stays.
    if max(head_rows, len(rows)) < HEAD_ROWS:
        while width > 1 and not any(width <= len(cells) and cells[width - 1].strip() for cells in rows):
            width -= 1
    return width


def _check_width(width: int) -> int:
    if width > limits.COLUMNS:
        raise FileFault(f"it has {width:,} columns, and the limit is {limits.COLUMNS:,}")
    return width


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())
