"""Parity and calibration of the held-out predictions, a panel for each property."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from solvplug.training.joint.card import LINES

SHOWN = ("dg_solv", "log_s_organic", "log_s_water", "log_p", "log_p_from_solubilities", "mp_c")
COLOURS = {"ok": "#0072b2", "extrapolated": "#d55e00"}


def parity(rows: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(10.5, 7.2), layout="constrained")
    for axes, part in _panels(figure, rows, "Measured", "Predicted"):
        for status, colour in COLOURS.items():
            own = part[part.status == status]
            axes.scatter(
                own.measured, own.predicted, s=6, alpha=0.4, linewidths=0, color=colour, label=status
            )
        _diagonal(axes)
    figure.axes[0].legend(markerscale=3)
    return figure


def calibration(rows: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(10.5, 7.2), layout="constrained")
    for axes, part in _panels(figure, rows, "Half-width of the 90% interval", "90th percentile of the error"):
        half, error = part.predicted - part.low, (part.predicted - part.measured).abs()
        eighths = pd.qcut(half, 8, labels=False)
        axes.plot(
            half.groupby(eighths).mean(), error.groupby(eighths).quantile(0.9), "o", color=COLOURS["ok"]
        )
        axes.set(xlim=0, ylim=0)
        _diagonal(axes)
    return figure


def _panels(figure: Figure, rows: pd.DataFrame, x: str, y: str) -> Iterator[tuple[Axes, pd.DataFrame]]:
    figure.supxlabel(x)
    figure.supylabel(y)
    for axes, line in zip(figure.subplots(2, 3).flat, SHOWN, strict=True):
        axes.set_title(LINES[line], fontsize=10)
        yield axes, rows[rows.line == line]


def _diagonal(axes: Axes) -> None:
    every = np.array([axes.get_xlim(), axes.get_ylim()])
    ends = every.min(), every.max()
    axes.plot(ends, ends, color="0.4", linewidth=0.8)
    axes.set(xlim=ends, ylim=ends, aspect="equal")
