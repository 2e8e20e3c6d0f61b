"""Solubility units. Volumes are taken as additive, as they were when the training data was converted."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rdkit import Chem
from rdkit.Chem import Mol
from rdkit.Chem.rdMolDescriptors import CalcMolFormula

Floats = NDArray[np.float64]

ZERO_CELSIUS_K = 273.15
GAS_CONSTANT_KCAL = 1.987204e-3  # kcal/(mol K)
# Amounts per mL of solvent diverge as the solution nears the pure solute, so they stop at this share.
MAX_VOLUME_FRACTION = 0.9

# Abraham and McGowan 1987, mL/mol. Elements outside the table count as bromine.
_ATOM_VOLUMES = {
    **{"H": 8.71, "B": 18.32, "C": 16.35, "N": 14.39, "O": 12.43, "F": 10.48},
    **{"Si": 26.83, "P": 24.87, "S": 22.91, "Cl": 20.95, "Se": 27.81, "Br": 26.21, "I": 34.53},
}
_BOND_VOLUME = 6.56
_MOLAR_PER_MCGOWAN_VOLUME = 1.1


@lru_cache(maxsize=1024)
def _element_set(*symbols: str) -> frozenset[str]:
    """Shared among formulas, since a set is most of what is remembered of one."""
    return frozenset(symbols)


@lru_cache(maxsize=16384)
def _from_formula(formula: str) -> tuple[float, float, frozenset[str]]:
    counts = {symbol: int(count or 1) for symbol, count in re.findall(r"([A-Z][a-z]?)(\d*)", formula)}
    mass = sum(Chem.GetPeriodicTable().GetAtomicWeight(symbol) * count for symbol, count in counts.items())
    volume = sum(_ATOM_VOLUMES.get(symbol, _ATOM_VOLUMES["Br"]) * count for symbol, count in counts.items())
    return mass, volume - _BOND_VOLUME * counts.get("H", 0), _element_set(*counts)


def composition(mol: Mol) -> tuple[float, float, frozenset[str]]:
    """Molar mass (g/mol), molar volume (mL/mol) and element symbols of a standardised molecule."""
    mass, volume, elements = _from_formula(CalcMolFormula(mol))
    return mass, _MOLAR_PER_MCGOWAN_VOLUME * (volume - _BOND_VOLUME * mol.GetNumBonds()), elements


def molar_mass(mol: Mol) -> float:
    """g/mol."""
    return composition(mol)[0]


def molar_volume(mol: Mol) -> float:
    """mL/mol, as 1.1 times the McGowan volume."""
    return composition(mol)[1]


def mcgowan_volume(mol: Mol) -> float:
    """mL/mol."""
    return molar_volume(mol) / _MOLAR_PER_MCGOWAN_VOLUME


def volume_fraction(log_s: ArrayLike, molar_volume: ArrayLike) -> Floats:
    """The solute's share of the saturated solution's volume."""
    return np.power(10.0, log_s) * np.asarray(molar_volume) / 1000


def mg_per_ml(log_s: ArrayLike, molar_mass: ArrayLike) -> Floats:
    """mg per mL of solution, from log10 of mol per litre of solution."""
    return np.power(10.0, log_s) * np.asarray(molar_mass)


def mg_per_ml_solvent(log_s: ArrayLike, molar_mass: ArrayLike, molar_volume: ArrayLike) -> Floats:
    """mg that one mL of solvent takes up; no more than at `MAX_VOLUME_FRACTION`."""
    fraction = np.minimum(volume_fraction(log_s, molar_volume), MAX_VOLUME_FRACTION)
    return 1000 * fraction / (1 - fraction) * np.asarray(molar_mass) / np.asarray(molar_volume)


def log_s_from_mg_per_ml(mg_ml: ArrayLike, molar_mass: ArrayLike) -> Floats:
    return np.log10(np.asarray(mg_ml) / np.asarray(molar_mass))


def log_s_from_mg_per_ml_solvent(mg_ml: ArrayLike, molar_mass: ArrayLike, molar_volume: ArrayLike) -> Floats:
    molar = np.asarray(mg_ml) / np.asarray(molar_mass)
    return np.log10(molar / (1 + molar * np.asarray(molar_volume) / 1000))
