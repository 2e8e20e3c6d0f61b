import subprocess
import sys

import pandas as pd
import pytest

import solvplug
from solvplug import SolvplugError
from solvplug.tasks import measured
from tests.toy_model import ToyModel


def evaluate(rows, columns, **options):
    return solvplug.evaluate(pd.DataFrame(rows, columns=columns.split(",")), ToyModel(), **options)


def test_figures_rows_and_outliers():
    rows = [
        ("CCCO", -4.1),
        ("C1CC", -1),
        ("CCCCO", -5.5),
        ("CCCCC(=O)O", -9.1),
        ("CCO", "<-3"),
        ("CCN", -999),
    ]
    result = evaluate(rows, "smiles,dG_solv")
    assert {key: result.metrics["all"][key] for key in ("rows", "mae", "percent_in_interval")} == {
        "rows": 3,
        "mae": 0.8,
        "percent_in_interval": 66.7,
    }
    assert result.predictions["status"] == ["ok", "failed", "ok", "ok", "failed", "failed"]
    assert "not a number" in result.predictions[4]["note"] and "plausible" in result.predictions[5]["note"]
    (outlier,) = result.outliers.to_dataframe().itertuples()
    assert (outlier.Index, outlier.error, outlier.functional_groups) == (3, 2.0, "carboxylic acid")


def test_predictions_are_those_of_the_solubility_function():
    columns = ["smiles", "solvent", "temperature_c", "mp_c", "logS"]
    frame = pd.DataFrame([("CC(N)=O", "EtOH", 40, 80, -1), ("NC(N)=O", "THF", 10, None, -2)], columns=columns)
    scored, predicted = solvplug.evaluate(frame, ToyModel()), solvplug.solubility(frame, model=ToyModel())
    for column in ("pred_log_s", "pred_log_s_low", "status", "note"):
        assert scored.predictions[column] == predicted[column]


@pytest.mark.parametrize(
    ("column", "cell", "options", "output", "expected"),
    [
        ("dG (kJ/mol)", "-41.84", {}, "measured_dg_kcal_mol", -10),
        ("Solubility (mg/mL)", "12,212 mg/mL", {}, None, "ambiguous"),
        ("Solubility (mg/mL)", "12.21 mg/mL", {}, "measured_log_s", -1),
        ("mg_ml", "0", {}, None, "no logarithm"),
        ("mg_ml_solvent", "1221.2", {}, "measured_log_s", 0.694),
        ("logS", "35", {}, None, "another unit"),
        ("x", "−1,5", {"target_column": "x", "quantity": "log_p"}, "measured_log_p", -1.5),
        ("x", "1", {"target_column": "x"}, None, "give --quantity"),
        ("solubility", "1", {}, None, "--target-columns"),
        ("mp_c", "121-123", {"quantity": "mp_c"}, "measured_mp_c", 122),
        ("mp_c", "122", {}, None, "found no column"),
    ],
)
def test_units_are_converted_or_refused_but_never_guessed(column, cell, options, output, expected):
    arguments = [("OC(=O)c1ccccc1", cell)], f"smiles,{column}"
    if output:
        assert evaluate(*arguments, **options).predictions[output] == [expected]
    else:
        with pytest.raises(SolvplugError, match=expected):
            evaluate(*arguments, **options)


def test_two_measured_properties_need_a_choice():
    with pytest.raises(SolvplugError, match="'logS' and 'logP' each hold"):
        evaluate([("CCCO", 1, 1)], "smiles,logS,logP")


def test_options_never_relabel_a_measurement():
    rows, columns = (
        [("CCCO", "water", 25, -4), ("CCCO", "MeOH", 25, -4), ("CCN", "MeOH", 60, -4)],
        "smiles,solvent,temp_c,dG",
    )
    notes = evaluate(rows, columns, solvent="methanol").predictions["note"]
    assert "--solvent leaves out" in notes[0] and notes[1] == "" and "not measured near 25" in notes[2]
    with pytest.raises(SolvplugError, match="leave out --temperature-c"):
        evaluate(rows, columns, temperature_c=25)
    with pytest.raises(SolvplugError, match="its one solvent"):
        evaluate([("CCCO", -4)], "smiles,dG", solvent=["water", "ethanol"])


def test_test_rows_make_the_headline():
    result = evaluate([("CCCO", -4.1, "Train"), ("CCCO", -6.1, "TEST")], "smiles,dG,set", splits_column="set")
    assert [(label, figures["mae"]) for label, figures in result.metrics.items()] == [
        ("test", 2),
        ("train", 0),
    ]


def test_the_row_limit(monkeypatch):
    monkeypatch.setattr(measured, "MAX_ROWS", 2)
    assert evaluate([("CCO", -3)] * 2, "smiles,dG").metrics["all"]["rows"] == 2
    with pytest.raises(SolvplugError, match="limit of 2 rows"):
        evaluate([("CCO", -3)] * 3, "smiles,dG")


def test_scoring_needs_no_extra(save):
    path = save([{"smiles": "CCCO", "dG": -9}])
    script = f"""
import sys, solvplug, solvplug.cli.evaluate
from solvplug.training.reports import report
from tests.toy_model import ToyModel
report(solvplug.evaluate({str(path)!r}, ToyModel()))
print(sorted({{"sklearn", "scipy", "pandas", "tensorflow", "optuna", "matplotlib"}} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_rows_and_outliers_of_a_long_table_keep_their_own_cells():
    # The toy model gives propanol -4.1 and butanol -5.1; every second row is off, the last by most.
    rows = [("CCCCO", -6.2 - i / 1000, i) if i % 2 else ("CCCO", -4.1, i) for i in range(2500)]
    result = evaluate(rows, "smiles,dG_solv,id")
    for found, ids in ((result.predictions, range(2500)), (result.outliers, range(2499, 0, -2))):
        frame = found.to_dataframe()
        assert list(frame.index) == list(frame["id"]) == list(map(int, found["id"])) == list(ids)
        assert list(frame["measured_dg_kcal_mol"]) == pytest.approx(list(frame["dG_solv"]))


def test_no_outliers_is_an_empty_table_with_its_columns():
    outliers = evaluate([("CCCO", -4.1)], "smiles,dG_solv").outliers.to_dataframe()
    assert outliers.empty and {"smiles", "error", "functional_groups"} <= set(outliers.columns)
