"""How a model's errors for one compound are related across solvents and temperatures.

Errors are taken on an open scale, on which nothing bounds a solubility. In each solvent the error is a
line, `level + slope * rise`, where `rise` is how far the model's own value is above that at 25 °C.
"""

from dataclasses import dataclass, fields
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from solvplug.models.base import INTERVAL_COVERAGE, Floats, Indices

Z = NormalDist().inv_cdf(0.5 + INTERVAL_COVERAGE / 2)
_LEAST_HEADROOM = 1e-3


@dataclass(frozen=True)
class Constants:
    """Fitted by `benchmarks/measured.py --fit`, except for the last three."""

    # Standard deviations of the level, as multiples of the model's own.
    crystal: float = 0.65  # shared by all solvents
    similar: float = 0.55  # shared by similar solvents
    own: float = 0.2  # of one solvent alone
    water: float = 0.5
    # Differences between two solvents, in log units, at which they stop being similar.
    profile_length: float = 1.0
    level_length: float = 3.0
    # Standard deviations of the slope, as fractions of the model's.
    shared_slope: float = 0.25
    own_slope: float = 0.2
    fading: float = 0.1  # the share of the level's error that is gone after a rise of one log unit
    sharpness: float = 1.5  # of the approach to the pure compound's concentration
    noise: float = 0.05  # of a measurement, in log units: about 12%
    tails: float = 4.0  # degrees of freedom of a solvent's own term

    def opened(self, log_s: Floats, cap: Floats | float) -> Floats:
        """To the open scale, which is log S itself for a dilute solution."""
        headroom = self.sharpness * np.maximum(cap - log_s, _LEAST_HEADROOM)
        return cap - (headroom + np.log(-np.expm1(-headroom))) / self.sharpness

    def capped(self, value: Floats, cap: Floats | float) -> Floats:
        return cap - np.logaddexp(0, self.sharpness * (cap - value)) / self.sharpness


@dataclass(frozen=True)
class Sites:
    """What the model says of one compound at 25 °C, in each of some different solvents."""

    level: Floats  # [solvents], on the open scale
    deviation: Floats  # [solvents]
    profile: Floats  # [solvents, probes]
    is_water: NDArray[np.bool_]

    def take(self, index: Indices) -> "Sites":
        return Sites(*(getattr(self, field.name)[index] for field in fields(self)))


def level_covariance(sites: Sites, constants: Constants) -> Floats:
    """[solvents, solvents]"""
    place = np.column_stack([sites.profile / constants.profile_length, sites.level / constants.level_length])
    distance = np.sqrt(3 * np.square(place[:, None] - place).sum(-1))
    similarity = (1 + distance) * np.exp(-distance)  # Matérn 3/2
    alone = np.diag(constants.own**2 + constants.water**2 * sites.is_water)
    shared = constants.crystal**2 + constants.similar**2 * similarity
    return np.outer(sites.deviation, sites.deviation) * (shared + alone)


def slope_covariance(count: int, constants: Constants) -> Floats:
    return constants.shared_slope**2 + constants.own_slope**2 * np.eye(count)
