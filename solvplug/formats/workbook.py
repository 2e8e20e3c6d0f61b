"""Reading XLSX: every visible sheet that has structures, as one table."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from solvplug.formats import limits
from solvplug.formats.columns import plain_name
from solvplug.formats.layout import HEAD_ROWS, Layout, NumberedCells, find_layout
from solvplug.formats.source import FileFault
from solvplug.formats.table import Row, Table, unique_name

_CELL_WITH_VALUE = re.compile(rb"""\br=["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>""")
_TOO_LARGE = (
    f"the workbook unpacks to over {limits.WORKBOOK_UNPACKED_BYTES >> 20:,} MB, the limit: save it as CSV"
)


@dataclass
class _Sheet:
    name: str
    layout: Layout
    records: Iterator[NumberedCells]


def read_workbook(blocks: Iterable[bytes], structure_column: str | int | None = None) -> Table:
    content = io.BytesIO()
    for block in blocks:
        if content.write(block) and content.tell() > limits.WORKBOOK_UNPACKED_BYTES:
            raise FileFault(_TOO_LARGE)
    try:
        _check_size(content)
        content.seek(0)
        sheets = list(_visible_sheets(CalamineWorkbook.from_filelike(content), structure_column))
    except (zipfile.BadZipFile, zlib.error, CalamineError, EOFError, RuntimeError) as error:
        raise FileFault(f"it is not an XLSX workbook, or is damaged ({error})") from None
    if not sheets:
        raise FileFault("it is empty")
    with_structures = [sheet for sheet in sheets if sheet.layout.has_structures]
    return _join(with_structures or [max(sheets, key=lambda sheet: sheet.layout.merit)])


def _check_size(content: io.BytesIO) -> None:
    """The library allocates each sheet's whole rectangle, however few cells it has, so measure them first."""
    with zipfile.ZipFile(content) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise FileFault("it is a zip archive but not an XLSX workbook: unpack it, or save it as XLSX")
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
            raise FileFault(_TOO_LARGE)
        cells = 0
        for member in archive.infolist():
            with archive.open(member) as stream:  # read to the end, which checks the size that it states
                rows = columns = 0
                tail = b""
                while block := stream.read(limits.MEGABYTE):
                    if references := _CELL_WITH_VALUE.findall(tail + block):
                        rows = max([rows] + [int(number[:12]) for _, number in references])
                        columns = max([columns, *map(_column_number, {letters for letters, _ in references})])
                    tail = block[-200:]
                    if cells + rows * columns > limits.WORKBOOK_CELLS:
                        raise FileFault(
                            f"a sheet's values reach row {rows:,} and column {columns:,}, over the limit of "
                            f"{limits.WORKBOOK_CELLS:,} cells: delete stray cells, or save it as CSV"
                        )
            cells += rows * columns * ("worksheets" in member.filename)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()[:6])))


def _visible_sheets(workbook: CalamineWorkbook, structure_column: str | int | None) -> Iterator[_Sheet]:
    for entry in workbook.sheets_metadata:
        if entry.typ == SheetTypeEnum.WorkSheet and entry.visible == SheetVisibleEnum.Visible:
            records = _records(workbook.get_sheet_by_name(entry.name, load_merged_cells=True))
            if head := list(islice(records, HEAD_ROWS)):
                layout = find_layout([cells for _, cells in head], structure_column)
                yield _Sheet(entry.name, layout, chain(head[layout.first_data_row :], records))


def _records(sheet: CalamineSheet) -> Iterator[NumberedCells]:
    if sheet.start is None:
        return
    # A solvent or temperature merged down over several rows belongs to each of them.
    merged_from: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        if bottom > top and 0 <= left - sheet.start[1] < sheet.width:
            merged_from.setdefault(top, []).append((left - sheet.start[1], bottom))
    carried: list[tuple[int, int, str]] = []
    rows: Iterable[Iterable[object]] = sheet.iter_rows(preserve_errors=True)
    for row, values in enumerate(rows):
        cells = [value if type(value) is str and "\r" not in value else _as_text(value) for value in values]
        if any(map(str.strip, cells)):
            carried = [(column, bottom, text) for column, bottom, text in carried if bottom >= row]
            for column, _, text in carried:
                cells[column] = text
            carried += [(column, bottom, cells[column]) for column, bottom in merged_from.get(row, ())]
            yield row + 1, cells


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that Excel shows
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ")
    return re.sub(r"\r\n?", "\n", str(value))


def _join(sheets: list[_Sheet]) -> Table:
    if len(sheets) == 1:
        columns = sheets[0].layout.columns
        return Table(columns, (Row(cells[: len(columns)], line=line) for line, cells in sheets[0].records))
    names: dict[str, str] = {}  # by plain name, so that SMILES and smiles are one column
    keys_of_sheets = []
    for sheet in sheets:
        keys: list[str] = []
        for column in sheet.layout.columns:
            keys.append(unique_name(plain_name(column), keys))
            names.setdefault(keys[-1], column)
        keys_of_sheets.append(keys)

    def rows() -> Iterator[Row]:
        for sheet, keys in zip(sheets, keys_of_sheets, strict=True):
            for line, cells in sheet.records:
                by_key = dict(zip(keys, cells, strict=False))
                yield Row([*(by_key.get(key, "") for key in names), sheet.name], line=line)

    return Table([*names.values(), unique_name("sheet", names)], rows())
