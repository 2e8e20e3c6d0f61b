"""`solvplug.train` and `solvplug.evaluate`, which the commands of those names call.

`measurements` is a file's path or a DataFrame. `reading` takes the fields of `tasks.measured.Reading`:
target_column, quantity, splits_column, solvent, temperature_c, salts, and the other columns.
"""

import logging
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from solvplug.errors import SolvplugError
from solvplug.formats.destination import PathLike
from solvplug.tasks.inputs import Source
from solvplug.tasks.measured import Reading, read_measured
from solvplug.tasks.predict import DEFAULT_MODEL, ModelChoice, Predictor
from solvplug.tasks.remarks import FAILED
from solvplug.tasks.workers import CAN_FORK
from solvplug.training.evaluation import Evaluation
from solvplug.training.experiment import Experiment
from solvplug.training.family import Run
from solvplug.training.learner import Learner
from solvplug.training.new_model import TrainedModel, choose_label, write_model
from solvplug.training.scoring import score_model
from solvplug.training.user_table import report_unused, split_labels
from solvplug.zoo.packing import new_folder

Progress = Callable[[int, int], None]  # (done, total), from the start again for each stage

log = logging.getLogger(__name__)


def train(
    measurements: Source,
    family: str,
    output: PathLike,
    *,
    name: str | None = None,
    settings: Mapping[str, Any] | None = None,
    folds: int = 5,
    trials: int = 0,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = Run.progress,
    **reading: Any,
) -> TrainedModel:
    """Train a zoo model into the new folder `output`, with intervals calibrated on held-out solutes."""
    learner = Learner(family, settings or {}, folds, trials, seed)
    folder = Path(output).resolve()
    label = choose_label(folder, name)
    with new_folder(folder) as draft, _one_blas_thread():
        experiment = Experiment.of(measurements, Reading(**reading), learner, Run(seed, jobs or 1, progress))
        evaluation, final = experiment.evaluate("@".join(label), keep_model=True)
        assert final is not None
        manifest = write_model(draft, label, experiment, final, evaluation)
    return TrainedModel(folder, manifest, evaluation)


def evaluate(
    measurements: Source,
    model: ModelChoice | None = None,
    *,
    family: str | None = None,
    split: str = "solute",
    settings: Mapping[str, Any] | None = None,
    folds: int = 5,
    trials: int = 0,
    seed: int = 0,
    analyses: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress = Run.progress,
    **reading: Any,
) -> Evaluation:
    """Score a `model` (by default the default one) on measurements, or cross-validate a `family` on them."""
    if family is None:
        if settings or trials or analyses or split != "solute" or folds != 5:
            raise SolvplugError("splits, settings, trials and analyses are for cross-validating a --family")
        return _evaluate_model(measurements, model or DEFAULT_MODEL, Reading(**reading), jobs, progress)
    if model is not None:
        raise SolvplugError("give --model to score a model or --family to cross-validate, not both")
    if analyses and family != "cspr":
        raise SolvplugError("the descriptor analyses are for --family cspr")
    learner = Learner(family, settings or {}, folds, trials, seed, split)
    with new_folder(Path(analyses)) if analyses else nullcontext() as draft, _one_blas_thread():
        experiment = Experiment.of(measurements, Reading(**reading), learner, Run(seed, jobs or 1, progress))
        evaluation, _ = experiment.evaluate(family, keep_model=False)
        if draft:
            experiment.analyse(evaluation, draft)
    return evaluation


def _one_blas_thread() -> AbstractContextManager[Any]:
    """As on the command line. More would exceed `jobs`, and they halve the speed of fine-tuning."""
    import scipy.linalg  # noqa: F401 (it has a BLAS of its own, and only a loaded one can be limited)
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, user_api="blas")


def _evaluate_model(
    source: Source, model: ModelChoice, reading: Reading, jobs: int | None, progress: Progress
) -> Evaluation:
    predictor = Predictor(model)
    table = read_measured(source, reading, predictor.manifest)
    log.info("Measured: %s", table.describe())
    parts = np.array(split_labels(table) or [""] * len(table.rows), dtype=object)
    compared = score_model(table, predictor, jobs or (None if CAN_FORK else 1), progress)
    failed = np.flatnonzero(compared.status == FAILED)
    if len(failed) == len(parts):
        raise SolvplugError(f"every row failed; line {table.rows[0].line}: {compared.note[0]}")
    report_unused(table, {int(row): compared.note[row] for row in failed})
    method = "The model is scored as it is: compounds that it was trained on flatter it."
    return Evaluation(source, table, compared, parts, predictor.manifest.label, method)
