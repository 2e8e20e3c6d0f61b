"""SMILES, InChI, SDF and MOL files."""

import pytest
from rdkit import Chem

from solvplug.errors import SolvplugError
from solvplug.formats import limits
from solvplug.formats.read import open_table

ETHANOL = "InChI=1S/C2H6O/c1-2-3/h3H,2H2,1H3"


@pytest.fixture(params=["named", "dat"])
def read(request, tmp_path):
    def read(text, ending):
        path = tmp_path / f"in.{ending if request.param == 'named' else 'dat'}"
        path.write_bytes(text.encode())
        with open_table(path) as table:
            return table.columns, list(table.rows)

    return read


@pytest.mark.parametrize(
    ("text", "columns", "cells"),
    [
        ("CC(=O)O acetic acid\nCC#N\n", "smiles,name", [["CC(=O)O", "acetic acid"], ["CC#N", ""]]),
        ("CCO\t\nCCN\t\n", "smiles", [["CCO"], ["CCN"]]),
        ("CCO\tethyl alcohol\t7\n", "smiles,name,column_3", [["CCO", "ethyl alcohol", "7"]]),
        ("CCC O\ta\nCCO\tb\n", "smiles,name", [["CCC O", "a"], ["CCO", "b"]]),
        ("# from the store\n  CCO   2,4-x; y\n", "smiles,name", [["CCO", "2,4-x; y"]]),
        ("SMILES Name\nCC(=O)O acetic acid\n", "SMILES,Name", [["CC(=O)O", "acetic acid"]]),
        ("SMILES Compound name\nCCO ethanol\n", "SMILES,Compound name", [["CCO", "ethanol"]]),
        (
            "smiles name mp_c\nCC(=O)O acetic acid 17\n",
            "smiles,name,mp_c",
            [["CC(=O)O", "acetic acid", "17"]],
        ),
        ("smiles id solvent\nCCO 1 dibutyl ether\n", "smiles,id,solvent", [["CCO", "1", "dibutyl ether"]]),
        ("C[C@H](N)CO |&1:1| rac amine\n", "smiles,name", [["C[C@H](N)CO |&1:1|", "rac amine"]]),
        ("C[C@H](N)CO |&1:1,2|\n", "smiles", [["C[C@H](N)CO |&1:1,2|"]]),
        ("CCO a\nCCl₄ b\nCCN c\n", "smiles,name", [["CCO", "a"], ["CCl₄", "b"], ["CCN", "c"]]),
        ("CCl₄ b\nCCO a\nCCN c\n", "smiles,name", [["CCl₄", "b"], ["CCO", "a"], ["CCN", "c"]]),
        (f"{ETHANOL} an alcohol\nAuxInfo=1/0/N:1\n", "inchi,name", [[ETHANOL, "an alcohol"]]),
        (f"{ETHANOL}\n", "inchi", [[ETHANOL]]),
    ],
)
def test_structure_lines(read, text, columns, cells):
    found, rows = read(text, "inchi" if "InChI" in text else "smi")
    assert (found, [row.cells for row in rows]) == (columns.split(","), cells)
    assert not any(row.problem for row in rows)


def test_a_name_far_down_a_smiles_file_is_kept(read):
    _, rows = read("CCO\n" * 500 + "CCN late name\n", "smi")
    assert (len(rows), rows[-1].cells, rows[-1].problem) == (501, ["CCN", "late name"], None)


def molfile(smiles, title="", v3000=False):
    mol = Chem.MolFromSmiles(smiles)
    mol.SetProp("_Name", title)
    return Chem.MolToMolBlock(mol, forceV3000=v3000)


def structures(rows):
    return [Chem.MolToSmiles(Chem.MolFromMolBlock(row.structure_block)) for row in rows]


SDF = (
    f"{molfile('CCO', 'ethanol')}>  <id>  (1)\n007\n\n$$$$\n"
    f"{molfile('CCN', v3000=True)}> <id>\nNA\n\n> 25 <log S>\n>100\ntwo lines\n\n$$$$\n"
    f"{molfile('CC#N', 'last')}> <id>\n2E10\n\n$$$$\n"
)
SAME_SDF = {
    "clean": SDF,
    "no blank line before $$$$": SDF.replace("\n\n$$$$", "\n$$$$"),
    "no blank line between fields": SDF.replace("NA\n\n", "NA\n"),
    "no last $$$$": SDF.removesuffix("$$$$\n"),
    "no last line end": SDF.removesuffix("\n\n$$$$\n"),
    "no $$$$ at all": SDF.replace("$$$$\n", ""),
    "blank lines at the end": SDF + "\n\n  \n",
    "blank lines between records": SDF.replace("$$$$\n", "$$$$\n\n"),
    "empty title trimmed": SDF.replace("$$$$\n\n", "$$$$\n"),
    "crlf": SDF.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("variant", SAME_SDF)
def test_an_sdf_gives_every_record_and_no_more(read, variant):
    columns, rows = read(SAME_SDF[variant], "sdf")
    assert columns == ["name", "id", "log S"]
    assert [row.cells for row in rows] == [
        ["ethanol", "007", ""],
        ["", "NA", ">100\ntwo lines"],
        ["last", "2E10", ""],
    ]
    assert structures(rows) == ["CCO", "CCN", "CC#N"]
    assert not any(row.problem for row in rows)


@pytest.mark.parametrize("cut_at", [SDF.rindex("M  END") - 30, SDF.rindex("2E10")])
def test_a_cut_off_record_is_a_problem_of_its_own(read, cut_at):
    _, rows = read(SDF[:cut_at], "sdf")
    assert [row.problem for row in rows[:2]] == [None, None]
    assert "cut off" in rows[2].problem
    assert rows[2].cells[0] == "last"


def test_a_mol_file_with_no_title(read):
    columns, rows = read(molfile("CCO"), "mol")
    assert (columns, structures(rows)) == ([], ["CCO"])


def test_a_title_and_a_name_field_are_both_kept(read):
    columns, rows = read(molfile("CCO", "A-1") + "> <name>\nethanol\n\n> <name>\nalcohol\n\n$$$$\n", "sdf")
    assert (columns, rows[0].cells) == (["title", "name", "name_2"], ["A-1", "ethanol", "alcohol"])


def test_a_record_may_reach_the_limit_and_no_more(read):
    start = molfile("CCO") + "> <text>\n"
    lines, rest = divmod(limits.RECORD_CHARACTERS - len(start), 1000)
    record = start + ("x" * 999 + "\n") * lines + "x" * (rest - 1)
    assert len(read(record + "\n$$$$\n", "sdf")[1]) == 1
    with pytest.raises(SolvplugError, match="record at line 1 is over the limit"):
        read(record + "x\n$$$$\n", "sdf")
