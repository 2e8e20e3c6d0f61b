import numpy as np
import pytest
from rdkit import Chem

from solvplug.chem import xtb, xtb_descriptors
from solvplug.chem.solvents import resolve_solvent
from solvplug.chem.xtb_descriptors import COMPUTED, compute_descriptors
from solvplug.chem.xtb_geometry import build_conformers
from solvplug.errors import RowError

PARACETAMOL = "CC(=O)Nc1ccc(O)cc1"


def afresh(*arguments):
    xtb_descriptors._gas_phase.cache_clear()
    return compute_descriptors(*arguments)


def test_acetone_has_its_known_properties():
    values = compute_descriptors("CC(C)=O", "c1ccccc1")
    assert tuple(values) == COMPUTED
    assert values["MW"] == pytest.approx(58.08, abs=0.01)
    assert values["Volume"] == pytest.approx(39.0, rel=0.1)  # Bondi's, in cm³/mol
    assert 2.9 < values["solv_dip"] < 4.5  # 2.9 D in the gas phase, and more in a solvent
    assert -7 < values["DeltaG_sol"] * 627.5 < -2  # kcal/mol
    assert values["O_charges"] == values["Het_charges"] == values["Most_neg"] < -0.3


def test_orbital_gaps_pair_the_solute_with_the_solvent():
    one, other = compute_descriptors("CC(C)=O", "O"), compute_descriptors("O", "CC(C)=O")
    assert one["LsoluHsolv"] == pytest.approx(other["LsolvHsolu"])
    assert 0 < one["LsoluHsolv"] < one["LsolvHsolu"]  # the carbonyl's empty orbital lies far below water's


def test_a_result_does_not_depend_on_what_was_computed_before():
    alone = afresh(PARACETAMOL, "O")
    afresh(PARACETAMOL, "c1ccccc1")
    assert compute_descriptors(PARACETAMOL, "O") == alone


@pytest.mark.parametrize("solvent", xtb.ALPB_SOLVENTS)
def test_every_listed_solvent_is_canonical_and_known_to_tblite(solvent):
    assert resolve_solvent(solvent).smiles == solvent
    assert compute_descriptors("CO", solvent)["DeltaG_sol"] != 0


@pytest.mark.parametrize(
    "smiles",
    [
        "C=C[C@H]1C[N@@]2CC[C@H]1C[C@@H]2[C@@H](O)c1ccnc2ccccc12",  # a nitrogen drawn inside out
        "C1#Cc2ccccc2C#CC#Cc2ccccc2C#C1",  # bent triple bonds
        "OB(O)c1ccccc1",  # no MMFF94 parameters
        "C",
    ],
)
def test_awkward_structures_get_sound_bond_lengths(smiles):
    (molecule,) = build_conformers(smiles, 1)
    distances = Chem.Get3DDistanceMatrix(molecule)[Chem.GetAdjacencyMatrix(molecule) > 0]
    assert 0.9 < distances.min() <= distances.max() < 1.7


def test_conformers_are_averaged_by_population():
    calculations = [xtb.Calculation(molecule) for molecule in build_conformers("ClCCCl", 20)]
    points = [calculation.in_solvent("O") for calculation in calculations]
    assert len(points) == 2  # anti and gauche, each once
    energies = np.array([point.energy for point in points]) * 627.5095
    populations = np.exp(-(energies - energies.min()) / 0.5925)
    dipole = np.average([point.dipole for point in points], weights=populations)
    assert compute_descriptors("ClCCCl", "O", 20)["solv_dip"] == pytest.approx(dipole, abs=1e-3)


@pytest.mark.parametrize(
    ("smiles", "solvent", "reason"),
    [
        ("CCO", "CC(C)O", "xTB has no parameters for .*propanol.*, only for .*acetone"),
        ("ClP(Cl)(Cl)(Cl)Cl", "O", "P with over four bonds"),
        ("C" * 101, "O", "101 heavy atoms; the limit for xTB descriptors is 100"),
        ("C1C[C@H]2CC[C@H]1C2", "O", "no 3D structure"),
    ],
)
def test_refusals_name_their_cause(smiles, solvent, reason):
    with pytest.raises(RowError, match=reason):
        compute_descriptors(smiles, solvent)
