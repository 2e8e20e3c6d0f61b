"""The result of `evaluate` and `train`: figures, rows, outliers and a parity plot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rdkit.Chem import Mol

from solvplug.chem.structure import Compound
from solvplug.errors import require_extra
from solvplug.models.base import Indices
from solvplug.tasks import cells
from solvplug.tasks.collected import Result
from solvplug.tasks.inputs import Source, is_dataframe
from solvplug.tasks.measured import MeasuredTable
from solvplug.tasks.remarks import EXTRAPOLATED, OK
from solvplug.tasks.results import CLOSING_COLUMNS, Results
from solvplug.tasks.runner import Options, Run
from solvplug.tasks.workers import in_chunks
from solvplug.training.family import Settings
from solvplug.training.metrics import score
from solvplug.training.outliers import Traits
from solvplug.training.scoring import Compared, Texts
from solvplug.training.user_table import TESTING, TRAINING, VALIDATION

Mask = NDArray[np.bool_]
BEFORE = "before fine-tuning"
_MIN_SOLVENT_ROWS = 10
_ROWS_PER_CHUNK = 1000
# By target: its name in columns and on axes, and the error past which a prediction no longer guides a choice.
_PROPERTIES = {
    "dg_solv": ("dg_kcal_mol", "ΔG of solvation (kcal/mol)", 1.0),
    "log_s": ("log_s", "log S (mol/L)", 1.0),
    "log_p": ("log_p", "log P", 1.0),
    "mp_c": ("mp_c", "melting point (°C)", 50.0),
}


@dataclass
class Evaluation:
    source: Source
    table: MeasuredTable
    compared: Compared
    parts: Texts  # [input rows]: the fold in which the row was held out, or train, val or test
    model: str
    method: str  # a sentence on where the predictions come from
    before: Compared | None = None  # from the model that was fine-tuned
    fold_settings: list[Settings] = field(default_factory=list)  # what a search chose in each fold
    analyses: str = ""  # Markdown

    def __repr__(self) -> str:
        return f"Evaluation({self.model}, {self.headline}: {self.metrics[self.headline]})"

    @cached_property
    def metrics(self) -> dict[str, dict[str, float]]:
        """Figures by subset of rows, the headline first."""
        figures = {label: self._score(self.compared, rows) for label, rows in self._subsets() if rows.any()}
        if self.before:
            first, *rest = figures.items()
            return dict([first, (BEFORE, self._score(self.before, self.scored)), *rest])
        return figures

    @property
    def headline(self) -> str:
        return next(iter(self._parts))

    @property
    def scored(self) -> Mask:
        """The rows behind the headline, the outliers and the plot."""
        return self._parts[self.headline]

    @property
    def outlier_error(self) -> float:
        return _PROPERTIES[self.table.target][2]

    @cached_property
    def outlier_rows(self) -> Indices:
        """The worst first."""
        error = np.where(self.scored, abs(self.compared.value - self.compared.measured), 0)
        return np.argsort(-error, kind="stable")[: np.count_nonzero(error > self.outlier_error)]

    @property
    def predictions(self) -> Result:
        """Every input row, with its prediction or the reason that it was not used."""
        return self._result(outliers=False)

    @property
    def outliers(self) -> Result:
        return self._result(outliers=True)

    def plot(self) -> Any:
        """The parity plot, as a matplotlib figure."""
        require_extra("plot", "matplotlib")
        from solvplug.plots.parity import parity_figure

        series = {self.headline: self.compared} | ({BEFORE: self.before} if self.before else {})
        legend = "{}: {rows:,} rows, MAE {mae:.2f}, RMSE {rmse:.2f}".format
        predicted = {legend(key, **self.metrics[key]): one.value[self.scored] for key, one in series.items()}
        _, quantity, band = _PROPERTIES[self.table.target]
        return parity_figure(self.compared.measured[self.scored], predicted, quantity, band)

    def solutes(self, rows: Indices) -> Iterator[Mol]:
        for chunk in in_chunks((self.table.rows[row] for row in rows), _ROWS_PER_CHUNK):
            yield from (item.mol for item in self.table.structures.read(chunk) if isinstance(item, Compound))

    def row_output(self, outliers: bool, results_first: bool = False) -> Run:
        """The rows, laid out beside the input's cells as any command's are."""
        rows = self._rows(outliers)
        name, got = _PROPERTIES[self.table.target][0], self.compared
        numbers = {f"measured_{name}": got.measured}
        numbers |= zip(cells.interval_columns(f"pred_{name}"), (got.value, got.low, got.high), strict=True)
        numbers["error"] = got.value - got.measured
        if self.before:
            numbers[f"before_{name}"] = self.before.value
        columns = {} if name == "mp_c" else {"solvent_name": got.solvent[rows].tolist()}
        columns |= {key: cells.decimals(values[rows]) for key, values in numbers.items()}
        if self.parts.any():
            columns["held_out_in"] = self.parts[rows].tolist()
        if outliers:
            traits = list(map(Traits.of, self.solutes(rows)))
            columns["functional_groups"] = ["; ".join(one.groups) for one in traits]
            columns["bertz_complexity"] = [f"{one.complexity:.1f}" for one in traits]
        closing = got.status[rows].tolist(), got.note[rows].tolist(), [self.model] * len(rows)
        columns |= zip(CLOSING_COLUMNS, closing, strict=True)
        number_columns = [*numbers, *["bertz_complexity"] * outliers]
        task = _Finished(list(columns), number_columns, list(map(iter, columns.values())))
        table = replace(self.table.table, rows=(self.table.rows[row] for row in rows))
        return Run(table, task, self.table.structures, Options(jobs=1, results_first=results_first))

    def _rows(self, outliers: bool) -> Indices:
        return self.outlier_rows if outliers else np.arange(len(self.parts))

    def _result(self, outliers: bool) -> Result:
        run = self.row_output(outliers)
        source = self.source.iloc[self._rows(outliers)] if is_dataframe(self.source) else self.source
        return Result(run, list(run.pieces()), source)

    @cached_property
    def _parts(self) -> dict[str, Mask]:
        has_number = np.isfinite(self.compared.value)
        parts = {part: has_number & (self.parts == part) for part in (TESTING, VALIDATION, TRAINING)}
        rest = has_number & ~np.logical_or.reduce(list(parts.values()))
        everything = "all" if (rest == has_number).all() else "in no part"
        parts["cross-validation" if self.fold_settings else everything] = rest
        return {label: rows for label, rows in parts.items() if rows.any()}

    def _subsets(self) -> Iterator[tuple[str, Mask]]:
        yield from self._parts.items()
        got, scored = self.compared, self.scored
        if EXTRAPOLATED in got.status[scored]:
            yield from (
                (f"status {status}", scored & (got.status == status)) for status in (OK, EXTRAPOLATED)
            )
        for fold in sorted(filter(str.isdecimal, set(self.parts[scored])), key=int):
            yield f"fold {fold}", scored & (self.parts == fold)
        solvents, counts = np.unique(got.solvent[scored], return_counts=True)
        for index in np.argsort(-counts, kind="stable") if len(solvents) > 1 else ():
            if counts[index] >= _MIN_SOLVENT_ROWS:
                yield f"in {solvents[index]}", scored & (got.solvent == solvents[index])

    def _score(self, got: Compared, rows: Mask) -> dict[str, float]:
        rows = rows & np.isfinite(got.value)
        figures = score(got.measured[rows], got.value[rows], got.low[rows], got.high[rows])
        in_degrees = self.table.target == "mp_c"
        return {name: value for name, value in figures.items() if not (in_degrees and "within" in name)}


@dataclass(frozen=True)
class _Finished:
    """A task whose results are at hand. It gives them out in turn, so it must run in one process."""

    columns: Sequence[str]
    number_columns: Sequence[str]
    cells: list[Iterator[str]]  # of each column
    chunk_rows: int = _ROWS_PER_CHUNK

    def __call__(self, rows: Sequence[object], compounds: object) -> Results:
        return Results(np.arange(len(rows)), [list(islice(column, len(rows))) for column in self.cells])
