import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from rdkit import Chem

import solvplug

EXAMPLES = Path(__file__).parents[2] / "examples" / "compounds.csv"
DG = "pred_dg_kcal_mol"


def test_every_kind_of_input(toy, table):
    ethanol, path = Chem.MolFromSmiles("OCC"), table("smiles\nCCO\n")
    frames = pd.DataFrame({"SMILES": ["CCO"]}), pd.DataFrame({"ROMol": [ethanol]})
    for source in ("CCO", ethanol, [ethanol], iter(["CCO"]), pd.Series(["CCO"]), path, str(path), *frames):
        assert solvplug.solvation(source)[DG] == [-3.1]


def test_missing_structures_fail_their_rows_unless_strict(toy):
    compounds = ["CCO", None, float("nan")]
    assert solvplug.solvation(compounds)["note"] == ["", "no structure", "no structure"]
    with pytest.raises(solvplug.SolvplugError, match="compound 2: no structure"):
        solvplug.solvation(compounds, strict=True)


def test_a_dataframe_keeps_its_index_and_types(toy):
    frame = pd.DataFrame({"n": [1, 2], "smiles": ["CCO", "C1"], "status": [True, False]}, index=["a", "b"])
    result = solvplug.solvation(frame, ["water", Chem.MolFromSmiles("CO")]).to_dataframe()
    pd.testing.assert_frame_equal(result.iloc[:, :3], frame.iloc[[0, 0, 1, 1]])
    assert result[DG].dropna().tolist() == [-3.1, -3.2]
    assert result["status_2"].tolist() == ["ok", "ok", "failed", "failed"]


def test_a_result_is_a_list_of_dicts_that_prints_and_saves(toy, tmp_path, solvplug_cli):
    result = solvplug.solubility(EXAMPLES, "ethanol", [5, 60])
    assert len(result) == len(pd.DataFrame(result)) == 16
    assert result[-1]["name"] == "vanillin"
    assert "paracetamol" in repr(result)
    result.save(tmp_path / "out.tsv")
    options = "--solvent ethanol --temperature-c 5 --temperature-c 60"
    assert (tmp_path / "out.tsv").read_text() == solvplug_cli("solubility", EXAMPLES, *options.split()).stdout


def test_no_compounds_give_no_rows(toy):
    assert solvplug.solvation([]).to_dataframe().shape == (0, 9)


def test_a_prediction_imports_nothing_heavy():
    heavy = {"pandas", "onnx", "tensorflow", "sklearn", "scipy", "matplotlib", "rich", "multiprocessing"}
    code = f"import sys, solvplug; solvplug.solubility('CCO'); print(set(sys.modules) & {heavy})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
