"""A picture's file. It is opened before the work starts, and it appears only on success."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from solvplug.errors import SolvplugError, require_extra
from solvplug.formats.destination import PathLike, open_destination, reporting_write_errors

PLOT_FORMATS = ("png", "svg", "pdf")


@dataclass(frozen=True)
class Canvas:
    """With no stream it draws nothing, so that callers need no second path."""

    path: PathLike | None = None
    stream: IO[bytes] | None = None
    format: str = "png"

    def draw(self, make_figure: Callable[[], Any]) -> None:
        if self.stream is None:
            return
        from matplotlib import rc_context

        from solvplug.plots.screen_style import STYLE

        with rc_context(STYLE), warnings.catch_warnings(), reporting_write_errors(self.path):
            warnings.filterwarnings("ignore", "Glyph .* missing")  # such a character is drawn as a box
            make_figure().savefig(self.stream, format=self.format, dpi=150)


@contextmanager
def open_canvas(path: PathLike | None, format: str | None, inputs: Sequence[PathLike]) -> Iterator[Canvas]:
    if path is None:
        yield Canvas()
        return
    format = (format or Path(path).suffix[1:]).lower()
    if format not in PLOT_FORMATS:
        raise SolvplugError(f"cannot draw {path}: end its name in .png, .svg or .pdf, or give --plot-format")
    require_extra("plot", "matplotlib")
    with open_destination(path, inputs) as stream:
        yield Canvas(path, stream, format)


def require_different_files(*paths: PathLike | None) -> None:
    places = [Path(path).resolve() for path in paths if path not in (None, "-", os.devnull) and path]
    if shared := [place for place in places if places.count(place) > 1]:
        raise SolvplugError(f"two outputs would go to {shared[0]}")
