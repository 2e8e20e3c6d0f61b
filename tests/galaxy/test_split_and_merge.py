from pathlib import Path

import pytest

DATA = Path(__file__).parents[2] / "tools/test-data"


@pytest.mark.parametrize("file", ["compounds.csv", "compounds.sdf"])
@pytest.mark.parametrize("parts", [2, 50])
def test_predicting_in_parts_gives_the_table_of_one_run(file, parts, solvplug_cli, tmp_path):
    library = tmp_path / "library.dat"
    library.write_bytes((DATA / file).read_bytes())
    options = ["--model", "mlsolva-gcn", "--results-first", "--allow-all-failed"]
    files = solvplug_cli("split", library, "--parts", parts, "-o", tmp_path / "parts").stdout.splitlines()
    whole = solvplug_cli("solvation", library, *options)
    assert files == sorted(files)
    assert len(files) == min(parts, len(whole.rows))
    for part in files:
        assert solvplug_cli("solvation", part, *options, "-o", f"{part}.tsv").exit_code == 0
    assert solvplug_cli("merge", *(f"{part}.tsv" for part in files)).stdout == whole.stdout


def test_merge_matches_columns_by_name(solvplug_cli, tmp_path):
    (tmp_path / "a.csv").write_text("smiles,id\nCCO,007\n")
    (tmp_path / "b.csv").write_text("id,lot,smiles\nNA,x,CC#N\n")
    merged = solvplug_cli("merge", tmp_path / "a.csv", tmp_path / "b.csv")
    assert merged.stdout == "smiles\tid\tlot\nCCO\t007\t\nCC#N\tNA\tx\n"


def test_merge_never_writes_over_an_input(solvplug_cli, tmp_path):
    table = tmp_path / "a.csv"
    table.write_text("smiles,id\nCCO,007\n")
    assert solvplug_cli("merge", table, table, "-o", table).exit_code == 1
    assert table.read_text() == "smiles,id\nCCO,007\n"


def test_split_refuses_a_damaged_record_and_a_folder_in_use(solvplug_cli, tmp_path):
    cut = tmp_path / "cut.sdf"
    cut.write_text((DATA / "compounds.sdf").read_text().rpartition("M  END")[0])
    damaged = solvplug_cli("split", cut, "--parts", 2, "-o", tmp_path / "parts")
    assert damaged.exit_code == 1
    assert "mend line" in damaged.stderr
    assert not (tmp_path / "parts").exists()
    assert "is in use" in solvplug_cli("split", DATA / "compounds.csv", "--parts", 2, "-o", tmp_path).stderr
