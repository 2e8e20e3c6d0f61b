"""Seeded property tests: what is written is read back, and no content crashes a reader."""

import csv
import io
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solvplug.errors import SolvplugError
from solvplug.formats.read import open_table
from solvplug.formats.write import open_writer

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

AWKWARD = [
    ",",
    ";",
    "\t",
    "\n",
    '"',
    " ",
    "|",
    "#",
    "=",
    "-",
    "1",
    "0",
    ".",
    "µ",
    "$$$$",
    "> <a>",
    "smiles",
    "_x0041_",
]
smiles = st.sampled_from(["CCO", "CC#N", "c1ccccc1", "C/C=C\\C", "C1CC", "C[C@H](N)CO |&1:1,2|", "O"])
text = st.lists(st.sampled_from([*AWKWARD, "₄", "风", "👩", "x"]), max_size=5).map("".join)
western_text = st.lists(st.sampled_from([*AWKWARD, "é", "°", "–", "x"]), max_size=5).map("".join)
COLUMNS = ["id", "smiles", "remark"]


def tables(cells):
    return st.lists(st.tuples(cells, smiles, cells).map(list), min_size=1, max_size=5)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "table.dat"


def read(path):
    with open_table(path) as table:
        rows = list(table.rows)
    assert all(len(row.cells) == len(table.columns) for row in rows)
    return table.columns, [row.cells for row in rows]


@pytest.mark.parametrize("format", ["tsv", "xlsx"])
@seeded
@given(rows=tables(text))
def test_written_cells_are_read_back_exactly(path, format, rows):
    with open_writer(path, COLUMNS, format) as writer:
        writer.write_rows(rows)
    assert read(path) == (COLUMNS, rows)


@seeded
@given(rows=tables(text))
def test_csv_is_read_back_but_for_the_formula_guard_which_is_added_once(path, rows):
    passes = [rows]
    for _ in range(2):
        with open_writer(path, COLUMNS, "csv") as writer:
            writer.write_rows(passes[-1])
        passes.append(read(path)[1])
    assert [[cell.removeprefix("'") for cell in row] for row in passes[1]] == rows
    assert passes[2] == passes[1]


@seeded
@given(rows=tables(text))
def test_sdf_is_read_back_but_for_white_space(path, rows):
    with open_writer(path, COLUMNS, "sdf") as writer:
        writer.write_rows(rows)
    columns, cells = read(path)
    assert columns == COLUMNS
    assert [[cell.split() for cell in row] for row in cells] == [
        [cell.split() for cell in row] for row in rows
    ]


@settings(seeded, max_examples=150)
@given(
    rows=tables(western_text),
    separator=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_dialect_and_encoding_gives_the_same_cells(path, rows, separator, line_end, quoting, encoding):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows(
        [COLUMNS, *rows]
    )
    path.write_bytes(saved.getvalue().encode(encoding))
    assert read(path) == (COLUMNS, rows)


@seeded
@given(rows=st.lists(st.tuples(smiles, st.text(string.ascii_lowercase + " ,;#-'\"")), min_size=1, max_size=5))
def test_every_line_of_a_smiles_file_keeps_its_whole_name(path, rows):
    expected = [[structure, f"x{name}x"] for structure, name in rows]
    path.write_text("\n".join(map(" ".join, expected)))
    assert read(path) == (["smiles", "name"], expected)


@settings(seeded, max_examples=200)
@given(
    parts=st.lists(
        st.sampled_from([*AWKWARD, "\n", "\r", "\0", "CCO", "M  END", "  1  0  0 V2000", "InChI="])
    ),
    ending=st.sampled_from([".dat", ".csv", ".smi", ".sdf"]),
)
def test_any_content_gives_a_rectangle_or_a_message(path, parts, ending):
    path = path.with_suffix(ending)
    path.write_bytes("".join(parts).encode())
    try:
        read(path)
    except SolvplugError as error:
        assert str(error).startswith(f"cannot read {path}: ")
