"""Predictions beside the measurements of a table: from a finished model, or from cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from solvplug.models.base import Floats
from solvplug.tasks.measured import MeasuredTable
from solvplug.tasks.predict import Predictor
from solvplug.tasks.query import Query
from solvplug.tasks.saturation import predict_solubility
from solvplug.tasks.workers import map_chunks
from solvplug.training.assessment import Assessment
from solvplug.training.user_table import Usable

Texts = NDArray[np.object_]


@dataclass(frozen=True)
class Compared:
    """Each array has one entry per input row. `value` is NaN in a failed row."""

    measured: Floats
    value: Floats
    low: Floats
    high: Floats
    solvent: Texts
    status: Texts
    note: Texts

    @classmethod
    def of(cls, query: Query, measured: Floats, value: Floats, low: Floats, high: Floats) -> "Compared":
        texts = (np.array(cells, object) for cells in (query.solvent_cells("name"), *query.remarks.columns()))
        return cls(measured, value, low, high, *texts)


@dataclass(frozen=True)
class _Scorer:
    table: MeasuredTable
    predictor: Predictor

    def __call__(self, part: slice) -> Compared:
        query, measured = self.table.query(part)
        if self.table.target == "log_s":
            estimate, _ = predict_solubility(self.predictor.model, query)
        else:
            estimate = self.predictor.predict(self.table.target, query)
        return Compared.of(query, measured, estimate.value, estimate.low, estimate.high)


def score_model(
    table: MeasuredTable, predictor: Predictor, jobs: int | None, progress: Callable[[int, int], None]
) -> Compared:
    """The numbers, statuses and notes that the prediction commands give for these rows."""
    size, chunks = predictor.chunk_rows(), []
    parts = [slice(start, start + size) for start in range(0, len(table.rows), size)]
    for chunk in map_chunks(_Scorer(table, predictor), iter(parts), jobs):
        chunks.append(vars(chunk).values())
        progress(len(chunks), len(parts))
    return Compared(*map(np.concatenate, zip(*chunks, strict=True)))


def held_out_rows(usable: Usable, assessment: Assessment) -> Compared:
    value, half_width = np.full((2, len(usable.values)), np.nan)
    value[usable.rows], half_width[usable.rows] = assessment.value, assessment.half_width
    return Compared.of(usable.query, usable.values, value, value - half_width, value + half_width)
