"""What comes out for each row, and in what shape, whatever the model."""

import pytest
from rdkit import Chem

pytestmark = pytest.mark.usefixtures("toy")
DG = "pred_dg_kcal_mol"


def column(outcome, name):
    return [row[name] for row in outcome.rows]


def test_a_bad_row_fails_alone_and_is_counted(solvplug_cli, table):
    outcome = solvplug_cli("solvation", table("id,smiles\nNA,CCO\n007,C1CC\n2E10,CCCN\nx,\n"))
    assert outcome.exit_code == 0
    assert column(outcome, "id") == ["NA", "007", "2E10", "x"]
    assert column(outcome, DG) == ["-3.100", "", "-4.100", ""]
    assert column(outcome, "status") == ["ok", "failed", "ok", "failed"]
    assert outcome.rows[3]["note"] == "no structure"
    assert outcome.stderr == "4 rows: 2 ok, 2 failed\n"


def test_rows_come_by_input_then_solvent_then_temperature(solvplug_cli):
    options = "--solvent EtOH --solvent water --solvent ethanol --temperature-c 5 --temperature-c 45"
    outcome = solvplug_cli("solubility", "--smiles", "c1ccccc1CC", "--smiles", "CCCC", *options.split())
    found = [(row["smiles"], row["solvent_name"], row["temperature_c"]) for row in outcome.rows]
    assert found == [
        (c, s, t) for c in ("c1ccccc1CC", "CCCC") for s in ("ethanol", "water") for t in ("5", "45")
    ]
    assert column(outcome, "pred_log_s")[:2] == ["-2.200", "-1.800"]


def test_each_molecule_reaches_the_model_once(solvplug_cli, toy, table):
    outcome = solvplug_cli("solvation", table("smiles\nCCO\nCCN\nCCO\nC1\n"), "--solvent", "all")
    [(_, batch)] = toy.batches
    assert (len(outcome.rows), len(batch), len(batch.solutes), len(batch.solvents)) == (384, 288, 2, 96)


def test_the_solvent_column_is_used_unless_solvents_are_given(solvplug_cli, table):
    path = table("Solute,Solvent\nCCO,hexanes\nCCO,EtOH/water\nCCO,\nCCO,ethnaol\nCCO,CO\n")
    outcome = solvplug_cli("solvation", path)
    assert column(outcome, DG) == ["-3.600", "", "", "", "-3.200"]
    for row, text in zip(
        outcome.rows, ["read as hexane", "only pure", "no solvent", "ethanol", ""], strict=True
    ):
        assert text in row["note"]
    assert column(solvplug_cli("solvation", path, "--solvent", "water"), DG) == ["-3.100"] * 5


def test_columns_are_chosen_by_name_or_number(solvplug_cli, table):
    path = table("a,b,c,d\nCCCCCCCC,methanol,308.15,100\n")
    options = "--smiles-column 1 --solvent-column b --temperature-k-column 3 --mp-column d"
    [row] = solvplug_cli("solubility", path, *options.split()).rows
    assert (row["solvent_name"], row["temperature_c"], row["pred_log_s"]) == ("methanol", "35", "-2.000")


def test_input_columns_are_kept_beside_new_ones_of_their_name(solvplug_cli, table):
    path = table(f"smiles,status,{DG}\nCCO,measured,-5.0\n")
    [row] = solvplug_cli("solvation", path).rows
    assert (row["status"], row[DG], row["status_2"], row[f"{DG}_2"]) == ("measured", "-5.0", "ok", "-3.100")
    [first] = solvplug_cli("solvation", path, "--results-first").rows
    assert first == row
    assert list(first) == list(row)[3:] + list(row)[:3]


def test_standard_input_with_cxsmiles(solvplug_cli):
    outcome = solvplug_cli("solvation", "-", stdin="CC(=O)O acetic acid\nC[C@H](N)CO |&1:1| rac amine\n")
    assert column(outcome, "name") == ["acetic acid", "rac amine"]
    assert column(outcome, DG) == ["-4.100", "-5.100"]


def test_sdf_out_and_in_again_keeps_every_structure_as_drawn(solvplug_cli, table, tmp_path):
    path = table("id,smiles\na,CCO\nb,CC(=O)[O-].[Na+]\nc,C1CC\n")
    solvplug_cli("solvation", path, "--salts", "parent", "-o", tmp_path / "out.sdf")
    molecules = list(Chem.SDMolSupplier(str(tmp_path / "out.sdf")))
    assert [Chem.MolToSmiles(mol) for mol in molecules] == ["CCO", "CC(=O)[O-].[Na+]", ""]
    assert [mol.GetProp(DG) for mol in molecules] == ["-3.100", "-4.100", ""]
    assert column(solvplug_cli("solvation", tmp_path / "out.sdf"), "status_2") == ["ok", "failed", "failed"]


def test_a_table_made_from_an_sdf_has_its_structures(solvplug_cli, table):
    blocks = [Chem.MolToMolBlock(Chem.AddHs(Chem.MolFromSmiles(smiles))) for smiles in ("OCC", "CN.Cl", "")]
    outcome = solvplug_cli("solvation", table("$$$$\n".join(blocks), "input.sdf"))
    assert column(outcome, "smiles") == ["CCO", "CN.Cl", ""]
    assert column(outcome, "status") == ["ok", "failed", "failed"]


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("smiles\nCCO\nC1CC\n", "solvation --strict", "line 3: not a valid SMILES"),
        ("smiles\nC1CC\nC1CCC\n", "solvation", "every row failed"),
        ("id,smiles\n", "solvation", "no rows"),
        ("a,b\n1,2\n", "solvation", "--smiles-column"),
        ("smiles\nCCO\n", "solvation --solvent etanol", "did you mean ethanol"),
        ("smiles\nCCO\n", "solvation --solvent brine", "only pure solvents"),
        ("smiles\nCCO\n", "solvation --smiles CCO", "either INPUT"),
        ("smiles,s\nCCO,O\n", "solvation --solvent O --solvent-column s", "not both"),
        ("smiles\nCCO\n", "solubility --temperature-c 298", "kelvin"),
        ("smiles\nCCO\n", "solubility --temperature-c nan", "outside the limits"),
        ("smiles,temperature\nCCO,40\n", "solubility", "°C or K"),
        ("smiles\nCCO\n", "partition --solvent water", "both phases"),
    ],
)
def test_an_error_names_its_cause_and_spares_an_older_output(solvplug_cli, table, text, arguments, message):
    output = table("older", "out.csv")
    outcome = solvplug_cli(*arguments.split(), table(text), "-o", output)
    assert outcome.exit_code != 0
    assert message in outcome.stderr
    assert output.read_text() == "older"
    assert len(list(output.parent.iterdir())) == 2


def test_the_input_is_never_the_output(solvplug_cli, table):
    path = table("smiles\nCCO\n")
    assert "also an input" in solvplug_cli("solvation", path, "-o", path).stderr
    assert path.read_text() == "smiles\nCCO\n"


def test_solvents_version_and_help(solvplug_cli):
    rows = solvplug_cli("solvents").rows
    assert (len(rows), rows[2]["name"], rows[2]["bp_c"]) == (96, "ethanol", "78")
    assert solvplug_cli("--version").stdout.startswith("solvplug 0.")
    assert "partition" in solvplug_cli("--help").stdout


def test_a_structure_in_place_of_a_file_gets_a_hint(solvplug_cli):
    assert "goes after --smiles" in solvplug_cli("solvation", "CC(=O)O").stderr


def test_a_part_in_which_every_row_fails_can_be_allowed(toy, solvplug_cli, table):
    path = table("smiles\nC1CC\nCC(=O)[O-].[Na+]\n")
    assert solvplug_cli("solvation", path).exit_code == 1
    allowed = solvplug_cli("solvation", path, "--allow-all-failed")
    assert (allowed.exit_code, [row["status"] for row in allowed.rows]) == (0, ["failed"] * 2)
    assert solvplug_cli("solvation", table("smiles\n"), "--allow-all-failed").exit_code == 1
