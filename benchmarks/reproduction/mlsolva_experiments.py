"""The MLSolvA paper's experiments. Each gives JSON values, or None if it has not run."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.chemprop_peer import chemprop_predictions
from benchmarks.reproduction.study import Study
from solvplug.models.base import Floats, Indices
from solvplug.training.dataset import Measurements
from solvplug.training.family import Run, Settings
from solvplug.training.mlsolva.experiments import Experiments, zoo_settings
from solvplug.training.splits import assign_folds

# The budget, which the page states.
CHEMPROP_EPOCHS = 30
CHEMPROP_FOLDS = [0]
MOL2VEC_FOLDS = [0]
CLUSTER_EPOCHS = {"bilm": 100, "gcn": 230}

CHEMPROP_PYTHON = "CHEMPROP_PYTHON"


class Paper:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.experiments = Experiments(study.data, study.cache / "mlsolva", Run(study.seed, study.threads))
        self.table = self.experiments.table
        self.pair_folds = self.experiments.folds("pair_fold")
        self.in_freesolv = self.table.columns["source"] == "freesolv"

    def on_pair_folds(self, encoder: str) -> Floats | None:
        return self._validate(f"{encoder}-pair-folds", zoo_settings(encoder), lambda: self.pair_folds)

    def without_mol2vec(self, encoder: str) -> Floats | None:
        settings = zoo_settings(encoder) | {"mol2vec": "none"}
        folds = np.where(np.isin(self.pair_folds, MOL2VEC_FOLDS), self.pair_folds, -1)
        return self._validate(f"{encoder}-no-mol2vec-{len(MOL2VEC_FOLDS)}-folds", settings, lambda: folds)

    def on_freesolv_alone(self, encoder: str) -> Floats | None:
        data, folds = self.table.take(self.in_freesolv), self.pair_folds[self.in_freesolv]
        return self._validate(f"{encoder}-freesolv", zoo_settings(encoder), lambda: folds, data)

    def on_clusters(self, encoder: str, split: str) -> Floats | None:
        def folds() -> Indices:
            return assign_folds(self.table, split, 5, self.study.seed)

        settings = zoo_settings(encoder) | {"epochs": CLUSTER_EPOCHS[encoder]}
        return self._validate(f"{encoder}-{split}", settings, folds)

    def chemprop(self) -> Floats:
        """NaN in the folds that have not run. They run only if CHEMPROP_PYTHON names chemprop's Python."""
        python = os.environ.get(CHEMPROP_PYTHON, "")
        study = self.study if python else replace(self.study, only=[])
        predicted = np.full(len(self.table), np.nan)
        for fold in CHEMPROP_FOLDS:
            held_out = self.pair_folds == fold

            def compute(held_out: Any = held_out) -> Floats:
                parts = self.table.take(~held_out), self.table.take(held_out)
                return chemprop_predictions(
                    Path(python), *parts, study.cache / "chemprop", CHEMPROP_EPOCHS, study.seed
                )

            predicted[held_out] = (
                study.result(f"mlsolva/chemprop-fold-{fold}", compute, CHEMPROP_EPOCHS) or np.nan
            )
        return predicted

    def _validate(
        self, name: str, settings: Settings, folds: Callable[[], Indices], data: Measurements | None = None
    ) -> Floats | None:
        def compute() -> Floats:
            return self.experiments.validate(self.table if data is None else data, settings, folds()).value

        values = self.study.result(f"mlsolva/{name}", compute, settings)
        return None if values is None else np.array(values)
