"""Results held in memory, for the Python API."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import Any, overload

import numpy as np

from solvplug.errors import SolvplugError
from solvplug.formats.write import open_writer, output_format
from solvplug.tasks.inputs import Source, is_dataframe, is_file
from solvplug.tasks.results import Plan
from solvplug.tasks.runner import Options, Piece, Run, start
from solvplug.tasks.workers import CAN_FORK

Record = dict[str, Any]


class Result(Sequence[Record]):
    """The rows that the command would write, as dicts. Predictions are floats, NaN where there is none."""

    def __init__(self, run: Run, pieces: Sequence[Piece], source: Source) -> None:
        self.columns = run.columns
        self._number_columns = set(run.number_columns)
        self._rows = [row for piece in pieces for row in piece.rows(run.options.results_first)]
        self._frame = source.copy() if is_dataframe(source) else None
        self._inputs = [source] * is_file(source) + run.logbook.files
        self.notices = run.logbook.notices()  # about the table of measurements
        starts = np.cumsum([0, *(piece.input_rows for piece in pieces)])
        self._source = [
            row
            for piece, first in zip(pieces, starts, strict=False)
            for row in (piece.results.source + first).tolist()
        ]
        self._first_input = self.columns.index(run.input_columns[0]) if run.input_columns else 0

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, key: int) -> Record: ...
    @overload
    def __getitem__(self, key: slice) -> list[Record]: ...
    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    def __getitem__(self, key: int | slice | str) -> Record | list[Any]:
        """A row by its position, or a whole column by its name."""
        if isinstance(key, str):
            if key not in self.columns:
                raise KeyError(key)
            return self._column(self.columns.index(key))
        return (
            list(map(self._record, self._rows[key]))
            if isinstance(key, slice)
            else self._record(self._rows[key])
        )

    def __iter__(self) -> Iterator[Record]:
        return map(self._record, self._rows)

    def __repr__(self) -> str:
        from solvplug.formats.terminal import format_table

        lines = format_table(self.columns, self._rows[:20], 120) if self._rows else []
        return "\n".join([*(line.rstrip() for line in lines), f"({len(self):,} rows)"])

    def to_dataframe(self) -> Any:
        """A pandas DataFrame. If the input was one, its index and its columns' types are kept."""
        if find_spec("pandas") is None:
            raise SolvplugError("to_dataframe needs pandas: run pip install pandas")
        import pandas as pd

        columns = [pd.Series(self._column(i)) for i in range(len(self.columns))]
        if self._frame is not None:
            given = self._frame.iloc[self._source]
            for i in range(given.shape[1]):
                columns[self._first_input + i] = given.iloc[:, i].reset_index(drop=True)
        frame = pd.concat(columns, axis=1).set_axis(self.columns, axis=1)
        return frame if self._frame is None else frame.set_axis(given.index)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write CSV, TSV or XLSX, by the name's ending."""
        if output_format(path) == "sdf":
            raise SolvplugError("a result in memory holds no drawings: the command line writes SDF")
        with open_writer(
            path, self.columns, inputs=self._inputs, number_columns=self._number_columns
        ) as writer:
            writer.write_rows(self._rows)

    def _column(self, position: int) -> list[Any]:
        if self.columns[position] in self._number_columns:
            return [float(row[position] or "nan") for row in self._rows]
        return [row[position] for row in self._rows]

    def _record(self, row: Sequence[str]) -> Record:
        cells = zip(self.columns, row, strict=True)
        return {name: float(cell or "nan") if name in self._number_columns else cell for name, cell in cells}


def collect(
    source: Source,
    plan: Plan,
    options: Options,
    watch: Callable[[Run, Piece], None] = lambda run, piece: None,
) -> Result:
    if options.jobs is None and options.scheduler is None and not CAN_FORK:
        options = replace(options, jobs=1)  # a spawned worker would run the caller's unguarded script again
    with start(source, plan, options) as run:
        pieces = list(run.pieces())
        for piece in pieces:
            watch(run, piece)
        for notice in run.logbook.notices():
            warnings.warn(notice, stacklevel=3)
        return Result(run, pieces, source)
