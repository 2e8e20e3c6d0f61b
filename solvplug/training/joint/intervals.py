"""Calibrate the intervals on solutes that the network did not see."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from solvplug.models.base import Floats, Indices
from solvplug.training.calibration import interval_factor
from solvplug.training.dataset import Measurements
from solvplug.training.joint.heads import EVIDENCE
from solvplug.training.joint.network import KCAL_PER_LOG_UNIT

_RIDGE = 1.0  # in solutes: how strongly a weight is drawn to zero


def uncalibrated() -> dict[str, np.ndarray]:
    """Interval weights that give every row a half-width of 1."""
    return {
        f"{target}_interval": np.zeros(sum(map(len, kinds.values())), dtype=np.float32)
        for target, kinds in EVIDENCE.items()
    }


def fit_interval(target: str, evidence: Floats, errors: Floats, groups: Indices) -> np.ndarray:
    """A target's interval weights: the likeliest under Laplace errors, then scaled to cover 90%."""
    weights, start = [], 0
    for least in EVIDENCE[target].values():
        block = evidence[:, start : start + len(least)]
        rows, start = block[:, 0] == 1, start + len(least)
        fitted = _likeliest(block[rows], errors[rows], groups[rows], list(least.values()))
        fitted[0] += np.log(interval_factor(errors[rows], np.exp(block[rows] @ fitted), groups[rows]))
        weights.append(fitted)
    return np.concatenate(weights).astype(np.float32)


def dry_partitions(energies: Measurements, seed: int) -> Measurements:
    """Log P between dry solvents: each measured free energy less another of the same solute."""
    batch, rows = energies.batch, pd.DataFrame({"solute": energies.batch.solute_index})
    shuffled = rows.sample(frac=1, random_state=seed).reset_index()
    partner = shuffled.groupby("solute")["index"].shift(1)
    first, second = shuffled["index"][partner.notna()].to_numpy(), partner.dropna().to_numpy(int)
    against = np.zeros(len(energies), dtype=np.intp)
    against[first] = batch.solvent_index[second]
    values = np.zeros(len(energies))
    values[first] = (energies.values[second] - energies.values[first]) / KCAL_PER_LOG_UNIT
    pairs = Measurements("log_p", replace(batch, against_index=against), values, energies.columns)
    return pairs.take(first[against[first] != batch.solvent_index[first]])


def _likeliest(evidence: Floats, errors: Floats, groups: Indices, least: list[float]) -> Floats:
    counts = np.bincount(groups)[groups]
    weight = counts**-0.5 * len(np.unique(groups)) / np.sum(counts**-0.5)  # a solute's rows err together
    penalty = _RIDGE * (np.arange(len(least)) > 0)

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_scale = evidence @ weights
        ratio = np.abs(errors) * np.exp(-log_scale)
        value = weight @ (log_scale + ratio) + penalty @ weights**2
        return value, evidence.T @ (weight * (1 - ratio)) + 2 * penalty * weights

    start = np.maximum(0.0, least)
    start[0] = np.log(np.abs(errors).mean())
    return minimize(loss, start, jac=True, bounds=[(bound, None) for bound in least]).x
