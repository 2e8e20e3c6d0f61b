"""What the pictures of screens share."""

import math
import textwrap
from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from solvplug.chem.solvents import Solvent
from solvplug.tasks.screen.chart import Quantity

INK, MUTED, FAINT = "#222222", "#666666", "#e4e4e4"
# Told apart by lightness as well as hue, for readers who confuse red and green.
GREENNESS = {
    "recommended": "#3aa981",
    "problematic": "#f2cb57",
    "hazardous": "#d9622b",
    "highly hazardous": "#a8283f",
    "": "#b5b5b5",
}
STYLE = {
    "text.parse_math": False,  # a $ in a compound's name is a $
    "figure.constrained_layout.w_pad": 0.12,
    "figure.constrained_layout.h_pad": 0.08,
    "font.size": 10,
    "text.color": INK,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "pdf.fonttype": 42,
    "svg.hashsalt": "solvplug",
}


def shorten(text: str, width: int, lines: int = 1) -> str:
    """Fit a user's text. The middle goes, because the names in a series differ at their ends."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    room = width * lines - 8 * (lines - 1)
    if len(text) > room:
        text = text[: room * 3 // 5] + "…" + text[-(room * 2 // 5 - 1) :]
    return "\n".join(textwrap.wrap(text, width))


def plain_number(value: float) -> str:
    """Two significant figures or whole units, as a prediction deserves."""
    return f"{value:,.0f}" if abs(value) >= 10 else f"{value:.2g}".replace("-", "−")


def number_text(value: float, quantity: Quantity) -> str:
    if quantity.scale == "percent":
        return ">99" if value > 99.5 else f"{value:.0f}"
    return plain_number(value) if quantity.scale == "log" else f"{value:.1f}".replace("-", "−")


def use_plain_log_ticks(axis: Any) -> None:
    low, high = axis.get_view_interval()
    if high / low < 100:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: plain_number(value)))
    axis.set_minor_formatter(NullFormatter())


def whole_decades(low: float, high: float) -> tuple[float, float]:
    start = math.floor(math.log10(low))
    return 10.0**start, 10.0 ** max(math.ceil(math.log10(high)), start + 1)


def greenness_key(solvents: Iterable[Solvent]) -> list[Patch]:
    present = {solvent.chem21 for solvent in solvents}
    return [
        Patch(color=colour, label=f"CHEM21 {rank or 'unranked'}")
        for rank, colour in GREENNESS.items()
        if rank in present
    ]


def grid_page(count: int, panel_size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    """One panel for each of `count` compounds."""
    columns = count if count <= 3 else 2 if count == 4 else 3 if count <= 9 else 4
    rows = math.ceil(count / columns)
    figure = Figure((max(columns * panel_size[0], 8.5), rows * panel_size[1] + 1.3), layout="constrained")
    panels = list(figure.subplots(rows, columns, squeeze=False).flat)
    for spare in panels[count:]:
        spare.remove()
    return figure, panels[:count]
