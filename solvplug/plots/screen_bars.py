"""Ranked bars with intervals, coloured by greenness."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from solvplug.plots import screen_style as style
from solvplug.tasks.screen.chart import Candidate, Quantity


def draw_bars(
    axes: Axes, candidates: Sequence[Candidate], quantity: Quantity, scale: Sequence[Candidate]
) -> None:
    """One bar per candidate, best on top, on an axis that has room for all of `scale`."""
    value, low, high = _values(candidates, quantity)
    start, end = _limits(scale, quantity)
    rows = np.arange(len(candidates))
    base = start if quantity.scale == "log" else 0.0
    bars = axes.barh(
        rows, value - base, 0.72, base, color=[style.GREENNESS[c.solvent.chem21] for c in candidates]
    )
    for bar, candidate in zip(bars, candidates, strict=True):
        if candidate.caution:
            bar.set(hatch="////", edgecolor="white", linewidth=0, alpha=0.6)
    axes.hlines(rows, low, high, style.INK, linewidth=1)
    for row, number in zip(rows, value, strict=True):
        text = style.number_text(number, quantity) if np.isfinite(number) else ""
        axes.text(1.02, row, text, transform=axes.get_yaxis_transform(), va="center", fontsize=9)
    for guide in quantity.guides:
        axes.axvline(guide, color=style.MUTED, linestyle="--", linewidth=1)
    if quantity.scale == "log":
        axes.set_xscale("log")
        axes.set_xlim(start, end)
        style.use_plain_log_ticks(axes.xaxis)
    axes.set(xlim=(start, end), ylim=(max(len(candidates), 1) - 0.4, -0.6), xlabel=quantity.label)
    axes.set_yticks(rows, [_label(candidate) for candidate in candidates])
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def bars_key(candidates: Sequence[Candidate], quantities: Sequence[Quantity]) -> list[Patch | Line2D]:
    key = style.greenness_key(candidate.solvent for candidate in candidates)
    if any(candidate.caution for candidate in candidates):
        key.append(Patch(facecolor="#999999", edgecolor="white", hatch="////", label="set aside"))
    key.append(Line2D([], [], color=style.INK, linewidth=1, label="90% interval"))
    if guides := sum(len(quantity.guides) for quantity in quantities):
        label = "target" if guides == 1 else "practical range"
        key.append(Line2D([], [], color=style.MUTED, linestyle="--", linewidth=1, label=label))
    if any(candidate.extrapolated for candidate in candidates):
        key.append(Line2D([], [], linestyle="", label="* extrapolated"))
    return key


def _label(candidate: Candidate) -> str:
    name = style.shorten(candidate.solvent.name, 28) + "*" * candidate.extrapolated
    return f"{name} ({candidate.caution})" if candidate.caution else name


def _values(candidates: Sequence[Candidate], quantity: Quantity) -> np.ndarray:
    columns = [quantity.column + ending for ending in ("", "_low", "_high")]
    return np.array([[c.numbers.get(column, np.nan) for c in candidates] for column in columns])


def _limits(candidates: Sequence[Candidate], quantity: Quantity) -> tuple[float, float]:
    values = np.append(_values(candidates, quantity), quantity.guides)
    if quantity.scale == "percent" or not np.isfinite(values).any():
        return float(quantity.scale == "log"), 100
    if quantity.scale == "log":
        smallest = np.nanmin(np.append(_values(candidates, quantity)[0], quantity.guides))
        return max(np.nanmin(values), smallest / 10) / 1.5, np.nanmax(values) * 1.5
    return min(np.nanmin(values) - 0.2, 0), max(np.nanmax(values) + 0.2, 0)
