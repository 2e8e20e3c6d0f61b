"""The tasks behind `solvation`, `solubility` and `partition`."""

from collections.abc import Sequence

import numpy as np

from solvplug.chem.solvents import OCTANOL, WATER, Solvent
from solvplug.chem.structure import Compound
from solvplug.chem.units import MAX_VOLUME_FRACTION, ZERO_CELSIUS_K
from solvplug.errors import RowError, SolvplugError
from solvplug.formats.columns import MELTING_POINT, find_column
from solvplug.formats.table import Row, Table
from solvplug.models.base import Estimate, Floats, Target
from solvplug.tasks import cells, conditions, saturation
from solvplug.tasks.cells import interval_columns
from solvplug.tasks.conditions import TemperatureColumn
from solvplug.tasks.correction.advice import measure_next
from solvplug.tasks.correction.reading import read_logbook
from solvplug.tasks.grid import Grid
from solvplug.tasks.inputs import Column, Source
from solvplug.tasks.predict import DEFAULT_MODEL, ModelChoice, Predictor
from solvplug.tasks.query import Query, same_compound
from solvplug.tasks.results import CLOSING_COLUMNS, Results

_ROWS_ADVISED_TOGETHER = 50_000  # with a solvent column, a compound's rows may lie anywhere


class GridTask:
    """A property of each row's compound in each of its solvents."""

    target: Target
    own_columns: Sequence[str]
    default_solvents: Sequence[str] = ("water",)

    def __init__(
        self,
        table: Table,
        solvent: object = None,
        model: ModelChoice = DEFAULT_MODEL,
        solvent_column: Column = None,
    ) -> None:
        self.predictor = Predictor(model)
        self.grid = Grid.of(
            table, self.predictor.manifest, self.target, solvent, solvent_column, self.default_solvents
        )
        self.columns = ["solvent_name", "solvent_smiles", *self.own_columns, *CLOSING_COLUMNS]
        self.number_columns = [name for name in self.columns if name.startswith(("pred_", "temperature"))]

    @property
    def chunk_rows(self) -> int:
        if self.predictor.logbook and self.grid.solvent_column is not None:
            return max(1, _ROWS_ADVISED_TOGETHER // self.grid.outputs_per_row)
        return self.predictor.chunk_rows(self.grid.outputs_per_row)

    def __call__(self, rows: Sequence[Row], compounds: Sequence[Compound | RowError]) -> Results:
        source, query = self.grid.expand(rows, compounds)
        own = self.own_cells(query)
        if self.predictor.logbook:
            group = source if self.grid.solvent_column is None else same_compound(compounds)[source]
            own.append(measure_next(self.predictor.model, query, group, [~query.remarks.fail.marked]))
        solvent = [query.solvent_cells("name"), query.solvent_cells("smiles")]
        return Results.closed(source, [*solvent, *own], query.remarks, self.predictor.manifest.label)

    def own_cells(self, query: Query) -> list[list[str]]:
        """One list of cells for each of `own_columns`."""
        raise NotImplementedError


class RoomTemperatureTask(GridTask):
    def __init__(
        self,
        table: Table,
        solvent: object = None,
        model: ModelChoice = DEFAULT_MODEL,
        solvent_column: Column = None,
    ) -> None:
        super().__init__(table, solvent, model, solvent_column)
        self.grid.hold_at_room_temperature(table)

    def own_cells(self, query: Query) -> list[list[str]]:
        return [cells.decimals(values) for values in _bounds(self.predictor.predict(self.target, query))]


class Solvation(RoomTemperatureTask):
    target = "dg_solv"
    own_columns = interval_columns("pred_dg_kcal_mol")


class Partition(RoomTemperatureTask):
    target = "log_p"
    own_columns = ("against_name", "against_smiles", *interval_columns("pred_log_p"))
    default_solvents = ("1-octanol",)

    def __init__(
        self,
        table: Table,
        solvent: object = None,
        against: object = "water",
        model: ModelChoice = DEFAULT_MODEL,
        solvent_column: Column = None,
    ) -> None:
        super().__init__(table, solvent, model, solvent_column)
        chosen = conditions.choose_solvents(conditions.as_list(against), self.predictor.manifest, self.target)
        if len(chosen) != 1:
            raise SolvplugError("--against takes one solvent")
        self.grid.against = chosen[0]
        if self.grid.solvents == chosen:
            raise SolvplugError(f"both phases are {chosen[0].name}: give another --solvent or --against")
        if any(str(name).strip().lower() == "all" for name in conditions.as_list(solvent)):
            self.grid.solvents = [other for other in self.grid.solvents if other != chosen[0]]

    def own_cells(self, query: Query) -> list[list[str]]:
        against = self.grid.against
        query.remarks.fail.each(
            ["both phases are the same solvent" * (solvent == against) for solvent in query.solvents],
            query.solvent_index,
        )
        notes = [
            _phase_note(s, against) if against and isinstance(s, Solvent) else "" for s in query.solvents
        ]
        query.remarks.note.each(notes, query.solvent_index)
        names = [query.solvent_cells(attribute, query.against_index) for attribute in ("name", "smiles")]
        return [*names, *super().own_cells(query)]


def _phase_note(first: Solvent, second: Solvent) -> str:
    pair = {first.smiles, second.smiles}
    if pair == {OCTANOL, WATER}:
        return ""
    if WATER not in pair:
        return "for the pure, dry solvents, whether or not they form two layers"
    organic = second if first.smiles == WATER else first
    if organic.water_miscible == "yes":
        return (
            f"{organic.name} mixes with water: this is a transfer between the pure solvents, not two layers"
        )
    return f"for dry {organic.name}, not saturated with water"


class Solubility(GridTask):
    target = "log_s"
    own_columns = (
        "temperature_c",
        *interval_columns("pred_log_s"),
        *interval_columns("pred_mg_ml"),
        *interval_columns("pred_mg_ml_solvent"),
        *interval_columns("pred_mp_c"),
    )

    def __init__(
        self,
        table: Table,
        solvent: object = None,
        temperature_c: object = None,
        model: ModelChoice = DEFAULT_MODEL,
        solvent_column: Column = None,
        temperature_c_column: Column = None,
        temperature_k_column: Column = None,
        mp_column: Column = None,
        measured: Source = None,
    ) -> None:
        super().__init__(table, solvent, model, solvent_column)
        grid = self.grid
        if not (celsius := conditions.as_list(temperature_c)):
            grid.temperature_column = TemperatureColumn.find(
                table.columns, temperature_c_column, temperature_k_column
            )
        elif temperature_c_column is None and temperature_k_column is None:
            grid.temperatures_k = conditions.choose_temperatures(
                celsius, self.predictor.manifest, self.target
            )
        else:
            raise SolvplugError("give --temperature-c or a column of temperatures, not both")
        grid.mp_column = find_column(table.columns, MELTING_POINT, mp_column, "--mp-column")
        if measured is not None:
            self.predictor.correct_by(read_logbook(measured, self.predictor.manifest))
            self.columns.insert(self.columns.index("status"), "measure_next")

    def own_cells(self, query: Query) -> list[list[str]]:
        log_s, melting = saturation.predict_solubility(self.predictor.model, query)
        per_solution, per_solvent = zip(
            *(saturation.amounts(query, values) for values in _bounds(log_s)), strict=True
        )
        query.remarks.note.where(
            saturation.volume_fractions(query, np.fmax(log_s.value, log_s.high)) > MAX_VOLUME_FRACTION,
            f"the interval of mg per mL of solvent is cut off at {MAX_VOLUME_FRACTION:.0%} solute by volume",
        )
        failed = query.remarks.fail.marked
        return [
            cells.plain(query.temperature_k - ZERO_CELSIUS_K),
            *map(cells.decimals, _bounds(log_s)),
            *map(cells.significant, per_solution + per_solvent),
            *(
                cells.decimals(np.where(failed, np.nan, values[query.solute_index]), 1)
                for values in _bounds(melting)
            ),
        ]


def _bounds(estimate: Estimate) -> tuple[Floats, Floats, Floats]:
    return estimate.value, estimate.low, estimate.high
