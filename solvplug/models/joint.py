"""`joint`: each molecule is encoded once, then one small graph per property combines the vectors."""

from collections.abc import Sequence
from pathlib import Path
from weakref import ref

import numpy as np
from numpy.typing import NDArray
from rdkit.Chem import Mol

from solvplug.chem.graph import graph_batches
from solvplug.models.base import Batch, Encoding, Estimate, Floats, Target
from solvplug.zoo.manifest import Manifest
from solvplug.zoo.sessions import Session, open_session

Vectors = NDArray[np.float32]
_ROWS_PER_RUN = 2048  # keeps a property graph's inputs in the processor's cache
_DOUBTS = (  # the columns of a property graph's `doubt`
    "unlike most compounds for which the model has data on this property",
    "has an atom in a bonding state that the model has little or no data for",
)


class JointModel:
    def __init__(self, folder: Path, manifest: Manifest, threads: int) -> None:
        self.manifest = manifest
        self._folder, self._threads = folder, threads
        self._sessions: dict[str, Session] = {}
        self._last: dict[str, tuple[list[ref[Mol]], Vectors]] = {}

    def predict(self, target: Target, batch: Batch) -> Estimate:
        if not len(batch):
            return Estimate(*np.empty((3, 0)))
        estimate, doubt = self.run(target, batch, ["estimate", "doubt"])
        value, low, high = estimate.astype(float).T
        doubts: dict[int, str] = {}
        for reason, column in zip(_DOUBTS, doubt.T, strict=True):
            doubts |= dict.fromkeys(np.flatnonzero(column > 0).tolist(), reason)
        return Estimate(value, low, high, doubts=doubts)

    def run(self, target: Target, batch: Batch, outputs: list[str]) -> list[Vectors]:
        """Outputs of a property's graph, for every row."""
        session = self._session(target)
        solutes = self._encode("solute", batch.solutes)
        solvents = solutes if target == "mp_c" else self._encode("solvent", batch.solvents)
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
            inputs = {name: table[index[run]] for name, (table, index) in wanted.items()}
            blocks.append(session.run(outputs, inputs))
        return [np.concatenate(output) for output in zip(*blocks, strict=True)]

    def encode_solutes(self, molecules: Sequence[Mol]) -> list[Encoding]:
        return self._encode_atoms("solute", molecules)

    def encode_solvents(self, molecules: Sequence[Mol]) -> list[Encoding]:
        return self._encode_atoms("solvent", molecules)

    def _encode(self, role: str, molecules: Sequence[Mol]) -> Vectors:
        """The last molecules are remembered, since one chunk is asked for several properties in turn.

        Only weakly: if they outlived their chunk, the next one's would be scattered in memory, and slower.
        """
        if role not in self._last or [known() for known in self._last[role][0]] != list(molecules):
            order, parts = [], []
            for positions, tensors in graph_batches(molecules):
                order += positions
                parts += self._session(role).run(["vector"], tensors)
            self._last[role] = list(map(ref, molecules)), np.concatenate(parts)[np.argsort(order)]
        return self._last[role][1]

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
