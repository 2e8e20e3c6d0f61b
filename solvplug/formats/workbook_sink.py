"""Writing XLSX in constant memory."""

import logging
import re
import shutil
import tempfile
from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from solvplug.errors import SolvplugError
from solvplug.formats import limits
from solvplug.formats.text_sinks import Blocks, Rows

_DECIMAL = re.compile(r"-?\d{1,15}(\.\d+)?(e[+-]?\d{1,2})?", re.ASCII)
# A number that Excel shows just as it was typed, unlike 007, 2E10, 1.10 or a twelve-digit ID.
_SHOWN_AS_TYPED = re.compile(r"(?=.{1,11}\Z)(?!-0\Z|-?0\.0000)-?(0|[1-9]\d*)(\.\d*[1-9])?", re.ASCII)
_CUT_MARK = " [cut]"

log = logging.getLogger(__name__)


class WorkbookSink:
    """Rows that do not fit on a sheet go on to the next, under the same header."""

    def __init__(
        self, stream: IO[bytes], columns: Sequence[str], number_columns: Collection[str], cleanup: ExitStack
    ) -> None:
        if len(columns) > limits.SHEET_COLUMNS:
            raise SolvplugError(
                f"a worksheet holds {limits.SHEET_COLUMNS:,} columns at most: write CSV instead"
            )
        self._stream, self._columns = stream, columns
        self._number_patterns = [_DECIMAL if name in number_columns else _SHOWN_AS_TYPED for name in columns]
        folder = cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        self._path = Path(folder, "results.xlsx")
        self._workbook = Workbook(self._path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        cleanup.callback(self._close_row_files)
        self._bold = self._workbook.add_format({"bold": True})
        self._start_sheet()

    def write(self, rows: Rows, blocks: Blocks) -> None:
        for row in rows:
            if self._row == limits.SHEET_ROWS:
                self._start_sheet()
                log.warning("a worksheet is full, so the rows go on in the sheet %r", self._sheet.name)
            for column, (cell, number) in enumerate(zip(row, self._number_patterns, strict=True)):
                if number.fullmatch(cell):
                    self._sheet.write_number(self._row, column, float(cell))
                elif cell:
                    self._write_text(column, cell)
            self._row += 1

    def finish(self) -> None:
        try:
            self._workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError behind it
        with self._path.open("rb") as finished:
            shutil.copyfileobj(finished, self._stream)
        self._stream.flush()

    def _start_sheet(self) -> None:
        number = len(self._workbook.worksheets()) + 1
        self._sheet: Worksheet = self._workbook.add_worksheet(
            f"results {number}" if number > 1 else "results"
        )
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_row(0, None, self._bold)
        self._row = 0
        for column, name in enumerate(self._columns):
            self._sheet.set_column(column, column, min(max(len(name) + 2, 12), 40))
            self._write_text(column, name)
        self._row = 1

    def _write_text(self, column: int, text: str) -> None:
        if len(text) > limits.CELL_CHARACTERS:
            log.warning(
                "row %d has a cell longer than Excel allows, cut short in the workbook", self._row + 1
            )
            text = text[: limits.CELL_CHARACTERS - len(_CUT_MARK)] + _CUT_MARK
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
            self._sheet.write_rich_string(self._row, column, text[0], text[1], text[2:])
        else:
            self._sheet.write_string(self._row, column, text)

    def _close_row_files(self) -> None:
        for sheet in self._workbook.worksheets():
            with suppress(OSError):
                sheet.row_data_fh.close()
