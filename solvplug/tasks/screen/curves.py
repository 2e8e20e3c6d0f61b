"""Solubility against temperature in a compound's best solvents, for a picture."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np
from rdkit.Chem import Mol

from solvplug.chem import units
from solvplug.chem.solvents import Solvent
from solvplug.chem.units import ZERO_CELSIUS_K
from solvplug.models.base import Floats, Model
from solvplug.tasks.correction.logbook import Measurement
from solvplug.tasks.query import Query, Solutes
from solvplug.tasks.screen.chart import Curve, Point, Ranking
from solvplug.tasks.screen.estimates import Solubilities

_BEST_SOLVENTS, _MOST_CURVES, _STEPS = 5, 8, 17


@runtime_checkable
class KnowsMeasurements(Protocol):
    """A model that was corrected by the user's solubilities, which pictures then show."""

    def measured_points(self, solute: Mol) -> Sequence[Measurement]: ...


def measurements_of(model: Model, ranking: Ranking) -> Sequence[Measurement]:
    return model.measured_points(ranking.compound.mol) if isinstance(model, KnowsMeasurements) else ()


def solubility_curves(model: Model, ranking: Ranking, span_c: tuple[float, float]) -> list[Curve]:
    """The best solvent, those with measurements, and the runners-up; each only while it is a liquid."""
    measured = measurements_of(model, ranking)
    best = [candidate.solvent for candidate in ranking.candidates[:_BEST_SOLVENTS]]
    solvents = list(dict.fromkeys([best[0], *(point.solvent for point in measured), *best]))[:_MOST_CURVES]
    solutes = Solutes([ranking.compound])
    points = [[_as_point(point, solutes) for point in measured if point.solvent == s] for s in solvents]
    celsius = np.array(
        [_steps(s, own, span_c, ranking.mp_c) for s, own in zip(solvents, points, strict=True)]
    )
    index = np.repeat(np.arange(len(solvents)), _STEPS)
    kelvin, mp_c = celsius.ravel() + ZERO_CELSIUS_K, np.full(len(index), ranking.mp_c)
    found = Solubilities(model, Query(solutes, solvents, np.zeros_like(index), index, kelvin, mp_c))
    value, low, high = found.mg_ml_solvent.reshape(3, len(solvents), _STEPS)
    return [
        Curve(solvent, celsius[i], value[i], low[i], high[i], points[i])
        for i, solvent in enumerate(solvents)
        if np.isfinite(value[i]).all()
    ]


def _steps(solvent: Solvent, points: Sequence[Point], span_c: tuple[float, float], mp_c: float) -> Floats:
    freezes, boils = np.array([solvent.mp_c, solvent.bp_c], dtype=float)
    coldest, hottest = np.fmax(span_c[0], freezes), np.fmin(span_c[1], boils)
    hottest = min(hottest, mp_c) if mp_c > coldest else hottest
    ends = [coldest, hottest, *(point.celsius for point in points)]
    return np.linspace(min(ends), max(ends), _STEPS)


def _as_point(point: Measurement, solutes: Solutes) -> Point:
    amount = units.mg_per_ml_solvent(point.log_s, solutes.molar_mass[0], solutes.molar_volume[0])
    return Point(point.temperature_k - ZERO_CELSIUS_K, float(amount), point.bound)
