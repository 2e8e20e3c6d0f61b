"""`joint`: each molecule is encoded once, then one small graph per property combines the vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rdkit.Chem import Mol

from solvplug.chem.graph import graph_batches
from solvplug.models.base import Batch, Encoding, Estimate, Floats, Target
from solvplug.zoo.manifest import Manifest
from solvplug.zoo.sessions import Session, open_session

Vectors = NDArray[np.float32]
_ROWS_PER_RUN = 2048  # keeps a property graph's inputs in the processor's cache


class JointModel:
    def __init__(self, folder: Path, manifest: Manifest, threads: int) -> None:
        self.manifest = manifest
        self._folder, self._threads = folder, threads
        self._sessions: dict[str, Session] = {}
        self._last: dict[str, tuple[list[Mol], list[Vectors]]] = {}

    def predict(self, target: Target, batch: Batch) -> Estimate:
        if not len(batch):
            return Estimate(*np.empty((3, 0)))
        value, low, high = self.run(target, batch, "estimate").astype(float).T
        unseen_share, rare_atoms = self._encode("solute", batch.solutes)[1].T
        reasons = {
            "much of this structure is unlike anything that the model has data for": (
                unseen_share >= self.manifest.calibration["unseen_share_limit"]
            ),
            "has an atom in a bonding state that the model has little or no data for": rare_atoms > 0,
        }
        doubts: dict[int, str] = {}
        for reason, solutes in reasons.items():
            doubts |= dict.fromkeys(np.flatnonzero(solutes[batch.solute_index]).tolist(), reason)
        return Estimate(value, low, high, doubts=doubts)

    def run(self, target: Target, batch: Batch, output: str) -> Vectors:
        """One output of a property's graph, for every row."""
        session = self._session(target)
        solutes = self._encode("solute", batch.solutes)[0]
        solvents = solutes if target == "mp_c" else self._encode("solvent", batch.solvents)[0]
        rows = np.arange(len(batch))
        sources = {
            "solute": (solutes, batch.solute_index),
            "solvent": (solvents, batch.solvent_index),
            "temperature_k": (batch.temperature_k.astype(np.float32), rows),
            "mp_c": (batch.mp_c.astype(np.float32), rows),
        }
        if batch.against_index is not None:
            sources["against"] = solvents, batch.against_index
        wanted = {item.name: sources[item.name] for item in session.get_inputs()}
        blocks = []
        for start in range(0, len(batch), _ROWS_PER_RUN):
            run = slice(start, start + _ROWS_PER_RUN)
            blocks += session.run(
                [output], {name: table[index[run]] for name, (table, index) in wanted.items()}
            )
        return np.concatenate(blocks)

    def encode_solutes(self, molecules: Sequence[Mol]) -> list[Encoding]:
        return self._encode_atoms("solute", molecules)

    def encode_solvents(self, molecules: Sequence[Mol]) -> list[Encoding]:
        return self._encode_atoms("solvent", molecules)

    def _encode(self, role: str, molecules: Sequence[Mol]) -> list[Vectors]:
        """The last molecules are remembered, since one chunk is asked for several properties in turn."""
        known, results = self._last.get(role, ([], []))
        if known != list(molecules):
            names = ["vector", "novelty"] if role == "solute" else ["vector"]
            order, parts = [], []
            for positions, tensors in graph_batches(molecules):
                order += positions
                parts.append(self._session(role).run(names, tensors))
            results = [np.concatenate(output)[np.argsort(order)] for output in zip(*parts, strict=True)]
            self._last[role] = list(molecules), results
        return results

    def _encode_atoms(self, role: str, molecules: Sequence[Mol]) -> list[Encoding]:
        found: dict[int, Floats] = {}
        for positions, tensors in graph_batches(molecules):
            (atoms,) = self._session(role).run(["atom_energy"], tensors)
            found |= dict(zip(positions, atoms.astype(float), strict=True))
        return [Encoding(found[position]) for position in range(len(molecules))]

    def _session(self, name: str) -> Session:
        if name not in self._sessions:
            self._sessions[name] = open_session(self._folder / f"{name}.onnx", self._threads)
        return self._sessions[name]


def load(folder: Path, manifest: Manifest, threads: int) -> JointModel:
    return JointModel(folder, manifest, threads)
