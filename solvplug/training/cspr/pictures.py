"""Pictures of the descriptor analyses, with one panel for each solvent."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from solvplug.training.cspr.diagnostics import PRUNING_R2, DescriptorTable, Weights

BLUE, ORANGE = "#0072b2", "#d55e00"
PANELS_ACROSS = 3
Subject = TypeVar("Subject")


def save_panels(path: Path, draw: Callable[[Any, Subject], None], subjects: Mapping[str, Subject]) -> None:
    across = min(len(subjects), PANELS_ACROSS)
    down = -(-len(subjects) // across)
    with matplotlib.rc_context({"text.parse_math": False, "font.size": 9}):  # column names are the user's
        figure = Figure(figsize=(6.4 * across, 5.4 * down), layout="constrained")
        for number, (title, subject) in enumerate(subjects.items(), 1):
            axes = figure.add_subplot(down, across, number, title=title)
            draw(axes, subject)
        figure.savefig(path, dpi=120)


def draw_correlation(axes: Any, table: DescriptorTable) -> None:
    image = axes.imshow(table.r2, vmin=0, vmax=1, cmap="Blues")
    axes.figure.colorbar(image, ax=axes, shrink=0.8, label=f"Pearson R² (dots: above {PRUNING_R2})")
    axes.scatter(*np.nonzero((table.r2 > PRUNING_R2) & ~np.eye(len(table.names), dtype=bool)), 12, ORANGE)
    axes.set_xticks(range(len(table.names)), table.names, rotation=90)
    axes.set_yticks(range(len(table.names)), table.names)


def draw_scree(axes: Any, table: DescriptorTable) -> None:
    shares = 100 * table.scree()
    components = np.arange(1, len(shares) + 1)
    axes.bar(components, shares, color=BLUE, label="each")
    axes.plot(components, shares.cumsum(), "o-", color=ORANGE, label="cumulative")
    axes.set(xlabel="Principal component", ylabel="Variance (%)", ylim=(0, 103))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(loc="center right")


def draw_importance(axes: Any, weights: Weights) -> None:
    _bars(axes, weights.importance, "Importance in ExtraTrees")


def draw_leave_one_out(axes: Any, weights: Weights) -> None:
    rises = {name: scores["rmse"] - weights.with_all["rmse"] for name, scores in weights.without.items()}
    _bars(axes, rises, f"Rise in held-out RMSE without the descriptor (from {weights.with_all['rmse']:.3f})")


def _bars(axes: Any, lengths: Mapping[str, float], label: str) -> None:
    names = sorted(lengths, key=lengths.__getitem__)
    axes.barh(names, [lengths[name] for name in names], color=BLUE)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_xlabel(label)
