"""An aligned table for people, fitted to the terminal's width."""

import re
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from rich.cells import cell_len, set_cell_size

from solvplug.formats.text_sinks import Blocks, Rows, write_text

_ROWS_PER_PAGE = 500
_GAP = "  "
_TEXT_WIDTHS = (60, 40, 26)  # tried in turn, until the table fits
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"[<>]?-?\d+(\.\d+)?(e[+-]?\d+)?|")


@dataclass
class _Column:
    name: str
    cells: list[str]

    def lines(self, widest: int) -> list[str]:
        if all(map(_NUMBER.fullmatch, self.cells)):
            width = max(map(len, [self.name, *self.cells]))
            return [text.rjust(width) for text in (self.name, "-" * width, *self.cells)]
        width = max(cell_len(self.name), min(max(map(cell_len, self.cells)), widest))
        return [
            set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"
            for text in (self.name, "-" * width, *self.cells)
        ]


class TerminalSink:
    def __init__(self, stream: IO[bytes], columns: Sequence[str]) -> None:
        self._stream, self._columns = stream, columns
        self._waiting: list[Sequence[str]] = []
        self._pages = 0

    def write(self, rows: Rows, blocks: Blocks) -> None:
        for row in rows:
            self._waiting.append(row)
            if len(self._waiting) == _ROWS_PER_PAGE:
                self.finish()

    def finish(self) -> None:
        if self._waiting:
            lines = format_table(self._columns, self._waiting, shutil.get_terminal_size((120, 24)).columns)
            write_text(
                self._stream, "\n" * bool(self._pages) + "".join(line.rstrip() + "\n" for line in lines)
            )
            self._waiting, self._pages = [], self._pages + 1


def format_table(names: Sequence[str], rows: Rows, width: int) -> list[str]:
    """Lay rows out within `width`. Notes become footnotes, and empty columns are left out."""
    columns = [
        _Column(_printable(_short_name(name, names)), [_printable(row[i]) for row in rows])
        for i, name in enumerate(names)
        if any(row[i] for row in rows)
    ]
    footnotes = _move_notes(columns)
    above = []
    if _width(columns, _TEXT_WIDTHS[0]) > width:
        # A solvent's name says all that its SMILES does.
        columns = [c for c in columns if not (c.name.endswith("_smiles") and c.name[:-6] + "name" in names)]
        shared = [column for column in columns if _can_be_stated_once(column)]
        indent = max((len(column.name) for column in shared), default=0)
        above = [f"{column.name:<{indent}}{_GAP}{column.cells[0]}" for column in shared]
        columns = [column for column in columns if not any(column is other for other in shared)]
    widest = next((widest for widest in _TEXT_WIDTHS if _width(columns, widest) <= width), _TEXT_WIDTHS[-1])
    below = [
        line for note in footnotes for line in textwrap.wrap(note, max(width, 20), subsequent_indent="    ")
    ]
    sections = [above, *_panels(columns, widest, width), below]
    return [line for section in sections if section for line in ("", *section)][1:]


def _short_name(name: str, names: Sequence[str]) -> str:
    stem, _, end = name.rpartition("_")
    return end if end in ("low", "high") and stem in names else name


def _printable(text: str) -> str:
    """Control characters in a user's file must not drive the terminal."""
    return _CONTROL.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def _move_notes(columns: list[_Column]) -> list[str]:
    numbers: dict[str, int] = {}
    for column in columns:
        if re.fullmatch(r"note(_\d+)?", column.name):
            column.cells = [
                note and f"[{numbers.setdefault(note, len(numbers) + 1)}]" for note in column.cells
            ]
    return [f"[{number}] {note}" for note, number in numbers.items()]


def _can_be_stated_once(column: _Column) -> bool:
    is_result = column.name.startswith(("pred_", "note")) or column.name in ("low", "high")
    return len(set(column.cells)) == 1 and not is_result


def _width(columns: list[_Column], widest: int) -> int:
    return sum(cell_len(column.lines(widest)[1]) + len(_GAP) for column in columns) - len(_GAP)


def _panels(columns: list[_Column], widest: int, width: int) -> Iterator[list[str]]:
    """Columns that do not fit go on below, after the first column and the solvent once more."""
    groups: list[list[_Column]] = []
    for column in columns:
        if groups and column.name in ("low", "high"):  # an interval stays beside its value
            groups[-1].append(column)
        else:
            groups.append([column])
    keys: list[_Column] = []
    panel: list[_Column] = []
    for group in groups:
        if len(panel) > len(keys) and _width(panel + group, widest) > width:
            yield _join(panel, widest)
            panel = keys.copy()
        panel += group
        if group is groups[0] or group[0].name == "solvent_name":
            keys.append(group[0])
    yield _join(panel, widest)


def _join(columns: list[_Column], widest: int) -> list[str]:
    return [_GAP.join(cells) for cells in zip(*(column.lines(widest) for column in columns), strict=True)]
