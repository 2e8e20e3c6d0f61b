"""GFN2-xTB single points through tblite, in the gas phase and in ALPB implicit solvent."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

from solvplug.chem.solvents import solvent_name
from solvplug.errors import RowError, require_extra

ANGSTROM_PER_BOHR = 0.529177210903
DEBYE_PER_ATOMIC_UNIT = 2.541746473
ACCURACY = 10.0  # tblite's scale; charges within about 1e-4 of its default, in fewer cycles
MAX_CYCLES = 250

# Canonical SMILES -> tblite's name, for every pure solvent with ALPB parameters.
ALPB_SOLVENTS = {
    "CC(C)=O": "acetone",
    "CC#N": "acetonitrile",
    "Nc1ccccc1": "aniline",
    "O=Cc1ccccc1": "benzaldehyde",
    "c1ccccc1": "benzene",
    "S=C=S": "cs2",
    "ClC(Cl)Cl": "chcl3",
    "ClCCl": "ch2cl2",
    "CCOCC": "diethylether",
    "C1COCCO1": "dioxane",
    "CN(C)C=O": "dmf",
    "CS(C)=O": "dmso",
    "CCO": "ethanol",
    "CCOC(C)=O": "ethylacetate",
    "c1ccoc1": "furan",
    "CCCCCCCCCCCCCCCC": "hexadecane",
    "CCCCCC": "hexane",
    "CO": "methanol",
    "C[N+](=O)[O-]": "nitromethane",
    "CCCCCCCCO": "octanol",
    "Oc1ccccc1": "phenol",
    "C1CCOC1": "thf",
    "Cc1ccccc1": "toluene",
    "O": "water",
}


def require_xtb() -> None:
    require_extra("xtb", "tblite", "threadpoolctl")


def require_solvent(smiles: str) -> None:
    if smiles not in ALPB_SOLVENTS:
        known = "; ".join(sorted(map(solvent_name, ALPB_SOLVENTS)))
        raise RowError(f"xTB has no parameters for {solvent_name(smiles)}, only for {known}")


@dataclass(frozen=True)
class SinglePoint:
    energy: float  # hartree
    homo: float  # hartree
    lumo: float  # hartree
    dipole: float  # debye
    charges: NDArray[np.float64]  # [atoms], Mulliken


class Calculation:
    """One geometry. Its gas-phase wavefunction is the starting guess for every solvent."""

    def __init__(self, molecule: Chem.Mol) -> None:
        self.molecule = molecule
        self.numbers = np.array([atom.GetAtomicNum() for atom in molecule.GetAtoms()])
        self._wavefunction = self._converge(None, None)
        self.gas = _read(self._wavefunction)

    def in_solvent(self, solvent_smiles: str) -> SinglePoint:
        return _read(self._converge(ALPB_SOLVENTS[solvent_smiles], self._wavefunction))

    def _converge(self, solvent: str | None, guess: Any) -> Any:
        threads = _thread_pools()
        from tblite.exceptions import TBLiteRuntimeError
        from tblite.interface import Calculator

        positions = self.molecule.GetConformer().GetPositions() / ANGSTROM_PER_BOHR
        try:
            calculator = Calculator("GFN2-xTB", self.numbers, positions, logger=lambda _: None)
            calculator.set("verbosity", 0)
            calculator.set("accuracy", ACCURACY)
            calculator.set("max-iter", MAX_CYCLES)
            if solvent:
                calculator.add("alpb-solvation", solvent)
            with threads.limit(limits=1):
                return calculator.singlepoint(guess, copy=True)
        except TBLiteRuntimeError as error:
            raise RowError(f"the xTB calculation in {solvent or 'the gas phase'} failed: {error}") from error


@cache
def _thread_pools() -> Any:
    """Some builds of tblite use OpenMP on every core, whatever the user's limit."""
    require_xtb()
    import tblite.interface  # noqa: F401 - the controller sees only libraries that are already loaded
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _read(result: Any) -> SinglePoint:
    levels = result["orbital-energies"]
    occupied = round(result["orbital-occupations"].sum() / 2)
    return SinglePoint(
        energy=float(result["energy"]),
        homo=float(levels[occupied - 1]),
        lumo=float(levels[occupied]),
        dipole=float(np.linalg.norm(result["dipole"])) * DEBYE_PER_ATOMIC_UNIT,
        charges=result["charges"],
    )
