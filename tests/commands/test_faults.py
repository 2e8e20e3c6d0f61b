"""Huge and faulty inputs, through the whole command in a process of its own."""

import csv
import gzip
import io
import random
import subprocess
import sys
import zipfile
from itertools import zip_longest

import pytest
import xlsxwriter

from solvplug.formats import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

MEMORY_CAP = 400 * limits.MEGABYTE
# The processor time is a guard against a hang, several times what a refusal takes.
CAPPED_COMMAND = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, ({memory}, {memory}))
resource.setrlimit(resource.RLIMIT_CPU, ({seconds}, {seconds}))
from solvplug.cli.main import main
main()
"""
GOOD = ["CCO", "c1ccccc1", "CC(=O)Nc1ccc(O)cc1", "CC#N", "CCCCCCCl"]
BAD = ["C1CC", "", "CCC O", "CCl₄", "CC(=O)[O-].[Na+]", "*CC*", "C(C)(C)(C)(C)C", "[Fe]", '"CC', "CC,surplus"]


def run_capped(*arguments, seconds=10):
    code = CAPPED_COMMAND.format(memory=MEMORY_CAP, seconds=seconds)
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)


def test_a_million_rows_with_one_percent_bad_come_back_whole_and_in_order(tmp_path, solvplug_cli):
    chance = random.Random(0)
    structures = [chance.choice(BAD if chance.random() < 0.01 else GOOD) for _ in range(1_000_000)]
    source, output = tmp_path / "in.csv", tmp_path / "out.tsv"
    source.write_text("id,smiles\n" + "".join(f"{i},{text}\n" for i, text in enumerate(structures)), "utf-8")
    assert run_capped("solvation", source, "-o", output, "--jobs", "2", seconds=300).returncode == 0
    alone = {text: solvplug_cli("solvation", "--smiles", text).rows[0]["pred_dg_kcal_mol"] for text in GOOD}
    seen = set()
    with output.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file, delimiter="\t")
        value, status = map(next(rows).index, ("pred_dg_kcal_mol", "status"))
        for number, (text, row) in enumerate(zip_longest(structures, rows)):
            assert row[0] == str(number)
            seen.add((text, row[1], row[value], row[status] == "failed"))
    assert {text for text, *_ in seen} == {*GOOD, *BAD}
    for text, kept, number, failed in seen:
        assert (kept, failed) == (text, text in BAD)
        assert number == "" if failed else float(number) == pytest.approx(float(alone[text]), abs=0.0011)


def packed(start, repeated):
    """Four gigabytes. A gzip file may have many members, so one is packed and then repeated."""
    member = gzip.compress(repeated * (8 * limits.MEGABYTE // len(repeated)))
    return gzip.compress(start) + member * 512


def workbook(last_cell=(1, 0), padding_megabytes=0):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "smiles")
        sheet.write(*last_cell, "CCO")
    swollen = io.BytesIO()
    with (
        zipfile.ZipFile(content) as old,
        zipfile.ZipFile(swollen, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            with new.open(name, "w") as member:
                member.write(old.read(name))
                for _ in range(padding_megabytes * name.endswith("sheet1.xml")):
                    member.write(b" " * limits.MEGABYTE)
    return swollen.getvalue()


MOLFILE = b"\n\n\n  1  0  0  0  0  0  0  0  0  0999 V2000\nM  END\n"
PAST_A_LIMIT = {
    "gzipped rows": (lambda: packed(b"smiles\n", b"CCO\n"), "500 times its size"),
    "gzipped empty lines": (lambda: packed(b"smiles\nCCO\n", b"\n"), "500 times its size"),
    "gzipped line": (lambda: packed(b"smiles\n", b"C"), "500 times its size"),
    "swollen workbook": (lambda: workbook(padding_megabytes=1025), "1,024 MB"),
    "far cell": (lambda: workbook(last_cell=(1_000_000, 16_000)), "30,000,000 cells"),
    "line": (lambda: b"smiles\n" + b"C" * 3 * limits.LINE_CHARACTERS, "1,048,576 characters"),
    "columns": (lambda: b"smiles" + b",x" * 200_000 + b"\nCCO" + b",1" * 200_000, "limit is 10,000"),
    "record": (lambda: MOLFILE + b"> <x>\n" + b"0123456789\n" * 500_000, "4,194,304 characters"),
    "fields": (lambda: MOLFILE + b"".join(b"> <%d>\n1\n\n" % i for i in range(20_000)), "10,000 different"),
    "long SMILES": (lambda: b"smiles\n" + b"C" * 1_000_000, "limit is 10,000"),
    "atoms": (lambda: b"smiles\n" + b"c1ccccc1" * 1200, "limit is 500"),
    "rings": (lambda: b"smiles\n" + b"C1CC1" * 100, "limit is 60"),
    "necklace": (lambda: b"smiles\nC2" + b"c1ccc(cc1)" * 40 + b"C2", "limit is 12"),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_an_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path, case):
    content, limit = PAST_A_LIMIT[case]
    (tmp_path / "input.dat").write_bytes(content())
    finished = run_capped("solubility", tmp_path / "input.dat")
    assert (finished.returncode, finished.stdout) == (1, "")
    [message] = finished.stderr.splitlines()
    assert limit in message
