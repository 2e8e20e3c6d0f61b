"""CSPR for `train` and `evaluate`: a `training.family.Trainer`."""

from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from solvplug.chem.xtb import require_solvent, require_xtb
from solvplug.chem.xtb_descriptors import COMPUTED, MAX_CONFORMERS
from solvplug.errors import RowError, SolvplugError, require_extra
from solvplug.models.base import Floats, Indices, Target
from solvplug.models.cspr import column_failures, describe_batch
from solvplug.tasks.workers import map_chunks
from solvplug.training.cspr import descriptor_sets as sets
from solvplug.training.cspr.fitted import FittedCspr, solvents_of
from solvplug.training.cspr.methods import CONSENSUS_METHODS, FORESTS, SINGLE_METHODS, members_of
from solvplug.training.dataset import Measurements
from solvplug.training.family import Run, Settings

TARGETS: tuple[Target, ...] = ("log_s",)
MIN_SOLUTES = 20  # in each solvent, since each has a model of its own
MAX_GP_ROWS = 5000  # in each solvent; the time grows with their cube
SOLUTES_PER_CHUNK = 4
TEMPERATURE_WINDOW_K = 8.0  # around 22 C, this is the paper's 14 to 30 C

DEFAULTS: Settings = {
    "method": "mean",
    "descriptors": sets.XTB,
    "without": "",  # descriptors to leave out, with commas
    "conformers": 1,
    "temperature_c": 22.0,
    "components": 9,
    "hidden": 300,
    "weight_decay": 1e-4,
    "epochs": 800,
    "svm_c": 4.0,
    "svm_epsilon": 0.1,
    "svm_gamma": 0.03,
    "gp_ard": False,  # a length scale for each descriptor
    "trees": 500,
    "leaf_size": 1,
    "split_share": 1.0,  # of the descriptors, tried at each split
}
_POSITIVE = ("conformers", "components", "hidden", "epochs", "svm_c", "svm_gamma", "trees", "leaf_size")
_HIGHEST = {"split_share": 1, "conformers": MAX_CONFORMERS, "trees": 10_000, "hidden": 10_000}


def input_columns(settings: Settings) -> list[str]:
    methods = SINGLE_METHODS + CONSENSUS_METHODS
    if settings["method"] not in methods:
        raise SolvplugError(f"unknown method {settings['method']!r}: choose from {', '.join(methods)}")
    for name in (*_POSITIVE, "split_share", "weight_decay", "svm_epsilon"):
        may_be_zero, highest = name in ("weight_decay", "svm_epsilon"), _HIGHEST.get(name, 1e9)
        if not 0 <= settings[name] <= highest or not (settings[name] or may_be_zero):
            lowest = "at least 0" if may_be_zero else "above 0"
            raise SolvplugError(
                f"{name} is {settings[name]}, and must be {lowest} and at most {highest:,.0f}"
            )
    require_extra("train", "sklearn", "GPy")
    columns = sets.feature_names(settings)
    return [] if sets.set_name(settings) == sets.XTB else columns


def prepare(data: Measurements, settings: Settings, run: Run) -> tuple[Measurements, dict[int, str]]:
    unusable = _wrong_temperature(data, settings["temperature_c"])
    name = sets.set_name(settings)
    if name == sets.XTB:
        unusable |= _unknown_to_xtb(data)
    else:
        unusable |= column_failures(data.batch, sets.feature_names(settings), name in sets.ALL_ELECTRON_SETS)
    unusable |= _thin_solvents(data, unusable, settings)  # before xTB, so that a refusal comes at once
    if name == sets.XTB:
        features, failures = _describe(data, _usable(data, unusable), settings["conformers"], run)
        data = data.with_features(features)
        unusable |= failures
        unusable |= _thin_solvents(data, unusable, settings)
    return data, unusable


def _describe(data: Measurements, rows: Indices, conformers: int, run: Run) -> tuple[Floats, dict[int, str]]:
    """xTB descriptors for `rows`, and NaN for the rest. A solute's rows share a chunk and a geometry."""
    require_xtb()
    chunk_of = data.batch.solute_index[rows] // SOLUTES_PER_CHUNK
    chunks = [rows[chunk_of == chunk] for chunk in np.unique(chunk_of)]
    batches = (data.take(chunk).batch for chunk in chunks)
    features = np.full((len(data), len(COMPUTED)), np.nan)
    failures: dict[int, str] = {}
    with closing(map_chunks(partial(describe_batch, conformers=conformers), batches, run.threads)) as results:
        for done, (chunk, (table, failed)) in enumerate(zip(chunks, results, strict=True), 1):
            features[chunk] = table
            failures |= {int(chunk[row]): reason for row, reason in failed.items()}
            run.progress(done, len(chunks))
    return features, failures


def _usable(data: Measurements, unusable: dict[int, str]) -> Indices:
    return np.setdiff1d(np.arange(len(data)), list(unusable))


def _wrong_temperature(data: Measurements, celsius: float) -> dict[int, str]:
    reason = (
        f"not within {TEMPERATURE_WINDOW_K:g} degrees of {celsius:g} °C: a CSPR model is for one temperature,"
        " which --set temperature_c=T chooses"
    )
    near = np.abs(data.batch.temperature_k - 273.15 - celsius) <= TEMPERATURE_WINDOW_K + 1e-6
    return dict.fromkeys(np.flatnonzero(~near).tolist(), reason)


def _unknown_to_xtb(data: Measurements) -> dict[int, str]:
    unusable: dict[int, str] = {}
    for index, smiles in enumerate(data.solvent_smiles):
        try:
            require_solvent(smiles)
        except RowError as error:
            unusable |= dict.fromkeys(np.flatnonzero(data.batch.solvent_index == index).tolist(), str(error))
    return unusable


def _thin_solvents(data: Measurements, unusable: dict[int, str], settings: Settings) -> dict[int, str]:
    usable, solvents = _usable(data, unusable), solvents_of(data.batch)
    thin: dict[int, str] = {}
    for solvent in np.unique(solvents[usable]):
        rows = usable[solvents[usable] == solvent]
        if (count := len(np.unique(data.groups[rows]))) < MIN_SOLUTES:
            reason = f"CSPR needs {MIN_SOLUTES} solutes in each solvent, and {solvent} has {count}"
            thin |= dict.fromkeys(rows.tolist(), reason)
        elif len(rows) > MAX_GP_ROWS and "gp" in members_of(settings["method"]):
            raise SolvplugError(
                f"{solvent} has {len(rows):,} rows, and a Gaussian process, alone or in a consensus, takes at"
                f" most {MAX_GP_ROWS:,}: use --method extratrees"
            )
    return thin


def suggest(trial: Any, settings: Settings) -> Settings:
    members, changes = members_of(settings["method"]), {}
    if "pls" in members:
        changes["components"] = trial.suggest_int("components", 1, len(sets.descriptor_names(settings)))
    if "ann" in members:
        changes["hidden"] = trial.suggest_int("hidden", 20, 500, log=True)
        changes["weight_decay"] = trial.suggest_float("weight_decay", 1e-5, 3.0, log=True)
    if "svm" in members:
        changes["svm_c"] = trial.suggest_float("svm_c", 0.3, 50.0, log=True)
        changes["svm_epsilon"] = trial.suggest_float("svm_epsilon", 0.01, 0.6, log=True)
        changes["svm_gamma"] = trial.suggest_float("svm_gamma", 0.003, 0.3, log=True)
    if "gp" in members:
        changes["gp_ard"] = trial.suggest_categorical("gp_ard", [False, True])
    if set(FORESTS) & set(members):
        changes["leaf_size"] = trial.suggest_int("leaf_size", 1, 8, log=True)
    if {"rf", "extratrees"} & set(members):
        changes["split_share"] = trial.suggest_float("split_share", 0.2, 1.0)
    return changes


def fit(data: Measurements, settings: Settings, run: Run) -> FittedCspr:
    fitted = FittedCspr(data, settings, run.seed)
    for done, solvent in enumerate(data.solvent_smiles, 1):
        fitted.regressor(solvent, with_mp=True)
        run.progress(done, len(data.solvent_smiles))
    return fitted
