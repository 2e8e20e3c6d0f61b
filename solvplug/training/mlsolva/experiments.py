"""Cross-validation on the paper's table, cached so that the recipe and the reproduction share their runs."""

import hashlib
import json
import logging
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from solvplug.models.base import Floats, Indices
from solvplug.models.mlsolva_embedding import EMBEDDING_FILE, load_embedding
from solvplug.training.dataset import Measurements, read_measurements
from solvplug.training.family import Run, Settings
from solvplug.training.mlsolva import skipgram, trainer
from solvplug.training.validation import cross_validate

TABLE = "mlsolva_paper.csv"
ZINC_MOLECULES = 100_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Validation:
    value: Floats  # [rows], from the model that did not train on the row; NaN in rows of fold -1
    spread: Floats
    cpu_seconds: float


@dataclass
class Experiments:
    data: Path
    cache: Path
    run: Run
    zinc_molecules: int = ZINC_MOLECULES

    @cached_property
    def table(self) -> Measurements:
        return read_measurements(self.data / TABLE, "dg_solv")

    @cached_property
    def embedding_file(self) -> Path:
        path = self.cache / f"skipgram-{self.zinc_molecules}-{self.run.seed}" / EMBEDDING_FILE
        if not path.exists():
            log.info("training the skip-gram model")
            corpus = skipgram.read_corpus(self.data, self.zinc_molecules, self.run.seed)
            path.parent.mkdir(parents=True, exist_ok=True)
            skipgram.train_embedding(corpus, self.run.seed).save(path)
        return path

    def folds(self, column: str) -> Indices:
        return self.table.numbers(column).astype(np.intp)

    def with_vectors(self, settings: Settings) -> Settings:
        """Unless `settings` name other vectors, those of this cache's skip-gram model."""
        return {"mol2vec": str(self.embedding_file)} | settings

    def validate(self, data: Measurements, settings: Settings, folds: Indices) -> Validation:
        settings = self.with_vectors(settings)
        path = self.cache / f"folds-{self._fingerprint(data, settings, folds)}.npz"
        if not path.exists():
            log.info("cross-validating %s on %d rows", settings["encoder"], len(data))
            started = time.process_time()
            held_out = cross_validate(trainer, data, settings, self.run, folds)
            np.savez(path, value=held_out.value, spread=held_out.spread, cpu=time.process_time() - started)
        with np.load(path) as stored:
            return Validation(stored["value"], stored["spread"], float(stored["cpu"]))

    def _fingerprint(self, data: Measurements, settings: Settings, folds: Indices) -> str:
        text = [self.run.seed, settings | {"mol2vec": None}, data.solute_smiles, data.solvent_smiles]
        digest = hashlib.sha256(json.dumps(text, sort_keys=True).encode())
        vectors = load_embedding(settings["mol2vec"]).vectors
        for array in (vectors, data.values, data.batch.solute_index, data.batch.solvent_index, folds):
            digest.update(array.tobytes())
        return digest.hexdigest()[:16]


def zoo_settings(encoder: str) -> Settings:
    shared = {name: value for name, value in trainer.DEFAULTS.items() if name != "mol2vec"}
    return shared | {"encoder": encoder} | trainer.FAMILY_DEFAULTS.get(f"mlsolva-{encoder}", {})
