"""A solvation free energy, or the difference between two, shared out among the solute's atoms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

from solvplug.chem.solvents import Solvent
from solvplug.chem.structure import Compound
from solvplug.errors import RowError, SolvplugError
from solvplug.formats.columns import NAME
from solvplug.formats.table import Row, Table
from solvplug.models.base import AtomwiseModel, Floats, Indices
from solvplug.tasks import cells, conditions
from solvplug.tasks.inputs import Column
from solvplug.tasks.predict import DEFAULT_MODEL, ModelChoice, Predictor
from solvplug.tasks.properties import Solvation
from solvplug.tasks.query import Query
from solvplug.tasks.remarks import Remarks, joined
from solvplug.tasks.results import CLOSING_COLUMNS, Results

MOST_PICTURED = 12
_ATOMS_OF_A_DRUG = 25


@dataclass(frozen=True)
class Explanation:
    """One solute in one solvent, or in one solvent against another. Energies are in kcal/mol."""

    solute: Chem.Mol
    solvents: list[Solvent]
    interactions: list[Floats]  # for each of `solvents`: [solute atoms, solvent atoms]
    extrapolated: bool
    label: str = ""

    @property
    def contributions(self) -> Floats:
        first, *against = (matrix.sum(axis=1) for matrix in self.interactions)
        return first - sum(against)


def require_atomwise(predictor: Predictor) -> AtomwiseModel:
    if not isinstance(model := predictor.model, AtomwiseModel):
        raise SolvplugError(
            f"model {predictor.manifest.label} has no vectors for single atoms:"
            " use joint, mlsolva-gcn, mlsolva-bilm or a model trained from them"
        )
    return model


def as_numbers(columns: Sequence[Sequence[str]]) -> Floats:
    return np.array([[float(cell or "nan") for cell in column] for column in columns])


def label_of(row: Row, columns: Sequence[str], mol: Chem.Mol) -> str:
    """What to call a compound in a picture."""
    named = sorted((rank, i) for i, column in enumerate(columns) if (rank := NAME.rank(column)) is not None)
    return next((row.cells[i] for _, i in named if row.cells[i].strip()), Chem.MolToSmiles(mol))


class Explain(Solvation):
    """`Results.extra` holds the chunk's first explanations, and how many it has in all."""

    def __init__(
        self,
        table: Table,
        solvent: object = None,
        against: object = None,
        model: ModelChoice = DEFAULT_MODEL,
        solvent_column: Column = None,
    ) -> None:
        super().__init__(table, solvent, model, solvent_column)
        require_atomwise(self.predictor)
        self._input_columns = table.columns
        names, numbers = ["solvent_name", "solvent_smiles"], self.own_columns
        self.against = None if against is None else self._choose_against(against)
        if self.against:
            names += ["against_name", "against_smiles"]
            numbers = cells.interval_columns("pred_ddg_kcal_mol")
        self.columns = [*names, "atom", "element", "contribution_kcal_mol", *numbers, *CLOSING_COLUMNS]
        self.number_columns = ["atom", "contribution_kcal_mol", *numbers]

    @property
    def chunk_rows(self) -> int:
        return self.predictor.chunk_rows(self.grid.outputs_per_row * _ATOMS_OF_A_DRUG)

    def __call__(self, rows: Sequence[Row], compounds: Sequence[Compound | RowError]) -> Results:
        source, query = self.grid.expand(rows, compounds)
        totals = as_numbers(self.own_cells(query))
        names = [query.solvent_cells("name"), query.solvent_cells("smiles")]
        if self.against:
            totals = self._subtract(totals, query, self.against)
            names += [[self.against.name] * len(query), [self.against.smiles] * len(query)]
        failed = query.remarks.fail.marked
        good = np.flatnonzero(~failed)
        explanations = self._explain(query, good)
        # Each pair's cells are repeated for its atoms. A failed pair stays one row.
        pair = np.repeat(
            np.arange(len(query)), np.where(failed, 1, query.solutes.heavy_atoms[query.solute_index])
        )
        label = self.predictor.manifest.label
        pairs = Results.closed(source, [*names, *map(cells.decimals, totals)], query.remarks, label)
        columns = np.array(pairs.columns, dtype=object)[:, pair].tolist()
        columns[len(names) : len(names)] = _atom_cells(explanations, ~failed[pair])
        pictured = [
            replace(item, label=label_of(rows[row], self._input_columns, item.solute))
            for item, row in zip(explanations[:MOST_PICTURED], source[good], strict=False)
        ]
        return Results(source[pair], columns, (pictured, len(explanations)))

    def _choose_against(self, against: object) -> Solvent:
        chosen = conditions.choose_solvents(conditions.as_list(against), self.predictor.manifest, self.target)
        if len(chosen) != 1:
            raise SolvplugError("--against takes one solvent")
        if self.grid.solvents == chosen:
            raise SolvplugError(f"both solvents are {chosen[0].name}: give another --solvent or --against")
        return chosen[0]

    def _subtract(self, totals: Floats, query: Query, against: Solvent) -> Floats:
        """The difference, with an interval that takes the two errors as independent."""
        other = replace(query, solvents=[against], solvent_index=np.zeros(len(query), dtype=np.intp))
        second = self.predictor.predict(self.target, other)
        _add_new_remarks(query.remarks, other.remarks)
        value = totals[0] - second.value
        below = np.hypot(totals[0] - totals[1], second.high - second.value)
        above = np.hypot(totals[2] - totals[0], second.value - second.low)
        return np.array([value, value - below, value + above])

    def _explain(self, query: Query, rows: Indices) -> list[Explanation]:
        if not len(rows):
            return []
        model, batch = require_atomwise(self.predictor), query.batch(rows)
        against = [self.against] if self.against else []
        solutes = model.encode_solutes(batch.solutes)
        solvents = model.encode_solvents([*batch.solvents, *(solvent.mol for solvent in against)])
        return [
            Explanation(
                batch.solutes[solute],
                [cast(Solvent, query.solvents[query.solvent_index[row]]), *against],
                [-solutes[solute].atoms @ solvents[i].atoms.T for i in [solvent, *[-1] * len(against)]],
                bool(query.remarks.doubt.marked[row]),
            )
            for row, solute, solvent in zip(rows, batch.solute_index, batch.solvent_index, strict=True)
        ]


def _add_new_remarks(remarks: Remarks, others: Remarks) -> None:
    """Both solvents' predictions make the same remarks on the solute, which must stand once."""
    for own, other in (
        (remarks.fail, others.fail),
        (remarks.doubt, others.doubt),
        (remarks.note, others.note),
    ):
        texts = [
            joined([part for part in new.split("; ") if part not in old])
            for old, new in zip(own.texts, other.texts, strict=True)
        ]
        own.each(texts, np.arange(len(texts)))


def _atom_cells(explanations: Sequence[Explanation], is_atom: NDArray[np.bool_]) -> list[list[str]]:
    """The cells of `atom`, `element` and `contribution_kcal_mol`."""
    columns = np.full((3, len(is_atom)), "", dtype=object)
    if explanations:
        atoms = [(item.solute, index) for item in explanations for index in range(item.solute.GetNumAtoms())]
        columns[0, is_atom] = [str(index + 1) for _, index in atoms]
        columns[1, is_atom] = [mol.GetAtomWithIdx(index).GetSymbol() for mol, index in atoms]
        columns[2, is_atom] = cells.decimals(np.concatenate([item.contributions for item in explanations]))
    return columns.tolist()
