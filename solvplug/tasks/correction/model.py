"""A model whose solubilities are corrected, compound by compound, by a logbook's measurements."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from rdkit import Chem
from rdkit.Chem import Mol

from solvplug.chem import units
from solvplug.chem.structure import standardise
from solvplug.models.base import ROOM_TEMPERATURE_K, Batch, Estimate, Floats, Indices, Model, Target
from solvplug.tasks.correction.logbook import Logbook, Measurement
from solvplug.tasks.correction.prior import Constants, Sites, Z
from solvplug.tasks.correction.process import Lines, Process, Residuals
from solvplug.tasks.remarks import joined

# Two solvents are alike if the model has them treat these alike. SMILES -> melting point in °C.
_PROBES = {
    "c1ccc2cc3ccccc3cc2c1": 216,  # anthracene
    "CCCCCCCCCCCCCCCCCC(=O)O": 69,  # stearic acid
    "O=C(O)c1ccccc1": 122,  # benzoic acid
    "O=C(O)CCC(=O)O": 186,  # succinic acid
    "CC(=O)Nc1ccc(O)cc1": 169,  # paracetamol
    "NC(=O)c1cccnc1": 129,  # nicotinamide
    "Cn1c(=O)c2c(ncn2C)n(C)c1=O": 236,  # caffeine
    "Nc1ccc(S(N)(=O)=O)cc1": 165,  # sulfanilamide
    "O=[N+]([O-])c1cccc([N+](=O)[O-])c1": 90,  # 1,3-dinitrobenzene
    "OCC(O)C(O)C(O)CO": 94,  # xylitol
}
_SIDES = {"": 0.0, ">": 1.0, "<": -1.0}
_OTHER_ISOMER = "not corrected: the measurements are for this compound with other stereochemistry"
_NO_RESIDUAL = "not corrected: the model gives no number for one of the measurements"


class Case(NamedTuple):
    """One compound's rows of a batch, with all that its correction needs."""

    rows: Indices
    site: Indices  # [rows]
    value: Floats  # [rows], the model's, on the open scale
    cap: float  # log of the pure compound's molarity
    sites: Sites
    seen: Residuals
    measurements: Sequence[Measurement]  # those behind `seen`


class CorrectedModel:
    """Meets `Model`. Other properties, and compounds with no measurements, are left as they are."""

    def __init__(self, model: Model, logbook: Logbook, constants: Constants | None = None) -> None:
        self.model, self.logbook, self.constants = model, logbook, constants or Constants()
        self.manifest = model.manifest
        self._profiles: dict[str, Floats] = {}

    def measured_points(self, solute: Mol) -> Sequence[Measurement]:
        return self.logbook.entries.get(self.logbook.key_of(solute), [])

    def predict(self, target: Target, batch: Batch) -> Estimate:
        estimate = self.model.predict(target, batch)
        if target != "log_s" or not self.logbook.entries:
            return estimate
        keys = [self.logbook.key_of(mol) for mol in batch.solutes]
        related = np.array([bool(key) for key in keys])[batch.solute_index] & np.isfinite(estimate.value)
        known = np.array([key in self.logbook.entries for key in keys])[batch.solute_index]
        notes = estimate.notes | dict.fromkeys(np.flatnonzero(related & ~known).tolist(), _OTHER_ISOMER)
        notes |= dict.fromkeys(
            np.flatnonzero(related & known).tolist(), _NO_RESIDUAL
        )  # until it is corrected
        numbers = np.array([estimate.value, estimate.low, estimate.high])
        for case in self.cases(batch, np.flatnonzero(related & known), batch.solute_index):
            process = Process(case.sites, case.seen, self.constants)
            lines, rise = process.lines(), case.value - case.sites.level[case.site]
            numbers[:, case.rows] = self.constants.capped(case.value + lines.at(case.site, rise), case.cap)
            notes |= zip(case.rows.tolist(), self._notes(case, process, lines), strict=True)
        return Estimate(*numbers, estimate.failures, estimate.doubts, notes)

    def cases(self, batch: Batch, rows: Indices, group: Indices) -> Iterator[Case]:
        """The `rows`, split by `group` and melting point: residuals must come from the same prediction."""
        if not len(rows):
            return
        keys = np.column_stack([group[rows], np.nan_to_num(batch.mp_c[rows], nan=-1000)])
        order = np.lexsort(keys.T)
        parts = np.split(rows[order], np.flatnonzero(np.diff(keys[order], axis=0).any(1)) + 1)
        points = [self.measured_points(batch.solutes[batch.solute_index[part[0]]]) for part in parts]
        asked = [Chem.MolToSmiles(mol) for mol in batch.solvents]
        solvents = dict(zip(asked, batch.solvents, strict=True))
        solvents |= {point.solvent.smiles: point.solvent.mol for own in points for point in own}
        number = {smiles: i for i, smiles in enumerate(solvents)}
        row_solvent = np.array([number[smiles] for smiles in asked])[batch.solvent_index]
        profile, is_water = self._solvent_profiles(solvents), np.array([s == "O" for s in solvents])

        # For each part, the model is asked for its rows, its measurements, and each solvent at 25 °C.
        plans = []
        for part, own in zip(parts, points, strict=True):
            used = [*row_solvent[part], *(number[point.solvent.smiles] for point in own)]
            distinct, site = np.unique(used, return_inverse=True)
            kelvin = [*batch.temperature_k[part], *(point.temperature_k for point in own)]
            plans.append((distinct, site, [*used, *distinct], kelvin + [ROOM_TEMPERATURE_K] * len(distinct)))
        sizes = [len(plan[2]) for plan in plans]
        first = np.repeat([part[0] for part in parts], sizes)
        solvent_index, kelvins = (np.concatenate([plan[i] for plan in plans]) for i in (2, 3))
        molecules = batch.solutes, list(solvents.values())
        asking = Batch(*molecules, batch.solute_index[first], solvent_index, kelvins, batch.mp_c[first])
        answer = self.model.predict("log_s", asking)
        answers = np.split(np.array([answer.value, answer.low]), np.cumsum(sizes)[:-1], axis=1)

        for part, own, (distinct, site, *_), numbers in zip(parts, points, plans, answers, strict=True):
            cap = float(np.log10(1000 / units.molar_volume(batch.solutes[batch.solute_index[part[0]]])))
            case = self._case(part, own, site, numbers, cap, profile[distinct], is_water[distinct])
            if np.isfinite(numbers).all():
                yield case

    def _case(
        self,
        rows: Indices,
        points: Sequence[Measurement],
        site: Indices,
        numbers: Floats,
        cap: float,
        profile: Floats,
        is_water: np.ndarray,
    ) -> Case:
        value, asked, end = self.constants.opened(numbers[0], cap), len(rows), len(site)
        sites = Sites(value[end:], (numbers[0] - numbers[1])[end:] / Z, profile, is_water)
        fullest = cap + np.log10(units.MAX_VOLUME_FRACTION)
        measured = self.constants.opened(np.minimum([point.log_s for point in points], fullest), cap)
        expected, at = value[asked:end], site[asked:]
        sides = np.array([_SIDES[point.bound] for point in points])
        seen = Residuals(at, expected - sites.level[at], measured - expected, sides)
        return Case(rows, site[:asked], value[:asked], cap, sites, seen, points)

    def _solvent_profiles(self, solvents: dict[str, Mol]) -> Floats:
        """[solvents, probes]: each probe's log S less their mean, so that distances are in log units."""
        if new := [smiles for smiles in solvents if smiles not in self._profiles]:
            solvent, probe = np.indices((len(new), len(_PROBES)), dtype=np.intp).reshape(2, -1)
            room, mp_c = np.full(len(probe), ROOM_TEMPERATURE_K), np.array([*_PROBES.values()], float)[probe]
            batch = Batch(_probes(), [solvents[smiles] for smiles in new], probe, solvent, room, mp_c)
            found = np.nan_to_num(self.model.predict("log_s", batch).value).reshape(len(new), -1)
            centred = (found - found.mean(1, keepdims=True)) / np.sqrt(len(_PROBES))
            self._profiles |= zip(new, centred, strict=True)
        return np.array([self._profiles[smiles] for smiles in solvents])

    def _notes(self, case: Case, process: Process, lines: Lines) -> list[str]:
        numbers = np.array([point.line for point in case.measurements])
        conflicts, doubts = process.conflicts(lines), []
        for mask, text in (
            (conflicts, "at odds with other values in the same solvent, so given less weight"),
            (process.surprises() & ~conflicts, "far from what was expected, so check the value and its unit"),
        ):
            if mask.any():
                doubts.append(f"measurements, {self.logbook.lines(numbers[mask].tolist())}: {text}")
        count = len(set(numbers.tolist()))
        head = f"corrected by {count} measurement{'s' * (count > 1)}"
        here = np.array([len(set(numbers[case.seen.site == site])) for site in range(len(case.sites.level))])
        return [
            joined([head + f", {n} in this solvent" * (n > 0), *doubts]) for n in here[case.site].tolist()
        ]


@cache
def _probes() -> list[Mol]:
    return [standardise(smiles).mol for smiles in _PROBES]
