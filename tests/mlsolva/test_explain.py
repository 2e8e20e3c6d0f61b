import pytest
from rdkit import Chem

import solvplug

PARACETAMOL = "CC(=O)Nc1ccc(O)cc1"
GRAPH_MODELS = ["joint", "mlsolva-gcn"]
MODELS = [*GRAPH_MODELS, "mlsolva-bilm"]


def shares(*arguments, **options):
    return solvplug.explain(*arguments, **options)["contribution_kcal_mol"]


@pytest.mark.parametrize("model", MODELS)
def test_contributions_add_up_to_the_prediction(model):
    result = solvplug.explain(PARACETAMOL, "ethanol", model=model)
    [total] = solvplug.solvation(PARACETAMOL, "ethanol", model=model)["pred_dg_kcal_mol"]
    assert result["atom"] == list(range(1, 12))
    assert "".join(result["element"]) == "CCONCCCCOCC"
    assert set(result["pred_dg_kcal_mol"]) == {total}
    assert sum(result["contribution_kcal_mol"]) == pytest.approx(total, abs=0.006)


@pytest.mark.parametrize("model", MODELS)
def test_atoms_keep_the_order_of_the_input(model):
    forward = shares("CCCCCN", model=model)
    assert shares("NCCCCC", model=model) == pytest.approx(forward[::-1], abs=0.0011)
    assert shares(Chem.AddHs(Chem.MolFromSmiles("CCCCCN")), model=model) == pytest.approx(forward, abs=0.0011)
    assert sum(forward[-2:]) < sum(forward[:2]) - 1


@pytest.mark.parametrize("model", GRAPH_MODELS)
def test_symmetric_atoms_get_equal_shares(model):
    benzene, phenol = shares("c1ccccc1", model=model), shares("Oc1ccccc1", model=model)
    assert benzene == pytest.approx([benzene[0]] * 6, abs=0.0011)
    assert phenol[2:4] == pytest.approx(phenol[:4:-1], abs=0.0011)


def test_against_gives_the_difference_between_two_solvents():
    result = solvplug.explain("CCCCCO", "hexane", against="water")
    hexane, water = shares("CCCCCO", "hexane"), shares("CCCCCO", "water")
    differences = result["contribution_kcal_mol"]
    assert differences == pytest.approx([a - b for a, b in zip(hexane, water, strict=True)], abs=0.002)
    assert differences[0] < 0 < differences[-1]
    row = result[0]
    assert row["against_name"] == "water"
    assert row["pred_ddg_kcal_mol"] == pytest.approx(sum(differences), abs=0.005)
    assert row["pred_ddg_kcal_mol_low"] < row["pred_ddg_kcal_mol"] < row["pred_ddg_kcal_mol_high"]


def test_remarks_on_the_second_solvent_are_kept_and_none_is_repeated():
    row = solvplug.explain("CC(=O)[O-]", "ethanol", against="CCCCCCCCCCCCCCCCCCS")[0]
    assert row["status"] == "extrapolated"
    assert row["note"].count("drawn as an ion") == 1


def test_a_bad_compound_keeps_one_row_in_its_place(solvplug_cli):
    table = "id,smiles,solvent\na,CO,water\nb,C1CC,water\nc,CN,brine\nd,O,ethanol\n"
    rows = solvplug_cli("explain", "-", stdin=table).rows
    assert [(row["id"], row["atom"], row["status"] == "failed") for row in rows] == [
        ("a", "1", False),
        ("a", "2", False),
        ("b", "", True),
        ("c", "", True),
        ("d", "1", False),
    ]
    assert rows[2]["contribution_kcal_mol"] == ""


def test_pictures_name_the_compound_and_show_its_atoms(solvplug_cli, tmp_path):
    atoms, pairs = tmp_path / "atoms.svg", tmp_path / "pairs.svg"
    table = "name,smiles\n$x^ <b>,CCO\nwater,O\n"
    options = ["--solvent", "methanol", "--plot", atoms, "--interaction-plot", pairs]
    assert solvplug_cli("explain", "-", *options, stdin=table).exit_code == 0
    assert all(text in atoms.read_text() for text in ("$x^ &lt;b&gt;", "CH₃", "methanol: −"))
    assert all(text in pairs.read_text() for text in ("O3", "Atoms of CO"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--smiles", "CO", "--against", "H2O"], "both solvents are water"),
        (["--smiles", "CO", "--against", "all"], "takes one solvent"),
        (["--smiles", "CO", "--plot", "a.jpg"], "end its name in .png"),
        (["--smiles", "CO", "--plot", "a.png", "--interaction-plot", "./a.png"], "two outputs"),
        (["--smiles", "CO", "--model", "chemprop-dmpnn"], "no vectors for single atoms"),
        (["--smiles", "C1C", "--plot", "a.png"], "ring is not closed"),
        (["in.smi", "--plot", "in.smi", "--plot-format", "png"], "is also an input"),
    ],
)
def test_refusals_leave_no_file(solvplug_cli, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.smi").write_text("CO\n")
    outcome = solvplug_cli("explain", *options)
    assert outcome.exit_code == 1
    assert message in outcome.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("in.smi", "CO\n")]
