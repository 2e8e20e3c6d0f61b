import csv
import json

import pytest

import solvplug
from solvplug.zoo.release import verify

LINE = ("--family", "cspr", "--method", "mlr", "--descriptors", "a,b")
SETTINGS = {"method": "mlr", "descriptors": "a,b"}


def read(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_a_trained_model_predicts_with_its_domain_and_interval(solvplug_cli, series, save, tmp_path):
    table = save([*series, series[0] | {"smiles": "C1CC"}, series[1] | {"log_s": ""}])
    folder, packed, rows, plot = (tmp_path / name for name in ("mine/2", "m.dat", "rows.csv", "plot.dat"))
    outputs = "-o", folder, "--packed", packed, "--predictions", rows, "--plot", plot
    done = solvplug_cli("train", table, *LINE, "--solvent", "ethanol", *outputs)
    assert (
        done.exit_code == 0 and "2 of 66 rows" in done.stderr and "line 67: no measured value" in done.stderr
    )
    assert done.rows[0]["rows"] == "64" and 0.07 < float(done.rows[0]["rmse"]) < 0.13
    assert [row["status"] for row in read(rows)] == ["ok"] * 64 + ["failed"] * 2
    assert plot.read_bytes().startswith(b"\x89PNG") and verify(folder) > 0
    assert done.rows[0]["rmse"] in (folder / "card.md").read_text(encoding="utf-8")

    new = save([{"smiles": s, "a": 6, "b": 5} for s in ("CCC(C)CCC(N)=O", "CCCCCBr")], "new.csv")
    good, unknown = solvplug_cli("solubility", new, "--solvent", "ethanol", "--model", packed).rows
    assert good["model"] == "mine@2" and float(good["pred_log_s"]) == pytest.approx(-2, abs=0.05)
    assert 0.12 < float(good["pred_log_s_high"]) - float(good["pred_log_s"]) < 0.25
    assert unknown["status"] == "failed" and "Br" in unknown["note"]


def test_a_model_that_learned_nothing_says_so(solvplug_cli, series, save, tmp_path):
    chessboard = [row | {"log_s": (row["a"] + row["b"]) % 2} for row in series]
    for name, rows, warned in (("useless", chessboard, True), ("useful", series, False)):
        done = solvplug_cli("train", save(rows), *LINE, "-o", tmp_path / name)
        for text in (done.stderr, (tmp_path / name / "card.md").read_text(encoding="utf-8")):
            assert ("no better than the mean" in text) == warned


def test_test_rows_do_not_touch_the_model(series, save, tmp_path):
    hashes = []
    for shift in (0, 2):
        rows = [row | {"set": "train"} for row in series[8:]]
        rows += [row | {"log_s": row["log_s"] - shift, "set": "test"} for row in series[:4]]
        rows += [row | {"log_s": row["log_s"] - shift, "set": "val"} for row in series[4:8]]
        model = solvplug.train(
            save(rows), "cspr", tmp_path / f"m{shift}", settings=SETTINGS, splits_column="set"
        )
        assert model.evaluation.metrics["test"]["mae"] == pytest.approx(shift, abs=0.15)
        hashes.append((model.manifest.files["reference.json"], model.manifest.calibration))
    assert hashes[0] == hashes[1]


def test_chemprops_options(solvplug_cli, series, save):
    rows = [
        {"x": row["smiles"], "in": "toluene", "y": row["log_s"], "a": row["a"], "b": row["b"]}
        for row in series
    ]
    columns = "--smiles-columns", "x", "in", "--target-columns", "y", "--quantity", "log_s"
    done = solvplug_cli(
        "evaluate", "-i", save(rows), *columns, *LINE, "--predictions", "-", "-o", save(rows, "m.csv")
    )
    assert {row["solvent_name"] for row in done.rows} == {"toluene"} and len(done.rows) == 64


def test_the_default_split_is_not_flattered_by_repeats(series, save):
    table = save([row | {"log_s": -(number * 7 % 5)} for number, row in enumerate(series)] * 4)
    settings = {"method": "extratrees", "descriptors": "a,b", "trees": 5}
    default, random = (
        solvplug.evaluate(table, family="cspr", settings=settings, **split).metrics["cross-validation"]["mae"]
        for split in ({}, {"split": "random"})
    )
    assert random < 0.2 and default > 1


def test_search_report_and_seed(solvplug_cli, series, save, tmp_path):
    search = "--family", "cspr", "--method", "svm", "--descriptors", "a,b", "--trials", 3, "--folds", 2
    first, again, other = (
        solvplug_cli("evaluate", save(series), *search, "--seed", seed, "--report", tmp_path / "r.md")
        for seed in (1, 1, 2)
    )
    assert first.stdout == again.stdout != other.stdout and "Training 26 models" in first.stderr
    assert "its own search of 3 trials" in (tmp_path / "r.md").read_text(encoding="utf-8")


def test_given_folds_are_used_but_cannot_narrow_the_intervals(solvplug_cli, series, save, tmp_path):
    table = save([row | {"k": fold} for fold in (0, 7) for row in series])
    scored = solvplug_cli("evaluate", table, *LINE, "--splits-column", "k")
    assert [row["subset"] for row in scored.rows] == ["cross-validation", "fold 0", "fold 7"]
    assert "64 solutes on both sides" in scored.stderr
    trained = solvplug_cli("train", table, *LINE, "--splits-column", "k", "-o", tmp_path / "m")
    assert trained.exit_code == 1 and "too narrow" in trained.stderr


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (19, (), "too little data: cspr needs at least 20 different solutes"),
        (64, ("--set", "colour=red"), "no setting 'colour'"),
        (64, ("--set", "trees=many"), "positive whole number"),
        (64, ("--trials", "2"), "no free setting"),
        (64, ("--name", "a b"), "--name"),
        (64, ("--quantity", "dg_kcal_mol", "--target-columns", "log_s"), "not solvation free energy"),
        (64, ("--predictions", "table.csv"), "also an input"),
        (64, ("--packed", "table.csv"), "also an input"),
        (64, ("--plot", "x.png", "--card", "x.png"), "two outputs"),
        (64, ("--plot", "missing/x.png"), "folder is missing"),
        (64, ("--card", "m/card.md"), "beside it"),
        (64, ("-o", "."), "already exists"),
    ],
)
def test_a_refusal_leaves_nothing_behind(solvplug_cli, series, save, monkeypatch, count, options, message):
    table = save(series[:count])
    before = table.read_bytes()
    monkeypatch.chdir(table.parent)
    done = solvplug_cli("train", table, *LINE, "-o", "m", *options)
    assert done.exit_code == 1 and message in done.stderr
    assert list(table.parent.iterdir()) == [table] and table.read_bytes() == before


def test_twenty_solutes_from_standard_input_are_enough(solvplug_cli, series, save, tmp_path):
    done = solvplug_cli("train", "-", *LINE, "-o", tmp_path / "m", stdin=save(series[:20]).read_text())
    assert done.exit_code == 0
    assert json.loads((tmp_path / "m" / "manifest.json").read_bytes())["domain"]["log_s"]["solvents"] == ["O"]
