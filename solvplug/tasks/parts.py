"""Split a library into parts for separate jobs, and merge the parts' results."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from solvplug.errors import SolvplugError
from solvplug.formats.destination import reporting_write_errors
from solvplug.formats.read import open_table
from solvplug.formats.table import Row, Table
from solvplug.formats.write import open_writer, output_format
from solvplug.tasks.workers import in_chunks

CHUNK_ROWS = 1000


def split(source: Path, folder: Path, parts: int, format: str | None = None) -> list[Path]:
    """Write at most `parts` files of nearly equal length, whose names sort in the order of the rows."""
    if not source.is_file():
        raise SolvplugError(f"{source} must be a plain file, because it is read twice")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SolvplugError(
            f"{folder} is in use: name a new or empty folder, so that no older part is mixed in"
        )
    with open_table(source, format) as table:
        count = sum(1 for _ in _sound_rows(table))
    if not count:
        raise SolvplugError(f"{source} has no rows")
    parts = min(parts, count)
    with reporting_write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with open_table(source, format) as table:
        ending = "sdf" if table.has_structure_blocks else "tsv"
        paths = [folder / f"part_{number + 1:04}.{ending}" for number in range(parts)]
        for number, path in enumerate(paths):
            rows = islice(table.rows, count // parts + (number < count % parts))
            with open_writer(path, table.columns) as writer:
                for chunk in in_chunks(rows, CHUNK_ROWS):
                    writer.write_rows((row.cells for row in chunk), [row.structure_block for row in chunk])
    return paths


def merge(sources: Sequence[Path], output: Path | None) -> int:
    """Join tables in the order given, under one header, and return the number of rows."""
    if output_format(output) == "sdf":
        raise SolvplugError("tables cannot be merged into an SDF: end the name in .csv, .tsv or .xlsx")
    columns = _all_columns(sources)
    count = 0
    with open_writer(output, columns, inputs=sources) as writer:
        for source in sources:
            with open_table(source) as table:
                for chunk in in_chunks(_sound_rows(table), CHUNK_ROWS):
                    named = (dict(zip(table.columns, row.cells, strict=True)) for row in chunk)
                    writer.write_rows([cells.get(column, "") for column in columns] for cells in named)
                    count += len(chunk)
    return count


def _all_columns(sources: Sequence[Path]) -> list[str]:
    columns: dict[str, None] = {}
    for source in sources:
        with open_table(source) as table:
            if table.has_structure_blocks:
                raise SolvplugError(f"{table.name} is an SDF, not a table: SDFs are joined by concatenation")
            if len(set(table.columns)) < len(table.columns):
                raise SolvplugError(f"{table.name} has two columns of one name, so they cannot be matched")
            columns |= dict.fromkeys(table.columns)
    return list(columns)


def _sound_rows(table: Table) -> Iterator[Row]:
    # Written out again, a damaged row would look whole and get a number.
    for row in table.rows:
        if row.problem:
            raise SolvplugError(f"mend line {row.line} of {table.name} first: {row.problem}")
        yield row
