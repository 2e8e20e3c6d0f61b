"""One fold's measurements, and the sets derived from them, for calibration and scoring."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from solvplug.models.base import ROOM_TEMPERATURE_K, Floats
from solvplug.training.dataset import OCTANOL, WATER, Measurements, read_measurements
from solvplug.training.joint.corpus import MEASURED_FILES
from solvplug.training.joint.network import KCAL_PER_LOG_UNIT

_DILUTE_LOG_S = -1.0


def read_fold(data: Path, fold: int) -> dict[str, Measurements]:
    sets: dict[str, Measurements] = {}
    for target, name in MEASURED_FILES.items():
        table = read_measurements(data / name, target)
        sets[target] = table.take(table.numbers("fold") == fold)
    energies, solubility = sets["dg_solv"], sets["log_s"]
    sets["log_p_from_energies"] = dry_partitions(energies, -energies.values / KCAL_PER_LOG_UNIT)
    # Measured free energies are of small molecules. A solid's dilute solubilities give drug-like ones.
    at_room = np.abs(solubility.batch.temperature_k - ROOM_TEMPERATURE_K) < 1.5
    dilute = solubility.take(at_room & (solubility.values < _DILUTE_LOG_S))
    sets["log_p_from_solubilities"] = dry_partitions(dilute, dilute.values)
    sets["log_s_with_mp"] = _with_melting_points(solubility, sets["mp_c"])
    return sets


def dry_partitions(data: Measurements, log_amounts: Floats) -> Measurements:
    """Log P between dry solvents: each row's log amount less that of another row of the same solute."""
    batch, rows = data.batch, pd.DataFrame({"solute": data.batch.solute_index})
    shuffled = rows.sample(frac=1, random_state=0).reset_index()
    partner = shuffled.groupby("solute")["index"].shift(1)
    first, second = shuffled["index"][partner.notna()].to_numpy(), partner.dropna().to_numpy(int)
    against, values = np.zeros(len(data), dtype=np.intp), np.zeros(len(data))
    against[first], values[first] = batch.solvent_index[second], log_amounts[first] - log_amounts[second]
    room = np.full(len(data), ROOM_TEMPERATURE_K)
    pairs = Measurements("log_p", replace(batch, against_index=against, temperature_k=room), values)
    phases = np.array(data.solvent_smiles)[batch.solvent_index[[first, second]]]
    wet = np.isin(phases, [WATER, OCTANOL]).all(axis=0)
    return pairs.take(first[(phases[0] != phases[1]) & ~wet])


def _with_melting_points(solubility: Measurements, melting: Measurements) -> Measurements:
    solutes = np.array(melting.solute_smiles)[melting.batch.solute_index]
    known = dict(zip(solutes, melting.values, strict=True))
    mp_c = np.array([known.get(smiles, np.nan) for smiles in solubility.solute_smiles])
    mp_c = mp_c[solubility.batch.solute_index]
    return replace(solubility, batch=replace(solubility.batch, mp_c=mp_c)).take(np.isfinite(mp_c))
