"""A user's table of measurements, read as the prediction commands read theirs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from solvplug.chem.solvents import Solvent
from solvplug.chem.structure import Compound, Salts
from solvplug.errors import RowError, SolvplugError
from solvplug.formats.columns import MELTING_POINT, SOLVENT, choose_column, find_column
from solvplug.formats.table import Row, Table
from solvplug.models.base import ROOM_TEMPERATURE_K, Floats, Target
from solvplug.tasks import conditions
from solvplug.tasks.conditions import TemperatureColumn
from solvplug.tasks.domain import TARGET_NAMES, require_target
from solvplug.tasks.grid import Grid
from solvplug.tasks.inputs import Column, Source, Structures, open_input
from solvplug.tasks.quantities import Quantity, find_quantity
from solvplug.tasks.query import Query
from solvplug.zoo.manifest import Manifest

MAX_ROWS = 500_000  # the table is held in memory
_ROOM_SLACK_K = 5.0


@dataclass(frozen=True)
class Reading:
    """How to read the table. The command line and the Python API use these names."""

    format: str | None = None
    smiles_column: Column = None
    salts: Salts = "refuse"
    target_column: Column = None
    quantity: str | None = None
    splits_column: Column = None
    solvent: object = None  # of every row; beside a solvent column, it picks the rows to use
    solvent_column: Column = None
    temperature_c: float | None = None
    temperature_c_column: Column = None
    temperature_k_column: Column = None
    mp_column: Column = None


@dataclass(frozen=True)
class MeasuredTable:
    """Holds text alone, since a molecule takes twenty times the memory of its row."""

    table: Table  # its rows have been read into `rows`
    rows: list[Row]
    structures: Structures
    grid: Grid
    column: int
    quantity: Quantity
    splits: list[str] | None
    only_solvents: Sequence[Solvent]

    @property
    def target(self) -> Target:
        return self.quantity.target

    def describe(self) -> str:
        """What was taken for what, so that a wrong default is seen."""
        text = f"{self.quantity.role.meaning} from the column {self.table.columns[self.column]!r}"
        if self.grid.solvents and self.target != "mp_c":
            text += f", in {self.grid.solvents[0].name}"
        if self.target == "log_s" and not self.grid.temperature_column:
            text += f", at {self.grid.temperatures_k[0] - 273.15:g} °C"
        if self.grid.mp_column is not None:
            text += f", with melting points from {self.table.columns[self.grid.mp_column]!r}"
        return text

    def query(self, part: slice = slice(None)) -> tuple[Query, Floats]:
        """One query row per input row, and the measured values. Rows that cannot be used are failed."""
        rows = self.rows[part]
        compounds = self.structures.read(rows)
        _, query = self.grid.expand(rows, compounds)
        fail, values, problems = query.remarks.fail, np.full(len(rows), np.nan), {}
        for number, (row, compound) in enumerate(zip(rows, compounds, strict=True)):
            try:
                if isinstance(compound, Compound):
                    values[number] = self.quantity.read(row.cells[self.column], compound.mol)
            except RowError as error:
                problems[number] = str(error)
        if self.only_solvents:
            others = np.array([solvent not in self.only_solvents for solvent in query.solvents])
            fail.where(others[query.solvent_index], "in a solvent that --solvent leaves out")
        fail.at(problems)
        if self.target != "log_s":
            elsewhere = abs(query.temperature_k - ROOM_TEMPERATURE_K) > _ROOM_SLACK_K
            fail.where(elsewhere, f"not measured near 25 °C, where {TARGET_NAMES[self.target]} is predicted")
            query.temperature_k = np.full(len(rows), ROOM_TEMPERATURE_K)
        return query, values


def read_measured(source: Source, reading: Reading, manifest: Manifest) -> MeasuredTable:
    """`manifest` says which properties can be used, and which further columns are needed."""
    with open_input(source, reading.format, reading.smiles_column) as table:
        structures = Structures.of(table, reading.smiles_column, reading.salts)
        column, quantity = find_quantity(
            table.columns, manifest.targets, reading.target_column, reading.quantity
        )
        require_target(manifest, quantity.target)
        chosen = conditions.choose_solvents(conditions.as_list(reading.solvent), manifest, quantity.target)
        grid = _grid(table, reading, manifest, quantity.target, chosen)
        if column in grid.feature_columns.values():
            raise SolvplugError(f"the measured column {table.columns[column]!r} cannot be a descriptor too")
        split = None if reading.splits_column is None else choose_column(table.columns, reading.splits_column)
        rows = list(islice(table.rows, MAX_ROWS + 1))
    if not 0 < len(rows) <= MAX_ROWS:
        raise SolvplugError(
            f"{table.name} has {f'more than the limit of {MAX_ROWS:,}' if rows else 'no'} rows"
        )
    splits = None if split is None else [row.cells[split].strip().lower() for row in rows]
    return MeasuredTable(table, rows, structures, grid, column, quantity, splits, chosen)


def _grid(table: Table, reading: Reading, manifest: Manifest, target: Target, chosen: list[Solvent]) -> Grid:
    """Unlike a prediction, a measurement has one solvent and one temperature, which no option overrides."""
    default = [solvent.smiles for solvent in chosen] or ["1-octanol" if target == "log_p" else "water"]
    features = conditions.find_feature_columns(table.columns, manifest)
    if target == "mp_c":
        return Grid(conditions.choose_solvents(default[:1], manifest, target), feature_columns=features)
    if len(default) > 1 and find_column(table.columns, SOLVENT, reading.solvent_column) is None:
        raise SolvplugError("the table has no solvent column, so --solvent must name its one solvent")
    grid = Grid.of(table, manifest, target, None, reading.solvent_column, default)
    grid.temperature_column = TemperatureColumn.find(
        table.columns, reading.temperature_c_column, reading.temperature_k_column
    )
    if reading.temperature_c is not None:
        if grid.temperature_column:
            raise SolvplugError("the table has a column of temperatures: leave out --temperature-c")
        grid.temperatures_k = conditions.choose_temperatures([reading.temperature_c], manifest, target)
    if target == "log_p":
        return replace(grid, against=conditions.choose_solvents(["water"], manifest, target)[0])
    if target == "log_s":
        grid.mp_column = find_column(table.columns, MELTING_POINT, reading.mp_column, "--mp-column")
    return grid
