"""Which solvent is most worth measuring next."""

from collections.abc import Sequence

import numpy as np

from solvplug.models.base import Indices, Model
from solvplug.tasks.correction.logbook import Logbook
from solvplug.tasks.correction.model import Case, CorrectedModel
from solvplug.tasks.correction.prior import Constants, level_covariance
from solvplug.tasks.correction.process import Process
from solvplug.tasks.query import Query
from solvplug.tasks.remarks import Mask


def measure_next(model: Model, query: Query, group: Indices, choices: Sequence[Mask]) -> list[str]:
    """A "yes" on the row of each `group` whose measurement would remove the most variance from the others.

    A group's rows are those of the first mask in `choices` that leaves a solvent not yet measured.
    """
    corrected = model if isinstance(model, CorrectedModel) else CorrectedModel(model, Logbook())
    cells = [""] * len(query)
    rows = np.flatnonzero(np.logical_or.reduce(choices) & ~query.remarks.fail.marked)
    if not len(rows) or model.manifest.input_columns:
        return cells
    batch, masks = query.batch(rows), [mask[rows] for mask in choices]
    for case in corrected.cases(batch, np.arange(len(rows)), group[rows]):
        best = (best_row(case, mask[case.rows], corrected.constants) for mask in masks)
        if (row := next((row for row in best if row is not None), None)) is not None:
            cells[rows[row]] = "yes"
    return cells


def best_row(case: Case, useful: Mask, constants: Constants) -> int | None:
    """One of `case.rows`, or None if every useful solvent has a value. A bound leaves a solvent open."""
    wanted = np.zeros(len(case.sites.level), dtype=bool)
    wanted[case.site[useful]] = True
    unmeasured = wanted.copy()
    unmeasured[case.seen.site[case.seen.side == 0]] = False
    if not unmeasured.any():
        return None
    if case.measurements:
        covariance = Process(case.sites, case.seen, constants).level_covariance()
    else:
        covariance = level_covariance(case.sites, constants)
    gain = np.square(covariance[wanted]).sum(0) / (np.diag(covariance) + constants.noise**2)
    return int(case.rows[np.argmax(useful & (case.site == np.argmax(gain * unmeasured)))])
