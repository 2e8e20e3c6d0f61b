"""Fine-tuning `joint` for `train` and `evaluate`: a `training.family.Trainer`."""

from typing import Any

import numpy as np

from solvplug.chem.units import composition
from solvplug.errors import SolvplugError
from solvplug.models.base import Target
from solvplug.training.dataset import Measurements
from solvplug.training.family import Fitted, Run, Settings
from solvplug.training.tensorflow_setup import start_tensorflow
from solvplug.zoo.catalog import find_model
from solvplug.zoo.manifest import read_manifest

TARGETS: tuple[Target, ...] = ("dg_solv", "log_s")
MIN_SOLUTES = 20
DEFAULTS: Settings = {
    "base": "joint",
    "epochs": 4,  # each pass solves the problem as linearised where the last one ended
    "shrinkage": 0.0,  # how strongly the weights are held to the base's; 0 chooses it by cross-validation
    "sharing": 1.0,  # how much of a solute's correction is common to all solvents
}


def input_columns(settings: Settings) -> list[str]:
    base = read_manifest(find_model(settings["base"]))
    if base.family != "joint":
        raise SolvplugError(
            f"--base must be joint or a model tuned from it, and {base.label} is {base.family}"
        )
    return []


def prepare(data: Measurements, settings: Settings, run: Run) -> tuple[Measurements, dict[int, str]]:
    """The encoders stay as they are, so they cannot learn an element."""
    base, batch = read_manifest(find_model(settings["base"])), data.batch
    known = {"H", *base.domain[data.target].elements}
    unusable: dict[int, str] = {}
    for molecules, index in ((batch.solutes, batch.solute_index), (batch.solvents, batch.solvent_index)):
        for number, mol in enumerate(molecules):
            if unknown := sorted(composition(mol)[2] - known):
                reason = f"contains {', '.join(unknown)}, for which {base.name} has no data"
                unusable |= dict.fromkeys(np.flatnonzero(index == number).tolist(), reason)
    return data, unusable


def suggest(trial: Any, settings: Settings) -> Settings:
    return {
        "shrinkage": trial.suggest_float("shrinkage", 1e-4, 10.0, log=True),
        "sharing": trial.suggest_float("sharing", 0.03, 10.0, log=True),
    }


def fit(data: Measurements, settings: Settings, run: Run) -> Fitted:
    start_tensorflow(run.seed, run.threads)
    from solvplug.training.joint.tuning import fine_tune

    return fine_tune(data, settings, run)
