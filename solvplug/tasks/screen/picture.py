"""Gathering a screen's rankings as they stream past, for its picture."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from solvplug.errors import SolvplugError
from solvplug.formats.destination import PathLike
from solvplug.plots.canvas import Canvas, open_canvas
from solvplug.tasks.runner import Piece, Run
from solvplug.tasks.screen.base import Screen
from solvplug.tasks.screen.chart import MOST_PANELS, Chart, Ranking
from solvplug.tasks.screen.curves import measurements_of, solubility_curves

PLOT_KINDS = ("auto", "bars", "temperature", "heatmap")
MOST_COMPOUNDS = 1000  # more rows than this would be thinner than a pixel
_MOST_COMPOUNDS_AS_BARS = 6


@dataclass
class Picture:
    canvas: Canvas
    kind: str = "auto"
    rankings: list[Ranking] = field(default_factory=list)
    compounds: int = 0
    failed: int = 0

    def attach(self, screen: Screen) -> Screen:
        if self.canvas.stream and self.kind == "temperature" and screen.target != "log_s":
            raise SolvplugError("an extraction has no picture against temperature: choose bars or heatmap")
        screen.keeps_rankings = self.canvas.stream is not None
        self._screen = screen
        return screen

    def watch(self, run: Run, piece: Piece) -> None:
        rankings = [ranking for ranking in piece.results.extra or () if ranking]
        self.failed += len(piece.results.extra or ()) - len(rankings)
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
        source = screen.predictor.manifest.label
        if self._has_measurements():
            source += ", with measurements"
        return Chart(
            f"{title} ({source})",
            kind,
            screen.quantities,
            self.rankings,
            self.compounds,
            self.failed,
        )

    def draw(self, run: Run | None = None) -> None:
        if self.canvas.stream:
            from solvplug.plots.screen import draw_chart

            self.canvas.draw(lambda: draw_chart(self.chart()))

    def _has_measurements(self) -> bool:
        model = self._screen.predictor.model
        return self._screen.target == "log_s" and any(measurements_of(model, each) for each in self.rankings)

    def _has_curves_beside_its_bars(self) -> bool:
        return self.compounds == 1 and ("hot_c" in self._screen.own_columns or self._has_measurements())


@contextmanager
def open_picture(
    path: PathLike | None, format: str | None = None, kind: str = "auto", inputs: Sequence[PathLike] = ()
) -> Iterator[Picture]:
    if kind not in PLOT_KINDS:
        raise SolvplugError(f"the kinds of picture are {', '.join(PLOT_KINDS)}, not {kind!r}")
    with open_canvas(path, format, inputs) as canvas:
        yield Picture(canvas, kind)
