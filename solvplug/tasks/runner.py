"""Running a task over an input: read, standardise, compute and assemble, a chunk at a time."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from solvplug.chem.structure import Salts
from solvplug.errors import SolvplugError
from solvplug.formats.columns import STRUCTURE
from solvplug.formats.table import Table, unique_name
from solvplug.formats.text_sinks import SEPARATORS
from solvplug.formats.write import open_writer, output_format
from solvplug.tasks.correction.logbook import Logbook
from solvplug.tasks.inputs import Column, Source, Structures, is_file, open_input
from solvplug.tasks.pieces import Piece, PieceMaker
from solvplug.tasks.remarks import FAILED
from solvplug.tasks.results import Plan, Task
from solvplug.tasks.workers import in_chunks, map_chunks


@dataclass(frozen=True)
class Options:
    """What every command shares. The command line and the Python API use these names."""

    format: str | None = None
    smiles_column: Column = None
    salts: Salts = "refuse"
    strict: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    results_first: bool = False
    allow_all_failed: bool = False


@dataclass
class Run:
    """A task on an open input. `counts` holds the output rows so far, by status."""

    table: Table
    task: Task
    structures: Structures
    options: Options
    counts: Counter[str] = field(default_factory=Counter)
    first_failure: str = ""

    def __post_init__(self) -> None:
        # Without its structures, a table made from an SDF could not be an input in turn.
        self._adds_smiles = self.structures.column is None and all(
            STRUCTURE.rank(column) is None for column in self.table.columns
        )
        self.input_columns = self.table.columns + ["smiles"] * self._adds_smiles
        self.logbook: Logbook = getattr(getattr(self.task, "predictor", None), "logbook", None) or Logbook()
        self.new_names: dict[str, str] = {}  # the task's name for a column -> its name in the output
        for name in self.task.columns:
            self.new_names[name] = unique_name(name, {*self.input_columns, *self.new_names.values()})
        given, new = self.input_columns, list(self.new_names.values())
        self.columns = new + given if self.options.results_first else given + new
        self.number_columns = [self.new_names[name] for name in self.task.number_columns]

    def pieces(
        self, molfiles: bool = False, separator: str | None = None, keeps_cells: bool = True
    ) -> Generator[Piece, None, None]:
        numbers = {self.columns.index(name) for name in self.number_columns}
        work = PieceMaker(
            self.task,
            self.structures,
            self._adds_smiles,
            self.options.results_first,
            numbers,
            self.logbook,
            molfiles,
            separator,
            keeps_cells,
        )
        chunks = in_chunks(self.table.rows, self.task.chunk_rows)
        with closing(map_chunks(work, chunks, self.options.jobs, self.options.scheduler)) as pieces:
            for piece in pieces:
                self._count(piece)
                self.logbook.matched |= piece.matched
                yield piece
        if self.options.strict and (unused := self.logbook.unused()):
            raise SolvplugError(unused[0])

    def require_a_result(self) -> None:
        total = self.counts.total()
        if total == 0:
            raise SolvplugError(f"{self.table.name} has no rows")
        if total == self.counts[FAILED] and not self.options.allow_all_failed:
            raise SolvplugError(
                self.first_failure if total == 1 else f"every row failed; {self.first_failure}"
            )

    def _count(self, piece: Piece) -> None:
        self.counts += piece.counts
        if piece.first_failure and not self.first_failure:
            line, note = piece.first_failure
            unit = "compound" if self.table.name == Table.name else f"{self.table.name}, line"
            self.first_failure = f"{unit} {line}: {note}"
            if self.options.strict:
                raise SolvplugError(self.first_failure)


@contextmanager
def start(source: Source, plan: Plan, options: Options) -> Iterator[Run]:
    with open_input(source, options.format, options.smiles_column) as table:
        structures = Structures.of(table, options.smiles_column, options.salts)
        yield Run(table, plan(table), structures, options)


def write_output(
    source: Source,
    plan: Plan,
    options: Options,
    output: str | os.PathLike[str] | None = None,
    format: str | None = None,
    *,
    other_inputs: Sequence[str | os.PathLike[str]] = (),
    watch: Callable[[Run, Piece], None] | None = None,
    report: Callable[[Run], None] = lambda run: None,
    finish: Callable[[Run], None] = lambda run: None,
) -> Run:
    """Stream results to a file or standard output.

    `watch` sees each chunk's cells, `report` follows each chunk, and `finish` can still fail the run.
    """
    format = output_format(output, format)
    separator = SEPARATORS.get(format)
    inputs = [source, *other_inputs] if is_file(source) else other_inputs
    with (
        start(source, plan, options) as run,
        open_writer(
            output,
            run.columns,
            format,
            inputs=[*inputs, *run.logbook.files],
            number_columns=run.number_columns,
        ) as writer,
        closing(run.pieces(writer.needs_structure_blocks, separator, bool(watch or not separator))) as pieces,
    ):
        for piece in pieces:
            if piece.input_rows < run.task.chunk_rows:
                run.require_a_result()  # the last chunk: a short input that fails whole prints only the error
            if separator:
                writer.write_lines(piece.lines)
            else:
                molfiles = [piece.molfiles[row] for row in piece.results.source] if piece.molfiles else []
                writer.write_rows(piece.rows(options.results_first), molfiles)
            if watch:
                watch(run, piece)
            report(run)
        run.require_a_result()
        finish(run)
    return run
