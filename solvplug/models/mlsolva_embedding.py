"""The table of atom vectors. An MLSolvA model carries it, so that training on it needs no corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from solvplug.errors import SolvplugError
from solvplug.zoo.catalog import find_model
from solvplug.zoo.checksums import verify_files
from solvplug.zoo.manifest import read_manifest

DIMENSIONS = 128
EMBEDDING_FILE = "mol2vec.npz"
DEFAULT_EMBEDDING, NO_EMBEDDING = "mlsolva-gcn", "none"


@dataclass(frozen=True)
class Embedding:
    tokens: list[int]  # Morgan identifiers of radius 0
    vectors: NDArray[np.float32]  # [tokens, DIMENSIONS]

    @classmethod
    def of_unit_length(cls, tokens: Sequence[int], vectors: NDArray[np.floating]) -> "Embedding":
        """Water and methane are one-word sentences, whose vectors would otherwise stay close to zero."""
        return cls(
            list(tokens), (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
        )

    def spread_out(self) -> "Embedding":
        """Centred and half whitened. Skip-gram vectors share one strong direction, which slows training."""
        if len(self.tokens) < 2:
            return self
        left, sizes, right = np.linalg.svd(self.vectors - self.vectors.mean(axis=0), full_matrices=False)
        return self.of_unit_length(self.tokens, left * np.sqrt(sizes) @ right)

    def covering(self, tokens: Iterable[int]) -> "Embedding":
        """With a random vector, the same every time, for each of `tokens` that the corpus lacked."""
        new = sorted(set(tokens) - set(self.tokens))
        vectors = [np.random.default_rng(token).normal(size=DIMENSIONS) for token in new]
        added = self.of_unit_length(new, np.reshape(vectors, (len(new), DIMENSIONS)))
        return Embedding(self.tokens + new, np.concatenate([self.vectors, added.vectors]))

    def save(self, path: Path) -> None:
        np.savez(path, tokens=np.array(self.tokens, dtype=np.uint32), vectors=self.vectors)


def load_embedding(source: str) -> Embedding:
    """From an MLSolvA model (name, folder or packed file) or a `mol2vec.npz`. `none` is an empty table."""
    if source == NO_EMBEDDING:
        return Embedding([], np.zeros((0, DIMENSIONS), dtype=np.float32))
    path = Path(source)
    if path.name != EMBEDDING_FILE or not path.is_file():
        folder = find_model(source)
        manifest = read_manifest(folder)
        if EMBEDDING_FILE not in manifest.files:
            raise SolvplugError(f"{manifest.label} has no Mol2vec vectors: name an MLSolvA model")
        verify_files(folder, manifest)
        path = folder / EMBEDDING_FILE
    with np.load(path) as arrays:
        return Embedding(arrays["tokens"].tolist(), arrays["vectors"])
