"""Which solvent takes a compound out of water."""

from typing import Any

import numpy as np

from solvplug.chem.solvents import Solvent, resolve_solvent
from solvplug.chem.structure import Compound
from solvplug.errors import RowError, SolvplugError
from solvplug.formats.table import Table
from solvplug.models.base import Floats
from solvplug.tasks.cells import interval_columns
from solvplug.tasks.query import Query
from solvplug.tasks.screen import balances
from solvplug.tasks.screen.base import Screen, solvent_constant, where_solvent
from solvplug.tasks.screen.chart import Quantity
from solvplug.tasks.screen.estimates import carry_impurity_remarks, impurity_query, named, with_interval
from solvplug.tasks.screen.ranking import Cautions, Findings, Severity
from solvplug.tasks.screen.reactions import doubt_hydrolysis
from solvplug.tasks.screen.shortlist import FOR_EXTRACTING, require_between

WASHES, VOLUME_RATIO = 3, 1.0
_WATER_G_ML = 1.0
_CLEAR_DIFFERENCE_G_ML = 0.055  # dissolved salt or product can make up for less
_LEAST_RECOVERY_PERCENT = 50


class Extract(Screen):
    target = "log_p"
    usual_solvents = FOR_EXTRACTING

    def __init__(
        self,
        table: Table,
        washes: int = WASHES,
        volume_ratio: float = VOLUME_RATIO,
        impurity: Compound | None = None,
        **shared: Any,
    ) -> None:
        super().__init__(table, **shared)
        if washes not in range(1, 101):
            raise SolvplugError(f"--washes must be a whole number from 1 to 100, not {washes}")
        self.grid.against = resolve_solvent("water")
        self.grid.hold_at_room_temperature(table)
        self._washes, self._impurity = washes, impurity
        self._ratio = require_between("--volume-ratio", volume_ratio, 0, 10_000)
        self.title = (
            f"Predicted extraction of the neutral form from water, {washes:g} × {volume_ratio:g} volumes"
        )
        self.quantities = [
            Quantity("pred_log_p", "log P, solvent against water", "linear"),
            Quantity("recovery_percent", "recovery (%)", "percent"),
        ]
        self.own_columns = [
            *interval_columns("pred_log_p"),
            *interval_columns("recovery_percent"),
            "top_layer",
        ]
        if impurity:
            self.quantities.insert(
                0, Quantity("log_selectivity", "log selectivity over the impurity", "linear")
            )
            self.own_columns += ["pred_impurity_log_p", "impurity_recovery_percent"]
            self.own_columns += interval_columns("log_selectivity")
            self.count_as_input(impurity)

    def suits(self, solvent: Solvent) -> bool:
        return solvent.water_miscible == "no"

    def find(self, query: Query, cautions: Cautions) -> Findings:
        query.remarks.fail.each(
            [_no_second_phase(solvent) for solvent in query.solvents], query.solvent_index
        )
        unknown = where_solvent(query, lambda solvent: not solvent.water_miscible)
        query.remarks.doubt.where(
            unknown, "whether this solvent forms a second layer with water is not known"
        )
        cautions.add(unknown, Severity.IMPRACTICAL, "may mix", "set aside for that reason")
        log_p = with_interval(self.predictor.predict("log_p", query))
        frozen = solvent_constant(query, "mp_c") > 25
        cautions.add(frozen, Severity.IMPRACTICAL, "frozen", "set aside, as the solvent is not a liquid")
        doubt_hydrolysis(query)
        recovery = balances.recovery_percent(log_p, self._ratio, self._washes)
        numbers = named("pred_log_p", log_p) | named("recovery_percent", recovery)
        words = {"top_layer": _top_layers(query)}
        if not self._impurity:
            return Findings(log_p[0], numbers, words)
        numbers |= self._selectivity(impurity_query(self._impurity, query), query, log_p)
        excess = _LEAST_RECOVERY_PERCENT / np.maximum(recovery[0], 1e-9)
        reason = f"under {_LEAST_RECOVERY_PERCENT}% of the compound is recovered"
        cautions.add(excess > 1, Severity.IMPRACTICAL, "low recovery", reason, excess)
        return Findings(numbers["log_selectivity"], numbers, words)

    def _selectivity(self, impurity: Query, query: Query, log_p: Floats) -> dict[str, Floats]:
        other = np.where(
            query.remarks.fail.marked, np.nan, with_interval(self.predictor.predict("log_p", impurity))
        )
        carry_impurity_remarks(impurity, query)
        value = log_p[0] - other[0]
        # The two errors are taken as independent, which overstates the interval for close relatives.
        below = np.hypot(log_p[0] - log_p[1], other[2] - other[0])
        above = np.hypot(log_p[2] - log_p[0], other[0] - other[1])
        return {
            "pred_impurity_log_p": other[0],
            "impurity_recovery_percent": balances.recovery_percent(other[0], self._ratio, self._washes),
        } | named("log_selectivity", np.array([value, value - below, value + above]))


def _no_second_phase(solvent: Solvent | RowError) -> str:
    if isinstance(solvent, RowError) or solvent.water_miscible in ("no", ""):
        return ""
    how = "mixes with" if solvent.water_miscible == "yes" else "dissolves too much in"
    return f"{solvent.name} {how} water, so there is no clean second layer"


def _top_layers(query: Query) -> list[str]:
    lighter_by = _WATER_G_ML - solvent_constant(query, "density_g_ml")
    cases = [
        query.remarks.fail.marked,
        lighter_by >= _CLEAR_DIFFERENCE_G_ML,
        lighter_by <= -_CLEAR_DIFFERENCE_G_ML,
    ]
    return np.select(
        [*cases, np.isfinite(lighter_by)], ["", "solvent", "water", "too close to say"], ""
    ).tolist()
