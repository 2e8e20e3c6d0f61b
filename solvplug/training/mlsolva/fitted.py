"""A trained MLSolvA network: its predictions, and its files in the zoo."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from rdkit.Chem import Mol

from solvplug.models import mlsolva
from solvplug.models.base import Batch, Floats
from solvplug.models.mlsolva_atoms import spread_of, tokens_of
from solvplug.models.mlsolva_embedding import EMBEDDING_FILE, Embedding, load_embedding
from solvplug.training.dataset import Measurements
from solvplug.training.family import Prediction, Run, Settings
from solvplug.training.mlsolva.descent import descend
from solvplug.training.mlsolva.graphs import encoder_graph
from solvplug.training.mlsolva.network import Weights, molecule_vectors
from solvplug.training.mlsolva.packing import pack
from solvplug.training.onnx_export import require_agreement, save
from solvplug.zoo.manifest import Manifest

_GATE_ROWS = 2000


@dataclass(frozen=True)
class FittedNetwork:
    encoder: str
    mol2vec: Embedding  # as the skip-gram model gave it
    embedding: Embedding  # what the encoders read
    weights: dict[str, Weights]  # by role
    molecules_with: dict[str, Counter[int]]  # by role: token -> the training molecules that have it
    sample: Batch  # training rows, on which the export is checked

    @classmethod
    def train(cls, data: Measurements, settings: Settings, run: Run) -> "FittedNetwork":
        counts = {"solute": _count_tokens(data.batch.solutes), "solvent": _count_tokens(data.batch.solvents)}
        mol2vec = load_embedding(settings["mol2vec"])
        embedding = mol2vec.spread_out().covering(counts["solute"] + counts["solvent"])
        sample = data.take(np.arange(0, len(data), 1 + len(data) // _GATE_ROWS)).batch
        weights = descend(data, embedding, settings, run)
        return cls(settings["encoder"], mol2vec, embedding, weights, counts, sample)

    def predict(self, batch: Batch) -> Prediction:
        solutes = self._vectors("solute", batch.solutes)[batch.solute_index]
        solvents = self._vectors("solvent", batch.solvents)[batch.solvent_index]
        spreads = np.array(
            [spread_of(tokens_of(mol), self.molecules_with["solute"]) for mol in batch.solutes]
        )
        return Prediction(-(solutes * solvents).sum(axis=1), spreads[batch.solute_index])

    def export(self, folder: Path, draft: Manifest, factor: float) -> Manifest:
        for role, weights in self.weights.items():
            save(encoder_graph(self.encoder, weights, self.embedding.vectors), folder / f"{role}.onnx")
        if self.mol2vec.tokens:
            self.mol2vec.save(folder / EMBEDDING_FILE)
        featuriser = {
            "name": "morgan-radius-0",
            "encoder": self.encoder,
            "tokens": self.embedding.tokens,
            **{f"{role}s_with_token": sorted(counts.items()) for role, counts in self.molecules_with.items()},
        }
        manifest = replace(draft, featuriser=featuriser, calibration={"factor": factor})
        exported = mlsolva.load(folder, manifest, 1).predict("dg_solv", self.sample)
        require_agreement(self.predict(self.sample).value, exported.value)
        return manifest

    def _vectors(self, role: str, molecules: Sequence[Mol]) -> Floats:
        embedding = self.embedding.covering(_count_tokens(molecules))
        lines, places = pack(molecules, embedding, self.encoder)
        vectors = molecule_vectors(self.encoder, self.weights[role], embedding.vectors, lines)
        return vectors.numpy().astype(np.float64)[places]


def _count_tokens(molecules: Sequence[Mol]) -> Counter[int]:
    return Counter(token for mol in molecules for token in set(tokens_of(mol)))
