"""Solvation free energy, solubility and partition in any solvent."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from solvplug.errors import SolvplugError

if TYPE_CHECKING:
    from solvplug.api import descriptors as descriptors
    from solvplug.api import partition as partition
    from solvplug.api import solubility as solubility
    from solvplug.api import solvation as solvation
    from solvplug.api import solvents as solvents
    from solvplug.api_explain import explain as explain
    from solvplug.api_explain import map_compounds as map_compounds
    from solvplug.api_screens import screen_crystallise as screen_crystallise
    from solvplug.api_screens import screen_dissolve as screen_dissolve
    from solvplug.api_screens import screen_extract as screen_extract
    from solvplug.tasks.collected import Result as Result
    from solvplug.training.api import evaluate as evaluate
    from solvplug.training.api import train as train

# onnxruntime would report each run to Microsoft, and keep an identifier in the home folder.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Name -> module. Loaded on first use, so that a command imports only what it needs.
_EXPORTS = {
    "solvation": "api",
    "solubility": "api",
    "partition": "api",
    "descriptors": "api",
    "solvents": "api",
    "train": "training.api",
    "evaluate": "training.api",
    "screen_dissolve": "api_screens",
    "screen_crystallise": "api_screens",
    "screen_extract": "api_screens",
    "explain": "api_explain",
    "map_compounds": "api_explain",
    "Result": "tasks.collected",
}
__all__ = ["SolvplugError", *_EXPORTS]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("solvplug")
    if name not in _EXPORTS:
        raise AttributeError(f"module 'solvplug' has no attribute {name!r}")
    return getattr(import_module(f"solvplug.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
