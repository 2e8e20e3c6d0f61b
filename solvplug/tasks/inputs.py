"""Whatever the user gives, as a table; and its rows as standardised compounds."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, cast

from rdkit import Chem, rdBase
from rdkit.Chem import Mol

from solvplug.chem import parsing
from solvplug.chem.structure import Compound, Salts, standardise
from solvplug.errors import RowError, SolvplugError
from solvplug.formats.columns import STRUCTURE, require_column
from solvplug.formats.read import open_table
from solvplug.formats.table import Row, Table

# A path or "-", a SMILES or InChI, an RDKit molecule, any iterable of those two, or a DataFrame.
Source = Any
Column = str | int | None  # a name, or a number from 1

_FILE_NAME = re.compile(r"(?s:.*)\.(csv|tsv|txt|dat|xlsx|smi|smiles|sdf|mol|inchi)(\.gz)?|-", re.IGNORECASE)


def is_file(source: Source) -> bool:
    """No SMILES ends as a file's name does, so text can be either."""
    return isinstance(source, os.PathLike) or (isinstance(source, str) and bool(_FILE_NAME.fullmatch(source)))


def is_dataframe(source: Source) -> bool:
    return hasattr(source, "itertuples")


def open_input(
    source: Source, format: str | None = None, smiles_column: Column = None
) -> AbstractContextManager[Table]:
    if is_file(source):
        return open_table(source, format, structure_column=smiles_column)
    if is_dataframe(source):
        return nullcontext(_from_dataframe(source, smiles_column))
    items = [source] if isinstance(source, str | Mol) else source
    if not isinstance(items, Iterable) or isinstance(items, dict | bytes):
        raise SolvplugError(f"give SMILES, molecules, a DataFrame or a path, not {type(source).__name__}")
    return nullcontext(Table(["smiles"], _rows(([item] for item in items), 0)))


@dataclass(frozen=True)
class Structures:
    """Where a table keeps its structures, and how to standardise them."""

    column: int | None  # None for the records of an SDF
    salts: Salts = "refuse"

    @classmethod
    def of(cls, table: Table, smiles_column: Column = None, salts: Salts = "refuse") -> "Structures":
        if salts not in ("refuse", "parent"):
            raise SolvplugError(f"salts is 'refuse' or 'parent', not {salts!r}")
        if table.has_structure_blocks and smiles_column is None:
            return cls(None, salts)
        return cls(require_column(table.columns, STRUCTURE, smiles_column, "--smiles-column"), salts)

    def as_given(self, row: Row) -> str | Mol:
        if self.column is None or isinstance(row.structure_block, Mol):
            return row.structure_block or ""
        return row.cells[self.column]

    def read(self, rows: Sequence[Row]) -> list[Compound | RowError]:
        """One result per row. Rows with the same text share one object, which is then encoded once."""
        seen: dict[str | Mol, Compound | RowError] = {}
        results: list[Compound | RowError] = []
        for row in rows:
            structure = self.as_given(row)
            if row.problem:
                results.append(RowError(row.problem))
                continue
            if structure not in seen:
                try:
                    seen[structure] = standardise(structure, self.salts)
                except RowError as error:
                    seen[structure] = type(error)(str(error))  # without the traceback, which holds the chunk
            results.append(seen[structure])
        return results

    def as_drawn(self, row: Row, compound: Compound | RowError) -> Mol | None:
        """The molecule with its salts, charges and labels, to stand for the input in the output."""
        if isinstance(compound, Compound) and not compound.notes:
            return compound.mol
        structure = self.as_given(row)
        try:
            with rdBase.BlockLogs():
                mol, _ = parsing.parse(structure)
                return Chem.RemoveHs(mol)
        except (RowError, ValueError):
            return None


def _from_dataframe(frame: Any, smiles_column: Column) -> Table:
    columns = [str(name) for name in frame.columns]
    if smiles_column is None and not any(STRUCTURE.rank(name) is not None for name in columns):
        holds_molecules = frame.head(20).map(lambda cell: isinstance(cell, Mol)).any().tolist()
        if True in holds_molecules:
            records = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
            return Table(columns, _rows(records, holds_molecules.index(True)), has_structure_blocks=True)
    structure = require_column(columns, STRUCTURE, smiles_column, "smiles_column=")
    records = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    return Table(columns, _rows(records, structure))


def _rows(records: Iterable[Sequence[Any]], structure: int) -> Iterator[Row]:
    for number, record in enumerate(records, 1):
        # A molecule travels where an SDF's molfile does, so that it keeps its atom order.
        mol = record[structure] if isinstance(record[structure], Mol) else None
        yield Row([_as_text(cell) for cell in record], cast(str | None, mol), None, number)


def _as_text(cell: Any) -> str:
    if isinstance(cell, Mol):
        return Chem.MolToSmiles(cell) if cell.GetNumHeavyAtoms() <= parsing.MAX_HEAVY_ATOMS else ""
    return "" if cell is None or (isinstance(cell, float) and cell != cell) else str(cell)
