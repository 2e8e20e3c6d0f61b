import csv
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from solvplug.chemprop.config import read_config
from solvplug.zoo.manifest import read_manifest


@pytest.fixture
def convert(solvplug_cli):
    return lambda flags: solvplug_cli("models", "import-chemprop", *flags.split(), "-o", "mine")


@pytest.fixture
def alone():
    """Copy a model out of its training folder, away from config.toml."""
    return lambda name: shutil.copy(f"{name}/model_0/best.pt", "alone.pt")


def chemprops(name, solute):
    with Path(name, "expected.csv").open() as file:
        return next(row for row in csv.DictReader(file) if row["solute"] == solute)


def test_a_training_folder_needs_no_options_to_work_in_solvation(convert, solvplug_cli):
    assert "predict, solvation" in convert("pair").stderr
    expected = chemprops("pair", "CS(C)=O")
    (row,) = solvplug_cli(
        "solvation", "--smiles", "C[S+](C)[O-]", "--solvent", expected["solvent"], "--model", "mine"
    ).rows
    assert float(row["pred_dg_kcal_mol"]) == pytest.approx(float(expected["dg_solv"]), abs=0.001)
    assert (row["model"], row["pred_dg_kcal_mol_low"]) == ("mine@1", "")
    assert solvplug_cli("models", "verify", "mine").exit_code == 0


def test_the_domain_is_that_of_the_training_table(convert, solvplug_cli):
    convert("pair")
    Path("in.csv").write_text(f"smiles,solvent\nCCO,water\nCCO,hexane\nCI,water\n{'C' * 30},water\n")
    rows = solvplug_cli("solvation", "in.csv", "--model", "mine").rows
    assert [row["status"] for row in rows] == ["ok", "extrapolated", "failed", "extrapolated"]


def test_solvent_first_with_temperature_and_another_descriptor(convert, solvplug_cli):
    convert("shared-with-temperature")
    manifest = read_manifest(Path("mine"))
    assert (manifest.input_columns, manifest.domain["log_s"].temperature_k) == (
        ["pressure"],
        (283.15, 333.15),
    )
    assert sorted(manifest.tensors) == ["encoder-0.onnx", "predictor.onnx"]
    rows = solvplug_cli("solubility", "queries.csv", "--model", "mine").rows
    row = next(row for row in rows if row["solute"] == "C1CCCCCCCCCCC1")
    expected = chemprops("shared-with-temperature", row["solute"])
    assert float(row["pred_log_s"]) == pytest.approx(float(expected["log_s"]), abs=0.001)


def test_options_stand_in_for_the_config_and_units_are_converted(convert, alone, solvplug_cli):
    alone("pair")
    assert "No config.toml was found" in convert("alone.pt --solvent-column 2 --unit kJ/mol").stderr
    expected = chemprops("pair", "C")
    (row,) = solvplug_cli(
        "solvation", "--smiles", "C", "--solvent", expected["solvent"], "--model", "mine"
    ).rows
    assert float(row["pred_dg_kcal_mol"]) == pytest.approx(float(expected["dg_solv"]) / 4.184, abs=0.001)
    assert row["status"] == "extrapolated" and "--training-data" in row["note"]


def test_a_model_of_one_solvent_refuses_others(convert, solvplug_cli):
    convert("atom-messages --target dg_solv --unit kcal/mol --solvent water")
    (row,) = solvplug_cli("solvation", "--smiles", "c1ccccc1", "--model", "mine").rows
    assert float(row["pred_dg_kcal_mol"]) == pytest.approx(
        float(chemprops("atom-messages", "C1=CC=CC=C1")["y"]), abs=0.001
    )
    assert (
        "only water"
        in solvplug_cli("solvation", "--smiles", "C", "--solvent", "THF", "--model", "mine").stderr
    )


def test_two_spellings_of_a_stereocentre_give_one_number(convert, solvplug_cli):
    spellings = ["C[C@H](N)C(=O)O", "N[C@@H](C)C(=O)O"]
    theirs = [float(chemprops("v1", smiles)["y"]) for smiles in spellings]
    assert abs(theirs[0] - theirs[1]) > 0.002
    convert("v1 --target dg_solv --unit kcal/mol --solvent water")
    rows = solvplug_cli(
        "solvation", "--smiles", spellings[0], "--smiles", spellings[1], "--model", "mine"
    ).rows
    assert rows[0]["pred_dg_kcal_mol"] == rows[1]["pred_dg_kcal_mol"] != ""


def test_unknown_roles_are_not_guessed(convert, alone, solvplug_cli):
    alone("pair")
    assert "give --solvent-column" in convert("alone.pt").stderr
    outcome = solvplug_cli("solvation", "--smiles", "C", "--model", "mine")
    assert outcome.exit_code == 1 and "--target" in outcome.stderr


def test_a_checkpoint_gets_its_names_from_the_config(convert):
    convert("checkpoint/model_0/checkpoints/last.ckpt")
    assert read_manifest(Path("mine")).featuriser["output_columns"] == ["y"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("default --target log_s --solvent water", "give --unit"),
        ("default --target log_s --unit kJ/mol --solvent water", "give --unit"),
        ("default --target log_s --unit ln(mol/L)", "give --solvent:"),
        ("default --target log_s --unit ln(mol/L) --solvent brine", "--solvent:"),
        ("multitask-ensemble --target dg_solv", "give --target-column"),
        ("classifier --target log_s", "a classifier cannot"),
        ("pair --solvent water", "--solvent is for a model of one molecule"),
        ("pair -s solute", "takes 2 of --smiles-columns"),
        ("shared-with-temperature --target log_s --descriptors-columns p 1/T(K)", "give --temperature-unit"),
        ("pair --training-data default/config.toml", "no column 'solute'"),
        ("pair --config train.csv", "is not the config.toml"),
        ("pair --name ../up", "cannot be a model's name"),
        ("pair --version 1.0", "cannot be a model's version"),
        ("default v1", "differ in featuriser mode"),
    ],
)
def test_a_bad_request_leaves_no_folder(convert, flags, message):
    before = set(Path().iterdir())
    outcome = convert(flags)
    assert outcome.exit_code == 1 and message in outcome.stderr
    assert set(Path().iterdir()) == before


def test_a_folder_with_files_is_not_written_over(solvplug_cli):
    assert "already exists" in solvplug_cli("models", "import-chemprop", "pair", "-o", "pair").stderr


def test_molecule_featurisers_are_refused_by_name(convert):
    with Path("pair/config.toml").open("a") as config:
        config.write("molecule-featurizers = [morgan_binary]\n")
    assert "--molecule-featurizers" in convert("pair").stderr


def test_a_config_of_an_older_release_and_from_windows():
    Path("config.toml").write_bytes(
        b"smiles-columns = [my solute, solvent]\r\ndata-path = x.csv\r\nadd-h = true\r\n"
    )
    config = read_config(Path("config.toml"))
    assert (config.smiles_columns, config.reading.flags) == (["my solute", "solvent"], ["--add-h"])


def test_importing_needs_no_training_library():
    code = (
        "import sys; sys.modules.update(dict.fromkeys('torch tensorflow sklearn pandas scipy'.split()));"
        "from solvplug.cli.main import cli; cli('models import-chemprop pair -o mine'.split())"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
