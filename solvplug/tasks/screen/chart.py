"""What a picture of a screen shows. Drawing it is the job of `solvplug.plots`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from solvplug.chem.solvents import Solvent
from solvplug.chem.structure import Compound
from solvplug.models.base import Floats

MOST_PANELS = 20  # compounds in a picture that gives each its own panel


class Quantity(NamedTuple):
    """An output column, with its `_low` and `_high` columns if it has them."""

    column: str
    label: str
    scale: Literal["log", "linear", "percent"]
    guides: tuple[float, ...] = ()  # targets and limits


class Candidate(NamedTuple):
    """One solute in one solvent."""

    solvent: Solvent
    numbers: dict[str, float]  # by output column
    caution: str
    extrapolated: bool


class Point(NamedTuple):
    """One of the user's measurements."""

    celsius: float
    mg_ml_solvent: float
    bound: str = ""  # ">" or "<" if it is only a bound


@dataclass
class Curve:
    """Solubility against temperature, in mg per mL of solvent."""

    solvent: Solvent
    celsius: Floats
    value: Floats
    low: Floats
    high: Floats
    measured: Sequence[Point] = ()


@dataclass
class Ranking:
    label: str  # the solute's name, or else its structure
    compound: Compound
    mp_c: float  # the user's, or NaN
    candidates: list[Candidate]  # best first; none has failed
    curves: list[Curve] = field(default_factory=list)


@dataclass
class Chart:
    title: str
    kind: str  # "bars", "temperature" or "heatmap"
    quantities: Sequence[Quantity]  # the one that ranks comes first
    rankings: list[Ranking]
    compounds: int  # of which `rankings` may be only the first
    failed: int  # further compounds, with no result
