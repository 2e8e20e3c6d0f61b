"""A structure drawn in matplotlib, so that SVG and PDF keep it as lines and text."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdDepictor

from solvplug.models.base import Floats
from solvplug.plots.screen_style import INK

_RADIUS, _BOND_GAP, _MARGIN = 0.52, 0.2, 0.8  # RDKit draws a bond 1.5 long
_MOST_POINTS_PER_UNIT = 34
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def draw_molecule(
    axes: Axes, mol: Chem.Mol, colours: Floats, captions: list[str], inches: tuple[float, float]
) -> None:
    """Each atom is a disc of its RGBA colour, with its symbol, number and caption."""
    mol = Chem.Mol(mol)
    Chem.Kekulize(mol, clearAromaticFlags=True)
    rdDepictor.Compute2DCoords(mol)
    places = mol.GetConformer().GetPositions()[:, :2]
    low, high = places.min(axis=0), places.max(axis=0)
    box = 72 * np.array(inches)
    scale = min(_MOST_POINTS_PER_UNIT, *(box / (high - low + 2 * _MARGIN)))
    limits = (low + high)[:, None] / 2 + np.outer(box / scale, [-0.5, 0.5])
    axes.set(xlim=limits[0], ylim=limits[1], aspect="equal")
    axes.set_axis_off()
    for bond in mol.GetBonds():
        ends = places[[bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()]]
        _draw_bond(axes, ends, round(bond.GetBondTypeAsDouble()), scale)
    for atom, place, colour, caption in zip(mol.GetAtoms(), places, colours, captions, strict=True):
        axes.add_patch(Circle(place, _RADIUS, facecolor=colour, edgecolor="#999999", lw=0.5, zorder=2))
        ink = "white" if colour[:3] @ [0.3, 0.59, 0.11] < 0.45 else INK
        for text, rise, size in (
            (str(atom.GetIdx() + 1), 0.33, 0.2),
            (_symbol(atom), 0.04, 0.32),
            (caption, -0.26, 0.24),
        ):
            axes.text(
                place[0],
                place[1] + rise,
                text,
                size=max(1, size * scale),
                color=ink,
                ha="center",
                va="center",
            )


def _draw_bond(axes: Axes, ends: NDArray[np.float64], order: int, scale: float) -> None:
    along = ends[1] - ends[0]
    across = np.array([-along[1], along[0]]) / (np.linalg.norm(along) or 1)
    for line in range(order):
        axes.plot(
            *(ends + across * _BOND_GAP * (line - (order - 1) / 2)).T, color=INK, lw=scale / 22, zorder=1
        )


def _symbol(atom: Chem.Atom) -> str:
    hydrogens, charge = atom.GetTotalNumHs(), atom.GetFormalCharge()
    attached = ("", "H", f"H{hydrogens}".translate(_SUBSCRIPTS))[min(hydrogens, 2)]
    return atom.GetSymbol() + attached + "⁺" * charge + "⁻" * -charge
