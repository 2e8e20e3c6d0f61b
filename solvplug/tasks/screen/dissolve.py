"""Which solvent dissolves the most."""

from typing import Any

import numpy as np

from solvplug.chem.units import ZERO_CELSIUS_K
from solvplug.errors import SolvplugError
from solvplug.formats.columns import MELTING_POINT, find_column
from solvplug.formats.table import Table
from solvplug.models.base import Floats
from solvplug.tasks.cells import interval_columns
from solvplug.tasks.conditions import TemperatureColumn, choose_temperatures
from solvplug.tasks.inputs import Column
from solvplug.tasks.query import Query
from solvplug.tasks.screen.base import Screen, solvent_constant
from solvplug.tasks.screen.chart import Quantity
from solvplug.tasks.screen.estimates import Solubilities, named
from solvplug.tasks.screen.ranking import Cautions, Findings, Severity
from solvplug.tasks.screen.shortlist import FOR_DISSOLVING, require_between


class Dissolve(Screen):
    usual_solvents = FOR_DISSOLVING

    def __init__(
        self,
        table: Table,
        temperature_c: float | None = None,
        target_mg_ml: float | None = None,
        temperature_c_column: Column = None,
        temperature_k_column: Column = None,
        mp_column: Column = None,
        **shared: Any,
    ) -> None:
        super().__init__(table, **shared)
        grid = self.grid
        grid.mp_column = find_column(table.columns, MELTING_POINT, mp_column, "--mp-column")
        temperature_columns = temperature_c_column, temperature_k_column
        if temperature_c is None:
            grid.temperature_column = TemperatureColumn.find(table.columns, *temperature_columns)
        elif temperature_columns != (None, None):
            raise SolvplugError("give --temperature-c or a column of temperatures, not both")
        else:
            grid.temperatures_k = choose_temperatures([temperature_c], self.predictor.manifest, self.target)
        self._target = (
            None if target_mg_ml is None else require_between("--target-mg-ml", target_mg_ml, 0, 10_000)
        )
        self.own_columns = [
            "temperature_c",
            *interval_columns("pred_mg_ml"),
            *["meets_target"] * (self._target is not None),
            *interval_columns("pred_mg_ml_solvent"),
            *interval_columns("pred_log_s"),
            "measure_next",
        ]
        at = (
            "its own temperature"
            if grid.temperature_column
            else f"{grid.temperatures_k[0] - ZERO_CELSIUS_K:g} °C"
        )
        self.title = f"Predicted solubility at {at}" + (
            f", target {self._target:g} mg/mL" if self._target else ""
        )
        self.quantities = [
            Quantity("pred_mg_ml", "mg per mL of solution", "log", (self._target,) if self._target else ())
        ]

    def find(self, query: Query, cautions: Cautions) -> Findings:
        found = Solubilities(self.predictor.model, query)
        celsius = np.round(query.temperature_k - ZERO_CELSIUS_K, 3)
        for mask, label in (
            (celsius > solvent_constant(query, "bp_c"), "boils"),
            (celsius < solvent_constant(query, "mp_c"), "frozen"),
        ):
            cautions.add(mask, Severity.IMPRACTICAL, label, "set aside, as the solvent is not a liquid")
        numbers = {"temperature_c": celsius} | named("pred_log_s", found.log_s)
        numbers |= named("pred_mg_ml", found.mg_ml) | named("pred_mg_ml_solvent", found.mg_ml_solvent)
        words = {"meets_target": _verdicts(found.mg_ml, self._target)} if self._target else {}
        return Findings(found.log_s[0], numbers, words)


def _verdicts(mg_ml: Floats, target: float) -> list[str]:
    value, low, high = mg_ml
    cases = [low >= target, value >= target, high >= target, high < target]
    return np.select(cases, ["yes", "probably", "probably not", "no"], "").tolist()
