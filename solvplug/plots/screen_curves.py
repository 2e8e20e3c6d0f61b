"""Solubility against temperature, with the user's measurements."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from solvplug.plots import screen_style as style
from solvplug.tasks.screen.chart import Curve

# Five of Okabe and Ito's colours, then dark ones; only the first is blue.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#444444", "#7b3fa0", "#6b4c1e")
_MARKERS = {"": "o", ">": "^", "<": "v"}


def draw_curves(axes: Axes, curves: Sequence[Curve]) -> None:
    """Only the first curve has its interval, since several bands hide each other."""
    axes.set(yscale="log", xlabel="temperature (°C)", ylabel="mg per mL of solvent")
    axes.grid()
    if not curves:
        return
    axes.fill_between(
        curves[0].celsius, curves[0].low, curves[0].high, color=_COLOURS[0], alpha=0.13, linewidth=0
    )
    for curve, colour in zip(curves, _COLOURS, strict=False):
        axes.plot(curve.celsius, curve.value, color=colour, linewidth=2)
        for point in curve.measured:
            marker = _MARKERS[point.bound]
            axes.plot(point.celsius, point.mg_ml_solvent, marker, color=colour, mec=style.INK, ms=7, zorder=3)
    # The band may run off the top: per mL of solvent, it grows without bound near the pure compound.
    drawn = np.concatenate([line.get_ydata() for line in axes.lines])
    axes.set_ylim(min(drawn.min() / 1.5, curves[0].low.min()), drawn.max() * 3)
    style.use_plain_log_ticks(axes.yaxis)
    _name_curves(axes, curves[: len(_COLOURS)])


def curves_key(curves: Sequence[Curve]) -> list[Patch | Line2D]:
    bounds = {point.bound for curve in curves for point in curve.measured}
    labels = {"": "measured", ">": "measured: more than", "<": "measured: less than"}
    return [
        Patch(color=_COLOURS[0], alpha=0.2, linewidth=0, label="90% interval of the blue curve"),
        *(
            Line2D(
                [],
                [],
                marker=_MARKERS[bound],
                linestyle="",
                color="white",
                mec=style.INK,
                label=labels[bound],
            )
            for bound in sorted(bounds)
        ),
    ]


def _name_curves(axes: Axes, curves: Sequence[Curve]) -> None:
    """Names in the right margin, as level with their curves as they can be without touching."""
    bottom, top = np.log10(axes.get_ylim())
    ends = [(np.log10(curve.value[-1]) - bottom) / (top - bottom) for curve in curves]
    gap = 0.055 if len(curves) > 4 else 0.085
    height = 1 + gap / 2
    for placed, index in enumerate(np.argsort(ends)[::-1]):
        height = max(min(ends[index], height - gap), gap * (len(curves) - placed - 1))
        name = style.shorten(curves[index].solvent.name, 24)
        axes.text(
            1.02, height, name, color=_COLOURS[index], va="center", transform=axes.transAxes, fontsize=9
        )
