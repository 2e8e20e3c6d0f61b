"""The model that is to be fine-tuned, as seen from the last layer behind one property."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from rdkit.Chem import Mol

from solvplug.chem.structure import standardise
from solvplug.models.base import Batch, Floats, Target
from solvplug.training.dataset import WATER
from solvplug.training.joint import tuning_graphs as graphs
from solvplug.training.joint.network import ENERGY, HEAT, MIXING
from solvplug.training.joint.tuning_solver import Design
from solvplug.zoo.catalog import find_model, load_model
from solvplug.zoo.manifest import read_manifest
from solvplug.zoo.sessions import open_session

_CRYSTAL = ENERGY + MIXING + HEAT  # the solid-state term's place in a solute's vector


class Base:
    def __init__(self, folder: Path, target: Target, threads: int) -> None:
        self.folder, self.target, self.threads = folder, target, threads
        self.manifest = load_model(folder).manifest
        layer = graphs.ENERGY_LAYER if target == "dg_solv" else "head_out_kernel"
        self._solute = graphs.open_layer_input(folder / "solute.onnx", layer, threads)
        self._solvent, self._head = (
            open_session(folder / f"{name}.onnx", threads) for name in ("solvent", target)
        )
        self.solvents = sorted({WATER, *self.manifest.domain[target].solvents})
        self.solvent_features = self._solvent_side([standardise(smiles).mol for smiles in self.solvents])

    def design(self, batch: Batch) -> Design:
        features = graphs.per_molecule(self._solute, "features", batch.solutes)
        if self.target == "log_s":
            features = np.column_stack([features, np.ones(len(features))])  # for the layer's bias
        return Design(features, batch.solute_index, self._solvent_side(batch.solvents)[batch.solvent_index])

    def shifted(self, batch: Batch) -> Callable[[Floats], Floats]:
        """A function from a shift of each row to the rows' [value, low, high]."""
        inputs = {
            "solute": graphs.per_molecule(self._solute, "vector", batch.solutes)[batch.solute_index],
            "solvent": graphs.per_molecule(self._solvent, "vector", batch.solvents)[batch.solvent_index],
            "temperature_k": batch.temperature_k,
            "mp_c": batch.mp_c,
        }
        fed = {item.name: inputs[item.name].astype(np.float32) for item in self._head.get_inputs()}

        def estimate(shift: Floats) -> Floats:
            solute = fed["solute"].copy()
            if self.target == "log_s":
                solute[:, _CRYSTAL] += shift
            else:
                energy = fed["solvent"][:, :ENERGY]
                solute[:, :ENERGY] -= energy * (shift / np.sum(energy**2, axis=1))[:, None]
            return self._head.run(["estimate"], fed | {"solute": solute})[0].astype(float).T

        return estimate

    def _solvent_side(self, molecules: Sequence[Mol]) -> Floats:
        vectors = graphs.per_molecule(self._solvent, "vector", molecules)
        if self.target == "dg_solv":
            return -vectors[:, :ENERGY]
        return np.column_stack([np.ones(len(vectors)), vectors[:, ENERGY : ENERGY + MIXING]])


@lru_cache(maxsize=1)
def _opened(folder: Path, target: Target, threads: int, checksums: str) -> Base:
    """Once for all folds and trials. The checksums tell a folder that was trained anew."""
    return Base(folder, target, threads)


def open_base(reference: str, target: Target, threads: int) -> Base:
    folder = find_model(reference)
    return _opened(folder, target, threads, str(read_manifest(folder).files))
