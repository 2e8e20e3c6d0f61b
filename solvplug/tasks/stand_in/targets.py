"""Scoring rows with a model of another family: a column for each target, as its own command gives it."""

from collections.abc import Sequence
from typing import Any

from solvplug.errors import SolvplugError
from solvplug.formats import columns
from solvplug.formats.table import Row, Table
from solvplug.models.chemprop_features import Reading
from solvplug.tasks.inputs import Structures
from solvplug.tasks.predict import ModelChoice, Predictor
from solvplug.tasks.properties import GridTask, Partition, Solubility, Solvation
from solvplug.tasks.remarks import FAILED
from solvplug.tasks.stand_in.base import Flags, Scored

# Target -> its task, and its column there.
_SOURCES: dict[str, tuple[Any, str]] = {
    "dg_solv": (Solvation, "pred_dg_kcal_mol"),
    "log_s": (Solubility, "pred_log_s"),
    "log_p": (Partition, "pred_log_p"),
    "mp_c": (Solubility, "pred_mp_c"),
}


class TargetScorer:
    def __init__(self, model: ModelChoice, table: Table, flags: Flags) -> None:
        predictor = Predictor(model)
        manifest = predictor.manifest
        if flags.reading != Reading() or flags.featuriser_mode or flags.uncertainty_method != "none":
            raise SolvplugError(
                f"{manifest.label} is not a chemprop model, so featuriser and uncertainty flags do not apply:"
                " `solvplug solvation` and `solvplug solubility` give its intervals"
            )
        if len(flags.smiles_columns) > 2:
            raise SolvplugError(f"{manifest.label} takes a solute and a solvent, not more --smiles-columns")
        solute, solvent = [*flags.smiles_columns, None, None][:2]
        self.smiles_columns = [columns.require_column(table.columns, columns.STRUCTURE, solute, "-s")]
        self.smiles_columns += [columns.choose_column(table.columns, solvent)] if solvent else []
        self._structures = Structures(self.smiles_columns[0])
        self.columns = [[target for target in _SOURCES if target in manifest.targets]]
        self._tasks: dict[Any, GridTask] = {}
        for kind in dict.fromkeys(_SOURCES[target][0] for target in self.columns[0]):
            where = {"solvent": "1-octanol"} if kind is Partition else {"solvent_column": solvent}
            self._tasks[kind] = kind(table, model=model, **where)
            self._tasks[kind].predictor = predictor  # one for all, so that a molecule is encoded once
        self.chunk_rows = min(task.chunk_rows for task in self._tasks.values())
        _require_understood(flags.descriptors_columns, manifest.input_columns, manifest.label)

    def __call__(self, rows: Sequence[Row]) -> Scored:
        compounds = self._structures.read(rows)
        results = {
            kind: dict(zip(task.columns, task(rows, compounds).columns, strict=True))
            for kind, task in self._tasks.items()
        }
        remarks: dict[int, dict[str, None]] = {}
        for result in results.values():
            for number, (status, note) in enumerate(zip(result["status"], result["note"], strict=True)):
                if status != "ok":
                    remarks.setdefault(number, {})[note if status == FAILED else f"{status}: {note}"] = None
        values = [results[kind][column] for kind, column in map(_SOURCES.__getitem__, self.columns[0])]
        cells = [list(row) for row in zip(*values, strict=True)]
        return Scored(rows, [cells], {number: "; ".join(notes) for number, notes in remarks.items()})


def _require_understood(names: Sequence[str], own: list[str], label: str) -> None:
    """These models find their columns by name, so a column of any other name would be ignored."""
    roles = (columns.TEMPERATURE_K, columns.TEMPERATURE_C, columns.MELTING_POINT)
    for name in names:
        if name not in own and all(role.rank(name) is None for role in roles):
            known = ", ".join(["temperature_k", "temperature_c", "mp_c", *own])
            raise SolvplugError(f"{label} cannot use the descriptor {name!r}: it reads columns named {known}")
