"""Running a task over an input: read, standardise, compute and assemble, a chunk at a time."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

import numpy as np
from rdkit import Chem

from solvplug.chem.structure import Salts
from solvplug.errors import SolvplugError
from solvplug.formats.columns import STRUCTURE
from solvplug.formats.table import Row, Table, unique_name
from solvplug.formats.write import open_writer, output_format
from solvplug.tasks.inputs import Column, Source, Structures, is_file, open_input
from solvplug.tasks.remarks import FAILED
from solvplug.tasks.results import Plan, Results, Task
from solvplug.tasks.workers import in_chunks, map_chunks


@dataclass(frozen=True)
class Options:
    """What every command shares. The command line and the Python API use these names."""

    format: str | None = None
    smiles_column: Column = None
    salts: Salts = "refuse"
    strict: bool = False
    jobs: int | None = None
    results_first: bool = False


@dataclass
class Piece:
    """The finished output of one chunk."""

    results: Results
    inputs: list[list[str]]  # the cells of each input row
    lines: list[int]
    molfiles: list[str | None]  # one per input row, if the output needs them

    def rows(self, results_first: bool) -> Iterator[Sequence[str]]:
        given = np.array(self.inputs, dtype=object)[self.results.source].T.tolist()
        new = self.results.columns
        return zip(*(new + given if results_first else given + new), strict=True)


@dataclass
class _Work:
    task: Task
    structures: Structures
    adds_smiles: bool
    wants_molfiles: bool

    def __call__(self, rows: list[Row]) -> Piece:
        compounds = self.structures.read(rows)
        results = self.task(rows, compounds)
        inputs, molfiles = [row.cells for row in rows], []
        if self.adds_smiles:
            drawn = map(self.structures.as_drawn, rows, compounds)
            inputs = [
                [*cells, Chem.MolToSmiles(mol) if mol else ""]
                for cells, mol in zip(inputs, drawn, strict=True)
            ]
        for row, compound in zip(rows, compounds, strict=True) if self.wants_molfiles else ():
            if isinstance(row.structure_block, str):
                molfiles.append(row.structure_block or None)
            else:
                mol = self.structures.as_drawn(row, compound)
                molfiles.append(Chem.MolToMolBlock(mol) if mol else None)
        return Piece(results, inputs, [row.line for row in rows], molfiles)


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
        self.new_names: dict[str, str] = {}  # the task's name for a column -> its name in the output
        for name in self.task.columns:
            self.new_names[name] = unique_name(name, {*self.input_columns, *self.new_names.values()})
        given, new = self.input_columns, list(self.new_names.values())
        self.columns = new + given if self.options.results_first else given + new
        self.number_columns = [self.new_names[name] for name in self.task.number_columns]

    def pieces(self, molfiles: bool = False) -> Generator[Piece, None, None]:
        work = _Work(self.task, self.structures, self._adds_smiles, molfiles)
        chunks = in_chunks(self.table.rows, self.task.chunk_rows)
        with closing(map_chunks(work, chunks, self.options.jobs)) as pieces:
            for piece in pieces:
                self._count(piece)
                yield piece

    def require_a_result(self) -> None:
        total = self.counts.total()
        if total == 0:
            raise SolvplugError(f"{self.table.name} has no rows")
        if total == self.counts[FAILED]:
            raise SolvplugError(
                self.first_failure if total == 1 else f"every row failed; {self.first_failure}"
            )

    def _count(self, piece: Piece) -> None:
        statuses, notes = (
            piece.results.columns[self.task.columns.index(name)] for name in ("status", "note")
        )
        self.counts.update(statuses)
        if self.counts[FAILED] and not self.first_failure:
            row = statuses.index(FAILED)
            unit = "compound" if self.table.name == Table.name else f"{self.table.name}, line"
            self.first_failure = f"{unit} {piece.lines[piece.results.source[row]]}: {notes[row]}"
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
    watch: Callable[[Run, Piece], None] = lambda run, piece: None,
    finish: Callable[[Run], None] = lambda run: None,
) -> Run:
    """Stream results to a file or standard output. `watch` sees each chunk; `finish` may fail the run."""
    format = output_format(output, format)
    inputs = [source, *other_inputs] if is_file(source) else other_inputs
    with (
        start(source, plan, options) as run,
        open_writer(output, run.columns, format, inputs=inputs, number_columns=run.number_columns) as writer,
        closing(run.pieces(writer.needs_structure_blocks)) as pieces,
    ):
        for piece in pieces:
            if len(piece.inputs) < run.task.chunk_rows:
                run.require_a_result()  # the last chunk: a short input that fails whole prints only the error
            molfiles = [piece.molfiles[row] for row in piece.results.source] if piece.molfiles else []
            writer.write_rows(piece.rows(options.results_first), molfiles)
            watch(run, piece)
        run.require_a_result()
        finish(run)
    return run
