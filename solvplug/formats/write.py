"""Writing rows of text in any output format."""

import gzip
import os
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO, Protocol, cast

from solvplug.errors import SolvplugError
from solvplug.formats.destination import PathLike, open_destination, reporting_write_errors
from solvplug.formats.text_sinks import SEPARATORS, Blocks, DelimitedSink, Rows, SdfSink

OUTPUT_FORMATS = ("csv", "tsv", "xlsx", "sdf", "table")
_BY_ENDING = {".csv": "csv", ".xlsx": "xlsx", ".sdf": "sdf", ".sd": "sdf"} | dict.fromkeys(
    (".tsv", ".tab", ".tabular", ".txt", ".dat", ""), "tsv"
)


class _Sink(Protocol):
    def write(self, rows: Rows, blocks: Blocks) -> None: ...

    def finish(self) -> None: ...


@dataclass
class Writer:
    format: str
    _path: PathLike | None
    _sink: _Sink

    @property
    def needs_structure_blocks(self) -> bool:
        return self.format == "sdf"

    def write_rows(self, rows: Iterable[Sequence[str]], structure_blocks: Blocks = ()) -> None:
        """Write a chunk of rows. SDF takes a molfile for each; for None it writes one with no atoms."""
        chunk = list(rows)
        with reporting_write_errors(self._path):
            self._sink.write(chunk, structure_blocks)

    def write_lines(self, lines: bytes) -> None:
        """For CSV and TSV: write what `delimited_lines` made, perhaps in another process."""
        with reporting_write_errors(self._path):
            cast(DelimitedSink, self._sink).write_lines(lines)


@contextmanager
def open_writer(
    path: PathLike | None,
    columns: Sequence[str],
    format: str | None = None,
    *,
    inputs: Iterable[PathLike] = (),
    number_columns: Collection[str] = (),
) -> Iterator[Writer]:
    """Write to `path`, or to standard output for None or `-`. A file appears only if the block succeeds.

    `inputs` are the files being read (`-` for standard input), which are never written over.
    `number_columns` are stored as numbers in XLSX even where that drops a trailing zero.
    """
    path = None if path == "-" else path
    format = output_format(path, format)
    with open_destination(path, inputs) as stream, ExitStack() as cleanup:
        packed = None
        if path is not None and os.fspath(path).lower().endswith(".gz"):
            packed = gzip.GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0)
            cleanup.callback(_close_quietly, packed)
        with reporting_write_errors(path):
            sink = _open_sink(format, cast(IO[bytes], packed or stream), columns, number_columns, cleanup)
        yield Writer(format, path, sink)
        with reporting_write_errors(path):
            sink.finish()
            if packed:
                packed.close()


def output_format(path: PathLike | None, format: str | None = None) -> str:
    """The format that `open_writer` will use."""
    to_terminal = path in (None, "-") and sys.stdout.isatty()
    if format is not None:
        if format.lower() not in OUTPUT_FORMATS:
            raise SolvplugError(f"unknown output format {format!r}: choose from {', '.join(OUTPUT_FORMATS)}")
        if format.lower() == "xlsx" and to_terminal:
            raise SolvplugError("a workbook cannot be shown on a terminal: name a file with -o")
        return format.lower()
    if path is None or path == "-":
        return "table" if to_terminal else "tsv"
    ending = PurePath(os.fspath(path).lower().removesuffix(".gz")).suffix
    if ending not in _BY_ENDING:
        raise SolvplugError(
            f"cannot write {ending} files: end the name in .csv, .tsv, .xlsx or .sdf, or give --output-format"
        )
    return _BY_ENDING[ending]


def _open_sink(
    format: str,
    stream: IO[bytes],
    columns: Sequence[str],
    number_columns: Collection[str],
    cleanup: ExitStack,
) -> _Sink:
    if format == "xlsx":
        from solvplug.formats.workbook_sink import WorkbookSink

        return WorkbookSink(stream, columns, number_columns, cleanup)
    if format == "table":
        from solvplug.formats.terminal import TerminalSink

        return TerminalSink(stream, columns)
    if format == "sdf":
        return SdfSink(stream, columns)
    return DelimitedSink(stream, columns, SEPARATORS[format])


def _close_quietly(packed: gzip.GzipFile) -> None:
    with suppress(OSError):  # the error that ended the run is the one to report
        packed.close()
