"""Whole commands with the real default model. Nothing here depends on its last digits."""

import math
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

import solvplug

EXAMPLES = Path(__file__).parents[2] / "examples" / "compounds.csv"
COMMANDS = {"solvation": "pred_dg_kcal_mol", "solubility": "pred_log_s", "partition": "pred_log_p"}
PARACETAMOL = "CC(=O)Nc1ccc(O)cc1"
SPELLINGS = [
    ["OCC", "CCO", "[CH3:1][CH2:2]O", "[2H]OCC", Chem.MolToMolBlock(Chem.AddHs(Chem.MolFromSmiles("CCO")))],
    ["CS(C)=O", "C[S+](C)[O-]"],
    ["c1ccccc1N(=O)=O", "[O-][N+](=O)C1=CC=CC=C1"],
    [PARACETAMOL, "InChI=1S/C8H9NO2/c1-6(10)9-7-2-4-8(11)5-3-7/h2-5,11H,1H3,(H,9,10)"],
    ["NCC(=O)O", "[NH3+]CC(=O)[O-]", "[Na+].NCC(=O)[O-]"],
    Chem.MolToRandomSmilesVect(Chem.MolFromSmiles("COc1ccc2[nH]c(nc2c1)S(=O)Cc1ncc(C)c(OC)c1C"), 10, 1),
]


@pytest.mark.parametrize(("command", "name"), COMMANDS.items())
def test_the_command_and_the_api_agree_on_the_examples(solvplug_cli, command, name):
    rows = solvplug_cli(command, EXAMPLES).rows
    assert [float(row[name]) for row in rows] == getattr(solvplug, command)(EXAMPLES)[name]
    assert all(float(row[f"{name}_low"]) < float(row[name]) < float(row[f"{name}_high"]) for row in rows)


@pytest.mark.parametrize(("command", "name"), COMMANDS.items())
def test_spellings_give_one_number_alone_or_in_a_batch(command, name):
    predict = getattr(solvplug, command)
    together = iter(predict([text for group in SPELLINGS for text in group], salts="parent")[name])
    for group in SPELLINGS:
        [alone] = predict(group[0])[name]
        assert [next(together) for _ in group] == pytest.approx([alone] * len(group), abs=0.0011)


LINKS = [
    "C",
    "C(=O)N",
    "O",
    "c1ccc(cc1)",
    "c1cc([nH]n1)",
    "[C@H](F)",
    "S(=O)",
    "C1CC2CC1CC2",
    "C(C#N)",
    "C=C",
]
ENDS = ["C", "O", "Cl", "C[N+](=O)[O-]", "C(=O)O", "c1ccc2ncccc2c1", "C12C3C4C1C5C2C3C45"]
molecules = st.builds(
    lambda links, end: Chem.MolFromSmiles("C" + "".join(links) + end),
    st.lists(st.sampled_from(LINKS), max_size=5),
    st.sampled_from(ENDS),
)


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(solute=molecules, solvent=molecules, seed=st.integers(1, 1000))
def test_any_spelling_of_a_pair_gives_one_result(solute, solvent, seed):
    def spellings(mol):
        styles = [{}, {"kekuleSmiles": True}, {"allBondsExplicit": True}, {"allHsExplicit": True}]
        return [text for style in styles for text in Chem.MolToRandomSmilesVect(mol, 2, seed, **style)]

    pairs = pd.DataFrame({"smiles": spellings(solute), "solvent": spellings(solvent)[::-1]})
    result = solvplug.solvation(pairs)
    assert set(result["status"]) in ({"ok"}, {"extrapolated"})
    assert len(set(result["note"])) == 1
    for name in ("pred_dg_kcal_mol", "pred_dg_kcal_mol_low", "pred_dg_kcal_mol_high"):
        assert result[name] == pytest.approx([result[name][0]] * len(pairs), abs=0.0011)


def test_molecules_without_bonds_are_solutes_and_solvents():
    for solutes in (["O"], ["C"], ["O", "C", "N", PARACETAMOL]):
        for solvents in (["N"], ["O", "C", "N", "toluene"]):
            assert all(map(math.isfinite, solvplug.solvation(solutes, solvents)["pred_dg_kcal_mol"]))


def test_gases_and_miscible_liquids_are_told_from_solids():
    result = solvplug.solubility(["CCC", "CCCO", "COCCCO", PARACETAMOL, "Cc1ccccc1"])
    assert result["status"] == ["extrapolated"] * 3 + ["ok"] * 2
    assert "gas" in result["note"][0]
    assert all("miscible" in note for note in result["note"][1:3])
