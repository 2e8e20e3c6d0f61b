"""Models imported from chemprop (docs/chemprop.md)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import Mol

from solvplug.chem.units import ZERO_CELSIUS_K
from solvplug.models.base import Batch, Estimate, Floats, Indices, Target
from solvplug.models.chemprop_features import MODES, Reading, graph_runs, read_smiles
from solvplug.zoo.manifest import Manifest
from solvplug.zoo.records import from_json
from solvplug.zoo.reference import SOLUTES, RawCase
from solvplug.zoo.sessions import open_session

PREDICTOR_FILE = "predictor.onnx"
# The units that a model may have learned, as (factor, offset) to the zoo's own, which is the first.
UNITS = {
    "dg_solv": {"kcal/mol": (1.0, 0.0), "kJ/mol": (1 / 4.184, 0.0)},
    "log_s": {
        "log10(mol/L)": (1.0, 0.0),
        "log10(mmol/L)": (1.0, -3.0),
        "log10(umol/L)": (1.0, -6.0),
        "ln(mol/L)": (1 / math.log(10), 0.0),
    },
}
FROM_KELVIN: dict[str, Callable[[Any], Any]] = {
    "K": lambda kelvin: kelvin,
    "C": lambda kelvin: kelvin - ZERO_CELSIUS_K,
    "1/K": lambda kelvin: 1 / kelvin,
    "1000/K": lambda kelvin: 1000 / kelvin,
}
_UNKNOWN_DOMAIN = "the model was imported without --training-data, so what it covers is unknown"
_ROWS_PER_RUN = 2048


@dataclass(frozen=True)
class Use:
    """How the network gives one of the zoo's targets."""

    output: int
    unit: str
    solvent: int | None  # its place among a row's two molecules; None for a model of one solvent
    temperature: int | None  # its place among the descriptors; the others are the manifest's `input_columns`
    temperature_unit: str
    domain_is_known: bool


@dataclass(frozen=True)
class Settings:
    """The manifest's `featuriser`."""

    mode: str
    reading: Reading
    encoders: list[str]  # a graph for each molecule of a row
    smiles_columns: list[str]  # empty where their names are unknown
    descriptor_columns: list[str]  # the same
    typical_descriptors: list[float]
    output_columns: list[str]
    task: str  # regression, mve or classification
    networks: int
    uses: dict[str, Use]  # by target
    name: str = "chemprop"


Molecules = tuple[Sequence[Mol], Indices]  # the distinct molecules of a column, and each row's among them


class ChempropModel:
    def __init__(self, folder: Path, manifest: Manifest, threads: int) -> None:
        self.manifest = manifest
        self.settings = from_json(Settings, manifest.featuriser)
        if not {*self.settings.encoders, PREDICTOR_FILE} <= manifest.files.keys():
            raise ValueError("a graph is not among its files")
        self._mode = MODES[self.settings.mode]
        self._encoders = {name: open_session(folder / name, threads) for name in set(self.settings.encoders)}
        self._predictor = open_session(folder / PREDICTOR_FILE, threads)

    def run(self, columns: Sequence[Molecules], descriptors: Floats) -> NDArray[np.float32]:
        """[outputs, rows, networks, tasks]: the predictions and, from an MVE model, their variances."""
        encoders = zip(self.settings.encoders, columns, strict=True)
        encoded = [(self._encode(name, molecules), index) for name, (molecules, index) in encoders]
        results = []
        for start in range(0, len(descriptors), _ROWS_PER_RUN):
            rows = slice(start, start + _ROWS_PER_RUN)
            inputs = {f"vectors_{i}": vectors[index[rows]] for i, (vectors, index) in enumerate(encoded)}
            if descriptors.shape[1]:
                with np.errstate(over="ignore"):  # an absurd number fails its row, as infinity
                    inputs["descriptors"] = descriptors[rows].astype(np.float32)
            results.append(self._predictor.run(None, inputs))
        return np.concatenate(results, axis=1)

    def _encode(self, encoder: str, molecules: Sequence[Mol]) -> NDArray[np.float32]:
        session = self._encoders[encoder]
        vectors = np.empty((len(molecules), session.get_outputs()[0].shape[1]), np.float32)
        for positions, inputs in graph_runs(molecules, self._mode):
            vectors[positions] = session.run(None, inputs)[0]
        return vectors

    def predict(self, target: Target, batch: Batch) -> Estimate:
        use = self.settings.uses[target]
        columns = [(self._respell(batch.solutes), batch.solute_index)]
        if use.solvent is not None:
            columns.insert(use.solvent, (self._respell(batch.solvents), batch.solvent_index))
        descriptors = np.empty((len(batch), 0)) if batch.features is None else batch.features
        if use.temperature is not None:
            temperature = FROM_KELVIN[use.temperature_unit](batch.temperature_k)
            descriptors = np.insert(descriptors, use.temperature, temperature, axis=1)
        factor, offset = UNITS[target][use.unit]
        value = self.run(columns, descriptors)[0, :, :, use.output].mean(1, dtype=float) * factor + offset
        margin = self.manifest.calibration.get(target, {}).get("half_width", np.nan)
        doubts = {} if use.domain_is_known else dict.fromkeys(range(len(batch)), _UNKNOWN_DOMAIN)
        return Estimate(value, value - margin, value + margin, doubts=doubts)

    def _respell(self, molecules: Sequence[Mol]) -> list[Mol]:
        """chemprop's chiral feature depends on the order of the atoms, so give it one order."""
        return [read_smiles(Chem.MolToSmiles(mol), self.settings.reading) for mol in molecules]

    def example_rows(self) -> list[RawCase]:
        smiles = cycle([*SOLUTES, "CC(=O)[O-].[Na+]"])
        width = len(self.settings.encoders)
        return [RawCase(list(islice(smiles, width)), self.settings.typical_descriptors) for _ in range(13)]

    def run_rows(self, rows: Sequence[RawCase]) -> Floats:
        columns = [
            ([read_smiles(smiles, self.settings.reading) for smiles in column], np.arange(len(rows)))
            for column in zip(*(row.smiles for row in rows), strict=True)
        ]
        outputs = self.run(columns, np.array([row.descriptors for row in rows]))
        return outputs.swapaxes(0, 1).reshape(len(rows), -1).astype(float)


def load(folder: Path, manifest: Manifest, threads: int = 1) -> ChempropModel:
    return ChempropModel(folder, manifest, threads)
