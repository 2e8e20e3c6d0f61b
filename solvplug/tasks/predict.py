"""A checked prediction: the one way in which commands call a model."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from solvplug.chem.groups import ionisable_kind
from solvplug.models.base import Estimate, Model, Target
from solvplug.tasks.correction.logbook import Logbook
from solvplug.tasks.correction.model import CorrectedModel
from solvplug.tasks.domain import check_domain
from solvplug.tasks.query import Query
from solvplug.zoo.catalog import find_again, find_model, load_model

DEFAULT_MODEL = "joint"
ModelChoice = str | os.PathLike[str] | Model

_ROWS_PER_CHUNK = 1000
_OUTPUT_ROWS_PER_CHUNK = 20_000
_XTB_ROWS_PER_CHUNK = 4


class Predictor:
    """A model that can be sent to a worker, where it loads itself again."""

    def __init__(self, choice: ModelChoice = DEFAULT_MODEL) -> None:
        self._folder: Path | None = None
        self.logbook: Logbook | None = None
        if isinstance(choice, str | os.PathLike):
            self._folder = find_model(choice)
        else:
            self.model = choice
        self.manifest = self.model.manifest

    @cached_property
    def model(self) -> Model:
        model = load_model(self._folder or "")
        return CorrectedModel(model, self.logbook) if self.logbook else model

    def correct_by(self, logbook: Logbook) -> None:
        """From now on, solubilities are corrected by these measurements."""
        self.model, self.logbook = CorrectedModel(self.model, logbook), logbook

    def __getstate__(self) -> dict[str, Any]:
        if self._folder is None:
            return vars(self)
        state = {key: value for key, value in vars(self).items() if key != "model"}
        return state | {"_folder": Path(self._folder).absolute()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._folder is not None:
            self._folder = find_again(self._folder, self.manifest)

    def chunk_rows(self, outputs_per_row: int = 1) -> int:
        """Input rows per chunk: few enough for flat memory and a lively progress bar."""
        runs_xtb = self.manifest.family == "cspr" and not self.manifest.input_columns
        most = _XTB_ROWS_PER_CHUNK if runs_xtb else _ROWS_PER_CHUNK
        return max(1, min(most, _OUTPUT_ROWS_PER_CHUNK // outputs_per_row))

    def predict(self, target: Target, query: Query) -> Estimate:
        return predict(self.model, target, query)


def predict(model: Model, target: Target, query: Query) -> Estimate:
    """One estimate per row of `query`, NaN where it failed. Reasons and doubts go to `query.remarks`."""
    remarks = query.remarks
    check_domain(model.manifest, target, query)
    rows = np.flatnonzero(~remarks.fail.marked)
    numbers = np.full((3, len(query)), np.nan)
    if len(rows):
        estimate = model.predict(target, query.batch(rows))
        numbers[:, rows] = estimate.value, estimate.low, estimate.high
        remarks.fail.at({rows[row]: why for row, why in estimate.failures.items()})
        remarks.doubt.at({rows[row]: why for row, why in estimate.doubts.items()})
        remarks.note.at({rows[row]: text for row, text in estimate.notes.items()})
    remarks.fail.where(~np.isfinite(numbers[0]), "the model gave no number")
    numbers[:, remarks.fail.marked] = np.nan
    if target != "mp_c":
        _note_ionisable(query)
    return Estimate(numbers[0], numbers[1], numbers[2])


def _note_ionisable(query: Query) -> None:
    is_water = np.array([getattr(solvent, "smiles", "") == "O" for solvent in query.solvents])
    in_water = np.logical_or.reduce([is_water[index] for index in query.phases])
    if in_water.any():
        kinds = ["" if mol is None else ionisable_kind(mol) for mol in query.solutes.mols]
        notes = [kind and f"{kind}: the value is for the neutral form, and pH changes it" for kind in kinds]
        query.remarks.note.each(notes, query.solute_index, in_water)
