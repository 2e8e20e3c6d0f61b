"""The user's measured solubilities: finding a compound's, and reporting those not used."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rdkit import Chem, rdBase
from rdkit.Chem import Mol

from solvplug.chem import units
from solvplug.chem.solvents import Solvent
from solvplug.chem.structure import Compound
from solvplug.errors import SolvplugError

MAX_PER_COMPOUND = 1000
MAX_BOUNDS_PER_COMPOUND = 200  # each is fitted in turn, many times over
_MOST_NOTICES, _MOST_LINES_NAMED = 20, 8


class Measurement(NamedTuple):
    solvent: Solvent
    temperature_k: float
    log_s: float
    bound: str = ""  # ">" or "<" if it is only a bound
    line: int = 0


class Logbook:
    """Measurements by compound. `matched` gathers the compounds that a run has met."""

    def __init__(self, name: str = "", path: Path | None = None) -> None:
        self.name, self.files = name, [path] if path else []
        self.entries: dict[str, list[Measurement]] = {}
        self.matched: set[str] = set()
        self.refused: dict[str, list[int]] = {}  # reason -> lines
        self.assumed: dict[str, list[int]] = {}
        self._masses: set[float] = set()  # spares most compounds of a library their InChI
        self._skeletons: set[str] = set()

    def add(self, mol: Mol, measurements: Iterable[Measurement]) -> None:
        own = self.entries.setdefault(key := identity(mol), [])
        own += measurements
        if len(own) > MAX_PER_COMPOUND:
            raise SolvplugError(f"over {MAX_PER_COMPOUND:,} measurements of {Chem.MolToSmiles(mol)}")
        if sum(bool(measurement.bound) for measurement in own) > MAX_BOUNDS_PER_COMPOUND:
            raise SolvplugError(f"over {MAX_BOUNDS_PER_COMPOUND} bounds for {Chem.MolToSmiles(mol)}")
        self._masses.add(units.molar_mass(mol))
        self._skeletons.add(_skeleton(key))

    def key_of(self, mol: Mol) -> str:
        """The compound's identity, or blank if it is not even a stereoisomer of a measured one."""
        key = identity(mol) if self._masses and units.molar_mass(mol) in self._masses else ""
        return key if key and _skeleton(key) in self._skeletons else ""

    def keys_among(self, compounds: Iterable[object]) -> set[str]:
        mols = {c.mol for c in compounds if isinstance(c, Compound)} if self.entries else ()
        return set(map(self.key_of, mols)) - {""}

    def unused(self) -> list[str]:
        """Once the run is over: one sentence for each reason that measurements were left out."""
        reasons, met = dict(self.refused), set(map(_skeleton, self.matched))
        for key, own in self.entries.items():
            if key not in self.matched:
                why = "the input has this compound only with other stereochemistry"
                why = why if _skeleton(key) in met else "matches no compound of the input"
                reasons[why] = reasons.get(why, []) + [measurement.line for measurement in own]
        return [f"{self.name}, {self.lines(lines)} not used: {why}" for why, lines in reasons.items()]

    def notices(self) -> list[str]:
        texts = self.unused() + [
            f"{self.name}, {self.lines(at)}: {what}" for what, at in self.assumed.items()
        ]
        more = len(texts) - _MOST_NOTICES
        return texts[:_MOST_NOTICES] + [f"{self.name}: and {more:,} more such notices"] * (more > 0)

    def lines(self, numbers: Iterable[int]) -> str:
        distinct = sorted(set(numbers))
        named, more = ", ".join(map(str, distinct[:_MOST_LINES_NAMED])), len(distinct) - _MOST_LINES_NAMED
        unit = ("line" if self.files else "row") + "s" * (len(distinct) > 1)
        return f"{unit} {named}" + f" and {more:,} more" * (more > 0)


def identity(mol: Mol) -> str:
    """Shared by tautomers and by mirror images, which dissolve alike; not by a racemate or a diastereomer."""
    with rdBase.BlockLogs():
        key = re.sub(r"/m[01]", "", Chem.MolToInchi(mol)) or Chem.MolToSmiles(mol)
    racemic = any(group.GetGroupType() == Chem.StereoGroupType.STEREO_AND for group in mol.GetStereoGroups())
    return key + "/s3" * racemic


def _skeleton(key: str) -> str:
    return re.split(r"/[bts]", key)[0]
