"""A Gaussian process on one compound's residuals, with bounds and outliers."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from solvplug.models.base import Floats, Indices
from solvplug.tasks.correction.prior import (
    Constants,
    Sites,
    Z,
    level_covariance,
    own_variance,
    slope_covariance,
)
from solvplug.tasks.remarks import Mask

_LEAST_STEEPNESS = 0.25  # of the model's rise with temperature, whatever the measurements say
_MOST_ROUNDS, _SETTLED = 40, 2e-3
_FREE_VARIANCE = 1.0
_CONFLICT = 0.15  # log units between a measurement and the corrected curve
_SURPRISE = 3.5  # standard deviations between a solvent's measurements and what the rest suggest


class Residuals(NamedTuple):
    """Arrays of [measurements], on the open scale."""

    site: Indices
    rise: Floats
    value: Floats  # measured less predicted
    side: Floats  # 1 if the truth is above the value, -1 if below, 0 if it is no bound


@dataclass
class Lines:
    """The correction in each solvent, about the rise at which it is best known. Arrays are [solvents]."""

    pivot: Floats
    level: Floats
    slope: Floats
    variance: Floats
    slope_variance: Floats
    trim: Floats  # [2, solvents]: by how much bounds raise the low end, and lower the high end

    def at(self, site: Indices, rise: Floats) -> Floats:
        """[3, rows]: the correction, and the ends of its interval."""
        away = rise - self.pivot[site]
        value = self.level[site] + self.slope[site] * away
        half = Z * np.sqrt(self.variance[site] + self.slope_variance[site] * away**2)
        return np.array([value, value - half + self.trim[0, site], value + half - self.trim[1, site]])


class Process:
    """The posterior. Each measurement acts as a Gaussian one, whose value and noise are refined in rounds."""

    def __init__(
        self, sites: Sites, seen: Residuals, constants: Constants, rounds: int = _MOST_ROUNDS
    ) -> None:
        self._seen, self._constants = seen, constants
        self._levels = level_covariance(sites, constants)
        self._slopes = slope_covariance(len(sites.level), constants)
        self._usual_own = own_variance(sites, constants)
        in_site = seen.site[:, None] == np.arange(len(sites.level))
        # Each solvent starts out free of the rest, or one that is out of line would pass for noise.
        self._extra_own = in_site.any(0) * (_FREE_VARIANCE if rounds else 0.0)
        self._of_level = in_site * (1 - constants.fading * seen.rise)[:, None]  # [measurements, solvents]
        self._of_slope = in_site * seen.rise[:, None]
        self._value, self._noise = seen.value.copy(), np.full(len(seen.value), constants.noise**2)
        self._solve()
        self._settle(rounds if len(seen.value) else 0)

    def misfit(self) -> float:
        """Minus the log of the measurements' likelihood, less a constant."""
        return float(self._value @ self._weights - np.linalg.slogdet(self._inverse)[1]) / 2

    def level_covariance(self) -> Floats:
        """[solvents, solvents]: the uncertainty that remains at 25 °C."""
        cross = self._with_levels()
        return self._levels + np.diag(self._extra_own) - cross @ self._inverse @ cross.T

    def lines(self) -> Lines:
        fading, noise = self._constants.fading, self._constants.noise
        level = self._with_levels()
        slope = self._slopes @ self._of_slope.T - fading * level
        before = np.diag(self._levels) + self._extra_own
        of_level, of_both, of_slope = (
            prior - np.sum(one @ self._inverse * other, 1)
            for prior, one, other in (
                (before, level, level),
                (-fading * before, level, slope),
                (np.diag(self._slopes) + fading**2 * before, slope, slope),
            )
        )
        pivot, gradient = -of_both / of_slope, slope @ self._weights
        at_pivot, variance = level @ self._weights + gradient * pivot, of_level + of_both * pivot + noise**2
        # Turning the line about its pivot is the least change that keeps it, and its interval, rising.
        turn = np.maximum(_LEAST_STEEPNESS - 1 - gradient, 0)
        gradient, site = gradient + turn, self._seen.site
        moved = np.zeros(len(pivot))  # from the measurements, which the interval must still hold
        np.maximum.at(moved, site, turn[site] * np.abs(self._seen.rise - pivot[site]))
        variance += moved**2
        of_slope = np.minimum(of_slope, ((1 + gradient) / Z) ** 2)
        lines = Lines(pivot, at_pivot, gradient, variance, of_slope, np.zeros((2, len(pivot))))
        self._trim_to_bounds(lines)
        return lines

    def conflicts(self, lines: Lines) -> Mask:
        """[measurements]: those that no curve can fit together with the others in their solvent."""
        return self._misses(lines.at(self._seen.site, self._seen.rise)[0]) > _CONFLICT

    def surprises(self) -> Mask:
        """[measurements]: those in a solvent that is far out of line with the model and the rest."""
        pull, precision = (term[self._seen.site] for term in self._pulls())
        usual = 1 / precision - self._extra_own[self._seen.site]
        return (pull / precision) ** 2 > _SURPRISE**2 * usual

    def _with_levels(self) -> Floats:
        return (self._levels + np.diag(self._extra_own)) @ self._of_level.T

    def _solve(self) -> None:
        prior = self._of_level @ self._with_levels() + self._of_slope @ self._slopes @ self._of_slope.T
        self._inverse = np.linalg.inv(prior + np.diag(self._noise))
        self._weights = self._inverse @ self._value

    def _settle(self, rounds: int) -> None:
        for _ in range(rounds):
            before = self._state()
            noise = self._scatter(self._misses(self._value - self._noise * self._weights))
            self._extra_own = self._heavy_tails()
            self._noise = np.where(self._seen.side == 0, noise, self._noise)
            self._solve()
            for bound in np.flatnonzero(self._seen.side).tolist():
                self._match_moments(bound, noise[bound])
            if np.allclose(self._state(), before, rtol=0.005, atol=_SETTLED):
                return

    def _state(self) -> Floats:
        return np.concatenate([self._with_levels() @ self._weights, np.sqrt(self._noise), self._extra_own])

    def _misses(self, fitted: Floats) -> Floats:
        gap, side = self._seen.value - fitted, self._seen.side
        return np.where(side == 0, np.abs(gap), np.maximum(side * gap, 0))

    def _scatter(self, misses: Floats) -> Floats:
        """Each one's noise: more in a solvent whose values disagree, and far more for an odd one out."""
        typical = np.full(len(misses), self._constants.noise)
        for site in np.unique(self._seen.site[misses > typical]):
            own = self._seen.site == site
            counted = own & ((self._seen.side == 0) | (misses > 0))
            typical[own] = max(self._constants.noise, 1.25 * np.median(misses[counted]))
        return np.maximum(typical**2, misses**2 / 2)

    def _pulls(self) -> tuple[Floats, Floats]:
        return self._weights @ self._of_level, np.sum(self._inverse @ self._of_level * self._of_level, 0)

    def _heavy_tails(self) -> Floats:
        """A solvent that is out of line (a solvate, a slip) keeps its value, but says less about the rest."""
        pull, precision = self._pulls()
        own = self._usual_own + self._extra_own
        expected = own + own**2 * (pull**2 - precision)
        return np.maximum(expected - self._usual_own, 0) / (self._constants.tails + 1)

    def _match_moments(self, row: int, noise: float) -> None:
        """Expectation propagation: give a bound the effect that truncating all other knowledge has."""
        column = self._inverse[row].copy()
        mean = self._value[row] - self._weights[row] / column[row]
        variance = max(1 / column[row] - self._noise[row], 1e-9)
        side, spread = self._seen.side[row], math.sqrt(variance + noise)
        z = min(max(side * (mean - self._seen.value[row]) / spread, -30), 4)
        hazard = math.exp(-z * z / 2) / math.sqrt(math.pi / 2) / math.erfc(-z / math.sqrt(2))
        new_noise = spread**2 / (hazard * (z + hazard)) - variance
        change, self._noise[row] = new_noise - self._noise[row], new_noise
        self._value[row] = mean + side * spread / (z + hazard)
        self._inverse -= np.outer(column, column) * change / (1 + change * column[row])
        self._weights = self._inverse @ self._value

    def _trim_to_bounds(self, lines: Lines) -> None:
        """A Gaussian's interval spills over the bound that truncated it."""
        seen = self._seen
        _, low, high = lines.at(seen.site, seen.rise)
        for trim, side, spill in zip(lines.trim, (1, -1), (seen.value - low, high - seen.value), strict=True):
            on_side = (seen.side == side) & ~self.conflicts(lines)
            np.maximum.at(trim, seen.site[on_side], spill[on_side])
        lines.trim = np.minimum(lines.trim, Z * (np.sqrt(lines.variance) - self._constants.noise))
