"""Molecules coloured by their atoms' contributions, and solute by solvent interaction maps."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from rdkit.Chem import Mol

from solvplug.models.base import Floats
from solvplug.plots.molecule import draw_molecule
from solvplug.plots.screen_style import grid_page, shorten
from solvplug.tasks.explain import Explanation

_MOST_TICKS = 32
_MOST_NUMBERED_ROWS, _MOST_NUMBERED_COLUMNS = 22, 8


def contributions_figure(shown: Sequence[Explanation], count: int, model: str) -> Figure:
    width, height = (8.5, 5.0) if len(shown) == 1 else (5.0, 3.8)
    figure, panels = grid_page(len(shown), (width, height))
    colours = _shared_colours([item.contributions for item in shown])
    for axes, item in zip(panels, shown, strict=True):
        captions = [_signed(value, 1) for value in item.contributions]
        draw_molecule(
            axes, item.solute, colours.to_rgba(item.contributions), captions, (width - 0.3, height - 0.6)
        )
        solvents = " against ".join(shorten(solvent.name, 22) for solvent in item.solvents)
        axes.set_title(_title(item, solvents, item.contributions.sum()), loc="center")
    favoured = "solvation" if len(shown[0].solvents) == 1 else "the first solvent"
    _finish(figure, colours, f"Contribution, kcal/mol (blue favours {favoured})", panels)
    figure.suptitle(f"Atom contributions{_share(shown, count)} ({model})", x=0.01, ha="left", fontsize=13)
    return figure


def interactions_figure(shown: Sequence[Explanation], count: int, model: str) -> Figure:
    maps = [(item, *pair) for item in shown for pair in zip(item.solvents, item.interactions, strict=True)]
    height = float(np.clip(0.2 * max(len(matrix) for *_, matrix in maps) + 1, 3, 7))
    figure, panels = grid_page(len(maps), (5.0, height))
    colours = _shared_colours([matrix.ravel() for *_, matrix in maps])
    for axes, (item, solvent, matrix) in zip(panels, maps, strict=True):
        axes.imshow(matrix, cmap=colours.cmap, norm=colours.norm, aspect="auto", interpolation="nearest")
        axes.set_xticks(*_ticks(solvent.mol, _MOST_TICKS // 2), fontsize=8)
        axes.set_yticks(*_ticks(item.solute, _MOST_TICKS), fontsize=8)
        axes.set(xlabel=f"Atoms of {shorten(solvent.smiles, 30)}", ylabel="Solute atoms")
        axes.set_title(_title(item, shorten(solvent.name, 30), matrix.sum()), loc="center")
        if len(matrix) <= _MOST_NUMBERED_ROWS and matrix.shape[1] <= _MOST_NUMBERED_COLUMNS:
            _write_values(axes, matrix, colours)
    _finish(figure, colours, "Interaction, kcal/mol (blue favours solvation)", panels)
    figure.suptitle(f"Atom-pair interactions{_share(shown, count)} ({model})", x=0.01, ha="left", fontsize=13)
    return figure


def _shared_colours(values: Sequence[Floats]) -> ScalarMappable:
    largest = max(0.1, float(np.abs(np.concatenate(values)).max()))
    return ScalarMappable(Normalize(-largest, largest), "RdBu_r")


def _finish(figure: Figure, colours: ScalarMappable, label: str, panels: Sequence[Axes]) -> None:
    shrink = 5 / figure.get_figwidth()
    figure.colorbar(colours, ax=panels, label=label, location="bottom", shrink=shrink, aspect=35, pad=0.02)


def _title(item: Explanation, solvents: str, total: float) -> str:
    doubt = " (extrapolated)" * item.extrapolated
    return f"{shorten(item.label, 44)}{doubt}\n{solvents}: {_signed(total, 2)} kcal/mol"


def _share(shown: Sequence[Explanation], count: int) -> str:
    return f": the first {len(shown)} of {count:,} results" if len(shown) < count else ""


def _signed(value: float, digits: int) -> str:
    return f"{round(value, digits) + 0.0:.{digits}f}".replace("-", "−")


def _ticks(mol: Mol, most: int) -> tuple[range, list[str]]:
    atoms = range(0, mol.GetNumAtoms(), -(-mol.GetNumAtoms() // most))
    return atoms, [f"{mol.GetAtomWithIdx(index).GetSymbol()}{index + 1}" for index in atoms]


def _write_values(axes: Axes, matrix: Floats, colours: ScalarMappable) -> None:
    for (row, column), value in np.ndenumerate(matrix):
        ink = "white" if abs(colours.norm(value) - 0.5) > 0.3 else "black"
        axes.text(column, row, _signed(value, 2), color=ink, ha="center", va="center", fontsize=8)
