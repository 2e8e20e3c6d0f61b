"""Mass balances. Solubilities are in mg per mL of solvent, which, unlike the solution, keeps its amount."""

import numpy as np

from solvplug.models.base import Floats


def volumes_ml_g(hot_solubility: Floats) -> Floats:
    """The mL of solvent that just dissolve one gram when hot."""
    return 1000 / hot_solubility


def yield_percent(hot_solubility: Floats, cold_solubility: Floats) -> Floats:
    """The share of a hot saturated solution's solute that the cold mother liquor cannot hold."""
    return 100 * np.maximum(1 - cold_solubility / hot_solubility, 0.0)


def impurity_dissolved_percent(volumes: Floats, cold_solubility: Floats, percent_of_crude: float) -> Floats:
    """The share of an impurity that stays in the cold liquor, with `volumes` mL per gram of product."""
    impurity_mg = 1000 * percent_of_crude / (100 - percent_of_crude)
    return 100 * np.minimum(volumes * cold_solubility / impurity_mg, 1.0)


def recovery_percent(log_p: Floats, volume_ratio: float, washes: int) -> Floats:
    """The share taken out of water by `washes` fresh portions, each `volume_ratio` times its volume."""
    left_by_one_wash = 1 / (1 + 10**log_p * volume_ratio)
    return 100 * (1 - left_by_one_wash**washes)
