"""From the user's table to rows that a family can train on, and to the folds that they are held out in."""

import logging
from dataclasses import dataclass, replace

import numpy as np
from rdkit import Chem

from solvplug.errors import SolvplugError
from solvplug.models.base import Floats, Indices
from solvplug.tasks.conditions import COLDEST_K, HOTTEST_K
from solvplug.tasks.measured import MeasuredTable
from solvplug.tasks.query import Query
from solvplug.training.assessment import TEST, choose_folds, require_enough
from solvplug.training.dataset import UNITS, Measurements, MoleculeList
from solvplug.training.family import Run
from solvplug.training.learner import Learner
from solvplug.zoo.manifest import Domain, Manifest

TRAINING, VALIDATION, TESTING = "train", "val", "test"
_PARTS = {"train": TRAINING, "training": TRAINING, "test": TESTING, "testing": TESTING}
_PARTS |= dict.fromkeys(("val", "valid", "validation"), VALIDATION)
_ROWS_NAMED = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Usable:
    query: Query  # every input row; its remarks say why a row is not in `data`
    values: Floats  # [input rows]
    rows: Indices  # the input row of each row of `data`
    data: Measurements


def open_manifest(learner: Learner) -> Manifest:
    """Stands for a model that is not trained yet, and so refuses no element, solvent or temperature."""
    elements = [Chem.GetPeriodicTable().GetElementSymbol(number) for number in range(1, 119)]
    domain = Domain(elements, 0, [], True, (COLDEST_K, HOTTEST_K), True)
    targets: dict[str, str] = {target: UNITS[target] for target in learner.trainer.TARGETS}
    columns = learner.trainer.input_columns(learner.settings)
    domains = dict.fromkeys(targets, domain)
    return Manifest(learner.family, "1", learner.package, "", targets, domains, {}, input_columns=columns)


def split_labels(table: MeasuredTable) -> list[str] | None:
    """Each row's part (train, val, test) or fold number; blank where its cell is neither."""
    if table.splits is None:
        return None
    if any(label in _PARTS for label in table.splits):
        return [_PARTS.get(label, "") for label in table.splits]
    numbers = [label.removesuffix(".0") for label in table.splits]
    if not any(label.isdecimal() for label in numbers):
        raise SolvplugError("the splits column must hold train, val and test, or fold numbers")
    return [label if label.isdecimal() else "" for label in numbers]


def usable_rows(table: MeasuredTable, learner: Learner, run: Run) -> Usable:
    query, values = table.query()
    fail = query.remarks.fail
    if labels := split_labels(table):
        fail.where(np.array(labels) == "", "its cell in the splits column names no part or fold")
    try:
        rows = np.flatnonzero(~fail.marked)
        data = _measurements(table, query, values, rows)
        require_enough(data, learner)
        data, unusable = learner.trainer.prepare(data, learner.settings, run)
        fail.at({int(rows[row]): reason for row, reason in unusable.items()})
    finally:  # before a refusal too, which they may explain
        report_unused(table, {int(row): fail.texts[row] for row in np.flatnonzero(fail.marked)})
    kept = ~fail.marked[rows]
    return Usable(query, values, rows[kept], data.take(kept))


def _measurements(table: MeasuredTable, query: Query, values: Floats, rows: Indices) -> Measurements:
    batch, solutes, solvents = query.batch(rows), MoleculeList(), MoleculeList()
    solute_index = np.array([solutes.add(mol) for mol in batch.solutes], np.intp)[batch.solute_index]
    solvent_index = np.array([solvents.add(mol) for mol in batch.solvents], np.intp)[batch.solvent_index]
    merged = replace(batch, solutes=solutes.molecules, solute_index=solute_index)
    merged = replace(merged, solvents=solvents.molecules, solvent_index=solvent_index)
    return Measurements(table.target, merged, values[rows])


def report_unused(table: MeasuredTable, reasons: dict[int, str]) -> None:
    """Name the first row with each reason, so that a thousand alike do not hide another."""
    lines: dict[str, list[int]] = {}
    for row, reason in reasons.items():
        lines.setdefault(reason, []).append(table.rows[row].line)
    if reasons:
        log.warning(f"{len(reasons):,} of {len(table.rows):,} rows cannot be used (--predictions lists all):")
    for reason, alike in list(lines.items())[:_ROWS_NAMED]:
        log.warning("  line %d%s: %s", alike[0], f" and {len(alike) - 1:,} more" * (len(alike) > 1), reason)


def folds_of(table: MeasuredTable, usable: Usable, learner: Learner) -> tuple[Indices, list[str]]:
    """For each usable row: its fold, and that fold's name."""
    data, given = usable.data, split_labels(table)
    labels = np.array(given)[usable.rows] if given else np.full(len(data), TRAINING)
    if np.char.isdecimal(labels).any():
        require_enough(data, learner)
        names, folds = np.unique(labels, return_inverse=True)
        if len(names) < 2:
            raise SolvplugError("the splits column holds only one fold")
        return folds, labels.tolist()
    folds = choose_folds(data, learner, labels != TRAINING)
    return folds, [
        label if fold == TEST else str(fold + 1) for fold, label in zip(folds, labels, strict=True)
    ]


def solutes_on_both_sides(data: Measurements, folds: Indices) -> int:
    """How many solutes are held out in one fold and trained on from another."""
    groups = np.unique(np.stack([data.groups, folds], axis=1), axis=0)[:, 0]
    return int(np.count_nonzero(np.bincount(groups) > 1))
