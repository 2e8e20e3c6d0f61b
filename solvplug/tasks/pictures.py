"""The pictures of `explain` and `map`, drawn from the results as they stream past."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module

from solvplug.errors import SolvplugError
from solvplug.formats.destination import PathLike
from solvplug.plots.canvas import Canvas, open_canvas
from solvplug.tasks.explain import MOST_PICTURED, Explanation
from solvplug.tasks.runner import Piece, Run

_NOTHING = "there is nothing to plot, because no row has a result"


@dataclass
class ExplainPictures:
    molecules: Canvas
    interactions: Canvas
    shown: list[Explanation] = field(default_factory=list)
    count: int = 0
    model: str = ""

    def watch(self, run: Run, piece: Piece) -> None:
        explanations, count = piece.results.extra
        self.shown += explanations[: MOST_PICTURED - len(self.shown)]
        self.count += count
        self.model = piece.results.columns[-1][0]

    def draw(self, run: Run | None = None) -> None:
        if self.molecules.stream or self.interactions.stream:
            from solvplug.plots.explain import contributions_figure, interactions_figure

            if not self.shown:
                raise SolvplugError(_NOTHING)
            self.molecules.draw(lambda: contributions_figure(self.shown, self.count, self.model))
            self.interactions.draw(lambda: interactions_figure(self.shown, self.count, self.model))


@contextmanager
def explain_pictures(
    plot: PathLike | None, interaction_plot: PathLike | None, format: str | None, inputs: Sequence[PathLike]
) -> Iterator[ExplainPictures]:
    with open_canvas(plot, format, inputs) as first, open_canvas(interaction_plot, format, inputs) as second:
        yield ExplainPictures(first, second)


def draw_map(canvas: Canvas, run: Run, piece: Piece) -> None:
    if canvas.stream and not len(piece.results.extra.points):
        raise SolvplugError(_NOTHING)
    canvas.draw(lambda: import_module("solvplug.plots.map").map_figure(piece.results.extra))
