"""Which solvents a screen considers."""

import math
from dataclasses import dataclass

from solvplug.chem.solvents import Solvent
from solvplug.errors import SolvplugError

CHEM21_RANKS = ("recommended", "problematic", "hazardous", "highly hazardous")

# What a synthesis or process laboratory has on the shelf; none is ICH class 1.
_EVERY_SCREEN = (
    *("ethyl acetate", "isopropyl acetate", "butyl acetate", "1-butanol", "methyl isobutyl ketone"),
    *("2-methyltetrahydrofuran", "methyl tert-butyl ether", "toluene", "anisole", "heptane", "cyclohexane"),
    "dichloromethane",
)
FOR_EXTRACTING = (*_EVERY_SCREEN, "diethyl ether", "cyclopentyl methyl ether", "chloroform", "hexane")
FOR_CRYSTALLISING = (
    *("water", "methanol", "ethanol", "1-propanol", "2-propanol", "acetone", "2-butanone", "acetonitrile"),
    *("tetrahydrofuran", "acetic acid", *_EVERY_SCREEN),
)
FOR_DISSOLVING = (*FOR_CRYSTALLISING, "dimethyl sulfoxide", "N,N-dimethylformamide", "N-methyl-2-pyrrolidone")


def require_between(option: str, value: float, low: float, high: float = math.inf) -> float:
    if not low < value < high:
        upper = f" and below {high:g}" if math.isfinite(high) else ""
        raise SolvplugError(f"{option} must be above {low:g}{upper}, not {value:g}")
    return value


@dataclass(frozen=True)
class SolventFilter:
    """Limits on a solvent's constants. A solvent that lacks the constant does not pass."""

    min_bp_c: float | None = None
    max_bp_c: float | None = None
    min_ich_class: int | None = None
    worst_chem21: str | None = None

    def __post_init__(self) -> None:
        if self.min_ich_class not in (None, 1, 2, 3):
            raise SolvplugError(f"ICH classes are 1, 2 and 3, not {self.min_ich_class!r}")
        if self.worst_chem21 not in (None, *CHEM21_RANKS):
            raise SolvplugError(f"CHEM21 ranks are {', '.join(CHEM21_RANKS)}, not {self.worst_chem21!r}")

    def allows(self, solvent: Solvent) -> bool:
        return self._boils_in_range(solvent) and self._has_class(solvent) and self._is_green_enough(solvent)

    def _boils_in_range(self, solvent: Solvent) -> bool:
        if solvent.bp_c is None:
            return self.min_bp_c is None and self.max_bp_c is None
        above = self.min_bp_c is None or solvent.bp_c >= self.min_bp_c
        return above and (self.max_bp_c is None or solvent.bp_c <= self.max_bp_c)

    def _has_class(self, solvent: Solvent) -> bool:
        if self.min_ich_class is None or solvent.smiles == "O":  # water has no class because it needs none
            return True
        return int(solvent.ich_class or 0) >= self.min_ich_class

    def _is_green_enough(self, solvent: Solvent) -> bool:
        if self.worst_chem21 is None:
            return True
        return solvent.chem21 in CHEM21_RANKS[: CHEM21_RANKS.index(self.worst_chem21) + 1]
