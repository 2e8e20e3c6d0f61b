"""One output row per input row, solvent and temperature."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from solvplug.chem.solvents import Solvent
from solvplug.chem.structure import Compound
from solvplug.errors import RowError, SolvplugError
from solvplug.formats.columns import SOLVENT, find_column
from solvplug.formats.table import Row, Table
from solvplug.models.base import ROOM_TEMPERATURE_K, Indices, Target
from solvplug.tasks import conditions
from solvplug.tasks.conditions import TemperatureColumn
from solvplug.tasks.domain import require_target
from solvplug.tasks.inputs import Column
from solvplug.tasks.query import Query, Solutes
from solvplug.zoo.manifest import Manifest

_ROOM_SLACK_K = 2.5


@dataclass
class Grid:
    """A column, where there is one, takes the place of the list beside it."""

    solvents: list[Solvent]
    solvent_column: int | None = None
    temperatures_k: list[float] = field(default_factory=lambda: [ROOM_TEMPERATURE_K])
    temperature_column: TemperatureColumn | None = None
    mp_column: int | None = None
    feature_columns: dict[str, int] = field(default_factory=dict)
    against: Solvent | None = None
    only_at_room: bool = False

    @classmethod
    def of(
        cls,
        table: Table,
        manifest: Manifest,
        target: Target,
        solvents: object = None,
        solvent_column: Column = None,
        default: Sequence[str] = ("water",),
    ) -> "Grid":
        """At 25 °C, in the given solvents, else in those of the table's column, else in the default ones."""
        require_target(manifest, target)
        names = conditions.as_list(solvents)
        if names and solvent_column is not None:
            raise SolvplugError("give --solvent or --solvent-column, not both")
        column = None if names else find_column(table.columns, SOLVENT, solvent_column, "--solvent-column")
        chosen = conditions.choose_solvents(names or default, manifest, target) if column is None else []
        return cls(chosen, column, feature_columns=conditions.find_feature_columns(table.columns, manifest))

    def hold_at_room_temperature(self, table: Table) -> None:
        """For a property that is known only at 25 °C: a row that gives another temperature is doubted."""
        self.only_at_room = True
        with suppress(SolvplugError):  # a column with no unit, which would serve only for that warning
            self.temperature_column = TemperatureColumn.find(table.columns)

    @property
    def outputs_per_row(self) -> int:
        return max(len(self.solvents), 1) * len(self.temperatures_k)

    def expand(self, rows: Sequence[Row], compounds: Sequence[Compound | RowError]) -> tuple[Indices, Query]:
        """The input row of each output row, and what to predict for it."""
        shape = (len(rows), max(len(self.solvents), 1), len(self.temperatures_k))
        source, solvent_index, step = np.indices(shape, dtype=np.intp).reshape(3, -1)
        solvents: list[Solvent | RowError] = list(self.solvents)
        if self.solvent_column is not None:
            solvents, index = conditions.read_solvents(rows, self.solvent_column)
            solvent_index = index[source]
        solutes = Solutes(compounds)
        mp_c, mp_notes = conditions.read_melting_points(rows, self.mp_column)
        kelvin = np.array(self.temperatures_k)[step]
        query = Query(solutes, solvents, solutes.index[source], solvent_index, kelvin, mp_c[source])
        if self.against:
            query.solvents = [*solvents, self.against]
            query.against_index = np.full(len(source), len(solvents), dtype=np.intp)
        query.remarks.note.each(mp_notes, source)
        self._read_numbers(rows, source, query)
        return source, query

    def _read_numbers(self, rows: Sequence[Row], source: Indices, query: Query) -> None:
        if self.temperature_column:
            kelvin, failures, notes = self.temperature_column.read(rows)
            query.temperature_k = kelvin[source]
            query.remarks.fail.each(failures, source)
            query.remarks.note.each(notes, source)
        if self.only_at_room:
            elsewhere = abs(query.temperature_k - ROOM_TEMPERATURE_K) > _ROOM_SLACK_K
            query.remarks.doubt.where(elsewhere, "the value is for 25 °C, not for this row's temperature")
            query.temperature_k = np.full(len(query), ROOM_TEMPERATURE_K)
        if self.feature_columns:
            features, failures = conditions.read_features(rows, self.feature_columns)
            query.features = features[source]
            query.remarks.fail.each(failures, source)
