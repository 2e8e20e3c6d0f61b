"""XLSX in and out, against a second library."""

import datetime
import gzip
import re
import zipfile

import openpyxl
import pytest

from solvplug.errors import SolvplugError
from solvplug.formats import limits
from solvplug.formats.read import open_table
from solvplug.formats.write import open_writer

ROWS = [["ID", "SMILES", "mp_c"], ["007", "CCO", -114.1], [12, "CC#N", None]]
EXPECTED = (["ID", "SMILES", "mp_c"], [["007", "CCO", "-114.1"], ["12", "CC#N", ""]])


def save(path, **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def rewrite_sheet(path, pattern, replacement):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet], count = re.subn(pattern, replacement, members[sheet])
    assert count == 1
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def read(path):
    with open_table(path) as table:
        return table.columns, [row.cells for row in table.rows]


@pytest.mark.parametrize("name", ["x.xlsx", "x.dat", "x.csv"])
def test_a_workbook_is_known_by_its_content(tmp_path, name):
    path = save(tmp_path / name, data=ROWS)
    assert read(path) == EXPECTED
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert read(path) == EXPECTED


def test_a_workbook_that_misstates_its_size(tmp_path):
    path = save(tmp_path / "x.xlsx", data=ROWS)
    rewrite_sheet(path, rb'<dimension ref="[^"]*"', b'<dimension ref="A1"')
    assert read(path) == EXPECTED


def test_titles_margins_notes_and_hidden_sheets_are_passed_over(tmp_path):
    data = [[], [None, "March batch"], [], *([None, *row] for row in ROWS)]
    notes = [["About the SMILES"], ["made in March"]]
    assert read(save(tmp_path / "x.xlsx", notes=notes, blank=[], data=data, hidden=ROWS)) == EXPECTED


def test_every_sheet_of_compounds_is_read(tmp_path):
    path = save(tmp_path / "x.xlsx", first=ROWS, second=[["smiles", "lot"], ["CCN", "b"]])
    assert read(path) == (
        ["ID", "SMILES", "mp_c", "lot", "sheet"],
        [
            ["007", "CCO", "-114.1", "", "first"],
            ["12", "CC#N", "", "", "first"],
            ["", "CCN", "", "b", "second"],
        ],
    )


def test_a_cell_merged_over_rows_belongs_to_each(tmp_path):
    rows = [[], ["smiles", "temperature_c"], ["CCO", 60], ["CCN"], ["CCC"]]
    path = save(tmp_path / "x.xlsx", data=[[None, *row] for row in rows])
    rewrite_sheet(path, rb"</sheetData>", b'</sheetData><mergeCells><mergeCell ref="C3:C4"/></mergeCells>')
    assert read(path)[1] == [["CCO", "60"], ["CCN", "60"], ["CCC", ""]]


def test_cells_read_as_excel_shows_them(tmp_path):
    row = ["CCO", 0.1 + 0.2, True, datetime.date(2024, 3, 1), "#DIV/0!", 123456789012]
    path = save(tmp_path / "x.xlsx", data=[["smiles", *"abcde"], row])
    assert read(path)[1] == [["CCO", "0.3", "TRUE", "2024-03-01", "#DIV/0!", "123456789012"]]


def test_a_stray_far_cell_is_refused_before_memory_runs_out(tmp_path):
    path = save(tmp_path / "x.xlsx", data=ROWS)
    rewrite_sheet(
        path, rb"</sheetData>", b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    )
    with pytest.raises(SolvplugError, match="row 1,048,576 and column 16,384"):
        read(path)


def test_the_unpacked_size_is_limited(tmp_path, monkeypatch):
    path = save(tmp_path / "x.xlsx", data=ROWS)
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
    monkeypatch.setattr(limits, "WORKBOOK_UNPACKED_BYTES", size)
    assert read(path) == EXPECTED
    monkeypatch.setattr(limits, "WORKBOOK_UNPACKED_BYTES", size - 1)
    with pytest.raises(SolvplugError, match="unpacks to over"):
        read(path)


def test_a_cut_off_workbook(tmp_path):
    path = save(tmp_path / "x.xlsx", data=ROWS)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(SolvplugError, match="damaged"):
        read(path)


def test_results_are_numbers_and_the_users_text_stays_text(tmp_path):
    texts = ["007", "2E10", "1.10", "123456789012", "=1+1", "http://example.org", "<r>x</r>", "{=A1}"]
    with open_writer(tmp_path / "x.xlsx", ["id", "pred"], number_columns=["pred"]) as writer:
        writer.write_rows([[text, "-1.500"] for text in [*texts, "25.5"]])
    rows = list(openpyxl.load_workbook(tmp_path / "x.xlsx").active.iter_rows(min_row=2))
    assert [(row[0].value, row[0].data_type) for row in rows] == [
        *((text, "s") for text in texts),
        (25.5, "n"),
    ]
    assert {row[1].value for row in rows} == {-1.5}


@pytest.mark.parametrize(("count", "sheets"), [(3, 1), (4, 2), (7, 3)])
def test_rows_past_the_end_of_a_sheet_go_on_to_the_next(tmp_path, monkeypatch, count, sheets):
    monkeypatch.setattr(limits, "SHEET_ROWS", 4)
    chains = ["C" * length for length in range(1, count + 1)]
    with open_writer(tmp_path / "x.xlsx", ["smiles"]) as writer:
        writer.write_rows([[smiles] for smiles in chains])
    assert len(openpyxl.load_workbook(tmp_path / "x.xlsx").sheetnames) == sheets
    assert [cells[0] for cells in read(tmp_path / "x.xlsx")[1]] == chains


def test_a_cell_too_long_for_excel_is_marked_as_cut(tmp_path, caplog):
    with open_writer(tmp_path / "x.xlsx", ["smiles"]) as writer:
        writer.write_rows([["C" * 32_767], ["C" * 32_768]])
    whole, cut = (cells[0] for cells in read(tmp_path / "x.xlsx")[1])
    assert whole == "C" * 32_767
    assert cut.endswith("C [cut]")
    assert "row 3" in caplog.text
