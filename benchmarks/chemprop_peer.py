"""chemprop's default solute and solvent model as a peer: its error on held-out folds of a public table."""

import argparse
import json
from pathlib import Path

import numpy as np

from solvplug.models.base import Floats
from solvplug.training.chemprop.runner import predict_with, train_default_model
from solvplug.training.dataset import Measurements, read_measurements
from solvplug.training.metrics import score


def chemprop_predictions(
    python: Path, training: Measurements, test: Measurements, cache: Path, epochs: int, seed: int = 0
) -> Floats:
    """Train with chemprop, whose result is cached, and predict `test`. Log S gets T as a descriptor."""
    return predict_with(train_default_model(python, training, cache, epochs, seed), test)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="the Python of an environment with chemprop")
    parser.add_argument("table", type=Path, help="a table of the data folder")
    parser.add_argument("--target", choices=["dg_solv", "log_s"], default="dg_solv")
    parser.add_argument("--fold-column", default="fold")
    parser.add_argument("--folds", type=int, nargs="+", default=[0])
    parser.add_argument("--epochs", type=int, default=30)
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    data = read_measurements(options.table, options.target)
    folds, predicted = data.numbers(options.fold_column), np.full(len(data), np.nan)
    for fold in options.folds:
        held_out = folds == fold
        parts = data.take(~held_out), data.take(held_out)
        predicted[held_out] = chemprop_predictions(options.python, *parts, options.cache, options.epochs)
    scored = np.isin(folds, options.folds)
    print(json.dumps({"epochs": options.epochs, **score(data.values[scored], predicted[scored])}))


if __name__ == "__main__":
    main()
