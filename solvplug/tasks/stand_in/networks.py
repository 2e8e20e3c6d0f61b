"""Scoring rows with chemprop networks, as chemprop does."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from rdkit.Chem import Mol

from solvplug.chemprop.conversion import combined_reading, require_alike
from solvplug.errors import RowError, SolvplugError
from solvplug.formats.columns import STRUCTURE, choose_column, find_column
from solvplug.formats.layout import looks_like_structure
from solvplug.formats.numbers import parse_number
from solvplug.formats.table import Row, Table
from solvplug.models.chemprop import ChempropModel, Settings
from solvplug.models.chemprop_features import read_smiles
from solvplug.tasks.predict import Predictor
from solvplug.tasks.stand_in.base import Flags, Scored


class NetworkScorer:
    chunk_rows = 500

    def __init__(
        self, predictors: list[Predictor], table: Table, first_rows: list[Row], flags: Flags
    ) -> None:
        self._predictors, self._method, self._names = predictors, flags.uncertainty_method, table.columns
        settings = _shared_settings(self._models())
        _check_flags(settings, flags)
        self._reading = combined_reading(settings.reading, flags.reading, predictors[0].manifest.label)
        self.smiles_columns = _smiles_columns(table, first_rows, settings, flags)
        wanted = len(settings.typical_descriptors)
        self._descriptors = _columns(
            table, flags.descriptors_columns, settings.descriptor_columns, wanted, "--descriptors-columns"
        )
        outputs = settings.output_columns
        uncertain = [f"{name}_unc" for name in outputs] * (self._method in ("ensemble", "mve"))
        self.columns = [outputs + uncertain]
        if settings.networks > 1:
            groups = [outputs, uncertain] if self._method == "mve" else [outputs]
            members = range(settings.networks)
            self.columns.append([f"{name}_model_{i}" for group in groups for i in members for name in group])

    def _models(self) -> list[ChempropModel]:
        return [cast(ChempropModel, predictor.model) for predictor in self._predictors]

    def __call__(self, rows: Sequence[Row]) -> Scored:
        messages, good = {}, {}
        parsed: dict[str, Mol] = {}
        for number, row in enumerate(rows):
            try:
                good[number] = self._read(row, parsed)
            except RowError as error:
                messages[number] = str(error)
        cells = [[[""] * len(names)] * len(rows) for names in self.columns]
        if good:
            outputs = self._run([rows[number] for number in good], parsed, list(good.values()))
            finite = np.isfinite(outputs).all(axis=(0, 2, 3))
            messages |= dict.fromkeys(np.array(list(good))[~finite].tolist(), "the model gave no number")
            for file, numbers in zip(cells, self._tables(outputs[:, finite]), strict=False):
                texts = numbers.astype(str).tolist()
                for number, text in zip((n for n in good if n not in messages), texts, strict=True):
                    file[number] = text
        return Scored(rows, cells, messages)

    def _read(self, row: Row, parsed: dict[str, Mol]) -> list[float]:
        """Add the row's molecules to `parsed`, and return its descriptors."""
        if row.problem:
            raise RowError(row.problem)
        for column in self.smiles_columns:
            if (text := row.cells[column]) not in parsed:
                try:
                    parsed[text] = read_smiles(text, self._reading)
                except RowError as error:
                    raise RowError(f"in {self._names[column]!r}: {error}") from None
        return [_descriptor(row.cells[column], self._names[column]) for column in self._descriptors]

    def _run(self, rows: list[Row], parsed: dict[str, Mol], descriptors: list[list[float]]) -> NDArray[Any]:
        columns = []
        for column in self.smiles_columns:
            places: dict[str, int] = {}
            index = np.array([places.setdefault(row.cells[column], len(places)) for row in rows])
            columns.append(([parsed[text] for text in places], index))
        return np.concatenate([model.run(columns, np.array(descriptors)) for model in self._models()], axis=2)

    def _tables(self, outputs: NDArray[Any]) -> list[NDArray[Any]]:
        """[rows, columns] for the output and for the individual output. Every `_unc` is a variance."""
        predictions = outputs[0]
        main, individual = [predictions.mean(1)], [predictions]
        if self._method == "ensemble":
            main.append(predictions.var(1).round(6))
        elif self._method == "mve":
            main.append(outputs[1].mean(1).round(6))
            individual.append(outputs[1].round(6))
        width = predictions.shape[1] * predictions.shape[2]
        return [np.hstack(main), np.hstack([part.reshape(-1, width) for part in individual])]


def _descriptor(text: str, column: str) -> float:
    # chemprop would take an empty cell for 0, and predict at a temperature of 0 K.
    if (value := parse_number(text, f"descriptor {column!r}")) is None:
        raise RowError(f"the descriptor {column!r} is empty")
    return value


def _shared_settings(models: list[ChempropModel]) -> Settings:
    def traits(settings: Settings) -> dict[str, object]:
        return {
            "molecules per row": len(settings.encoders),
            "number of descriptors": len(settings.typical_descriptors),
            "hydrogens and stereochemistry": settings.reading,
            "SMILES columns": settings.smiles_columns if len(settings.encoders) > 1 else [],
            "descriptor columns": settings.descriptor_columns,
            "task type": settings.task,
            "targets": settings.output_columns,
        }

    first = models[0]
    for model in models[1:]:
        require_alike(
            first.manifest.label, traits(first.settings), model.manifest.label, traits(model.settings)
        )
    return replace(first.settings, networks=sum(model.settings.networks for model in models))


def _check_flags(settings: Settings, flags: Flags) -> None:
    method = flags.uncertainty_method
    if flags.featuriser_mode not in (None, settings.mode):
        raise SolvplugError(f"the model's featuriser mode is {settings.mode}, not {flags.featuriser_mode}")
    if method == "ensemble" and settings.networks < 2:
        raise SolvplugError("--uncertainty-method ensemble needs more than one model")
    if method in ("mve", "classification") and settings.task != method:
        raise SolvplugError(
            f"--uncertainty-method {method} does not fit a model whose task is {settings.task}"
        )


def _smiles_columns(table: Table, first_rows: list[Row], settings: Settings, flags: Flags) -> list[int]:
    count = len(settings.encoders)
    if count > 1 or flags.smiles_columns:
        return _columns(table, flags.smiles_columns, settings.smiles_columns, count, "--smiles-columns")
    if 2 * sum(looks_like_structure(row.cells[0]) for row in first_rows) > len(first_rows):
        return [0]  # chemprop's default
    trained_on = next((name for name in settings.smiles_columns if name in table.columns), None)
    return [find_column(table.columns, STRUCTURE, trained_on, "--smiles-columns") or 0]


def _columns(table: Table, given: Sequence[str], trained: list[str], count: int, option: str) -> list[int]:
    """The given columns, else those that the model was trained on."""
    names = list(given) or trained
    if len(names) != count:
        known = f" ({' '.join(trained)})" if trained else ""
        raise SolvplugError(f"the model takes {count} of {option}{known}, and {len(names)} were given")
    if any(name in trained and name != expected for name, expected in zip(names, trained, strict=False)):
        raise SolvplugError(
            f"the order of {option} matters, and the model was trained on: {' '.join(trained)}"
        )
    try:
        return [choose_column(table.columns, name) for name in names]
    except SolvplugError as error:
        raise SolvplugError(f"{option}: {error}") from None
