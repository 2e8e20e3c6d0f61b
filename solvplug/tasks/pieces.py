"""All the work on one chunk of rows, which a worker can do: from input cells to finished output."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from rdkit import Chem

from solvplug.chem.structure import Compound
from solvplug.errors import RowError
from solvplug.formats.table import Row
from solvplug.formats.text_sinks import delimited_lines
from solvplug.tasks.correction.logbook import Logbook
from solvplug.tasks.inputs import Structures
from solvplug.tasks.remarks import FAILED
from solvplug.tasks.results import Results, Task


@dataclass
class Piece:
    """The output of one chunk."""

    results: Results
    input_rows: int
    inputs: list[list[str]]  # the cells of each input row
    counts: Counter[str]  # output rows by status
    first_failure: tuple[int, str] | None  # its line in the input, and its note
    molfiles: list[str | None] = field(default_factory=list)  # one per input row, if the output needs them
    lines: bytes = b""  # the rows as CSV or TSV, if that was asked for
    matched: set[str] = field(default_factory=set)  # its compounds that the user has measured

    def columns(self, results_first: bool) -> list[list[str]]:
        given = np.array(self.inputs, dtype=object).T[:, self.results.source].tolist()
        return self.results.columns + given if results_first else given + self.results.columns

    def rows(self, results_first: bool) -> Iterator[Sequence[str]]:
        return zip(*self.columns(results_first), strict=True)


@dataclass
class PieceMaker:
    task: Task
    structures: Structures
    adds_smiles: bool
    results_first: bool
    number_positions: set[int]
    logbook: Logbook
    wants_molfiles: bool = False
    separator: str | None = None  # to encode CSV or TSV here, where it is spread over the cores
    keeps_cells: bool = True  # if not, only the encoded lines need come back from a worker

    def __call__(self, rows: list[Row]) -> Piece:
        compounds = self.structures.read(rows)
        results = self.task(rows, compounds)
        statuses, notes = (results.columns[self.task.columns.index(name)] for name in ("status", "note"))
        counts, failure = Counter(statuses), None
        if counts[FAILED]:
            first = statuses.index(FAILED)
            failure = rows[results.source[first]].line, notes[first]
        piece = Piece(results, len(rows), list(map(self._cells, rows, compounds)), counts, failure)
        piece.matched = self.logbook.keys_among(compounds)
        if self.wants_molfiles:
            piece.molfiles = list(map(self._molfile, rows, compounds))
        if self.separator:
            piece.lines = delimited_lines(
                piece.columns(self.results_first), self.separator, self.number_positions
            )
        if not self.keeps_cells:
            piece.results, piece.inputs = replace(results, columns=[]), []
        return piece

    def _cells(self, row: Row, compound: Compound | RowError) -> list[str]:
        if not self.adds_smiles:
            return row.cells
        mol = self.structures.as_drawn(row, compound)
        return [*row.cells, Chem.MolToSmiles(mol) if mol else ""]

    def _molfile(self, row: Row, compound: Compound | RowError) -> str | None:
        if isinstance(row.structure_block, str):
            return row.structure_block or None
        mol = self.structures.as_drawn(row, compound)
        return Chem.MolToMolBlock(mol) if mol else None
