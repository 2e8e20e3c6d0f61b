"""Rows to predict, with all that the checks need to know of their compounds and solvents."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rdkit.Chem import Mol, MolToSmiles

from solvplug.chem.solvents import Solvent
from solvplug.chem.structure import Compound
from solvplug.chem.units import composition
from solvplug.errors import RowError
from solvplug.models.base import Batch, Floats, Indices
from solvplug.tasks.remarks import Remarks, joined


class Solutes:
    """The distinct compounds of a chunk. `index` leads from each input row to its compound."""

    def __init__(self, compounds: Sequence[Compound | RowError]) -> None:
        distinct = {id(compound): compound for compound in compounds}
        position = {key: number for number, key in enumerate(distinct)}
        self.items = list(distinct.values())
        self.index: Indices = np.array([position[id(compound)] for compound in compounds], dtype=np.intp)
        self.mols: list[Mol | None] = [
            item.mol if isinstance(item, Compound) else None for item in self.items
        ]
        facts = [(np.nan, np.nan, frozenset[str]()) if mol is None else composition(mol) for mol in self.mols]
        self.molar_mass: Floats = np.array([fact[0] for fact in facts])
        self.molar_volume: Floats = np.array([fact[1] for fact in facts])
        self.elements = [fact[2] for fact in facts]
        self.heavy_atoms = np.array([0 if mol is None else mol.GetNumAtoms() for mol in self.mols])


@dataclass
class Query:
    """Like a `Batch`, but bad solutes and solvents are still in it, as the errors that they gave."""

    solutes: Solutes
    solvents: Sequence[Solvent | RowError]
    solute_index: Indices  # [rows], into `solutes.items`
    solvent_index: Indices  # [rows]
    temperature_k: Floats  # [rows]
    mp_c: Floats  # [rows], NaN where there is none
    against_index: Indices | None = None  # [rows], into `solvents`
    features: Floats | None = None

    def __len__(self) -> int:
        return len(self.solute_index)

    @property
    def phases(self) -> list[Indices]:
        return [self.solvent_index] + ([] if self.against_index is None else [self.against_index])

    @cached_property
    def remarks(self) -> Remarks:
        """Starts with what reading the structures and solvents found. Checks add to it."""
        remarks, items = Remarks(len(self)), self.solutes.items
        remarks.fail.each(
            [str(item) if isinstance(item, RowError) else "" for item in items], self.solute_index
        )
        remarks.doubt.each([joined(getattr(item, "doubts", ())) for item in items], self.solute_index)
        remarks.note.each([joined(getattr(item, "notes", ())) for item in items], self.solute_index)
        for index in self.phases:
            remarks.fail.each(
                [str(item) if isinstance(item, RowError) else "" for item in self.solvents], index
            )
            remarks.note.each([joined(getattr(item, "notes", ())) for item in self.solvents], index)
        return remarks

    def solvent_cells(self, attribute: str, index: Indices | None = None) -> list[str]:
        """For each row, the `name` or `smiles` of its solvent; blank where that was not understood."""
        texts = np.array([getattr(solvent, attribute, "") for solvent in self.solvents], dtype=object)
        return texts[self.solvent_index if index is None else index].tolist()

    def batch(self, rows: Indices) -> Batch:
        """The given rows, none of them failed, with only the molecules that they use."""
        solutes, solute_index = _renumber(len(self.solutes.items), [self.solute_index[rows]])
        solvents, phases = _renumber(len(self.solvents), [index[rows] for index in self.phases])
        return Batch(
            [self.solutes.mols[i] for i in solutes],
            [solvent.mol for i in solvents if isinstance(solvent := self.solvents[i], Solvent)],
            solute_index[0],
            phases[0],
            self.temperature_k[rows],
            self.mp_c[rows],
            phases[1] if len(phases) > 1 else None,
            None if self.features is None else self.features[rows],
        )


def same_compound(compounds: Sequence[Compound | RowError]) -> Indices:
    """For each row, the first row that has its compound, however that is spelled."""
    first: dict[str | int, int] = {}
    keys = (MolToSmiles(c.mol) if isinstance(c, Compound) else row for row, c in enumerate(compounds))
    return np.array([first.setdefault(key, row) for row, key in enumerate(keys)], dtype=np.intp)


def _renumber(count: int, indices: list[Indices]) -> tuple[list[int], list[Indices]]:
    used = np.zeros(count, dtype=bool)
    used[np.concatenate(indices)] = True
    position = np.cumsum(used, dtype=np.intp) - 1
    return np.flatnonzero(used).tolist(), [position[index] for index in indices]
