"""What `train` and `evaluate` show and write."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click

from solvplug.cli.progress import Progress
from solvplug.errors import SolvplugError, require_extra
from solvplug.formats.destination import PathLike, open_destination, refuse_inputs, reporting_write_errors
from solvplug.formats.write import open_writer, output_format
from solvplug.training.cards import format_figure
from solvplug.training.evaluation import Evaluation
from solvplug.training.metrics import HEADINGS
from solvplug.training.reports import verdict

_PICTURE_FORMATS = {".svg": "svg", ".pdf": "pdf"}


class _Echo(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo("".join(c if c.isprintable() else " " for c in record.getMessage()), err=True)


@contextmanager
def showing_progress() -> Iterator[Callable[[int, int], None]]:
    logger, handler = logging.getLogger("solvplug"), _Echo()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with Progress() as bar:
            yield lambda done, total: bar.show("working", done / max(total, 1))
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


@dataclass(frozen=True)
class Outputs:
    metrics: str | None  # None for standard output
    predictions: str | None
    outliers: str | None
    plot: str | None
    text: str | None  # the report or the card
    output_format: str | None
    results_first: bool

    @classmethod
    def take(cls, arguments: dict[str, Any]) -> "Outputs":
        return cls(*(arguments.pop(field.name) for field in fields(cls)))

    def check(self, inputs: Sequence[PathLike], new_folder: str | None, packed: str | None = None) -> None:
        """Refuse now what would otherwise fail after the training."""
        if self.plot:
            require_extra("plot", "matplotlib")
        if output_format(self.metrics, self.output_format) == "sdf":
            raise SolvplugError("the figures have no structures, so they cannot be written as SDF")
        for path in filter(None, (self.predictions, self.outliers)):
            output_format(path, self.output_format)
        if "-" in (self.plot, self.text, packed):
            raise SolvplugError("only a table can go to standard output: name a file")
        names = [
            self.metrics or "-",
            self.predictions,
            self.outliers,
            self.plot,
            self.text,
            packed,
            new_folder,
        ]
        places = [name if name == "-" else Path(name).resolve() for name in filter(None, names)]
        for place in places:
            if places.count(place) > 1 and place != Path(os.devnull):
                raise SolvplugError(f"two outputs would go to {'standard output' if place == '-' else place}")
        for name in filter(None, names[:-1]):
            refuse_inputs(None if name == "-" else name, inputs)
            if name != "-":
                _require_writable(Path(name), new_folder)

    def write(self, evaluation: Evaluation, text: Callable[[], str]) -> None:
        for path, outliers in ((self.predictions, False), (self.outliers, True)):
            if path:
                self._write_rows(path, evaluation, outliers)
        if self.plot:
            format = _PICTURE_FORMATS.get(Path(self.plot).suffix.lower(), "png")
            with open_destination(self.plot) as stream, reporting_write_errors(self.plot):
                evaluation.plot().savefig(stream, format=format, dpi=150)
        if self.text:
            with open_destination(self.text) as stream, reporting_write_errors(self.text):
                stream.write(text().encode())
        with open_writer(
            self.metrics, ["subset", *HEADINGS], self.output_format, number_columns=HEADINGS
        ) as writer:
            writer.write_rows(
                [label, *(format_figure(name, figures).replace(",", "") for name in HEADINGS)]
                for label, figures in evaluation.metrics.items()
            )
        count = f"{evaluation.scored.sum():,} rows scored, {len(evaluation.outlier_rows):,} of them off"
        click.echo(
            f"{count} by more than {evaluation.outlier_error:g}. {verdict(evaluation)}".strip(), err=True
        )

    def _write_rows(self, path: str, evaluation: Evaluation, outliers: bool) -> None:
        run = evaluation.row_output(outliers, self.results_first)
        with open_writer(path, run.columns, self.output_format, number_columns=run.number_columns) as writer:
            for piece in run.pieces(writer.needs_structure_blocks):
                molfiles = [piece.molfiles[row] for row in piece.results.source] if piece.molfiles else []
                writer.write_rows(piece.rows(self.results_first), molfiles)


def model_files(reference: str | None) -> list[Path]:
    """The files behind a --model or --base that is a path, which no output may replace."""
    path = Path(reference or os.devnull)
    return [*path.iterdir()] if os.path.isdir(path) else [path]  # noqa: PTH112 (it takes any text)


def _require_writable(path: Path, new_folder: str | None) -> None:
    if new_folder and Path(new_folder).resolve() in path.resolve().parents:
        raise SolvplugError(f"{new_folder} holds only its own files: write {path.name} beside it")
    with reporting_write_errors(path):
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            cause = "it is a folder" if path.is_dir() else "its folder is missing, or it is read-only"
            raise SolvplugError(f"cannot write {path}: {cause}")
