"""The trainable families, and the user's choice of one with its settings."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, cast

from solvplug.errors import SolvplugError, require_extra
from solvplug.training.family import Settings, Trainer
from solvplug.training.splits import SPLITS
from solvplug.training.validation import Search

# The user's name for a family -> its package, and the settings that the name implies.
FAMILIES: dict[str, tuple[str, Settings]] = {
    "joint": ("joint", {}),
    "mlsolva-gcn": ("mlsolva", {"encoder": "gcn"}),
    "mlsolva-bilm": ("mlsolva", {"encoder": "bilm"}),
    "cspr": ("cspr", {}),
}
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Learner:
    """How models are to be trained and validated. It refuses a bad choice before any work is done."""

    family: str
    chosen: Mapping[str, Any] = field(default_factory=dict)  # settings, as values or as text
    folds: int = 5
    trials: int = 0
    seed: int = 0
    split: str = "solute"

    def __post_init__(self) -> None:
        for what, value, choices in (("family", self.family, FAMILIES), ("split", self.split, SPLITS)):
            if value not in choices:
                raise SolvplugError(f"unknown {what} {value!r}: choose from {', '.join(choices)}")
        if self.folds < 2 or self.trials < 0 or not 0 <= self.seed < 2**31:
            raise SolvplugError("folds must be 2 or more, trials 0 or more, and the seed 0 to 2147483647")
        require_extra("train", "sklearn", "optuna")
        self.trainer.input_columns(self.settings)

    @property
    def package(self) -> str:
        return FAMILIES[self.family][0]

    @property
    def trainer(self) -> Trainer:
        return cast(Trainer, import_module(f"solvplug.training.{self.package}.trainer"))

    @property
    def settings(self) -> Settings:
        implied = FAMILIES[self.family][1]
        defaults = self.trainer.DEFAULTS | getattr(self.trainer, "FAMILY_DEFAULTS", {}).get(self.family, {})
        free = {key: value for key, value in defaults.items() if key not in implied}
        if unknown := sorted(self.chosen.keys() - free.keys()):
            raise SolvplugError(f"{self.family} has no setting {unknown[0]!r}; it has {', '.join(free)}")
        return free | implied | {key: _like(free[key], key, value) for key, value in self.chosen.items()}

    @property
    def search(self) -> Search:
        # Inner folds of clusters would be too uneven to compare trials on.
        return Search(self.trials, tuple(self.chosen), "random" if self.split == "random" else "solute")


def _like(default: Any, key: str, value: Any) -> Any:
    """`value` as the type of the setting's default. No family has a use for a negative number."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else str(value).strip()
    if isinstance(default, bool):
        if text.lower() not in _TRUTH:
            raise SolvplugError(f"the setting {key} is true or false, not {text!r}")
        return _TRUTH[text.lower()]
    if not isinstance(default, int | float):
        return text
    try:
        number = type(default)(text)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf or (key == "epochs" and number == 0):
        kind = "whole number" if isinstance(default, int) else "number"
        raise SolvplugError(f"the setting {key} must be a positive {kind}, not {text!r}")
    return number
