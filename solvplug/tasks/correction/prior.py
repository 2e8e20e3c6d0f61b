"""How a model's errors for one compound are related across solvents and temperatures.

Errors are taken on an open scale, on which nothing bounds a solubility. In each solvent the error is a
line, `level + slope * rise`, where `rise` is how far the model's own value is above that at 25 °C.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from solvplug.models.base import INTERVAL_COVERAGE, Floats

Z = NormalDist().inv_cdf(0.5 + INTERVAL_COVERAGE / 2)
_LEAST_HEADROOM = 1e-3


@dataclass(frozen=True)
class Constants:
    """Fitted by `benchmarks/measured.py --fit`, except for the last four."""

    # The model's deviation, in log units, at which half of its variance is the crystal's, which all
    # solvents share. Where the model is less sure than that, the excess is mostly about the solvent.
    crystal: float = 0.49
    # Differences between two solvents, in log units, at which they stop being similar.
    profile_length: float = 0.34
    level_length: float = 0.63
    # Standard deviations of the slope, as fractions of the model's.
    shared_slope: float = 0.45
    own_slope: float = 0.35
    fading: float = 0.11  # the share of the level's error that is gone after a rise of one log unit
    own: float = 0.04  # of the variance that is not the crystal's, the share of one solvent alone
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


def level_covariance(sites: Sites, constants: Constants) -> Floats:
    """[solvents, solvents]. Its diagonal is the model's own variance."""
    place = np.column_stack([sites.profile / constants.profile_length, sites.level / constants.level_length])
    distance = np.sqrt(3 * np.square(place[:, None] - place).sum(-1))
    similarity = (1 - constants.own) * (1 + distance) * np.exp(-distance)  # Matérn 3/2
    crystal, solvent = _split(sites.deviation, constants)
    shared = np.outer(crystal, crystal) + np.outer(solvent, solvent) * similarity
    return shared + np.diag(own_variance(sites, constants))


def own_variance(sites: Sites, constants: Constants) -> Floats:
    """[solvents]: what no measurement in another solvent can remove."""
    return constants.own * _split(sites.deviation, constants)[1] ** 2


def slope_covariance(count: int, constants: Constants) -> Floats:
    return constants.shared_slope**2 + constants.own_slope**2 * np.eye(count)


def _split(deviation: Floats, constants: Constants) -> tuple[Floats, Floats]:
    """The crystal's part of a deviation, and the solvent's."""
    scale = deviation / np.hypot(deviation, constants.crystal)
    return scale * constants.crystal, scale * deviation
