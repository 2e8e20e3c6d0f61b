"""The `config.toml` of a training folder, which holds what the model file leaves out.

Despite its name it is not TOML: chemprop writes `key = value` lines, with no quotes round text.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

from solvplug.chemprop.checkpoint import EXTRA_FEATURES, KEEP_CHEMPROP, REACTIONS
from solvplug.errors import SolvplugError
from solvplug.models.chemprop_features import Reading

CONFIG_FILE = "config.toml"
_MAX_BYTES = 1 << 20
_REFUSED = {
    "reaction-columns": REACTIONS,
    "molecule-featurizers": f"a model with --molecule-featurizers: {KEEP_CHEMPROP}, or train it again with"
    " those numbers in --descriptors-columns",
} | dict.fromkeys(
    ("atom-features-path", "atom-descriptors-path", "bond-features-path", "bond-descriptors-path"),
    EXTRA_FEATURES,
)


@dataclass(frozen=True)
class Config:
    reading: Reading
    smiles_columns: list[str]
    descriptor_columns: list[str]
    target_columns: list[str]
    tables: list[Path] = field(compare=False)  # the training data, if it is still where it was
    path: Path = field(compare=False)


def find_config(model_file: Path) -> Config | None:
    """The config of the run that wrote `[replicate_N/]model_N/[checkpoints/]FILE`, or one beside the file."""
    folder = model_file.absolute().parent
    for level in ("checkpoints", "model_[0-9]*", "replicate_[0-9]*"):
        if not (folder / CONFIG_FILE).is_file() and folder.match(level):
            folder = folder.parent
    return read_config(folder / CONFIG_FILE) if (folder / CONFIG_FILE).is_file() else None


def read_config(path: Path) -> Config | None:
    """None if the file is another program's."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            lines = [line.partition("=") for line in file.read(_MAX_BYTES).splitlines()]
    except OSError as error:
        raise SolvplugError(f"cannot read {path}: {error.strerror}") from None
    values = {key.strip(): _words(value.strip()) for key, _, value in lines}
    if "multi-hot-atom-featurizer-mode" not in values and "data-path" not in values:
        return None
    for key, kind in _REFUSED.items():
        if values.get(key):
            raise SolvplugError(f"{path} describes {kind}")
    flags = [
        values.get(key, [""])[:1] in (["true"], ["True"]) for key in ("add-h", "keep-h", "ignore-stereo")
    ]
    return Config(
        reading=Reading(*flags),
        smiles_columns=values.get("smiles-columns", []),
        descriptor_columns=values.get("descriptors-columns", []),
        target_columns=values.get("target-columns", []),
        tables=_training_tables(path, values),
        path=path,
    )


def _words(value: str) -> list[str]:
    if not value.startswith("["):
        return [value.strip("\"'")] if value else []
    try:
        return [str(item) for item in json.loads(value)]
    except (ValueError, RecursionError):  # older releases leave the quotes out
        return [word.strip().strip("\"'") for word in value[1:-1].split(",") if word.strip()]


def _training_tables(path: Path, values: dict[str, list[str]]) -> list[Path]:
    """The paths are relative to where chemprop was started, which `output-dir` gives away."""
    output = Path(*values.get("output-dir", [])[:1])
    folder = path.absolute().parent
    if not output.is_absolute() and folder.parts[-len(output.parts) :] == output.parts:
        folder = folder.parents[len(output.parts) - 1]
    tables = [folder / name for name in values.get("data-path", [])[:1]]
    return [table for table in tables if table.suffix == ".csv" and table.is_file()]
