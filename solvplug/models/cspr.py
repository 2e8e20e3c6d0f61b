"""CSPR models: one graph for each solvent, with and without the melting point, over physical descriptors."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rdkit import Chem

from solvplug.chem.xtb import require_xtb
from solvplug.chem.xtb_descriptors import COMPUTED, MELTING_POINT, compute_descriptors
from solvplug.errors import RowError
from solvplug.models.base import Batch, Estimate, Floats, Indices, Target
from solvplug.zoo.manifest import Manifest
from solvplug.zoo.records import from_json
from solvplug.zoo.sessions import Session, open_session

RANGE_MARGIN = 0.1  # of a descriptor's range in the training rows; further out is extrapolated
LAST_ALL_ELECTRON_ELEMENT = 36


@dataclass(frozen=True)
class Graph:
    """An entry of the manifest's `featuriser.graphs`."""

    file: str
    solvent: str
    descriptors: list[str]  # the columns of the graph's input
    lowest: list[float]  # in the training rows
    highest: list[float]

    def doubts(self, table: Floats) -> Iterator[tuple[int, str]]:
        lowest, highest = np.array(self.lowest), np.array(self.highest)
        margin = RANGE_MARGIN * (highest - lowest) + 1e-9
        outside = (table < lowest - margin) | (table > highest + margin)
        for row in np.flatnonzero(outside.any(axis=1)):
            details = (
                f"{self.descriptors[i]} is {table[row, i]:.4g} (theirs: {lowest[i]:.4g} to {highest[i]:.4g})"
                for i in np.flatnonzero(outside[row])[:3]
            )
            yield int(row), f"unlike the training compounds: {', '.join(details)}"


def describe_batch(
    batch: Batch,
    conformers: int = 1,
    compute: Callable[[str, str, int], dict[str, float]] = compute_descriptors,
) -> tuple[Floats, dict[int, str]]:
    """[rows, COMPUTED], NaN where a row failed, and row -> why. Each pair is computed once."""
    table = np.full((len(batch), len(COMPUTED)), np.nan)
    failures: dict[int, str] = {}
    rows_of: dict[tuple[str, str], list[int]] = {}
    for row, (solute, solvent) in enumerate(zip(batch.solute_index, batch.solvent_index, strict=True)):
        pair = Chem.MolToSmiles(batch.solutes[solute]), Chem.MolToSmiles(batch.solvents[solvent])
        rows_of.setdefault(pair, []).append(row)
    for pair, rows in sorted(rows_of.items()):
        try:
            values = compute(*pair, conformers)
            table[rows] = [values[name] for name in COMPUTED]
        except RowError as error:
            failures |= dict.fromkeys(rows, str(error))
    return table, failures


def select(wanted: Sequence[str], names: Sequence[str], features: Floats, mp_c: Floats) -> Floats:
    """[rows, wanted], out of the melting points and the `features` whose columns are `names`."""
    columns = dict(zip(names, features.T, strict=True)) | {MELTING_POINT: mp_c}
    return np.column_stack([columns[name] for name in wanted])


def column_failures(batch: Batch, names: Sequence[str], all_electron: bool) -> dict[int, str]:
    """Rows whose descriptor columns cannot be used. A forest would score them without complaint."""
    assert batch.features is not None
    failures = {}
    if all_electron and "G_solv" in names:
        for row, energy in enumerate(batch.features[:, list(names).index("G_solv")]):
            if _too_small_for_all_electrons(energy, batch.solutes[batch.solute_index[row]]):
                failures[row] = (
                    f"G_solv is {energy:.4g}, which is not this compound's DFT energy in hartree;"
                    " xTB and PM6 descriptors need a model of their own, such as cspr-xtb"
                )
    for row, column in np.argwhere(~np.isfinite(batch.features))[::-1]:
        failures[int(row)] = f"no number for the descriptor {names[column]}"
    return failures


def _too_small_for_all_electrons(energy: float, solute: Chem.Mol) -> bool:
    """An atom's energy is about Z² hartree or more; valence-only methods give a tenth of that."""
    numbers = np.array([atom.GetAtomicNum() for atom in solute.GetAtoms()])
    return bool(-energy < 0.5 * (numbers[numbers <= LAST_ALL_ELECTRON_ELEMENT] ** 2).sum())


class CsprModel:
    def __init__(self, folder: Path, manifest: Manifest, threads: int) -> None:
        self.manifest = manifest
        self._folder, self._threads = folder, threads
        self._graphs = from_json(list[Graph], manifest.featuriser["graphs"])
        self._factors = {graph.file: manifest.calibration["factors"][graph.file] for graph in self._graphs}
        self._names = manifest.input_columns or COMPUTED
        self._sessions: dict[str, Session] = {}

    def predict(self, target: Target, batch: Batch) -> Estimate:
        features, failures = self._features(batch)
        value, low, high = np.full((3, len(batch)), np.nan)
        estimate = Estimate(value, low, high, failures)
        solvents = np.array([Chem.MolToSmiles(mol) for mol in batch.solvents])[batch.solvent_index]
        waiting = np.ones(len(batch), bool)
        waiting[list(failures)] = False
        for graph in self._graphs:  # a solvent's graph with the melting point comes first
            table = select(graph.descriptors, self._names, features, batch.mp_c)
            rows = np.flatnonzero(waiting & (solvents == graph.solvent) & np.isfinite(table).all(axis=1))
            if len(rows):
                self._run(graph, table[rows], rows, estimate)
                waiting[rows] = False
        for row in np.flatnonzero(waiting):
            failures[int(row)] = f"{self.manifest.label} has no model for the solvent {solvents[row]}"
        return estimate

    def _features(self, batch: Batch) -> tuple[Floats, dict[int, str]]:
        settings = self.manifest.featuriser
        if not self.manifest.input_columns:
            require_xtb()
            return describe_batch(batch, settings["conformers"])
        assert batch.features is not None
        return batch.features, column_failures(batch, self._names, settings["all_electron"])

    def _run(self, graph: Graph, table: Floats, rows: Indices, estimate: Estimate) -> None:
        if graph.file not in self._sessions:
            self._sessions[graph.file] = open_session(self._folder / graph.file, self._threads)
        value, spread = self._sessions[graph.file].run(["log_s", "spread"], {"descriptors": table})
        half_width = self._factors[graph.file] * spread
        estimate.value[rows] = value
        estimate.low[rows], estimate.high[rows] = value - half_width, value + half_width
        estimate.doubts |= {int(rows[row]): doubt for row, doubt in graph.doubts(table)}


def load(folder: Path, manifest: Manifest, threads: int = 1) -> CsprModel:
    return CsprModel(folder, manifest, threads)
