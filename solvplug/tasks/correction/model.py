"""A model whose solubilities are corrected, compound by compound, by a logbook's measurements."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from rdkit import Chem
from rdkit.Chem import Mol

from solvplug.chem import units
from solvplug.models.base import ROOM_TEMPERATURE_K, Batch, Estimate, Floats, Indices, Model, Target
from solvplug.tasks.correction.logbook import Logbook, Measurement
from solvplug.tasks.correction.partition import correct_log_p
from solvplug.tasks.correction.prior import Constants, Sites, Z
from solvplug.tasks.correction.process import Lines, Process, Residuals
from solvplug.tasks.correction.profiles import Profiles
from solvplug.tasks.remarks import Mask, joined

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
    """Meets `Model`. Only log S and log P change, and only those of the measured compounds."""

    def __init__(self, model: Model, logbook: Logbook, constants: Constants | None = None) -> None:
        self.model, self.logbook, self.constants = model, logbook, constants or Constants()
        self.manifest = model.manifest
        self._profiles = Profiles(model)

    def measured_points(self, solute: Mol) -> Sequence[Measurement]:
        return self.logbook.entries.get(self.logbook.key_of(solute), [])

    def predict(self, target: Target, batch: Batch) -> Estimate:
        plain = self.model.predict(target, batch)
        if target not in ("log_s", "log_p") or not self.logbook.entries:
            return plain
        keys = [self.logbook.key_of(mol) for mol in batch.solutes]
        points = [self.logbook.entries.get(key, []) for key in keys]
        if target == "log_p":
            found = correct_log_p(plain, batch, points, partial(self.predict, "log_s"))
        else:
            found = self._correct_log_s(plain, batch, np.array(list(map(bool, points))))
        isomers = np.array([bool(key) and not own for key, own in zip(keys, points, strict=True)])
        found.notes |= dict.fromkeys(np.flatnonzero(isomers[batch.solute_index]).tolist(), _OTHER_ISOMER)
        for row, text in plain.notes.items():
            found.notes[row] = joined([text, found.notes[row]]) if row in found.notes else text
        return found

    def _correct_log_s(self, plain: Estimate, batch: Batch, has_points: Mask) -> Estimate:
        rows = np.flatnonzero(has_points[batch.solute_index] & np.isfinite(plain.value))
        notes = dict.fromkeys(rows.tolist(), _NO_RESIDUAL)
        numbers = np.array([plain.value, plain.low, plain.high])
        for case in self.cases(batch, rows, batch.solute_index):
            process = Process(case.sites, case.seen, self.constants)
            lines, rise = process.lines(), case.value - case.sites.level[case.site]
            numbers[:, case.rows] = self.constants.capped(case.value + lines.at(case.site, rise), case.cap)
            notes |= zip(case.rows.tolist(), self._notes(case, process, lines), strict=True)
        return Estimate(numbers[0], numbers[1], numbers[2], plain.failures, plain.doubts, notes)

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
        profile = self._profiles.of(solvents)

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
            case = self._case(part, own, site, numbers, cap, profile[distinct])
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
    ) -> Case:
        (value, low), asked, end = self.constants.opened(numbers, cap), len(rows), len(site)
        sites = Sites(value[end:], (value - low)[end:] / Z, profile)
        fullest = cap + np.log10(units.MAX_VOLUME_FRACTION)
        measured = self.constants.opened(np.minimum([point.log_s for point in points], fullest), cap)
        expected, at = value[asked:end], site[asked:]
        sides = np.array([_SIDES[point.bound] for point in points])
        seen = Residuals(at, expected - sites.level[at], measured - expected, sides)
        return Case(rows, site[:asked], value[:asked], cap, sites, seen, points)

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
