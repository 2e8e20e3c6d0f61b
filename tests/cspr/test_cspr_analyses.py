import csv

import numpy as np
import pytest
from rdkit.Chem import Crippen
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from solvplug.training.cspr import trainer
from solvplug.training.cspr.analyses import analyse
from solvplug.training.cspr.diagnostics import DescriptorTable, general_solubility_equation
from solvplug.training.family import Run
from solvplug.training.splits import assign_folds, fold_rows

SETTINGS = trainer.DEFAULTS | {"descriptors": "a,b,c", "trees": 10}


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_the_analyses_find_what_was_put_in_each_solvent(made_up, tmp_path):
    data = made_up(["O", "c1ccccc1"])
    data.batch.mp_c[:4] = np.nan
    report = analyse(data, SETTINGS, Run(), fold_rows(assign_folds(data, count=3)), tmp_path)
    for solvent in ("water", "benzene"):
        assert f"| {solvent} | c | a | 1.000 |" in report
        importance, left_out = (
            [row for row in read(tmp_path / name) if row["solvent"] == solvent]
            for name in ("importance.tsv", "leave_one_out.tsv")
        )
        assert importance[0]["descriptor"] == "MP"
        assert max(left_out, key=lambda row: float(row["rmse"]))["left_out"] == "MP"
    assert "| water | 44 |" in report  # the baseline's rows
    for name in ("correlation", "scree", "importance", "leave_one_out"):
        assert f"({name}.png)" in report
        assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_scree_and_correlation_agree_with_the_libraries(made_up):
    table = DescriptorTable.of(made_up(), "O", SETTINGS, [])
    np.testing.assert_allclose(table.scree(), PCA().fit(scale(table.x)).explained_variance_ratio_, atol=1e-9)
    np.testing.assert_allclose(table.r2, np.corrcoef(table.x.T) ** 2)


def test_a_constant_descriptor_correlates_with_nothing():
    table = DescriptorTable(["a", "b"], np.array([[1, 0.1], [2, 0.1], [4, 0.1]]), np.zeros(3), [])
    assert table.pruned() == {} and table.scree().tolist() == [1, 0]


def test_the_general_solubility_equation_has_no_melting_term_for_a_liquid(made_up):
    batch = made_up().take(np.array([5, 5])).batch
    batch.mp_c[:] = -40, 125
    liquid = 0.5 - Crippen.MolLogP(batch.solutes[0])
    assert general_solubility_equation(batch) == pytest.approx([liquid, liquid - 1])
