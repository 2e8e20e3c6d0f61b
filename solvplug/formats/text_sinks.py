"""Writing CSV, TSV and SDF."""

import re
from collections.abc import Container, Sequence
from typing import IO

from solvplug.formats.sdf import FIELD_HEADER

Rows = Sequence[Sequence[str]]
Blocks = Sequence[str | None]

_MAY_START_A_FORMULA = frozenset("=+-@ \t\r\n")
_FORMULA = re.compile(r"\s*(?![+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*\Z)[=+\-@]\s*\S")
_NO_ATOMS = "\n  solvplug\n\n  0  0  0  0  0  0  0  0  0  0999 V2000\nM  END\n"
SEPARATORS = {"csv": ",", "tsv": "\t"}


class DelimitedSink:
    def __init__(self, stream: IO[bytes], columns: Sequence[str], separator: str) -> None:
        self._stream, self._separator = stream, separator
        # Held back, so that a run that fails at once prints nothing.
        self._header = delimited_lines([[name] for name in columns], separator)

    def write(self, rows: Rows, blocks: Blocks) -> None:
        self.write_lines(delimited_lines(list(zip(*rows, strict=True)), self._separator))

    def write_lines(self, lines: bytes) -> None:
        self._stream.writelines([self._header, lines])
        self._stream.flush()
        self._header = b""

    def finish(self) -> None:
        self.write_lines(b"")


def delimited_lines(columns: Sequence[Sequence[str]], separator: str, numbers: Container[int] = ()) -> bytes:
    """CSV or TSV, a column at a time: several times faster than by rows. `numbers` need no escaping."""
    safe = [
        cells if i in numbers else _escaped(cells, separator, len(columns)) for i, cells in enumerate(columns)
    ]
    return "\n".join([*map(separator.join, zip(*safe, strict=True)), ""]).encode(errors="replace")


def _escaped(cells: Sequence[str], separator: str, width: int) -> Sequence[str]:
    changed = {}
    special = re.compile(f'["\r\n{separator}]')
    for cell in set(cells):
        text = _as_text(cell) if separator == "," and cell[:1] in _MAY_START_A_FORMULA else cell
        if special.search(text) or (width == 1 and not text):  # a lone blank cell is not a blank line
            text = '"' + re.sub(r"\r\n?", "\n", text).replace('"', '""') + '"'
        if text is not cell:
            changed[cell] = text
    return list(map(changed.get, cells, cells)) if changed else cells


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
    if cell[:1] not in "$> " and cell.isprintable():
        return cell + "\n"
    lines = [line for line in re.split(r"[\r\n]", cell) if line.strip()]
    return "".join(
        f" {line}\n" if line.startswith("$$$$") or FIELD_HEADER.fullmatch(line) else f"{line}\n"
        for line in lines
    )
