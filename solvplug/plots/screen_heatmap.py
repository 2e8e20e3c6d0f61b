"""A solute by solvent heat map, for libraries."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from solvplug.chem.solvents import Solvent
from solvplug.plots import screen_style as style
from solvplug.tasks.screen.chart import Quantity, Ranking

_MOST_NAMED_ROWS = 60
_MOST_CELLS_WITH_NUMBERS = 750
_NO_NUMBER = "#d9d9d9"


def heatmap_figure(rankings: Sequence[Ranking], quantity: Quantity) -> tuple[Figure, list[Patch | Line2D]]:
    solvents, values, set_aside, best = _matrix(rankings, quantity)
    is_named = len(rankings) <= _MOST_NAMED_ROWS
    height = 0.3 * len(rankings) if is_named else 6.5
    figure = Figure((max(0.42 * len(solvents) + 4.5, 8.5), height + 4), layout="constrained")
    wins, axes = figure.subplots(2, sharex=True, height_ratios=[0.9, max(height, 0.4)])
    by_choice = np.lexsort((-_typical(values, quantity, axis=1), set_aside.sum(1) // 4))
    rows = np.arange(len(rankings)) if is_named else by_choice
    shown = np.where(set_aside & (not is_named), np.nan, values)[rows]
    colours = colormaps["YlGnBu"].with_extremes(bad=_NO_NUMBER)
    image = axes.imshow(shown, colours, _norm(values, quantity), aspect="auto", interpolation="nearest")
    bar = figure.colorbar(image, ax=[wins, axes], label=quantity.label, aspect=30, pad=0.02)
    if quantity.scale == "log":
        style.use_plain_log_ticks(bar.ax.yaxis)
    axes.set_xticks(
        range(len(solvents)), [style.shorten(s.name, 28) for s in solvents], rotation=45, ha="right"
    )
    axes.tick_params(length=0)
    _draw_wins(wins, solvents, best)
    key = style.greenness_key(solvents)
    if not is_named:
        axes.set(yticks=[], ylabel=f"{len(rankings):,} compounds, easiest at the top")
        return figure, [*key, Patch(color=_NO_NUMBER, label="set aside, or no number")]
    axes.set_yticks(rows, [style.shorten(ranking.label, 40) for ranking in rankings], fontsize=9)
    _mark_cells(axes, image.norm, values, set_aside, best, quantity)
    if doubted := _extrapolated_cells(rankings, solvents):
        axes.plot(
            *(np.array(doubted) + np.array([0.36, -0.28])).T, "*", color=style.INK, mec="white", mew=0.4, ms=6
        )
        key.append(Line2D([], [], marker="*", linestyle="", color=style.INK, label="extrapolated"))
    key.append(Patch(fill=False, edgecolor="#e6007e", linewidth=2, label="ranked first"))
    key += [Patch(facecolor="#999999", edgecolor="white", hatch="////", label="set aside")] * bool(
        set_aside.any()
    )
    return figure, key + [Patch(color=_NO_NUMBER, label="no number")] * bool(np.isnan(values).any())


def _matrix(
    rankings: Sequence[Ranking], quantity: Quantity
) -> tuple[list[Solvent], np.ndarray, np.ndarray, np.ndarray]:
    """Solvents, highest first; and per compound and solvent the value, whether set aside and whether best."""
    solvents = list(dict.fromkeys(c.solvent for ranking in rankings for c in ranking.candidates))
    column_of = {solvent: column for column, solvent in enumerate(solvents)}
    values = np.full((len(rankings), len(solvents)), np.nan)
    set_aside, best = np.zeros((2, *values.shape), bool)
    for row, ranking in enumerate(rankings):
        for position, candidate in enumerate(ranking.candidates):
            cell = row, column_of[candidate.solvent]
            values[cell] = candidate.numbers[quantity.column]
            set_aside[cell] = bool(candidate.caution)
            best[cell] = position == 0 and not candidate.caution
    order = np.argsort(-_typical(values, quantity, axis=0))
    return [solvents[column] for column in order], values[:, order], set_aside[:, order], best[:, order]


def _extrapolated_cells(rankings: Sequence[Ranking], solvents: list[Solvent]) -> list[tuple[int, int]]:
    return [
        (solvents.index(candidate.solvent), row)
        for row, ranking in enumerate(rankings)
        for candidate in ranking.candidates
        if candidate.extrapolated
    ]


def _typical(values: np.ndarray, quantity: Quantity, axis: int) -> np.ndarray:
    return np.nanmean(np.log10(values) if quantity.scale == "log" else values, axis)


def _norm(values: np.ndarray, quantity: Quantity) -> Normalize:
    if quantity.scale == "percent":
        return Normalize(min(np.nanpercentile(values, 2) // 10 * 10, 80), 100)
    low, high = np.nanpercentile(values, [2, 98])  # so that one odd compound does not wash out the rest
    return LogNorm(*style.whole_decades(low, high)) if quantity.scale == "log" else Normalize(low, high)


def _draw_wins(axes: Axes, solvents: Sequence[Solvent], best: np.ndarray) -> None:
    counts, colours = best.sum(0), [style.GREENNESS[solvent.chem21] for solvent in solvents]
    tallest = max(counts.max(), 1)
    # Each bar stands on a foot, so that a solvent that never wins still shows its colour.
    bars = axes.bar(range(len(solvents)), counts + 0.12 * tallest, 0.85, -0.12 * tallest, color=colours)
    axes.bar_label(bars, [str(count or "") for count in counts], fontsize=8)
    axes.set(yticks=[], ylim=(-0.12 * tallest, 1.3 * tallest))
    axes.set_ylabel("times first", rotation=0, ha="right", va="center", fontsize=9)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _mark_cells(
    axes: Axes,
    norm: Normalize,
    values: np.ndarray,
    set_aside: np.ndarray,
    best: np.ndarray,
    quantity: Quantity,
) -> None:
    limits = axes.get_xlim(), axes.get_ylim()
    for mask, look in (
        (set_aside, {"color": "#ffffff99", "hatch": "////", "edgecolor": "white", "linewidth": 0}),
        (best, {"fill": False, "edgecolor": "#e6007e", "linewidth": 2}),
    ):
        rows, columns = np.nonzero(mask)
        axes.bar(columns, 1, 1, rows - 0.5, **look)
    axes.set(xlim=limits[0], ylim=limits[1])
    if values.size <= _MOST_CELLS_WITH_NUMBERS:
        for row, column in np.argwhere(np.isfinite(values)):
            value = values[row, column]
            text = "<0.01" if quantity.scale == "log" and value < 0.01 else style.number_text(value, quantity)
            colour = "white" if norm(value) > 0.55 and not set_aside[row, column] else style.INK
            axes.text(column, row, text, ha="center", va="center", fontsize=7, color=colour, in_layout=False)
