import csv
import shutil
from pathlib import Path

import pytest

from benchmarks.chemprop_parity.compare import TOLERANCE, largest_difference, model_paths, predict_arguments
from benchmarks.chemprop_parity.kinds import KINDS
from solvplug.tasks import workers
from solvplug.tasks.stand_in.networks import NetworkScorer


def read(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def numbers(rows, column):
    return [float(row[column]) for row in rows]


def chemprops(kind, column):
    return pytest.approx(numbers(read(f"{kind}/expected.csv"), column), abs=TOLERANCE)


@pytest.fixture
def predict(solvplug_cli):
    def run(flags, text=None):
        if text is not None:
            Path("in.csv").write_text(text)
        source = "queries.csv" if text is None else "in.csv"
        return solvplug_cli("predict", "-i", source, "-o", "out.csv", "--model-paths", *flags.split())

    return run


@pytest.mark.parametrize("name", [name for name, kind in KINDS.items() if kind.in_tests])
def test_the_output_is_chemprops(solvplug_cli, name):
    assert solvplug_cli(*predict_arguments(name, model_paths(name), "found.csv")).exit_code == 0
    assert largest_difference(Path(name, "expected.csv"), Path("found.csv"), 5) <= TOLERANCE
    theirs, ours = Path(name, "expected_individual.csv"), Path("found_individual.csv")
    assert ours.exists() == theirs.exists() == ("ensemble" in name)
    if ours.exists():
        assert largest_difference(theirs, ours, 5) <= TOLERANCE


def test_a_folder_is_an_ensemble_and_so_is_its_import(predict, solvplug_cli):
    solvplug_cli("models", "import-chemprop", "mve-ensemble", "-o", "imported")
    solvplug_cli("models", "pack", "imported", "-o", "x.dat")
    for model in ("mve-ensemble", "imported", "x.dat"):
        assert predict(f"{model} --uncertainty-method mve").exit_code == 0
        assert largest_difference(Path("mve-ensemble/expected.csv"), Path("out.csv"), 5) <= TOLERANCE


def test_default_output_name_and_files_of_any_name(solvplug_cli):
    shutil.copy("default/model_0/best.pt", "model.dat")
    shutil.copy("queries.csv", "default/table.dat")
    solvplug_cli(
        "predict", "--test-path", "default/table.dat", "--model-path", "model.dat", "-b", "8", "-n", "0"
    )
    assert numbers(read("default/table_preds.csv"), "y") == chemprops("default", "y")


@pytest.mark.parametrize(("name", "column"), [("atom-messages", "y"), ("shared-with-temperature", "log_s")])
def test_flags_that_are_left_out_come_from_the_training_run(predict, name, column):
    predict(name)
    assert numbers(read("out.csv"), column) == chemprops(name, column)


def test_bad_rows_are_blank_and_the_rest_are_unchanged(predict):
    bad = ["C1CC", "", "CCC O", "CCl₄", "C" * 30_000, "C" * 501, "c1ccnc1"]
    outcome = predict(
        "default", "id,smiles\n007,O\n" + "".join(f"NA,{text}\n" for text in bad) + "2E10, C \n"
    )
    rows = read("out.csv")
    assert outcome.exit_code == 0
    assert [row["id"] for row in rows] == ["007", *["NA"] * len(bad), "2E10"]
    assert [row["y"] for row in rows[1:-1]] == [""] * len(bad)
    assert numbers([rows[0], rows[-1]], "y") == pytest.approx(
        numbers(read("default/expected.csv")[:2], "y"), abs=TOLERANCE
    )
    reasons = ["ring is not closed", "no structure", "space", "subscript four", "limit", "limit", "aromatic"]
    for line, (message, reason) in enumerate(zip(outcome.stderr.splitlines(), reasons, strict=False), 3):
        assert message.startswith(f"line {line}: ") and reason in message


def test_a_missing_or_absurd_descriptor_gives_no_number(predict):
    rows = "".join(f"CCO,O,1,{cell}\n" for cell in ("300", "", "warm", "1e300"))
    outcome = predict("shared-with-temperature", "solute,solvent,pressure,temperature_k\n" + rows)
    assert [bool(row["log_s"]) for row in read("out.csv")] == [True, False, False, False]
    assert "line 3: the descriptor 'temperature_k' is empty" in outcome.stderr


def test_measurements_that_chemprop_would_overwrite_are_kept(predict):
    predict("default", "smiles,y,id\nO,1.50,a\n")
    (row,) = read("out.csv")
    assert list(row) == ["smiles", "y", "id", "y_input"]
    assert row["y_input"] == "1.50"
    assert float(row["y"]) == pytest.approx(float(read("default/expected.csv")[0]["y"]), abs=TOLERANCE)


@pytest.mark.parametrize("first", ["O", "not-a-smiles"])
def test_without_a_header_no_row_is_lost(predict, first):
    predict("default --no-header-row", f"{first},a\nCCO,b\nCCC,c\n")
    assert [(row["0"], row["1"]) for row in read("out.csv")] == [(first, "a"), ("CCO", "b"), ("CCC", "c")]


def test_drop_extra_columns(predict):
    predict("pair -s solute solvent --drop-extra-columns")
    assert list(read("out.csv")[0]) == ["solute", "solvent", "dg_solv"]


def test_chunks_and_workers_change_nothing(predict, monkeypatch):
    monkeypatch.setattr(NetworkScorer, "chunk_rows", 1)
    monkeypatch.setattr(workers, "SECONDS_ALONE", 0)
    predict("pair -n 1")
    assert numbers(read("out.csv"), "dg_solv") == chemprops("pair", "dg_solv")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("default --calibration-method zscaling", "--calibration-method is not supported"),
        ("default -r reaction", "-r is not supported"),
        ("default --descriptors-path x.npz", "--descriptors-columns"),
        ("default --accelerator gpu", "'gpu' is not one of"),
        ("default --uncertainty-method dropout", "'dropout' is not one of"),
        ("default --uncertainty-method mve", "does not fit"),
        ("default --uncertainty-method ensemble", "more than one model"),
        ("default --multi-hot-atom-featurizer-mode V1", "mode is v2, not v1"),
        ("default --add-h", "trained without --add-h"),
        ("default --descriptors-columns pressure", "takes 0 of --descriptors-columns"),
        ("default -s nothing", "no column 'nothing'"),
        ("default -s pressure", "every row failed"),
        ("default -o out.pkl", "does not write .pkl"),
        ("default -o queries.csv", "also an input"),
        ("default -o default/model_0/best.pt --output-format csv", "also an input"),
        ("pair -s solvent solute", "trained on: solute solvent"),
        ("pair -s solute", "takes 2 of --smiles-columns"),
        ("default pair", "differ in molecules per row"),
        ("nothing.pt", "no model, folder or file called 'nothing.pt'"),
    ],
)
def test_what_cannot_be_honoured_is_an_error_and_writes_nothing(predict, flags, message):
    Path("out.csv").write_text("earlier")
    outcome = predict(flags)
    assert outcome.exit_code != 0 and message in outcome.stderr
    assert Path("out.csv").read_text() == "earlier"


def test_a_model_of_another_family_gives_its_own_commands_numbers(predict, solvplug_cli):
    outcome = predict("joint -s a b", "a,b\nCCO,CCCCCC\nC1CC,O\n")
    (own,) = solvplug_cli("solvation", "--smiles", "CCO", "--solvent", "hexane", "--model", "joint").rows
    assert [row["dg_solv"] for row in read("out.csv")] == [own["pred_dg_kcal_mol"], ""]
    assert "line 3: not a valid SMILES" in outcome.stderr
