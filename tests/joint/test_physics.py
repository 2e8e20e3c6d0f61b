"""What the released `joint` promises by its shape, whatever its weights."""

import itertools

import numpy as np
import pytest
from rdkit import Chem
from rdkit.Chem.rdMolDescriptors import GetConnectivityInvariants

import solvplug
from solvplug.chem import units
from solvplug.chem.graph import graph_batches
from solvplug.chem.structure import standardise
from solvplug.models.base import Batch
from solvplug.zoo.catalog import find_model, load_model
from solvplug.zoo.sessions import open_session

PARACETAMOL, UREA = "CC(=O)Nc1ccc(O)cc1", "NC(N)=O"
IMATINIB = "Cc1ccc(NC(=O)c2ccc(CN3CCN(C)CC3)cc2)cc1Nc1nccc(-c2cccnc2)n1"
SOLUTES = [PARACETAMOL, UREA, IMATINIB, "c1ccc2ccccc2c1", "C12C3C4C1C5C2C3C45", "O", "CCO"]
SOLVENTS = ["O", "CCO", "CCCCCC", "CS(C)=O", "FC(F)(F)c1ccccc1"]
FOLDER = find_model("joint")


def molecules(texts):
    return [standardise(text).mol for text in texts]


def solubilities(kelvin, mp_c=np.nan):
    """[solutes, solvents, temperatures, (value, low, high)]"""
    shape = len(SOLUTES), len(SOLVENTS), len(kelvin)
    solute, solvent, step = np.indices(shape).reshape(3, -1)
    conditions = np.asarray(kelvin)[step], np.full(len(step), mp_c)
    batch = Batch(molecules(SOLUTES), molecules(SOLVENTS), solute, solvent, *conditions)
    found = load_model(FOLDER).predict("log_s", batch)
    return np.stack([found.value, found.low, found.high], -1).reshape(*shape, 3)


def test_solubility_and_its_interval_rise_smoothly_with_temperature():
    steps = np.diff(solubilities(np.arange(200.0, 500.0)), axis=2)
    assert steps.min() > -1e-5
    assert steps[:3, :, 70:130, 0].min() > 0
    assert np.abs(np.diff(steps[..., 0], axis=2)).max() < 0.005


def test_solubility_never_exceeds_the_pure_compound():
    pure = [np.log10(1000 / units.molar_volume(mol)) for mol in molecules(SOLUTES)]
    highest = solubilities([298.15, 520.0], mp_c=-100).max(axis=(1, 2, 3))
    assert (highest <= np.add(pure, 1e-4)).all()
    assert highest[1] == pytest.approx(pure[1], abs=0.05)


def test_a_higher_melting_point_lowers_the_solubility():
    assert (solubilities([298.15], mp_c=250)[..., 0] < solubilities([298.15], mp_c=100)[..., 0]).all()


def test_partitions_close_the_cycle_with_free_energies():
    for first, second in itertools.combinations(["water", "toluene", "hexane"], 2):
        energy = [solvplug.solvation(SOLUTES, name)["pred_dg_kcal_mol"] for name in (first, second)]
        log_p = solvplug.partition(SOLUTES, first, against=second)["pred_log_p"]
        assert log_p == pytest.approx(np.subtract(energy[1], energy[0]) / 1.364, abs=0.002)


def test_octanol_against_water_is_wet_both_ways():
    forward, backward = (
        solvplug.partition(SOLUTES, first, against=second)["pred_log_p"]
        for first, second in itertools.permutations(["octanol", "water"])
    )
    dry = np.subtract(*(solvplug.solvation(SOLUTES, name)["pred_dg_kcal_mol"] for name in ("O", "octanol")))
    assert forward == pytest.approx(np.negative(backward), abs=0.001)
    assert np.abs(forward - dry / 1.364).max() > 0.05


def test_intervals_widen_for_large_solutes_and_thinly_covered_solvents():
    def width(solute, solvent):
        [row] = solvplug.solvation(solute, solvent)
        return row["pred_dg_kcal_mol_high"] - row["pred_dg_kcal_mol_low"]

    assert width("Cc1ccccc1", "water") < width(PARACETAMOL, "water") < width(IMATINIB, "water")
    assert width("Cc1ccccc1", "hexane") < width("Cc1ccccc1", "CCOCCSCCF")


def test_unfamiliar_structures_are_extrapolated_with_the_reason():
    result = solvplug.solubility([PARACETAMOL, "Oc1ccc(cc1)I(F)F"], "ethanol")
    assert result["status"] == ["ok", "extrapolated"]
    assert "bonding state" in result["note"][1]
    [row] = solvplug.solvation(IMATINIB.replace("Cc1ccc", "c1ccc", 1).replace("CN3CCN(C)CC3", "N(O)N=O"))
    assert row["status"] == "extrapolated" and "unlike most compounds" in row["note"]


@pytest.mark.parametrize("graph", ["solute.onnx", "solvent.onnx"])
def test_padding_changes_nothing(graph):
    session = open_session(FOLDER / graph, 1)
    for _, tensors in graph_batches(molecules(SOLUTES)):
        spare = {"atoms": [0, 5, 0], "bonds": [0, 5, 5], "rings": [0, 2, 5]}
        padded = {name: np.pad(tensors[name], [(0, n) for n in spare[name]]) for name in tensors}
        np.testing.assert_allclose(
            *(session.run(["vector"], given)[0] for given in (tensors, padded)), atol=1e-4
        )


def test_no_two_kinds_of_atom_share_the_hash_that_the_featuriser_relies_on():
    kinds = {}
    for number, hydrogens, charge, degree in itertools.product(
        range(1, 55), range(5), (-1, 0, 1, 2), range(7)
    ):
        symbol = Chem.GetPeriodicTable().GetElementSymbol(number)
        mol = Chem.MolFromSmiles(f"[{symbol}H{hydrogens}{charge:+d}]" + "(F)" * degree, sanitize=False)
        mol.UpdatePropertyCache(strict=False)
        kinds.setdefault(GetConnectivityInvariants(mol, False)[0], set()).add((number, hydrogens, charge))
    assert all(len(found) == 1 for found in kinds.values())
