"""Holding `solvplug predict` to chemprop's output files. The tests use this too."""

import csv
from pathlib import Path

import numpy as np

from benchmarks.chemprop_parity.kinds import KINDS

TOLERANCE = 1e-4
LEAST_SPREAD = 100 * TOLERANCE  # a model that predicts one number for everything would agree with anything


def predict_arguments(name: str, models: list[str], output: Path | str) -> list[str]:
    """The same words for both programs, to be run in the folder of the models."""
    flags = f"{KINDS[name].shared} {KINDS[name].predict}".split()
    return ["predict", "-i", "queries.csv", "--model-paths", *models, "-o", str(output), *flags]


def model_paths(name: str) -> list[str]:
    return [f"{name}/{file}" for file in KINDS[name].files.split()]


def largest_difference(expected: Path, found: Path, input_columns: int) -> float:
    """Infinite unless the header and the input's cells are the same."""
    tables = [np.array(list(csv.reader(path.read_text().splitlines()))) for path in (expected, found)]
    theirs, ours = tables
    if theirs.shape != ours.shape or (theirs != ours)[0].any() or (theirs != ours)[:, :input_columns].any():
        return np.inf
    theirs, ours = (np.where(table == "", "inf", table)[1:, input_columns:].astype(float) for table in tables)
    if np.ptp(theirs[:, 0]) < LEAST_SPREAD:
        raise ValueError(f"{expected} is too nearly constant to prove anything")
    return float(np.abs(theirs - ours).max())
