"""Predicted against measured values."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from solvplug.models.base import Floats

_COLOURS = ("#0072b2", "#d55e00")


def parity_figure(measured: Floats, predicted: Mapping[str, Floats], quantity: str, band: float) -> Figure:
    """One series for each label, the first on top. Errors within `band` are shaded."""
    figure = Figure(figsize=(6, 6.6), layout="constrained")
    axes = figure.add_subplot(aspect="equal", xlabel=f"Measured {quantity}", ylabel=f"Predicted {quantity}")
    every = np.concatenate([measured, *predicted.values()])
    ends = np.array([np.nanmin(every), np.nanmax(every)]) + np.array([-0.5, 0.5]) * band
    axes.fill_between(ends, ends - band, ends + band, color="0.92", label=f"within {band:g}")
    axes.plot(ends, ends, color="0.3", linewidth=0.8)
    style = {"s": 22, "alpha": 0.8} if len(measured) < 500 else {"s": 8, "alpha": 0.4}
    for number, (label, values) in enumerate(predicted.items()):
        colour, marker = _COLOURS[number], "o^"[number]
        axes.scatter(
            measured,
            values,
            color=colour,
            marker=marker,
            linewidths=0,
            label=label,
            zorder=4 - number,
            **style,
        )
    axes.set(xlim=ends, ylim=ends)
    figure.legend(loc="outside lower center", fontsize=9, frameon=False)
    return figure
