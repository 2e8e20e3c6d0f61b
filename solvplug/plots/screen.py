"""The picture of a screen."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from solvplug.plots import screen_style as style
from solvplug.plots.screen_bars import bars_key, draw_bars
from solvplug.plots.screen_curves import curves_key, draw_curves
from solvplug.plots.screen_heatmap import heatmap_figure
from solvplug.tasks.screen.chart import MOST_PANELS, Chart, Quantity, Ranking

_MOST_BARS, _MOST_BARS_IN_A_PANEL, _MOST_CURVES_IN_A_PANEL = 40, 8, 4
Drawing = tuple[Figure, list[Patch | Line2D]]


def draw_chart(chart: Chart) -> Figure:
    shown = chart.rankings if chart.kind == "heatmap" else chart.rankings[:MOST_PANELS]
    if chart.kind == "heatmap":
        figure, key = heatmap_figure(shown, chart.quantities[0])
    elif chart.kind == "temperature":
        figure, key = _curve_panels(shown)
    elif len(shown) == 1:
        figure, key = _one_compound(shown[0], chart.quantities)
    else:
        figure, key = _bar_panels(shown, chart.quantities[0])
    width = figure.get_figwidth()
    subject = (
        style.shorten(shown[0].label, int(9 * width), 2)
        if chart.compounds == 1
        else f"{chart.compounds:,} compounds"
    )
    if len(shown) < chart.compounds:
        subject = f"The first {len(shown):,} of {subject}"
    if chart.failed:
        subject += f" ({chart.failed:,} more gave no result)"
    figure.suptitle(
        f"{subject}\n{style.shorten(chart.title, int(9 * width), 2)}", x=0.01, ha="left", fontsize=13
    )
    figure.legend(handles=key, loc="outside lower center", ncols=min(len(key), int(width / 2.3)))
    return figure


def _one_compound(ranking: Ranking, quantities: Sequence[Quantity]) -> Drawing:
    candidates = ranking.candidates[:_MOST_BARS]
    widths = [3.0 if len(quantities) > 1 else 6.0] * len(quantities) + [5.0] * bool(ranking.curves)
    height = max(0.26 * len(candidates) + 2, 4.5 if ranking.curves else 3)
    figure = Figure((sum(widths) + 3, height), layout="constrained")
    panels = figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0]
    for axes, quantity in zip(panels, quantities, strict=False):
        draw_bars(axes, candidates, quantity, candidates)
        axes.tick_params(labelleft=axes is panels[0])
    if len(candidates) < len(ranking.candidates):
        panels[0].set_title(f"the best {len(candidates)} of {len(ranking.candidates)} solvents", fontsize=9)
    key = bars_key(candidates, quantities)
    if ranking.curves:
        draw_curves(panels[-1], ranking.curves)
        key += curves_key(ranking.curves)
    return figure, key


def _bar_panels(rankings: Sequence[Ranking], quantity: Quantity) -> Drawing:
    tops = [ranking.candidates[:_MOST_BARS_IN_A_PANEL] for ranking in rankings]
    everything = [candidate for top in tops for candidate in top]
    figure, panels = style.grid_page(len(rankings), (5.0, 2.8))
    for axes, ranking, top in zip(panels, rankings, tops, strict=True):
        draw_bars(axes, top, quantity, everything)
        axes.set_title(style.shorten(ranking.label, 36, 2), loc="right", fontsize=10, fontweight="bold")
    return figure, bars_key(everything, [quantity])


def _curve_panels(rankings: Sequence[Ranking]) -> Drawing:
    alone = len(rankings) == 1
    figure, panels = style.grid_page(len(rankings), (8.5, 4.5) if alone else (5.0, 2.8))
    for axes, ranking in zip(panels, rankings, strict=True):
        draw_curves(axes, ranking.curves if alone else ranking.curves[:_MOST_CURVES_IN_A_PANEL])
        if not alone:
            axes.set_title(style.shorten(ranking.label, 36, 2), fontsize=10, fontweight="bold")
    return figure, curves_key([curve for ranking in rankings for curve in ranking.curves])
