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
        return self.has_structures, self.names_structures, len(self.columns)


def find_layout(head: Sequence[list[str]], structure_column: str | int | None = None) -> Layout:
    """Lay out a table from its first rows, none of them empty. Rows above the header are a title."""
    structures = _structure_columns(head)
    first = next((i for i, cells in enumerate(head) if _has_structure(cells, structures)), len(head))
    if named := _named_header(head, first, structure_column):
        header, heads_structures = named
        return Layout(_column_names(head, header), header + 1, True, heads_structures or bool(structures))
    if first == 0:
        return Layout(default_columns(head, structures), 0, False, True)
    widest = max(map(_filled, head[:first]))
    header = next((i for i, cells in enumerate(head) if 2 * _filled(cells) > widest), 0)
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


def _named_header(
    head: Sequence[list[str]], first_structure_row: int, structure_column: str | int | None
) -> tuple[int, bool] | None:
    """The row that names a structure column, and whether structures follow below that name.

    A title or a remark may speak of SMILES too, so a full row with structures under the name is preferred.
    """
    wanted = plain_name(structure_column) if isinstance(structure_column, str) else ""
    widest = max(map(_filled, head))
    candidates = []
    for row, cells in enumerate(head[: first_structure_row + 1]):
        for column, cell in enumerate(cells[: limits.COLUMNS]):
            is_wanted = wanted and not wanted.isdecimal() and plain_name(cell) == wanted
            if len(cell) > 100 or (rank := -1 if is_wanted else STRUCTURE.rank(cell)) is None:
                continue
            supported = any(_has_structure(below, [column]) for below in head[row + 1 :])
            if supported or row < first_structure_row or (row == 0 and rank < 1):
                filled = _filled(cells)
                candidates.append((not supported, 2 * filled <= widest, rank, -filled, row))
    return (min(candidates)[-1], not min(candidates)[0]) if candidates else None


def _structure_columns(head: Sequence[list[str]]) -> list[int]:
    found = []
    for index in range(min(max(map(len, head)), limits.COLUMNS)):
        cells = [row[index] for row in head if index < len(row) and row[index].strip()]
        # One cell among others is too little: the heading IC50 is spelled like SMILES.
        is_lone_heading = len(cells) > 1 and not any(map(looks_like_structure, cells[1:]))
        if cells and 2 * sum(map(looks_like_structure, cells)) >= len(cells) and not is_lone_heading:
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
