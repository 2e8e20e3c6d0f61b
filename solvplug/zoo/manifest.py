"""A model's `manifest.json`."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from solvplug.errors import SolvplugError
from solvplug.zoo.records import from_json

FORMAT_VERSION = 1
MANIFEST_FILE = "manifest.json"
CARD_FILE = "card.md"

# Names and versions become paths when a model is installed, so they are held to what is safe in one.
PLAIN_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,99}")
VERSION = re.compile(r"[1-9][0-9]{0,8}")

Tensors = dict[str, dict[str, dict[str, Any]]]  # "inputs" or "outputs" -> name -> type, shape and meaning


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
    tensors: dict[str, Tensors] = field(default_factory=dict)  # graph file -> its inputs and outputs
    files: dict[str, str] = field(default_factory=dict)  # file name -> SHA-256
    format_version: int = FORMAT_VERSION

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"


def check_label(name: str, version: str = "1") -> None:
    """Refuse a name or version that a zoo cannot hold. Call it before a long training run."""
    if not PLAIN_NAME.fullmatch(name):
        raise SolvplugError(
            f"{name!r} cannot be a model's name: use up to 100 letters, digits and . _ + -,"
            " starting with a letter or digit"
        )
    if not VERSION.fullmatch(version):
        raise SolvplugError(f"{version!r} cannot be a model's version: use a whole number from 1")


def parse_manifest(content: bytes, source: object) -> Manifest:
    """`source` names the file in messages."""
    try:
        data = json.loads(content)
        stated = data.get("format_version") if isinstance(data, dict) else None
        if not isinstance(stated, int):
            raise ValueError("it has no format_version")
        if stated > FORMAT_VERSION:
            raise SolvplugError(
                f"{source} is in model format {stated}, and this solvplug reads formats up to"
                f" {FORMAT_VERSION}: upgrade solvplug to use this model"
            )
        manifest = from_json(Manifest, data)
        _check_fields(manifest)
    except (ValueError, RecursionError) as error:
        raise SolvplugError(f"{source} is damaged: {error}") from None
    return manifest


def _check_fields(manifest: Manifest) -> None:
    if not (PLAIN_NAME.fullmatch(manifest.name) and VERSION.fullmatch(manifest.version)):
        raise ValueError(f"{manifest.label!r} is not a model's name and version")
    for name in manifest.files:
        if not PLAIN_NAME.fullmatch(name) or name == MANIFEST_FILE:
            raise ValueError(f"{name!r} is not a name that a model's file can have")
    if without_domain := sorted(manifest.targets.keys() - manifest.domain.keys()):
        raise ValueError(f"it has no domain for {', '.join(without_domain)}")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_FILE
    try:
        return parse_manifest(path.read_bytes(), path)
    except FileNotFoundError:
        raise SolvplugError(f"{folder} is not a solvplug model: it has no {MANIFEST_FILE}") from None
    except OSError as error:
        raise SolvplugError(f"cannot read {path}: {error.strerror}") from None


def write_manifest(folder: Path, manifest: Manifest) -> None:
    check_label(manifest.name, manifest.version)
    write_json(folder / MANIFEST_FILE, asdict(manifest))


def write_json(path: Path, data: Any) -> None:
    """Strict JSON, which every language reads: NumPy values become plain ones, and NaN becomes null."""
    plain = json.loads(json.dumps(data, default=lambda value: value.tolist()), parse_constant=lambda _: None)
    path.write_bytes(json.dumps(plain, indent=1, ensure_ascii=False).encode() + b"\n")
