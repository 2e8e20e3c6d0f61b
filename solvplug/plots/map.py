"""A t-SNE map, coloured by the predicted solvation free energy."""

import numpy as np
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from solvplug.plots.screen_style import MUTED, shorten
from solvplug.tasks.map import Chart

_MANY = 1000


def map_figure(chart: Chart) -> Figure:
    figure = Figure((8.5, 7), layout="constrained")
    axes = figure.add_subplot(xlabel="t-SNE x", ylabel="t-SNE y", xticks=[], yticks=[])
    count, doubted = len(chart.values), np.array(chart.extrapolated)
    many = count > _MANY
    # A few extreme values would otherwise leave one colour for all the rest.
    norm = Normalize(*np.percentile(chart.values, [1, 99] if many else [0, 100]))
    style = {"s": np.clip(3000 / count**0.7, 3, 90), "norm": norm, "linewidths": 0, "rasterized": many}
    for rows, marker in ((~doubted, "o"), (doubted, "^")):
        dots = axes.scatter(*chart.points[rows].T, c=chart.values[rows], marker=marker, **style)
    if doubted.any():
        axes.scatter([], [], marker="^", color=MUTED, label=f"extrapolated ({doubted.sum():,})")
        figure.legend(loc="outside lower right")
    for label, point in zip(chart.labels, chart.points, strict=False):
        axes.annotate(shorten(label, 24), point, (0, 7), textcoords="offset points", ha="center", fontsize=8)
    axes.margins(0.12 if chart.labels else 0.03)
    solvent = shorten(chart.solvents[0], 30) if len(chart.solvents) == 1 else "the row's solvent"
    label = f"Predicted ΔG of solvation in {solvent}, kcal/mol"
    figure.colorbar(dots, label=label, extend="both" if many else "neither", shrink=0.8)
    axes.set_title(f"{chart.title}, {count:,} rows")
    return figure
