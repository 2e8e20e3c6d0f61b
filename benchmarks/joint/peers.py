"""Boosted trees and chemprop, trained without the test fold and scored on the same rows as `joint`."""

from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor

from benchmarks.chemprop_peer import chemprop_predictions
from solvplug.models.base import Floats
from solvplug.training.dataset import Measurements
from solvplug.training.joint.descriptors import describe
from solvplug.zoo.catalog import find_model, load_model

TEMPERATURES_PER_PAIR = 3


def trees(training: Measurements, test: Measurements, cache: Path, seed: int, threads: int) -> Floats:
    """LightGBM on RDKit's descriptors of both molecules, and the temperature."""
    described = joblib.Memory(cache, verbose=0).cache(describe)

    def features(data: Measurements) -> np.ndarray:
        solutes, solvents = described(data.solute_smiles), described(data.solvent_smiles)
        batch = data.batch
        columns = solutes[batch.solute_index], solvents[batch.solvent_index], batch.temperature_k
        return np.column_stack(columns).astype(np.float32)

    settings = {"n_estimators": 1200, "num_leaves": 63, "learning_rate": 0.04, "colsample_bytree": 0.3}
    model = LGBMRegressor(**settings, force_col_wise=True, random_state=seed, n_jobs=threads, verbose=-1)
    return model.fit(features(training), training.values).booster_.predict(features(test))


def chemprop(training: Measurements, test: Measurements, cache: Path, python: Path, epochs: int) -> Floats:
    """Its default two-molecule model. For free energies the zoo has one, trained without the same fold."""
    if test.target == "dg_solv":
        return load_model(find_model("chemprop-dmpnn@1")).predict(test.target, test.batch).value
    return chemprop_predictions(python, _thinned(training), test, cache / "chemprop", epochs)


def _thinned(data: Measurements) -> Measurements:
    """A few temperatures of each pair, which more than halves the time of an epoch."""
    pairs = pd.DataFrame({"solute": data.batch.solute_index, "solvent": data.batch.solvent_index})
    kept = pairs.sample(frac=1, random_state=0).groupby(["solute", "solvent"]).head(TEMPERATURES_PER_PAIR)
    return data.take(np.sort(kept.index))
