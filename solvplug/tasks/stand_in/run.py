"""Running `solvplug predict`: find the models, stream the rows, and write chemprop's files."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from solvplug.chemprop.conversion import bare_manifest, model_files, read_ensemble, write_graphs
from solvplug.errors import SolvplugError
from solvplug.formats.read import open_table
from solvplug.formats.table import Row, Table, unique_name
from solvplug.formats.write import open_writer
from solvplug.tasks.predict import Predictor
from solvplug.tasks.stand_in.base import Flags, Scored, Scorer
from solvplug.tasks.stand_in.networks import NetworkScorer
from solvplug.tasks.workers import in_chunks, map_chunks
from solvplug.zoo.catalog import find_model
from solvplug.zoo.checksums import checksums
from solvplug.zoo.manifest import MANIFEST_FILE, read_manifest, write_manifest
from solvplug.zoo.packing import is_pack

_ROWS_TO_LOOK_AT = 20


@dataclass
class Report:
    """Where the run tells what it does."""

    info: Callable[[str], None]
    warning: Callable[[str], None]
    progress: Callable[[int, float | None], None]


def predict_file(
    source: str,
    models: Sequence[str],
    output: Path,
    format: str,
    flags: Flags,
    report: Report,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> None:
    with ExitStack() as stack:
        folders, files = _model_folders(models, flags, stack, report)
        table = stack.enter_context(
            open_table(source, structure_column=next(iter(flags.smiles_columns), None))
        )
        scorer = _scorer(folders, table, flags)
        kept = scorer.smiles_columns if flags.drop_extra_columns else range(len(table.columns))
        layouts = [_Layout(table.columns, kept, names, report) for names in scorer.columns]
        paths = [output, *([individual_path(output)] if len(layouts) > 1 else [])]
        writers = [
            stack.enter_context(
                open_writer(str(path), layout.columns, format, inputs=[source, *files], number_columns=new)
            )
            for path, layout, new in zip(paths, layouts, scorer.columns, strict=True)
        ]
        total = predicted = 0
        chunks = in_chunks(table.rows, scorer.chunk_rows)
        for scored in stack.enter_context(closing(map_chunks(scorer, chunks, jobs, scheduler))):
            for writer, layout, cells in zip(writers, layouts, scored.cells, strict=True):
                writer.write_rows(layout.rows(scored, cells))
            for number, message in sorted(scored.messages.items()):
                report.warning(f"line {scored.rows[number].line}: {message}")
            total, predicted = total + len(scored.rows), predicted + sum(map(any, scored.cells[0]))
            report.progress(total, table.fraction_read())
        if not predicted:
            raise SolvplugError("every row failed" if total else f"{table.name} has no rows")
    report.info(f"{predicted:,} of {total:,} rows predicted: {' and '.join(map(str, paths))}")


def individual_path(output: Path) -> Path:
    if str(output) == "-":
        raise SolvplugError("an ensemble writes two files, so -o must name one")
    return output.with_name(f"{output.stem}_individual{output.suffix}")


def _model_folders(
    models: Sequence[str], flags: Flags, stack: ExitStack, report: Report
) -> tuple[list[Path], list[Path]]:
    """Zoo folders, among them a temporary one for chemprop's own files; and every file that was named."""
    theirs = [model for model in models if _is_chemprops(model)]
    folders = [find_model(model) for model in models if model not in theirs]
    if theirs and folders:
        raise SolvplugError("give zoo models or chemprop files, not both: import the files first")
    files = [file for model in theirs for file in model_files(Path(model))]
    if files:
        folders = [Path(stack.enter_context(TemporaryDirectory(prefix="solvplug-")))]
        settings = write_graphs(folders[0], read_ensemble(files), flags.reading)
        write_manifest(folders[0], replace(bare_manifest(settings), files=checksums(folders[0])))
        if settings.reading != flags.reading:
            report.info(f"Reading SMILES with {' '.join(settings.reading.flags)}, as config.toml says.")
    for number, file in enumerate(files if len(files) > 1 else []):
        report.info(f"model_{number} is {file}")
    return folders, [*files, *map(Path, models)]


def _is_chemprops(model: str) -> bool:
    if os.path.isdir(model):  # noqa: PTH112 (unlike pathlib's, these take any text)
        return not Path(model, MANIFEST_FILE).exists() and any(Path(model).rglob("*.*pt"))
    return not is_pack(Path(model)) if os.path.isfile(model) else False  # noqa: PTH113


def _scorer(folders: list[Path], table: Table, flags: Flags) -> Scorer:
    if table.has_structure_blocks and not flags.smiles_columns:
        raise SolvplugError(f"{table.name} is an SDF: name the fields that hold SMILES with --smiles-columns")
    first_rows = list(islice(table.rows, _ROWS_TO_LOOK_AT))
    if flags.no_header_row:
        if not first_rows or first_rows[0].line > 1:  # the first line was taken for a header
            first_rows.insert(0, Row(table.columns, line=1))
        table.columns = [str(number) for number in range(len(table.columns))]
    table.rows = chain(first_rows, table.rows)
    if all(read_manifest(folder).family == "chemprop" for folder in folders):
        return NetworkScorer([Predictor(folder) for folder in folders], table, first_rows, flags)
    if len(folders) > 1:
        raise SolvplugError("only chemprop models form an ensemble: give the others one at a time")
    from solvplug.tasks.stand_in.targets import TargetScorer

    return TargetScorer(folders[0], table, flags)


class _Layout:
    """chemprop's columns. Where it would overwrite one of the input's, that one moves to the end."""

    def __init__(self, given: list[str], kept: Sequence[int], new: list[str], report: Report) -> None:
        place = {
            name: len(given) + number for number, name in enumerate(new)
        }  # among a row's cells and the new
        self.columns = [given[i] for i in kept]
        self._picks = [place.pop(given[i], i) for i in kept]
        replaced = [i for i, pick in zip(kept, self._picks, strict=True) if pick != i]
        self.columns += place
        self._picks += [*place.values(), *replaced]
        for i in replaced:
            self.columns.append(unique_name(f"{given[i]}_input", self.columns))
            report.info(f"{given[i]!r} holds predictions; the input's values are in {self.columns[-1]!r}.")

    def rows(self, scored: Scored, cells: list[list[str]]) -> Iterator[list[str]]:
        for row, new in zip(scored.rows, cells, strict=True):
            whole = row.cells + new
            yield [whole[pick] for pick in self._picks]
