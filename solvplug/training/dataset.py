"""Measured values with their standardised molecules, and the public tables that recipes train on."""

import csv
import gzip
import hashlib
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem, rdBase

from solvplug.chem.solvents import OCTANOL, WATER
from solvplug.chem.structure import standardise
from solvplug.errors import RowError, SolvplugError
from solvplug.models.base import ROOM_TEMPERATURE_K, Batch, Floats, Indices, Target
from solvplug.zoo.checksums import sha256
from solvplug.zoo.manifest import Domain

FOLDS = 5
UNITS: dict[str, str] = {"dg_solv": "kcal/mol", "log_s": "log10(mol/L)", "log_p": "log10", "mp_c": "°C"}

Rows = Indices | NDArray[np.bool_]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Measurements:
    """Rows of one property. `batch` lists each molecule once, and only those that its rows use."""

    target: Target
    batch: Batch
    values: Floats  # [rows]
    columns: Mapping[str, NDArray[np.object_]] = field(default_factory=dict)  # the table's cells, as typed

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def solute_smiles(self) -> list[str]:
        """Canonical SMILES of `batch.solutes`."""
        return [Chem.MolToSmiles(mol) for mol in self.batch.solutes]

    @cached_property
    def solvent_smiles(self) -> list[str]:
        """Canonical SMILES of `batch.solvents`."""
        return [Chem.MolToSmiles(mol) for mol in self.batch.solvents]

    @cached_property
    def groups(self) -> Indices:
        """[rows]: one number per solute, shared by its stereoisomers. A split keeps a group on one side."""
        keys = [skeleton_key(smiles) for smiles in self.solute_smiles]
        return np.unique(keys, return_inverse=True)[1][self.batch.solute_index]

    @property
    def solute_count(self) -> int:
        return len(np.unique(self.groups))

    def numbers(self, column: str) -> Floats:
        """A column of a public table, NaN where it is blank."""
        return np.array([float(cell or "nan") for cell in self.columns[column]])

    def take(self, rows: Rows) -> "Measurements":
        """The rows that an index array or a mask picks."""
        old = self.batch
        solutes, solute_index = np.unique(old.solute_index[rows], return_inverse=True)
        phases = [index[rows] for index in (old.solvent_index, old.against_index) if index is not None]
        solvents = np.unique(np.concatenate(phases))
        batch = Batch(
            solutes=[old.solutes[i] for i in solutes],
            solvents=[old.solvents[i] for i in solvents],
            solute_index=solute_index,
            solvent_index=np.searchsorted(solvents, phases[0]),
            temperature_k=old.temperature_k[rows],
            mp_c=old.mp_c[rows],
            against_index=np.searchsorted(solvents, phases[1]) if len(phases) > 1 else None,
            features=None if old.features is None else old.features[rows],
        )
        columns = {name: cells[rows] for name, cells in self.columns.items()}
        return Measurements(self.target, batch, self.values[rows], columns)

    def with_features(self, features: Floats) -> "Measurements":
        return replace(self, batch=replace(self.batch, features=features))


class MoleculeList:
    """Numbers molecules so that every spelling of a compound gets the same index."""

    def __init__(self) -> None:
        self.molecules: list[Chem.Mol] = []
        self._by_smiles: dict[str, int] = {}
        self._by_text: dict[str, int] = {}

    def add(self, mol: Chem.Mol) -> int:
        index = self._by_smiles.setdefault(Chem.MolToSmiles(mol), len(self.molecules))
        if index == len(self.molecules):
            self.molecules.append(mol)
        return index

    def add_text(self, text: str) -> int:
        if text not in self._by_text:
            self._by_text[text] = self.add(standardise(text).mol)
        return self._by_text[text]


def read_measurements(
    path: Path,
    target: Target,
    *,
    solute_column: str = "solute",
    value_column: str | None = None,
    mp_column: str | None = None,
    solvent: str | None = None,
) -> Measurements:
    """Read a table of the data folder. Rows that the standardiser refuses are logged and left out.

    `solvent` is a SMILES for tables with no such column; the default is water, or octanol for log P.
    """
    if not path.is_file():
        raise SolvplugError(f"{path} is missing; docs/data.md lists the files of the data folder")
    solvent = solvent or (OCTANOL if target == "log_p" else WATER)
    solutes, solvents = MoleculeList(), MoleculeList()
    records, pairs = [], []
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="") as file:
        reader = csv.DictReader(file)
        for record in reader:
            try:
                phase = solvents.add_text(record.get("solvent", solvent))
                pairs.append((solutes.add_text(record[solute_column]), phase))
                records.append(record)
            except RowError as error:
                log.warning("%s, line %d is left out: %s", path.name, reader.line_num, error)

    def numbers(column: str | None, default: float) -> Floats:
        return np.array([float(record.get(column) or default) for record in records])

    solute_index, solvent_index = np.array(pairs, dtype=np.intp).T
    against = np.full(len(records), solvents.add_text(WATER)) if target == "log_p" else None
    conditions = numbers("temperature_k", ROOM_TEMPERATURE_K), numbers(mp_column, np.nan)
    batch = Batch(solutes.molecules, solvents.molecules, solute_index, solvent_index, *conditions, against)
    columns = {name: np.array([record[name] for record in records], dtype=object) for name in records[0]}
    data = Measurements(target, batch, columns[value_column or target].astype(float), columns)
    return data.take(np.arange(len(data)))  # drops a solvent whose every row was left out


@cache
def skeleton_key(smiles: str) -> str:
    """The InChIKey's first block, which stereoisomers and most tautomers share."""
    with rdBase.BlockLogs():
        return Chem.MolToInchiKey(Chem.MolFromSmiles(smiles))[:14] or smiles


def fold_of(smiles: str) -> int:
    """The solute's `fold`, which is the same in every public table."""
    return int(hashlib.sha256(skeleton_key(smiles).encode()).hexdigest(), 16) % FOLDS


def file_hashes(paths: Iterable[Path]) -> dict[str, str]:
    """A manifest's `training_data`."""
    return {path.name: sha256(path) for path in paths}


def domain_of(data: Measurements, *, min_solutes: int = 10, other_conditions: bool = True) -> Domain:
    """What `data` covers. A solvent counts as well covered with `min_solutes` different solutes."""
    batch = data.batch
    molecules: Sequence[Chem.Mol] = [*batch.solutes, *batch.solvents]
    phases = [index for index in (batch.solvent_index, batch.against_index) if index is not None]
    pairs = np.unique(np.concatenate([np.stack([index, batch.solute_index], 1) for index in phases]), axis=0)
    counts = np.bincount(pairs[:, 0], minlength=len(batch.solvents))
    return Domain(
        elements=sorted({"H"} | {atom.GetSymbol() for mol in molecules for atom in mol.GetAtoms()}),
        max_heavy_atoms=max(mol.GetNumHeavyAtoms() for mol in batch.solutes),
        solvents=sorted(data.solvent_smiles[i] for i in np.flatnonzero(counts >= min_solutes)),
        other_solvents=other_conditions,
        temperature_k=(float(batch.temperature_k.min()), float(batch.temperature_k.max())),
        other_temperatures=other_conditions,
    )
