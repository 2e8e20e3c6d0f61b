"""What `solvplug predict` is asked, and what it gives for a chunk of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from solvplug.formats.table import Row
from solvplug.models.chemprop_features import Reading


@dataclass(frozen=True)
class Flags:
    """chemprop's flags of the same names."""

    smiles_columns: Sequence[str] = ()
    descriptors_columns: Sequence[str] = ()
    reading: Reading = field(default_factory=Reading)
    featuriser_mode: str | None = None
    uncertainty_method: str = "none"
    no_header_row: bool = False
    drop_extra_columns: bool = False


@dataclass
class Scored:
    rows: Sequence[Row]
    cells: list[list[list[str]]]  # by output file, row and new column; blank where a row failed
    messages: dict[int, str]  # by row


class Scorer(Protocol):
    smiles_columns: list[int]
    columns: list[list[str]]  # the new columns of the output and, for an ensemble, of the individual output
    chunk_rows: int

    def __call__(self, rows: Sequence[Row]) -> Scored: ...
