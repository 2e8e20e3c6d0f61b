import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest
from rdkit import Chem
from rich.cells import cell_len

from solvplug.errors import SolvplugError
from solvplug.formats.terminal import format_table
from solvplug.formats.write import open_writer

ENDINGS = ["csv", "tsv", "xlsx", "sdf", "csv.gz"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and file size limits")


def write(path, rows=(["CCO"],), columns=("smiles",), **options):
    with open_writer(path, columns, **options) as writer:
        writer.write_rows(rows)


def start_writing(path, setup=""):
    """A process that writes many rows, and reports errors as the command line does."""
    program = f"""
import os, sys
from solvplug.errors import SolvplugError
from solvplug.formats.write import open_writer
{setup}
try:
    with open_writer({path!r}, ["smiles"]) as writer:
        for _ in range(300):
            writer.write_rows([[os.urandom(200).hex()]] * 2)
except SolvplugError as error:
    sys.exit(str(error))
except BrokenPipeError:
    sys.exit(141)
"""
    return [sys.executable, "-c", program]


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_interrupted_run_leaves_the_earlier_file_alone(tmp_path, ending):
    path = tmp_path / f"out.{ending}"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), open_writer(path, ["smiles"]) as writer:
        writer.write_rows([["CCO"]])
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("earlier", [path])


@linux_only
@pytest.mark.parametrize("ending", ENDINGS)
def test_a_full_disk_gives_one_line_and_leaves_the_earlier_file(tmp_path, ending):
    path = tmp_path / f"out.{ending}"
    path.write_text("earlier")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))"
    result = subprocess.run(start_writing(str(path), limit), capture_output=True, text=True)
    assert result.stderr == f"cannot write {path}: File too large\n"
    assert (path.read_text(), list(tmp_path.iterdir())) == ("earlier", [path])


@linux_only
def test_standard_output_on_a_full_disk():
    with Path("/dev/full").open("wb") as full:
        result = subprocess.run(start_writing(None), stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (
        1,
        "cannot write standard output: No space left on device\n",
    )


def test_a_closed_pipe_is_quiet():
    with subprocess.Popen(start_writing(None), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"smiles\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_the_input_is_never_replaced(tmp_path, link):
    source = output = tmp_path / "in.csv"
    source.write_text("precious")
    if link:
        link(source, output := tmp_path / "other.csv")
    with pytest.raises(SolvplugError, match="also an input"):
        write(output, inputs=[source])
    assert source.read_text() == "precious"


def test_the_input_is_protected_through_redirection(tmp_path, monkeypatch):
    source = tmp_path / "in.csv"
    source.write_text("precious")
    with source.open() as reading, source.open("a") as appending:
        monkeypatch.setattr(sys, "stdin", reading)
        monkeypatch.setattr(sys, "stdout", appending)
        for output, given in ((source, "-"), (None, source)):
            with pytest.raises(SolvplugError, match="also an input"):
                write(output, inputs=[given])
    assert source.read_text() == "precious"


def test_replacing_a_file_keeps_its_link_and_permissions(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write(link)
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "smiles\nCCO\n",
        0o600,
    )


@pytest.mark.parametrize(("name", "cause"), [("no/out.csv", "No such file"), ("out.xls", "--output-format")])
def test_a_bad_output_name(tmp_path, name, cause):
    with pytest.raises(SolvplugError, match=cause):
        write(tmp_path / name)


def test_formulas_are_text_in_csv_and_as_typed_in_tsv(tmp_path):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "-1\n=2"]
    harmless = ["-1.500", "+5", "-1e-3", "-2,5", "-", "(-)-menthol", "C=C", "'=1"]
    for ending, separator, mark in (("csv", ",", "'"), ("tsv", "\t", "")):
        write(tmp_path / f"out.{ending}", [[cell] for cell in formulas + harmless], ["=name"])
        with (tmp_path / f"out.{ending}").open(newline="") as file:
            cells = [row[0] for row in csv.reader(file, delimiter=separator)]
        assert cells == [mark + cell for cell in ["=name", *formulas]] + harmless


def test_rdkit_reads_every_record_whatever_the_cells_hold(tmp_path):
    cells = ["=1+1", "$$$$", "a\n\nb", "", "> <x>"]
    blocks = [Chem.MolToMolBlock(Chem.MolFromSmiles("CCO"))] * 4 + [None]
    with open_writer(tmp_path / "out.sdf", ["remark", "status"]) as writer:
        writer.write_rows([[cell, "ok"] for cell in cells], blocks)
    molecules = list(Chem.SDMolSupplier(str(tmp_path / "out.sdf")))
    assert [mol.GetNumAtoms() for mol in molecules] == [3, 3, 3, 3, 0]
    assert [mol.GetProp("remark").strip() for mol in molecules] == ["=1+1", "$$$$", "a\nb", "", "> <x>"]
    assert {mol.GetProp("status") for mol in molecules} == {"ok"}


def test_standard_output_is_tsv_in_a_pipe_and_aligned_on_a_terminal(capsys, monkeypatch):
    rows, columns = [["风", "-1.5", "a salt"], ["\x1b[2Jx", "10.25", ""]], ["name", "pred", "note"]
    write(None, rows, columns)
    assert capsys.readouterr().out == "name\tpred\tnote\n风\t-1.5\ta salt\n\x1b[2Jx\t10.25\t\n"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    write(None, rows, columns)
    assert capsys.readouterr().out.splitlines() == [
        "name    pred  note",
        "-----  -----  ----",
        "风      -1.5  [1]",
        "\ufffd[2Jx  10.25",
        "",
        "[1] a salt",
    ]


def test_a_wide_table_fits_the_terminal_and_loses_no_number():
    rows = [["C" * 90 + str(i), "joint@1", *(f"{i}{j}.123" for j in range(10, 22))] for i in range(3)]
    lines = format_table(["smiles", "model", *(f"pred_{j}" for j in range(12))], rows, 80)
    assert max(map(cell_len, lines)) <= 80
    words = " ".join(lines).split()
    assert words.count("joint@1") == 1
    assert all(number in words for row in rows for number in row[2:])
