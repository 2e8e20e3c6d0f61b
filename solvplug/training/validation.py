"""Cross-validation, with the search for settings inside each fold so that it never sees held-out rows."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from solvplug.errors import SolvplugError, require_extra
from solvplug.models.base import Floats, Indices
from solvplug.training.dataset import Measurements
from solvplug.training.family import Fitted, Run, Settings, Trainer
from solvplug.training.splits import assign_folds, fold_rows

INNER_FOLDS = 3


@dataclass(frozen=True)
class Search:
    trials: int = 0
    fixed: Collection[str] = ()  # settings that the user chose, which no trial changes
    split: str = "solute"


NO_SEARCH = Search()


@dataclass(frozen=True)
class HeldOut:
    """Each row as predicted by a model that did not train on it. NaN in rows that no fold holds out."""

    value: Floats
    spread: Floats
    settings: list[Settings]  # of each fold's model


class Diverged(SolvplugError):
    pass


def cross_validate(
    trainer: Trainer,
    data: Measurements,
    settings: Settings,
    run: Run,
    folds: Indices,
    search: Search = NO_SEARCH,
) -> HeldOut:
    """`data` is prepared. With trials in `search`, this is nested cross-validation."""
    held_out = HeldOut(np.full(len(data), np.nan), np.full(len(data), np.nan), [])
    parts = fold_rows(folds)
    for number, (training, test) in enumerate(parts):
        fitted, chosen = fit_best(
            trainer, data.take(training), settings, run.part(number, len(parts)), search
        )
        prediction = fitted.predict(data.take(test).batch)
        if not np.isfinite(prediction.value + prediction.spread).all():
            raise Diverged("training diverged and gave no numbers: try a lower learning rate")
        held_out.value[test], held_out.spread[test] = prediction.value, prediction.spread
        held_out.settings.append(chosen)
    return held_out


def fit_best(
    trainer: Trainer, data: Measurements, settings: Settings, run: Run, search: Search = NO_SEARCH
) -> tuple[Fitted, Settings]:
    """Train on all of `data`, with the best settings that the search finds in it."""
    if search.trials:
        steps = search.trials + 2  # the given settings, each trial, and the fit that is kept
        settings = _search(trainer, data, settings, search, run.seed, lambda step: run.part(step, steps))
        run = run.part(steps - 1, steps)
    return trainer.fit(data, settings, run), settings


def count_fits(models: int, search: Search) -> int:
    return models * (1 + (INNER_FOLDS * (search.trials + 1) if search.trials else 0))


def _search(
    trainer: Trainer,
    data: Measurements,
    given: Settings,
    search: Search,
    seed: int,
    run_of: Callable[[int], Run],
) -> Settings:
    """Optuna's Bayesian (TPE) search for the lowest inner RMSE. The given settings stay unless beaten."""
    study = _new_study(search.trials, seed)
    folds = assign_folds(data, search.split, INNER_FOLDS, seed)

    def error_of(settings: Settings, step: int) -> float:
        try:
            predicted = cross_validate(trainer, data, settings, run_of(step), folds).value
        except Diverged:
            return np.inf
        return float(np.sqrt(np.mean((predicted - data.values) ** 2)))

    tried = []
    for step in range(search.trials):
        trial = study.ask()
        changes = {
            key: value for key, value in trainer.suggest(trial, given).items() if key not in search.fixed
        }
        if not changes:
            raise SolvplugError("this method has no free setting to search: leave out --trials")
        tried.append((error_of(given | changes, step), given | changes))
        study.tell(trial, tried[-1][0])
    return min([(error_of(given, search.trials), given), *tried], key=lambda result: result[0])[1]


def _new_study(trials: int, seed: int) -> Any:
    require_extra("train", "optuna")
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    # Optuna's ten random first trials would leave a small budget with no Bayesian ones.
    sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=min(10, max(2, trials // 3)))
    return optuna.create_study(sampler=sampler)
