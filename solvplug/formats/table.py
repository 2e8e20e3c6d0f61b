"""What every reader gives."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple


class Row(NamedTuple):
    cells: list[str]  # as typed, one per column
    structure_block: str | None = None  # the molfile of an SDF record
    problem: str | None = None  # why the row cannot be trusted; it becomes the note of a failed row
    line: int = 0  # where the row starts in its file or sheet, from 1


@dataclass
class Table:
    columns: list[str]
    rows: Iterator[Row]
    has_structure_blocks: bool = False  # structures are in `Row.structure_block`, not in a column
    name: str = "the input"  # for messages
    fraction_read: Callable[[], float | None] = lambda: None  # for a progress bar; None if unknown


def unique_name(name: str, taken: Container[str]) -> str:
    """`name`, or the first of `name_2`, `name_3`, ... that is free."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate
