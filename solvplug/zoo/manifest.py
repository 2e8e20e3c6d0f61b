"""A model's `manifest.json`."""

from dataclasses import dataclass, field
from typing import Any

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Domain:
    """What a model has data for. Molecules are canonical SMILES."""

    elements: list[str]  # a solute or solvent with another element fails
    max_heavy_atoms: int  # a larger solute is extrapolated
    solvents: list[str]  # the well-covered solvents
    other_solvents: bool  # whether any other solvent is extrapolated (true) or refused (false)
    temperature_k: tuple[float, float]
    other_temperatures: bool  # the same, for temperatures outside the range


@dataclass(frozen=True)
class Manifest:
    name: str
    version: str
    family: str  # the module of `solvplug.models` that runs it
    description: str
    targets: dict[str, str]  # target -> unit
    domain: dict[str, Domain]  # by target
    featuriser: dict[str, Any]  # its name and settings
    calibration: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, Any] = field(default_factory=dict)
    training_data: dict[str, str] = field(default_factory=dict)  # file name -> SHA-256
    recipe: dict[str, Any] = field(default_factory=dict)  # command, seed, settings
    input_columns: list[str] = field(default_factory=list)  # numbers that the user's table must supply
    tensors: dict[str, Any] = field(default_factory=dict)  # graph file -> its inputs and outputs
    files: dict[str, str] = field(default_factory=dict)  # file name -> SHA-256
    format_version: int = FORMAT_VERSION

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"
