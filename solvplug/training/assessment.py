"""A family's predictions and intervals for rows that its models did not train on."""

import logging
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from solvplug.errors import SolvplugError
from solvplug.models.base import Floats, Indices
from solvplug.training.calibration import MIN_CALIBRATION_SOLUTES, cross_factors, interval_factor
from solvplug.training.dataset import Measurements
from solvplug.training.family import Fitted, Run, Settings
from solvplug.training.learner import Learner
from solvplug.training.splits import assign_folds
from solvplug.training.validation import count_fits, cross_validate, fit_best

TEST = -1  # in place of a fold: a row that no model trains on

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Assessment:
    value: Floats  # [rows]
    half_width: Floats  # [rows], of the 90% interval; NaN where the other folds hold too few solutes
    folds: Indices  # [rows]
    fold_settings: list[Settings]


@dataclass(frozen=True)
class FinalModel:
    """Trained on all but the test rows, and calibrated on their cross-validation errors."""

    fitted: Fitted
    settings: Settings
    factor: float


def choose_folds(data: Measurements, learner: Learner, is_test: NDArray[np.bool_]) -> Indices:
    training = data.take(~is_test)
    require_enough(training, learner)
    folds = np.full(len(data), TEST)
    folds[~is_test] = assign_folds(training, learner.split, learner.folds, learner.seed)
    return folds


def require_enough(data: Measurements, learner: Learner) -> None:
    # Twice the least for an interval, so that each of two folds can be calibrated on the other.
    least = max(learner.trainer.MIN_SOLUTES, 2 * MIN_CALIBRATION_SOLUTES)
    if (count := data.solute_count if len(data) else 0) < least:
        raise SolvplugError(
            f"too little data: {learner.family} needs at least {least} different solutes to train on and to"
            f" calibrate its intervals, and the table has {count} that it can use"
        )
    if np.ptp(data.values) == 0:
        raise SolvplugError(f"every measured value is {data.values[0]:g}, so there is nothing to learn")


def assess(
    data: Measurements, learner: Learner, folds: Indices, run: Run, *, keep_model: bool
) -> tuple[Assessment, FinalModel | None]:
    """Cross-validate on prepared `data`. The final model is made if it is wanted or there are test rows."""
    trainer, is_test = learner.trainer, folds == TEST
    training, inner = data.take(~is_test), folds[~is_test]
    count, needs_final = len(np.unique(inner)), keep_model or bool(is_test.any())
    log.info("Training %d models", count_fits(count + needs_final, learner.search))
    stages = 2 if needs_final else 1
    held_out = cross_validate(trainer, training, learner.settings, run.part(0, stages), inner, learner.search)
    errors = held_out.value - training.values
    value, half_width = np.full((2, len(data)), np.nan)
    value[~is_test] = held_out.value
    half_width[~is_test] = held_out.spread * _factors(errors, held_out.spread, training.groups, inner)
    final = None
    if needs_final:
        fitted, settings = fit_best(trainer, training, learner.settings, run.part(1, 2), learner.search)
        final = FinalModel(fitted, settings, interval_factor(errors, held_out.spread, training.groups))
        if is_test.any():
            tested = fitted.predict(data.take(is_test).batch)
            value[is_test], half_width[is_test] = tested.value, final.factor * tested.spread
    return Assessment(value, half_width, folds, held_out.settings), final


def _factors(errors: Floats, spread: Floats, groups: Indices, folds: Indices) -> Floats:
    with suppress(SolvplugError):  # one cluster can hold nearly every solute
        return cross_factors(errors, spread, groups, folds)
    return np.full(len(errors), np.nan)
