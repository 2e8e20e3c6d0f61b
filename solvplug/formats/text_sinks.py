"""Writing CSV, TSV and SDF."""

import csv
import io
import re
from collections.abc import Sequence
from typing import IO

from solvplug.formats.sdf import FIELD_HEADER

Rows = Sequence[Sequence[str]]
Blocks = Sequence[str | None]

_MAY_START_A_FORMULA = frozenset("=+-@ \t\r\n")
_FORMULA = re.compile(r"\s*(?![+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*\Z)[=+\-@]\s*\S")
_NO_ATOMS = "\n  solvplug\n\n  0  0  0  0  0  0  0  0  0  0999 V2000\nM  END\n"


class DelimitedSink:
    def __init__(self, stream: IO[bytes], columns: Sequence[str], separator: str) -> None:
        self._stream, self._separator = stream, separator
        self._unwritten = [columns]  # held back, so that a run that fails at once prints nothing

    def write(self, rows: Rows, blocks: Blocks) -> None:
        rows, self._unwritten = [*self._unwritten, *rows], []
        if self._separator == ",":
            rows = [[_as_text(c) if c[:1] in _MAY_START_A_FORMULA else c for c in row] for row in rows]
        text = io.StringIO()
        csv.writer(text, delimiter=self._separator, lineterminator="\n").writerows(rows)
        if "\r" in text.getvalue():  # which the csv module leaves unquoted before Python 3.13
            self.write([[re.sub(r"\r\n?", "\n", cell) for cell in row] for row in rows], blocks)
        else:
            write_text(self._stream, text.getvalue())

    def finish(self) -> None:
        self.write([], [])


class SdfSink:
    def __init__(self, stream: IO[bytes], columns: Sequence[str]) -> None:
        self._stream = stream
        self._headers = [f">  <{' '.join(column.split())}>\n" for column in columns]

    def write(self, rows: Rows, blocks: Blocks) -> None:
        parts = []
        for row, block in zip(rows, blocks or [None] * len(rows), strict=True):
            parts.append((block or _NO_ATOMS).rstrip("\n") + "\n")
            parts += [
                header + _field_value(cell) + "\n" for header, cell in zip(self._headers, row, strict=True)
            ]
            parts.append("$$$$\n")
        write_text(self._stream, "".join(parts))

    def finish(self) -> None:
        pass


def write_text(stream: IO[bytes], text: str) -> None:
    stream.write(text.encode(errors="replace"))
    stream.flush()


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell. Plain numbers need none."""
    return "'" + cell if _FORMULA.match(cell) else cell


def _field_value(cell: str) -> str:
    """The cell's lines, less blank ones and with a space before any that would end the field or record."""
    lines = [line for line in re.split(r"[\r\n]", cell) if line.strip()]
    return "".join(
        f" {line}\n" if line.startswith("$$$$") or FIELD_HEADER.fullmatch(line) else f"{line}\n"
        for line in lines
    )
