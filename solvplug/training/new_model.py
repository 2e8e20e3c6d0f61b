"""A trained model as a zoo folder."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from solvplug.errors import SolvplugError
from solvplug.tasks.domain import TARGET_NAMES
from solvplug.tasks.inputs import is_file
from solvplug.training.assessment import TEST, FinalModel
from solvplug.training.dataset import UNITS, domain_of, file_hashes
from solvplug.training.evaluation import Evaluation
from solvplug.training.experiment import Experiment
from solvplug.training.reports import card
from solvplug.zoo.catalog import built_in_zoo, installed_models
from solvplug.zoo.manifest import VERSION, Manifest, check_label

_TYPICAL_ROWS = 12


@dataclass(frozen=True)
class TrainedModel:
    """It can be given as the `model` of any function."""

    folder: Path
    manifest: Manifest
    evaluation: Evaluation

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"TrainedModel({self.folder}, {self.evaluation})"


def choose_label(folder: Path, name: str | None) -> tuple[str, str]:
    """The name and version: from NAME[@VERSION], else from a folder called NAME or NAME/VERSION."""
    in_zoo = bool(VERSION.fullmatch(folder.name))
    chosen, _, version = (name or (folder.parent.name if in_zoo else folder.name)).partition("@")
    version = version or (folder.name if in_zoo else "1")
    try:
        check_label(chosen, version)
    except SolvplugError as error:
        raise SolvplugError(f"{error} (--name sets it)") from None
    if chosen in {model.parent.name for model in installed_models([built_in_zoo()])}:
        raise SolvplugError(f"results could not be told from the built-in {chosen}'s: choose another --name")
    return chosen, version


def write_model(
    folder: Path, label: tuple[str, str], experiment: Experiment, final: FinalModel, evaluation: Evaluation
) -> Manifest:
    from solvplug.zoo.release import seal

    learner, data = experiment.learner, experiment.usable.data.take(experiment.folds != TEST)
    recipe = {key: getattr(learner, key) for key in ("family", "seed", "folds", "trials")}
    draft = Manifest(
        *label,
        family=learner.package,
        description=f"A {learner.family} model of {TARGET_NAMES[data.target]}, trained on {len(data):,}"
        f" measurements of {data.solute_count:,} solutes.",
        targets={data.target: UNITS[data.target]},
        domain={data.target: domain_of(data)},
        featuriser={},
        metrics={data.target: evaluation.metrics},
        training_data=_fingerprint(experiment),
        recipe={"command": "solvplug train", **recipe, "settings": final.settings},
    )
    manifest = final.fitted.export(folder, draft, final.factor)
    features = data.batch.features
    typical = features[:_TYPICAL_ROWS].tolist() if manifest.input_columns and features is not None else None
    return seal(
        folder, manifest, card(manifest, evaluation, getattr(final.fitted, "card_notes", "")), typical
    )


def _fingerprint(experiment: Experiment) -> dict[str, str]:
    source = experiment.source
    if is_file(source) and source != "-" and Path(source).is_file():
        return file_hashes([Path(source)])
    cells = json.dumps([row.cells for row in experiment.table.rows])
    return {"the table's cells": hashlib.sha256(cells.encode()).hexdigest()}
