"""`joint`: each molecule is encoded once, then one small graph per property combines the vectors."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from weakref import ref

import numpy as np
from numpy.typing import NDArray
from rdkit.Chem import Mol

from solvplug.chem.graph import graph_batches
from solvplug.models.base import Batch, Encoding, Estimate, Target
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
        self._last: dict[str, _Encoded] = {}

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
        solutes = self._encode("solute", batch.solutes).vectors
        solvents = solutes if target == "mp_c" else self._encode("solvent", batch.solvents).vectors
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
        return self._encode("solute", molecules).by_atom()

    def encode_solvents(self, molecules: Sequence[Mol]) -> list[Encoding]:
        return self._encode("solvent", molecules).by_atom()

    def _encode(self, role: str, molecules: Sequence[Mol]) -> "_Encoded":
        """The last molecules are remembered, since one chunk is asked for several things in turn."""
        if role not in self._last or not self._last[role].is_of(molecules):
            self._last.pop(role, None)
            self._last[role] = _Encoded(self._session(role), molecules)
        return self._last[role]

    def _session(self, name: str) -> Session:
        if name not in self._sessions:
            self._sessions[name] = open_session(self._folder / f"{name}.onnx", self._threads)
        return self._sessions[name]


class _Encoded:
    """What an encoder gives for some molecules."""

    def __init__(self, session: Session, molecules: Sequence[Mol]) -> None:
        # If molecules outlived their chunk, the next one's would be scattered in memory, and slower.
        self._molecules = list(map(ref, molecules))
        order, self._runs = [], []
        for positions, tensors in graph_batches(molecules):
            order += positions
            self._runs.append(session.run(["vector", "atom_energy"], tensors))
        self._places = np.argsort(order)

    def is_of(self, molecules: Sequence[Mol]) -> bool:
        return [known() for known in self._molecules] == list(molecules)

    @cached_property
    def vectors(self) -> Vectors:
        return np.concatenate([vectors for vectors, _ in self._runs])[self._places]

    def by_atom(self) -> list[Encoding]:
        found = [atoms for _, run in self._runs for atoms in run.astype(float)]
        return [Encoding(found[place]) for place in self._places.tolist()]


def load(folder: Path, manifest: Manifest, threads: int) -> JointModel:
    return JointModel(folder, manifest, threads)
