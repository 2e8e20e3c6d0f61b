import re
import shlex
import shutil
from pathlib import Path

from solvplug.formats.read import open_table

ROOT = Path(__file__).parents[2]


def test_the_tutorial_runs_and_ends_where_it_says(solvplug_cli, tmp_path, monkeypatch):
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    commands = [
        shlex.split(block.replace("\\\n", "")) for block in re.findall(r"```sh\n(.*?)```", page, re.S)
    ]
    first, second, third = (solvplug_cli(*command[1:]) for command in commands)

    assert {"heptane", "toluene"} <= {
        row["solvent_name"] for row in first.rows if row["caution"] == "too dilute"
    }
    assert {"water", "2-propanol"} <= {row["solvent_name"] for row in second.rows if not row["caution"]}
    assert third.exit_code == 0, third.stderr
    assert Path("examples/paracetamol_measured.csv").read_text() in page
    with open_table("screen.xlsx") as table:
        rows = [dict(zip(table.columns, row.cells, strict=True)) for row in table.rows]
    best = {row["solvent_name"]: row for row in rows[:2]}
    assert {(row["caution"], row["impurity_dissolved_percent"]) for row in best.values()} == {("", "100")}
    assert float(best["water"]["volumes_ml_g"]) < float(best["anisole"]["volumes_ml_g"]) / 2
