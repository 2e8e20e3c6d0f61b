"""Opening any input as a table of text."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import PurePath

from solvplug.errors import SolvplugError
from solvplug.formats.delimited import read_delimited
from solvplug.formats.layout import HEAD_ROWS
from solvplug.formats.sdf import has_molfile, read_sdf
from solvplug.formats.source import FileFault, Source, open_source, text_lines
from solvplug.formats.structure_lines import has_structure_lines, read_structure_lines
from solvplug.formats.table import Row, Table

__all__ = ["INPUT_FORMATS", "Row", "Table", "open_table"]

INPUT_FORMATS = ("csv", "tsv", "xlsx", "smi", "sdf", "mol", "inchi")
_OTHER_NAMES = {"tab": "tsv", "tabular": "tsv", "smiles": "smi", "cxsmiles": "smi", "ism": "smi", "sd": "sdf"}
_CODE_FENCE = "```"
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls) or a workbook with a password: save it as plain XLSX",
    b"VjCD": "a ChemDraw file: save it as SDF",
    b"%PDF-": "a PDF, not a table of structures",
    b"\x89PNG": "a picture, not a table of structures",
    b"\xff\xd8\xff": "a picture, not a table of structures",
    b"BZh91AY": "packed with bzip2: unpack it, or use gzip",
    b"\xfd7zXZ": "packed with xz: unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "packed with zstd: unpack it, or use gzip",
    b"PAR1\x15": "a Parquet file: save it as CSV",
}


@contextmanager
def open_table(
    source: str | os.PathLike[str], format: str | None = None, *, structure_column: str | int | None = None
) -> Iterator[Table]:
    """Stream the rows of a file, or of standard input for `-`.

    `format` overrides the file's name and content. `structure_column` is the user's choice of column, if
    any, which helps to find a header below a title. A bad file raises `SolvplugError`, also while iterating.
    """
    name = "standard input" if source == "-" else os.fspath(source)
    if format is not None and _known_format(format) is None:
        raise SolvplugError(f"unknown format {format!r}: choose from {', '.join(INPUT_FORMATS)}")
    with ExitStack() as cleanup:
        with _naming_faults(name):
            opened = cleanup.enter_context(open_source(source))
            table = _read(opened, name, format and _known_format(format), structure_column, cleanup)
        table.name, table.rows = name, _rows_naming_faults(table.rows, name)
        yield table


def _read(
    source: Source, name: str, format: str | None, structure_column: str | int | None, cleanup: ExitStack
) -> Table:
    blocks = source.blocks()
    first = next(blocks, b"")
    if not first:
        raise FileFault("it is empty")
    for signature, kind in _UNREADABLE.items():
        if first.startswith(signature):
            raise FileFault(f"it is {kind}")
    is_zip = first.startswith(b"PK\x03\x04")
    if format == "xlsx" or (is_zip and not format):
        from solvplug.formats.workbook import read_workbook

        return read_workbook(chain([first], blocks), structure_column)
    if is_zip:
        raise FileFault(f"it is a workbook or a zip archive, not {format}")
    lines = text_lines(chain([first], blocks))
    head = list(islice(lines, HEAD_ROWS))
    if "\0" in "".join(head[:1]).rstrip("\0")[:8]:
        raise FileFault("it is not text in UTF-8, UTF-16 with a byte-order mark, or Windows-1252")
    if head and head[0].startswith(_CODE_FENCE):  # pasted from a chat or a README
        lines = ("" if line.startswith(_CODE_FENCE) else line for line in chain(head, lines))
        head = list(islice(lines, HEAD_ROWS))
    format = format or _text_format(name, head)
    if format in ("sdf", "mol"):
        return read_sdf(chain(head, lines), cleanup)
    reader = read_structure_lines if format in ("smi", "inchi") else read_delimited
    table = reader(chain(head, lines), structure_column)
    table.fraction_read = source.fraction_read
    return table


def _text_format(name: str, head: list[str]) -> str:
    by_name = _known_format(PurePath(name.lower().removesuffix(".gz")).suffix[1:])
    if by_name and by_name != "xlsx":  # a real workbook is not text
        return by_name
    if has_molfile(head):
        return "sdf"
    return "smi" if has_structure_lines(head) else "csv"


def _known_format(word: str) -> str | None:
    word = _OTHER_NAMES.get(word.lower(), word.lower())
    return word if word in INPUT_FORMATS else None


@contextmanager
def _naming_faults(name: str) -> Iterator[None]:
    try:
        yield
    except FileFault as fault:
        raise SolvplugError(f"cannot read {name}: {fault}") from None
    except OSError as error:  # from the temporary file of an SDF
        raise SolvplugError(f"cannot read {name}: {error.strerror} in the temporary folder") from None


def _rows_naming_faults(rows: Iterator[Row], name: str) -> Iterator[Row]:
    with _naming_faults(name):
        yield from rows
