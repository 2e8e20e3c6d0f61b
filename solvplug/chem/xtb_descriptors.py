"""The CSPR descriptors (Boobier, Hose, Blacker and Nguyen 2020) from a structure, under the paper's names."""

import atexit
from functools import cache, lru_cache

import numpy as np
from rdkit import Chem
from rdkit.Chem import Descriptors, rdMolDescriptors

from solvplug.chem.xtb import Calculation, SinglePoint, require_solvent
from solvplug.chem.xtb_geometry import build_conformers
from solvplug.errors import RowError

MELTING_POINT = "MP"
# The paper's 14 without the melting point, which is measured.
COMPUTED = (
    *("MW", "Volume", "G_solv", "DeltaG_sol", "solv_dip", "LsoluHsolv", "LsolvHsolu", "SASA"),
    *("O_charges", "C_charges", "Most_neg", "Most_pos", "Het_charges"),
)
MAX_HEAVY_ATOMS = 100  # the time grows with the cube of the size
MAX_CONFORMERS = 200
PROBE_RADIUS_ANGSTROM = 1.4
CM3_MOL_PER_CUBIC_ANGSTROM = 0.602214076
ROOM_KT_HARTREE = 298.15 * 3.166811563e-6


def compute_descriptors(smiles: str, solvent_smiles: str, conformers: int = 1) -> dict[str, float]:
    """The `COMPUTED` descriptors, averaged over conformers by their populations in the solvent at 25 C.

    Both SMILES are canonical. Ask for a solute's solvents one after another: they share its geometry and
    gas-phase calculation. Raises `RowError`.
    """
    require_solvent(solvent_smiles)
    solvent = _solvent_orbitals(solvent_smiles)
    described = [
        _describe(gas, gas.in_solvent(solvent_smiles), solvent) for gas in _gas_phase(smiles, conformers)
    ]
    energies = np.array([values["G_solv"] for values in described])
    populations = np.exp((energies.min() - energies) / ROOM_KT_HARTREE)
    return {
        name: float(np.average([values[name] for values in described], weights=populations))
        for name in COMPUTED
    }


@lru_cache(maxsize=1)
def _gas_phase(smiles: str, conformers: int) -> list[Calculation]:
    size = Chem.MolFromSmiles(smiles).GetNumHeavyAtoms()
    if size > MAX_HEAVY_ATOMS:
        raise RowError(f"{size} heavy atoms; the limit for xTB descriptors is {MAX_HEAVY_ATOMS}")
    return [Calculation(molecule) for molecule in build_conformers(smiles, conformers)]


atexit.register(_gas_phase.cache_clear)  # tblite cannot free a result once Python has begun to shut down


@cache
def _solvent_orbitals(smiles: str) -> SinglePoint:
    return Calculation(build_conformers(smiles, 1)[0]).gas


def _describe(calculation: Calculation, solvated: SinglePoint, solvent: SinglePoint) -> dict[str, float]:
    gas, numbers, charges = calculation.gas, calculation.numbers, solvated.charges
    shape = rdMolDescriptors.DoubleCubicLatticeVolume(calculation.molecule, probeRadius=PROBE_RADIUS_ANGSTROM)
    return {
        "MW": Descriptors.MolWt(calculation.molecule),
        "Volume": shape.GetVDWVolume() * CM3_MOL_PER_CUBIC_ANGSTROM,
        "G_solv": solvated.energy,
        "DeltaG_sol": solvated.energy - gas.energy,
        "solv_dip": solvated.dipole,
        "LsoluHsolv": gas.lumo - solvent.homo,
        "LsolvHsolu": solvent.lumo - gas.homo,
        "SASA": shape.GetSurfaceArea(),
        "O_charges": charges[numbers == 8].sum(),
        "C_charges": charges[numbers == 6].sum(),
        "Most_neg": charges.min(),
        "Most_pos": charges.max(),
        "Het_charges": charges[(numbers != 1) & (numbers != 6)].sum(),
    }
