import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from rdkit import Chem

import solvplug

SMILES = ["CC(=O)Nc1ccc(O)cc1", "OC(=O)c1ccccc1"]


class Cell(str):
    """KNIME's chemistry cells are subclasses of str."""


def sdf_record(smiles):
    return Cell(Chem.MolToMolBlock(Chem.MolFromSmiles(smiles)) + ">  <batch>\nB-1\n\n$$$$\n")


@pytest.mark.parametrize("cell", [Cell, sdf_record, Chem.MolFromSmiles])
def test_the_page_s_script_gives_the_api_s_numbers(cell, monkeypatch):
    frame = pd.DataFrame({"id": [7, 8, 9], "Molecule": [*map(cell, SMILES), None]}, ["Row0", "Row1", "Row2"])
    knio = SimpleNamespace(
        input_tables=[SimpleNamespace(to_pandas=lambda: frame)],
        output_tables=[None],
        Table=SimpleNamespace(from_pandas=lambda table: table),
    )
    scripting = SimpleNamespace(io=knio)
    modules = {"knime": SimpleNamespace(scripting=scripting), "knime.scripting": scripting}
    for name, module in (modules | {"knime.scripting.io": knio}).items():
        monkeypatch.setitem(sys.modules, name, module)
    page = (Path(__file__).parents[2] / "docs/knime.md").read_text(encoding="utf-8")

    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})

    (output,) = knio.output_tables
    expected = solvplug.solubility(SMILES, ["water", "ethanol"]).to_dataframe()
    assert output.index.is_unique
    assert output["id"].tolist() == [7, 7, 8, 8, 9, 9]
    assert output["pred_log_s"][:4].tolist() == pytest.approx(expected["pred_log_s"].tolist(), abs=0.001)
    assert output["status"][4:].tolist() == ["failed", "failed"]
