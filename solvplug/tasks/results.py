"""What a task is, and what it gives for a chunk of rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from solvplug.chem.structure import Compound
from solvplug.errors import RowError
from solvplug.formats.table import Row, Table
from solvplug.tasks.remarks import Remarks

CLOSING_COLUMNS = ("status", "note", "model")


@dataclass
class Results:
    source: NDArray[np.intp]  # for each output row, its input row within the chunk
    columns: list[list[str]]  # the cells of each of the task's columns
    extra: Any = None  # for the task's own use once back from a worker: what to plot, say

    @classmethod
    def closed(
        cls, source: NDArray[np.intp], columns: list[list[str]], remarks: Remarks, model: str
    ) -> "Results":
        """`columns`, followed by the `CLOSING_COLUMNS`."""
        return cls(source, [*columns, *remarks.columns(), [model] * len(source)])


class Task(Protocol):
    """Rows in, rows out. It may run in workers, so it can be pickled and keeps nothing between calls."""

    @property
    def columns(self) -> Sequence[str]:
        """The new columns, `status` and `note` among them."""

    @property
    def number_columns(self) -> Sequence[str]: ...

    @property
    def chunk_rows(self) -> int: ...

    def __call__(self, rows: Sequence[Row], compounds: Sequence[Compound | RowError]) -> Results: ...


Plan = Callable[[Table], Task]  # makes the task once the input's columns are known
