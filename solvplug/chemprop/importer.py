"""Making a zoo model of chemprop's files."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import cast

from solvplug.chemprop.config import CONFIG_FILE, read_config
from solvplug.chemprop.conversion import (
    Ensemble,
    bare_manifest,
    model_files,
    names_if_complete,
    read_ensemble,
    write_graphs,
)
from solvplug.chemprop.roles import Roles, find_domain, find_use
from solvplug.errors import SolvplugError
from solvplug.models.base import Target
from solvplug.models.chemprop import UNITS, Settings
from solvplug.models.chemprop_features import Reading
from solvplug.training.cards import as_text, domain_text, markdown_table
from solvplug.zoo.checksums import sha256
from solvplug.zoo.manifest import Manifest, check_label
from solvplug.zoo.packing import new_folder
from solvplug.zoo.release import seal

_TASKS = {"regression": "regression", "mve": "regression with MVE", "classification": "binary classification"}


@dataclass(frozen=True)
class Request:
    paths: Sequence[Path]
    name: str
    version: str = "1"
    config: Path | None = None
    reading: Reading = field(default_factory=Reading)
    smiles_columns: Sequence[str] = ()
    descriptor_columns: Sequence[str] = ()
    roles: Roles = field(default_factory=Roles)
    training_data: Path | None = None


def import_model(request: Request, output: Path) -> tuple[Manifest, list[str]]:
    """Write the model to the new folder `output`. Returns its manifest, and what the user should know."""
    with new_folder(output) as folder:
        manifest, notes = convert(request, folder)
        return seal_import(folder, manifest, _card(manifest, notes)), notes


def convert(request: Request, folder: Path) -> tuple[Manifest, list[str]]:
    """Write the graphs, and return the manifest that they are to be sealed with, and notes for the user."""
    check_label(request.name, request.version)
    config = read_config(request.config) if request.config else None
    if request.config and not config:
        raise SolvplugError(f"{request.config} is not the {CONFIG_FILE} of a chemprop training run")
    files = [file for path in request.paths for file in sorted(model_files(path), key=_numbers_in_order)]
    ensemble = read_ensemble(files, config)
    settings = _named(write_graphs(folder, ensemble, request.reading), ensemble, request)
    manifest = replace(
        bare_manifest(settings),
        name=request.name,
        version=request.version,
        recipe={"command": "solvplug models import-chemprop", "sources": [sha256(file) for file in files]},
    )
    notes = []
    if ensemble.config is None and request.reading == Reading():
        notes.append(
            f"No {CONFIG_FILE} was found, so the model is taken to be trained without --add-h, --keep-h and"
            " --ignore-stereo. If it was trained with one, import it again with that flag."
        )
    table = request.training_data or next(iter(ensemble.config.tables if ensemble.config else []), None)
    try:
        return _with_targets(manifest, settings, request.roles, table), notes
    except SolvplugError as error:
        if request.roles != Roles() or request.training_data:
            raise
        return manifest, [*notes, f"Only `solvplug predict` can use it. For the other commands, {error}."]


def seal_import(folder: Path, manifest: Manifest, card: str) -> Manifest:
    typical = dict(
        zip(*map(manifest.featuriser.get, ("descriptor_columns", "typical_descriptors")), strict=False)
    )
    return seal(folder, manifest, card, [[typical[name] for name in manifest.input_columns]])


def _numbers_in_order(path: Path) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), str(path))


def _named(settings: Settings, ensemble: Ensemble, request: Request) -> Settings:
    for option, names, count in (
        ("--smiles-columns", request.smiles_columns, len(settings.encoders)),
        ("--descriptors-columns", request.descriptor_columns, len(settings.typical_descriptors)),
    ):
        if names and len(names) != count:
            raise SolvplugError(f"the model takes {count} of {option}, not {len(names)}")
    outputs = settings.output_columns
    if ensemble.config and not ensemble.networks[0].output_columns:  # a .ckpt does not name its outputs
        targets = [name for name in ensemble.config.target_columns if name not in settings.descriptor_columns]
        outputs = names_if_complete(targets, len(outputs)) or outputs
    return replace(
        settings,
        smiles_columns=list(request.smiles_columns) or settings.smiles_columns,
        descriptor_columns=list(request.descriptor_columns) or settings.descriptor_columns,
        output_columns=outputs,
    )


def _with_targets(manifest: Manifest, settings: Settings, roles: Roles, table: Path | None) -> Manifest:
    targets = [roles.target] if roles.target else [name for name in UNITS if name in settings.output_columns]
    if not targets or (len(targets) > 1 and (roles.unit or roles.target_column)):
        raise SolvplugError(f"give --target ({' or '.join(UNITS)}) if the model predicts one of those")
    uses = {target: find_use(target, settings, roles, table is not None) for target in targets}
    temperature = uses[targets[0]].temperature
    return replace(
        manifest,
        targets={target: next(iter(UNITS[target])) for target in targets},
        domain={
            name: find_domain(cast(Target, name), settings, use, roles, table) for name, use in uses.items()
        },
        featuriser=asdict(replace(settings, uses=uses)),
        input_columns=[name for i, name in enumerate(settings.descriptor_columns) if i != temperature],
        training_data={table.name: sha256(table)} if table else {},
    )


def _card(manifest: Manifest, notes: list[str]) -> str:
    settings = manifest.featuriser
    flags = Reading(**settings["reading"]).flags
    facts = {
        "Task": _TASKS[settings["task"]],
        "Networks": settings["networks"],
        "Molecules per row": _counted(len(settings["encoders"]), settings["smiles_columns"]),
        "Descriptors": _counted(len(settings["typical_descriptors"]), settings["descriptor_columns"]),
        "Outputs": _counted(len(settings["output_columns"]), settings["output_columns"]),
        "Featuriser": " ".join([settings["mode"], *flags]),
    }
    parts = [f"# {manifest.label}", "Imported from chemprop. solvplug has not measured its accuracy.", *notes]
    parts.append(markdown_table(["Setting", "Value"], facts.items()))
    for target, use in settings["uses"].items():
        parts.append(f"## {target}")
        parts.append(
            f"From {as_text(settings['output_columns'][use['output']])}, in {use['unit']}, with no interval."
        )
        parts.append(
            domain_text(manifest.domain[target])
            if use["domain_is_known"]
            else "It was imported without `--training-data`, so every prediction is marked `extrapolated`."
        )
    return "\n\n".join(parts) + "\n"


def _counted(count: int, names: list[str]) -> str:
    return f"{count}: {', '.join(map(as_text, names))}" if names else str(count)
