import pytest
from rdkit import Chem

import solvplug
from solvplug.chem import xtb, xtb_descriptors
from solvplug.tasks.descriptors import DESCRIPTORS


def numbers(row):
    return [float(row[name]) for name in DESCRIPTORS if name != "MP"]


def test_a_table_with_solvents_melting_points_and_bad_rows(solvplug_cli):
    table = "smiles,solvent,mp_c\nOc1ccccc1,DMSO,40.5\nC1CC,water,1\nCCO,heptane,\nCCO,toluene,\n"
    rows = solvplug_cli("descriptors", "-", stdin=table).rows
    assert [row["status"] for row in rows] == ["ok", "failed", "failed", "ok"]
    assert [row["MP"] for row in rows] == ["40.5", "", "", ""]
    assert "xTB has no parameters for" in rows[2]["note"] and rows[2]["MW"] == ""
    assert float(rows[0]["MW"]) == pytest.approx(94.11, abs=0.01)
    assert len(DESCRIPTORS) == 14


def test_every_spelling_and_the_python_function_give_the_same_numbers(solvplug_cli):
    spellings = ["CC(C)CC(=O)O", "OC(=O)CC(C)C", "C(C([O-])=O)C(C)C"]
    rows = solvplug_cli("descriptors", *(f"--smiles={text}" for text in spellings), "--solvent=ethanol").rows
    rows += solvplug.descriptors(Chem.AddHs(Chem.MolFromSmiles(spellings[1])), "ethanol")
    assert all(numbers(row) == numbers(rows[0]) for row in rows)


def test_conformers_change_a_flexible_molecule_and_not_a_rigid_one():
    one, many = (solvplug.descriptors(["ClCCCl", "c1ccccc1"], conformers=count) for count in (1, 20))
    assert abs(one[0]["solv_dip"] - many[0]["solv_dip"]) > 0.05
    assert one[1]["G_solv"] == pytest.approx(many[1]["G_solv"], abs=1e-5)


def test_a_calculation_that_does_not_converge_fails_its_row_only(solvplug_cli, monkeypatch):
    solvplug.descriptors("C")  # the solvent's own orbitals
    xtb_descriptors._gas_phase.cache_clear()
    monkeypatch.setattr(xtb, "MAX_CYCLES", 6)
    outcome = solvplug_cli("descriptors", "--smiles", "Nc1ccc(cc1)[N+](=O)[O-]", "--smiles", "C")
    assert [row["status"] for row in outcome.rows] == ["failed", "ok"]
    assert "not converged" in outcome.rows[0]["note"]


def test_bad_options_are_refused(solvplug_cli):
    outcome = solvplug_cli("descriptors", "--smiles", "CCO", "--solvent", "heptane")
    assert outcome.exit_code == 1 and "xTB does not cover" in outcome.stderr
    with pytest.raises(solvplug.SolvplugError, match="conformers is a whole number"):
        solvplug.descriptors("CCO", conformers=0)
