"""Which solvent gives the best yield on cooling, in a practical volume."""

from dataclasses import replace
from typing import Any

import numpy as np

from solvplug.chem.structure import Compound
from solvplug.chem.units import ZERO_CELSIUS_K
from solvplug.errors import SolvplugError
from solvplug.formats.columns import MELTING_POINT, find_column
from solvplug.formats.table import Table
from solvplug.models.base import Floats
from solvplug.tasks.cells import interval_columns
from solvplug.tasks.conditions import choose_temperatures
from solvplug.tasks.inputs import Column
from solvplug.tasks.query import Query
from solvplug.tasks.remarks import joined
from solvplug.tasks.saturation import amounts, predict_melting_points
from solvplug.tasks.screen import balances
from solvplug.tasks.screen.base import Screen, solvent_constant, where_solvent
from solvplug.tasks.screen.chart import Quantity
from solvplug.tasks.screen.estimates import Solubilities, carry_impurity_remarks, impurity_query, named
from solvplug.tasks.screen.ranking import Cautions, Findings, Severity
from solvplug.tasks.screen.shortlist import FOR_CRYSTALLISING, require_between

HOT_C, COLD_C = 80.0, 5.0
MIN_VOLUMES, MAX_VOLUMES = 3.0, 50.0
IMPURITY_PERCENT = 5.0
# The hot and cold errors mostly cancel in a yield, which leaves the error of the slope between them.
# Nine measured slopes in ten lie within these multiples of their solvent's median (benchmarks/screens.py).
SLOPE_FACTORS = (0.34, 1.9)
_UNDER_BOILING_OR_MELTING, _OVER_FREEZING = 10, 2
_LEAST_YIELD_PERCENT = 50


class Crystallise(Screen):
    usual_solvents = FOR_CRYSTALLISING

    def __init__(
        self,
        table: Table,
        hot_c: float | None = None,
        cold_c: float = COLD_C,
        min_volumes: float = MIN_VOLUMES,
        max_volumes: float = MAX_VOLUMES,
        impurity: Compound | None = None,
        impurity_percent: float = IMPURITY_PERCENT,
        mp_column: Column = None,
        **shared: Any,
    ) -> None:
        super().__init__(table, **shared)
        self.grid.mp_column = find_column(table.columns, MELTING_POINT, mp_column, "--mp-column")
        hottest = HOT_C if hot_c is None else hot_c
        choose_temperatures([hottest, cold_c], self.predictor.manifest, self.target)
        if hottest <= cold_c:
            raise SolvplugError(f"--hot-c ({hottest:g}) must be above --cold-c ({cold_c:g})")
        self._hot_c, self._cold_c, self._impurity = hot_c, cold_c, impurity
        self.curve_span_c = (cold_c, hottest)
        self._max_volumes = require_between("--max-volumes", max_volumes, 0)
        self._min_volumes = require_between("--min-volumes", min_volumes, 0, max_volumes)
        self._impurity_percent = require_between("--impurity-percent", impurity_percent, 0, 100)
        self.title = f"Predicted cooling crystallisation, from at most {hottest:g} °C to {cold_c:g} °C"
        self.quantities = [
            Quantity("yield_percent", "theoretical yield (%)", "percent"),
            Quantity("volumes_ml_g", "solvent needed (mL/g)", "log", (min_volumes, max_volumes)),
        ]
        self.own_columns = [
            "hot_c",
            "cold_c",
            *interval_columns("yield_percent"),
            *interval_columns("volumes_ml_g"),
        ]
        self.own_columns += interval_columns("pred_hot_mg_ml_solvent") + interval_columns(
            "pred_cold_mg_ml_solvent"
        )
        if impurity:
            self.quantities.append(
                Quantity("impurity_dissolved_percent", "impurity left dissolved (%)", "percent")
            )
            self.own_columns += [
                "pred_impurity_mg_ml_solvent",
                *interval_columns("impurity_dissolved_percent"),
            ]
            self.count_as_input(impurity)
        self.own_columns += ["measure_next"]

    def find(self, query: Query, cautions: Cautions) -> Findings:
        hot_c, cold_c = self._temperatures(query, cautions)
        query.temperature_k = hot_c + ZERO_CELSIUS_K
        cooled = replace(query, temperature_k=cold_c + ZERO_CELSIUS_K)
        when_hot, when_cold = (Solubilities(self.predictor.model, each) for each in (query, cooled))
        _carry_remarks(cooled, query)
        both = [when_hot.mg_ml_solvent, when_cold.mg_ml_solvent]
        hot, cold = np.where(query.remarks.fail.marked, np.nan, both)
        volumes = balances.volumes_ml_g(hot[[0, 2, 1]])  # the highest solubility needs the least
        drop = when_hot.log_s[0] - when_cold.log_s[0]
        _, left = amounts(query, when_hot.log_s[0] - np.outer([1, *SLOPE_FACTORS], drop))
        # Measurements at both temperatures can pin the ends more closely than the slope is known.
        at_the_ends = balances.yield_percent(hot[1:], cold[[2, 1]])
        percent = np.clip(balances.yield_percent(hot[0], left), *at_the_ends)
        self._caution_impractical(query, cautions, volumes[0], percent[0])
        numbers = {"hot_c": hot_c, "cold_c": cold_c} | named("yield_percent", percent)
        numbers |= named("volumes_ml_g", volumes)
        numbers |= named("pred_hot_mg_ml_solvent", hot) | named("pred_cold_mg_ml_solvent", cold)
        if self._impurity:
            numbers |= self._purge(impurity_query(self._impurity, cooled), query, cautions, volumes[0])
        return Findings(percent[0], numbers)

    def _temperatures(self, query: Query, cautions: Cautions) -> tuple[Floats, Floats]:
        boils = solvent_constant(query, "bp_c")
        predicted = predict_melting_points(self.predictor.model, query.solutes).value[query.solute_index]
        is_guess = np.isnan(query.mp_c)
        melts = np.where(is_guess, np.round(predicted), query.mp_c)
        cold = np.fmax(self._cold_c, solvent_constant(query, "mp_c") + _OVER_FREEZING)

        def melting(row: int) -> str:
            guess = f"is predicted to melt at {melts[row]:g} °C (give the measured value as mp_c)"
            return "the compound " + (guess if is_guess[row] else f"melts at {melts[row]:g} °C")

        if self._hot_c is None:
            for_solvent = np.fmin(HOT_C, boils - _UNDER_BOILING_OR_MELTING)
            hot = np.fmin(for_solvent, melts - _UNDER_BOILING_OR_MELTING)
            limited = np.flatnonzero(hot < for_solvent).tolist()
            query.remarks.fail.at(
                {r: f"no range to cool through: {melting(r)}" for r in limited if hot[r] <= cold[r]}
            )
            query.remarks.note.at({row: f"hot_c is lowered because {melting(row)}" for row in limited})
        else:
            hot = np.fmin(self._hot_c, boils)
            query.remarks.note.where(hot < self._hot_c, "hot_c is lowered to the solvent's boiling point")
        query.remarks.fail.where(hot <= cold, "no range to cool through while the solvent is a liquid")
        query.remarks.doubt.where(np.isnan(boils), "the solvent's boiling and freezing points are not known")
        cautions.add(hot >= melts, Severity.IMPRACTICAL, "melts", lambda row: f"may oil out: {melting(row)}")
        return hot, cold

    def _caution_impractical(
        self, query: Query, cautions: Cautions, volumes: Floats, percent: Floats
    ) -> None:
        least, most, floor = self._min_volumes, self._max_volumes, _LEAST_YIELD_PERCENT
        for excess, label, reason in (
            (
                least / volumes,
                "too soluble",
                f"too soluble: under {least:g} mL/g leaves a paste that cannot be stirred",
            ),
            (volumes / most, "too dilute", f"barely soluble when hot: needs over {most:g} mL/g"),
            (floor / np.maximum(percent, 1), "low yield", f"under {floor}% crystallises on cooling"),
        ):
            cautions.add(excess > 1, Severity.IMPRACTICAL, label, reason, excess)
        class_1 = where_solvent(query, lambda solvent: solvent.ich_class == "1")
        cautions.add(class_1, Severity.UNUSABLE, "ICH class 1", "an ICH class 1 solvent, to be avoided")

    def _purge(self, impurity: Query, query: Query, cautions: Cautions, volumes: Floats) -> dict[str, Floats]:
        cold = Solubilities(self.predictor.model, impurity).mg_ml_solvent
        carry_impurity_remarks(impurity, query)
        dissolved = balances.impurity_dissolved_percent(volumes, cold, self._impurity_percent)
        reason = "the cold liquor cannot hold all of the impurity"
        cautions.add(dissolved[0] < 100, Severity.IMPURE, "impure", reason, 100 / dissolved[0])
        solubility = np.where(np.isnan(volumes), np.nan, cold[0])
        return {"pred_impurity_mg_ml_solvent": solubility} | named("impurity_dissolved_percent", dissolved)


def _carry_remarks(cooled: Query, query: Query) -> None:
    for theirs, ours in (
        (cooled.remarks.fail, query.remarks.fail),
        (cooled.remarks.doubt, query.remarks.doubt),
    ):
        new = {
            row: joined([part for part in theirs.texts[row].split("; ") if part not in ours.texts[row]])
            for row in np.flatnonzero(theirs.marked).tolist()
        }
        ours.at({row: text for row, text in new.items() if text})
