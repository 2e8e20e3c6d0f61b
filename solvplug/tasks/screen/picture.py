"""Gathering a screen's rankings as they stream past, for its picture."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from solvplug.errors import SolvplugError, require_extra
from solvplug.formats.destination import PathLike, open_destination, reporting_write_errors
from solvplug.tasks.runner import Piece, Run
from solvplug.tasks.screen.base import Screen
from solvplug.tasks.screen.chart import MOST_PANELS, Chart, Ranking
from solvplug.tasks.screen.curves import measurements_of, solubility_curves

PLOT_FORMATS = ("png", "svg", "pdf")
PLOT_KINDS = ("auto", "bars", "temperature", "heatmap")
MOST_COMPOUNDS = 1000  # more rows than this would be thinner than a pixel
_MOST_COMPOUNDS_AS_BARS = 6


@dataclass
class Picture:
    """With no stream it does nothing, so that callers need no second path."""

    path: PathLike | None = None
    stream: IO[bytes] | None = None
    format: str = "png"
    kind: str = "auto"
    rankings: list[Ranking] = field(default_factory=list)
    compounds: int = 0

    def attach(self, screen: Screen) -> Screen:
        if self.stream and self.kind == "temperature" and screen.target != "log_s":
            raise SolvplugError("an extraction has no picture against temperature: choose bars or heatmap")
        screen.keeps_rankings = self.stream is not None
        self._screen = screen
        return screen

    def watch(self, run: Run, piece: Piece) -> None:
        rankings = piece.results.extra or []
        self.compounds += len(rankings)
        self.rankings += rankings[: MOST_COMPOUNDS - len(self.rankings)]

    def chart(self) -> Chart:
        if not self.rankings:
            raise SolvplugError("there is nothing to plot, because no row has a result")
        screen, kind = self._screen, self.kind
        if kind == "auto":
            kind = "bars" if self.compounds <= _MOST_COMPOUNDS_AS_BARS else "heatmap"
        if kind == "temperature" or (self.kind == "auto" and self._has_curves_beside_its_bars()):
            for ranking in self.rankings[:MOST_PANELS]:
                ranking.curves = solubility_curves(screen.predictor.model, ranking, screen.curve_span_c)
        title = "Predicted solubility in the best solvents" if kind == "temperature" else screen.title
        return Chart(
            f"{title} ({screen.predictor.manifest.label})",
            kind,
            screen.quantities,
            self.rankings,
            self.compounds,
        )

    def draw(self, run: Run | None = None) -> None:
        if self.stream:
            from solvplug.plots.screen import save_chart

            chart = self.chart()
            with reporting_write_errors(self.path):
                save_chart(chart, self.stream, self.format)

    def _has_curves_beside_its_bars(self) -> bool:
        screen = self._screen
        if self.compounds > 1 or screen.target != "log_s":
            return False
        return "hot_c" in screen.own_columns or bool(
            measurements_of(screen.predictor.model, self.rankings[0])
        )


@contextmanager
def open_picture(
    path: PathLike | None, format: str | None = None, kind: str = "auto", inputs: Sequence[PathLike] = ()
) -> Iterator[Picture]:
    """A bad name or a missing library is found before the work starts. The file appears only on success."""
    if path is None:
        yield Picture()
        return
    format = (format or Path(path).suffix[1:]).lower()
    if format not in PLOT_FORMATS:
        raise SolvplugError(f"cannot draw {path}: end its name in .png, .svg or .pdf, or give --plot-format")
    if kind not in PLOT_KINDS:
        raise SolvplugError(f"the kinds of picture are {', '.join(PLOT_KINDS)}, not {kind!r}")
    require_extra("plot", "matplotlib")
    with open_destination(path, inputs) as stream:
        yield Picture(path, stream, format, kind)
