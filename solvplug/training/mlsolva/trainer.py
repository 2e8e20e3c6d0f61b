"""MLSolvA for `train` and `evaluate` (`family.Trainer`)."""

from typing import Any

import numpy as np

from solvplug.errors import SolvplugError
from solvplug.models.base import Target
from solvplug.models.mlsolva_embedding import DEFAULT_EMBEDDING, load_embedding
from solvplug.training.dataset import Measurements
from solvplug.training.family import Fitted, Run, Settings
from solvplug.training.tensorflow_setup import start_tensorflow

TARGETS: tuple[Target, ...] = ("dg_solv",)
MIN_SOLUTES = 30
MOST_ATOMS = 120  # the largest molecule sets the length of every line that is trained on
DEFAULTS: Settings = {
    "encoder": "gcn",
    "mol2vec": DEFAULT_EMBEDDING,  # the model whose atom vectors are used, or `none` for random ones
    "width": 64,
    "layers": 3,
    "epochs": 700,
    "atoms_per_step": 2048,
    "learning_rate": 0.03,
    "weight_decay": 0.07,
}
FAMILY_DEFAULTS: dict[str, Settings] = {"mlsolva-bilm": {"width": 48, "layers": 2, "epochs": 300}}
_RANGES = {"width": (1, 1024), "layers": (1, 12), "learning_rate": (1e-6, 1)}


def input_columns(settings: Settings) -> list[str]:
    for name, (least, most) in _RANGES.items():
        if not least <= settings[name] <= most:
            raise SolvplugError(
                f"the setting {name} must be from {least:g} to {most:g}, not {settings[name]:g}"
            )
    load_embedding(settings["mol2vec"])
    return []


def prepare(data: Measurements, settings: Settings, run: Run) -> tuple[Measurements, dict[int, str]]:
    batch = data.batch
    solutes, solvents = (
        np.array([mol.GetNumAtoms() for mol in side]) for side in (batch.solutes, batch.solvents)
    )
    sizes = np.maximum(solutes[batch.solute_index], solvents[batch.solvent_index])
    reason = f"MLSolvA trains on molecules of up to {MOST_ATOMS} heavy atoms"
    return data, dict.fromkeys(np.flatnonzero(sizes > MOST_ATOMS).tolist(), reason)


def suggest(trial: Any, settings: Settings) -> Settings:
    return {
        "width": trial.suggest_categorical("width", [32, 64, 96]),
        "layers": trial.suggest_int("layers", 1, 4),
        "learning_rate": trial.suggest_float("learning_rate", 3e-3, 5e-2, log=True),
        "weight_decay": trial.suggest_float("weight_decay", 1e-2, 0.5, log=True),
    }


def fit(data: Measurements, settings: Settings, run: Run) -> Fitted:
    start_tensorflow(run.seed, run.threads)
    from solvplug.training.mlsolva.fitted import FittedNetwork

    return FittedNetwork.train(data, settings, run)
