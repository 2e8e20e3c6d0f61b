"""Reading SDF and MOL files. The molfile stays text; its title and the data fields become cells."""

import marshal
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from typing import IO

from solvplug.formats import limits
from solvplug.formats.source import FileFault
from solvplug.formats.table import Row, Table, unique_name

FIELD_HEADER = re.compile(r">[^<]{0,40}<(.*)>[^>]*")
_COUNTS_LINE = re.compile(r"[ \d]{6,}V[23]000\s*")
_CUT_OFF = "the record is cut off"
_RECORDS_PER_BATCH = 200

# Title, molfile, fields, problem, line: plain values, so that `marshal` can hold them.
Record = tuple[str, str, dict[str, str], str | None, int]


def has_molfile(head: list[str]) -> bool:
    """Whether text of unknown format is an SDF. A table with a molfile in a cell has quotes before it."""
    for line in head:
        if _COUNTS_LINE.fullmatch(line) or line.rstrip() in ("M  END", "$$$$"):
            return True
        if line.count('"') % 2 and re.search(r'[,;\t]"', line):
            break
    return False


def read_sdf(lines: Iterator[str], cleanup: ExitStack) -> Table:
    """Any record may bring a new field, so all are parsed into a temporary file before the first is given."""
    spool = cleanup.enter_context(tempfile.SpooledTemporaryFile(4 * limits.MEGABYTE))  # noqa: SIM115
    field_names: dict[str, None] = {}
    has_titles, batches = False, 0
    records = _records(lines)
    while batch := list(islice(records, _RECORDS_PER_BATCH)):
        for title, _, fields, _, _ in batch:
            field_names.update(dict.fromkeys(fields))
            has_titles = has_titles or bool(title and title != fields.get("name"))
        if len(field_names) > limits.COLUMNS:
            raise FileFault(f"its records have over {limits.COLUMNS:,} different fields, which is the limit")
        marshal.dump(zlib.compress(marshal.dumps(batch), 1), spool)
        batches += 1
    if not batches:
        raise FileFault("it is empty")
    size = spool.tell()
    spool.seek(0)
    title_column = [unique_name("title" if "name" in field_names else "name", field_names)] * has_titles
    rows = _rows(spool, batches, list(field_names), has_titles)
    return Table([*title_column, *field_names], rows, True, fraction_read=lambda: spool.tell() / size)


def _rows(spool: IO[bytes], batches: int, field_names: list[str], has_titles: bool) -> Iterator[Row]:
    for _ in range(batches):
        for title, block, fields, problem, line in marshal.loads(zlib.decompress(marshal.load(spool))):
            yield Row(
                [title] * has_titles + [fields.get(name, "") for name in field_names], block, problem, line
            )


def _records(lines: Iterator[str]) -> Iterator[Record]:
    record: list[str] = []
    start, size, molfile_ended = 1, 0, False
    for number, line in enumerate(lines, 1):
        if line[:4] == "$$$$":
            if any(map(str.strip, record)):
                yield _parse(record, start, closed=True)
            record, start, size, molfile_ended = [], number + 1, 0, False
            continue
        if line[:6] == "M  END":
            molfile_ended = True
        elif molfile_ended and _starts_another_molfile(line, record):
            yield _parse(record[:-3], start, closed=True)
            record, start, size, molfile_ended = record[-3:], number - 3, 0, False
        record.append(line)
        size += len(line) + 1
        if size > limits.RECORD_CHARACTERS:
            raise FileFault(
                f"the record at line {start} is over the limit of {limits.RECORD_CHARACTERS:,} characters"
            )
    if any(map(str.strip, record)):
        yield _parse(record, start, closed=False)


def _starts_another_molfile(line: str, record: list[str]) -> bool:
    """MOL files that were simply joined have no $$$$ between them. A field may hold a molfile too."""
    return bool(_COUNTS_LINE.fullmatch(line)) and not any(map(FIELD_HEADER.fullmatch, record[-4:]))


def _parse(lines: list[str], start: int, closed: bool) -> Record:
    lines = _with_three_header_lines(lines)
    title = lines[0].strip()
    end = next((i + 1 for i, line in enumerate(lines) if line[:6] == "M  END"), None)
    if end is None:
        problem = f"{_CUT_OFF}, or is no molfile: it has no 'M  END' line (line {start})"
        return title, "", _fields(lines[1:]), problem, start
    ends_in_field_header = not closed and lines[-1].startswith(">") and not lines[-2].startswith(">")
    cut = f"{_CUT_OFF} in its data fields (line {start})" if ends_in_field_header else None
    return title, "\n".join(lines[:end]) + "\n", _fields(lines[end:]), cut, start


def _with_three_header_lines(lines: list[str]) -> list[str]:
    """Undo blank lines added between records, and an empty title line that was trimmed away."""
    counts = next((i for i, line in enumerate(lines) if _COUNTS_LINE.fullmatch(line)), 3)
    if counts < 3:
        return [""] * (3 - counts) + lines
    return lines if any(map(str.strip, lines[: counts - 3])) else lines[counts - 3 :]


def _fields(lines: list[str]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    current: list[str] = []
    previous = ""
    for line in lines:
        # Straight after a header, ">100 <LOQ>" is a value; elsewhere a missing blank line is forgiven.
        header = FIELD_HEADER.fullmatch(line) if line[:1] == ">" else None
        if header and (line[1] in " <" or not previous.strip()):
            current = values[unique_name(header[1].strip() or "field", values)] = []
        else:
            current.append(line)
        previous = line
    return {name: "\n".join(value).rstrip("\n ") for name, value in values.items()}
