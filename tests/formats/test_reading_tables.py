"""CSV and TSV as people save them."""

import gzip
import io
import sys

import pytest

from solvplug.errors import SolvplugError
from solvplug.formats import limits
from solvplug.formats.read import open_table
from solvplug.formats.source import BLOCK_BYTES

CLEAN = 'id,smiles,remark\n007,CC#N,"5 µM, 25 °C"\nNA,CCO,\n2E10,C1CC,x\n'
COLUMNS = ["id", "smiles", "remark"]
CELLS = [["007", "CC#N", "5 µM, 25 °C"], ["NA", "CCO", ""], ["2E10", "C1CC", "x"]]


@pytest.fixture
def read(tmp_path):
    def read(content, name="in.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with open_table(path, **options) as table:
            read.rows = list(table.rows)
        return table.columns, [row.cells for row in read.rows]

    return read


SAME_TABLE = {
    "clean": CLEAN,
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "gzip": gzip.compress(CLEAN.encode()),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
    "title": "SMILES of the March batch\nFormat,SMILES\n\n" + CLEAN,
    "group names": "compound,,other\n" + CLEAN,
    "excel's separator line": "sep=,\n" + CLEAN,
    "code fence": f"```csv\n{CLEAN}```\n",
    "separators at the ends": CLEAN.replace("\n", ",\n"),
    "semicolons": "id;smiles;remark\n007;CC#N;5 µM, 25 °C\nNA;CCO;\n2E10;C1CC;x\n",
    "tabs": "id\tsmiles\tremark\n007\tCC#N\t5 µM, 25 °C\nNA\tCCO\n2E10\tC1CC\tx\n",
    "spaces after commas": 'id, smiles, remark\n007, CC#N, "5 µM, 25 °C"\nNA, CCO, \n2E10, C1CC, x\n',
    "all quoted": "".join('"' + '","'.join(cells) + '"\n' for cells in [COLUMNS, *CELLS]),
}


@pytest.mark.parametrize("name", ["in.csv", "in.dat", "in.CSV.gz", "in.smi"])
@pytest.mark.parametrize("variant", SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(read, variant, name):
    if name == "in.smi" and variant in ("title", "group names", "excel's separator line"):
        name = "in.txt"
    assert read(SAME_TABLE[variant], name) == (COLUMNS, CELLS)
    assert not any(row.problem for row in read.rows)


@pytest.mark.parametrize("content", [CLEAN.encode("utf-16"), gzip.compress(CLEAN.encode())])
def test_standard_input(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    with open_table("-") as table:
        assert [row.cells for row in table.rows] == CELLS


def test_rows_stream_from_an_endless_input(monkeypatch):
    class Endless(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:4] = b"CCO\n"
            return 4

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Endless())))
    with open_table("-") as table:
        assert next(table.rows).cells[0] == "CCO"


@pytest.mark.parametrize("text", ["CCl₄", "−5", "(±)-β-pinene", "风防"])
def test_one_unusual_character_does_not_change_the_encoding(read, text):
    assert read(f"smiles,name\nCCO,{text}\n")[1] == [["CCO", text]]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize("offset", [-1, 0, 1, 5000])
def test_the_first_accent_may_come_late_or_between_blocks(read, encoding, offset):
    start = "smiles,name\nCC,"
    name = "x" * (BLOCK_BYTES - len(start) + offset - 1) + "µM é"
    assert read(f"{start}{name}\nCCO,ü\n".encode(encoding))[1] == [["CC", name], ["CCO", "ü"]]


@pytest.mark.parametrize("name", ["in.csv", "in.dat"])
def test_one_column_is_never_split(read, name):
    cells = ["CCCC", "CCC O", "InChI=1S/C2H6O/c1-2-3/h3H,2H2,1H3", "C[C@H](N)[C@H](C)O |&1:1,3|"]
    assert read("SMILES\n" + "\n".join(cells) + '\n""\n', name) == (["SMILES"], [[c] for c in [*cells, ""]])


def test_a_table_with_no_header_keeps_its_first_row(read):
    assert read("a1,CCO,25\na2,CCN,30\n") == (
        ["name", "smiles", "column_3"],
        [["a1", "CCO", "25"], ["a2", "CCN", "30"]],
    )


def test_of_two_unnamed_structure_columns_neither_is_guessed(read):
    assert read("CCO,CCCCO\nCCN,CCOCC\n")[0] == ["column_1", "column_2"]


def test_an_unknown_header_is_still_a_header(read):
    assert read("No,compound,S\n1,CCO,0.5\n2,CCN,0.7\n")[0] == ["No", "compound", "S"]


def test_the_chosen_column_finds_the_header_below_a_title(read):
    columns, cells = read("made by,me\nid,cpd\n1,not a structure\n", structure_column="CPD")
    assert (columns, cells) == (["id", "cpd"], [["1", "not a structure"]])


def test_a_remark_about_smiles_is_not_taken_for_the_header(read):
    assert read("smiles,remark,\nxyz,bad smiles,yes\nCCO,fine\n")[1][0][:2] == ["xyz", "bad smiles"]
    assert len(read("CCO,fine\nCCCN,checked smiles\n")[1]) == 2


@pytest.mark.parametrize("name", ["in.csv", "in.dat"])
@pytest.mark.parametrize("rows", [[], [["5", "CCO"]], [["5", "no smiles"], ["6", "CCO"]]])
def test_a_heading_spelled_like_smiles_is_not_data(read, rows, name):
    assert read("IC50\tsmiles\n" + "\n".join(map("\t".join, rows)), name) == (["IC50", "smiles"], rows)


def test_surplus_cells_fail_their_row_and_are_kept(read):
    assert read("smiles,temperature_c\nCCO,25,5\nCCN,30\n")[1] == [["CCO", "25,5"], ["CCN", "30"]]
    assert "line 2 has 3 cells for 2 columns" in read.rows[0].problem
    assert read.rows[1].problem is None


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    "names", [('"open', "b", "c"), ('"', '"', "c"), ('"a', "b", 'c"'), ('5" plate', "b", "c")]
)
def test_a_stray_quote_swallows_no_row(read, separator, names):
    cells = [[smiles, name] for smiles, name in zip(("CCO", "CCN", "CCC"), names, strict=True)]
    assert read("\n".join(map(separator.join, [["smiles", "name"], *cells])))[1] == cells


def test_a_quoted_cell_may_have_several_lines(read):
    assert read('smiles,name\nCCO,"a\n\nb, ""c"""\nCCN,d\n')[1] == [["CCO", 'a\n\nb, "c"'], ["CCN", "d"]]
    assert [row.line for row in read.rows] == [2, 5]


def test_a_line_may_reach_the_limit_and_no_more(read):
    assert len(read("smiles\n" + "C" * limits.LINE_CHARACTERS + "\n")[1][0][0]) == limits.LINE_CHARACTERS
    with pytest.raises(SolvplugError, match=r"in\.csv: line 2 is over the limit of 1,048,576"):
        read("smiles\n" + "C" * (limits.LINE_CHARACTERS + 1) + "\n")


def test_a_file_that_unpacks_absurdly_is_refused(read):
    megabyte = gzip.compress((b" " * (limits.MEGABYTE - 1)) + b"\n")
    with pytest.raises(SolvplugError, match="unpacks to more than 500 times"):
        read(megabyte * 40)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n ,, \n", "empty"),
        (gzip.compress(CLEAN.encode())[:-12], "cut off"),
        (b"\xd0\xcf\x11\xe0rest", "old Excel"),
        (b"%PDF-1.7", "PDF"),
        (bytes(range(256)), "not text"),
        (CLEAN.encode("utf-16-le"), "not text"),
        (b"smiles" + b",x" * limits.COLUMNS, "limit is 10,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_name_and_the_cause(read, content, cause):
    with pytest.raises(SolvplugError, match=rf"cannot read .*in\.csv: .*{cause}"):
        read(content)


def test_a_missing_file_and_a_folder(tmp_path):
    for path, cause in ((tmp_path / "no.csv", "No such file"), (tmp_path, "directory")):
        with pytest.raises(SolvplugError, match=cause), open_table(path):
            pass


def test_the_format_option_overrides_name_and_content(read):
    assert read("smiles\nCCC O\n", "in.csv", format="smi")[1] == [["CCC", "O"]]
