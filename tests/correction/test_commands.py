"""The commands, with the default model."""

import shutil
from pathlib import Path

import pytest
from pytest import approx

import solvplug

EXAMPLES = Path(__file__).parents[2] / "examples"
COMPOUND, MEASURED = EXAMPLES / "paracetamol.csv", EXAMPLES / "paracetamol_measured.csv"


def test_the_command_meets_the_measurements_and_agrees_with_python(solvplug_cli):
    solvents = ["water", "ethanol", "methanol"]
    options = [f"--solvent={name}" for name in solvents]
    rows = solvplug_cli("solubility", COMPOUND, *options, "--measured", MEASURED).rows
    mg_ml = [float(row["pred_mg_ml"]) for row in rows]
    assert mg_ml[:2] == approx([14, 151], rel=0.03)
    assert [row["measure_next"] for row in rows] == ["", "", "yes"]
    assert solvplug.solubility(COMPOUND, solvents, measured=MEASURED)["pred_mg_ml"] == mg_ml


@pytest.mark.parametrize("screen", ["dissolve", "crystallise", "extract"])
def test_a_screen_uses_the_file_and_reports_what_it_cannot(solvplug_cli, tmp_path, screen):
    path = tmp_path / "lab.csv"
    path.write_text(MEASURED.read_text() + "CC(=O)Nc1ccc(O)cc1,EtOAc,25,9\nc1ccccc1O,water,25,83\n")
    outcome = solvplug_cli("screen", screen, COMPOUND, "--solvent", "EtOAc", "--measured", path)
    assert "corrected by 3 measurements, 1 in this solvent" in outcome.rows[0]["note"]
    assert "lab.csv, line 5 not used: matches no compound of the input" in outcome.stderr


def test_workers_correct_and_report_as_one_process_does(solvplug_cli, tmp_path):
    library = tmp_path / "library.smi"
    library.write_text("c1ccccc1O\n" * 600 + "CC(=O)Nc1ccc(O)cc1\n")  # in the second chunk
    one, two = (solvplug_cli("solubility", library, "--measured", MEASURED, "--jobs", n) for n in (1, 2))
    assert (one.stdout, one.stderr) == (two.stdout, two.stderr)
    assert float(two.rows[-1]["pred_mg_ml"]) == approx(14, rel=0.03) and "not used" not in two.stderr


@pytest.mark.parametrize("target", [["-o"], ["--plot-format", "png", "--plot"]])
def test_the_measurements_are_never_overwritten(solvplug_cli, tmp_path, target):
    path = Path(shutil.copy(MEASURED, tmp_path))
    assert solvplug_cli("screen", "dissolve", COMPOUND, "--measured", path, *target, path).exit_code != 0
    assert path.read_text() == MEASURED.read_text()


def test_the_picture_shows_the_measurements(solvplug_cli, tmp_path):
    solvplug_cli("screen", "dissolve", COMPOUND, "--measured", MEASURED, "--plot", tmp_path / "a.svg")
    drawing = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "with measurements" in drawing and "<!-- measured -->" in drawing
