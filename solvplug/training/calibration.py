"""Conformal calibration of the 90% interval, which is the prediction ± factor × spread.

The spread is a family's own measure of how unsure it is of a row, on any scale; 1 if it has none.
"""

import math

import numpy as np

from solvplug.errors import SolvplugError
from solvplug.models.base import INTERVAL_COVERAGE, Floats, Indices

MIN_CALIBRATION_SOLUTES = 9  # with fewer, even the largest error bounds less than 90% of new ones


def interval_factor(errors: Floats, spread: Floats | float = 1.0, groups: Indices | None = None) -> float:
    """The factor that covers 90% of new rows, from `errors` on solutes that the model did not see.

    A solute's rows err together, so the small-sample correction counts `groups`, not rows.
    """
    count = len(errors) if groups is None else len(np.unique(groups))
    if count < MIN_CALIBRATION_SOLUTES:
        raise SolvplugError(
            f"a 90% interval needs at least {MIN_CALIBRATION_SOLUTES} held-out solutes, and there are {count}"
        )
    level = math.ceil(round((count + 1) * INTERVAL_COVERAGE, 9)) / count
    return float(np.quantile(np.abs(errors) / spread, level, method="inverted_cdf"))


def cross_factors(errors: Floats, spread: Floats, groups: Indices, folds: Indices) -> Floats:
    """[rows]: each row's factor from the other folds alone, so that measured coverage can be off 90%."""
    factors = np.empty(len(errors))
    for fold in np.unique(folds):
        others = folds != fold
        factors[~others] = interval_factor(errors[others], spread[others], groups[others])
    return factors
