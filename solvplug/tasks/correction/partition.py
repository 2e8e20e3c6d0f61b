"""Log P, corrected by the ratio of the solubilities measured in its two phases."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from rdkit import Chem

from solvplug.chem.solvents import OCTANOL
from solvplug.models.base import Batch, Estimate
from solvplug.tasks.correction.logbook import Measurement
from solvplug.tasks.correction.prior import Z

# Log units by which such a ratio misses log P: about 0.3 for dry solvents, and 0.7 for wet octanol.
RATIO_DEVIATION = 0.5
_UNPAIRED = "not corrected: log P needs measured values, not bounds, in both water and this solvent"
_WET = "not corrected: solubilities in dry octanol say little about this log P, which is for wet octanol"


def correct_log_p(
    estimate: Estimate,
    batch: Batch,
    points: Sequence[Sequence[Measurement]],
    log_s: Callable[[Batch], Estimate],
) -> Estimate:
    """Notes are only the correction's. `points` are each solute's, and `log_s` is already corrected."""
    assert batch.against_index is not None
    smiles = [Chem.MolToSmiles(mol) for mol in batch.solvents]
    valued = [{point.solvent.smiles for point in own if not point.bound} for own in points]
    has_points = np.array([bool(own) for own in points])[batch.solute_index]
    notes = {}
    for row in np.flatnonzero(has_points & np.isfinite(estimate.value)).tolist():
        phases = {smiles[batch.solvent_index[row]], smiles[batch.against_index[row]]}
        notes[row] = _WET * (OCTANOL in phases) if phases <= valued[batch.solute_index[row]] else _UNPAIRED
    rows = np.array([row for row, reason in notes.items() if not reason], dtype=np.intp)
    numbers = np.array([estimate.value, estimate.low, estimate.high])
    if len(rows):
        solute, kelvin, mp_c = batch.solute_index[rows], batch.temperature_k[rows], batch.mp_c[rows]
        upper, lower = (
            log_s(Batch(batch.solutes, batch.solvents, solute, phase[rows], kelvin, mp_c))
            for phase in (batch.solvent_index, batch.against_index)
        )
        value, variance = estimate.value[rows], _variance(estimate)[rows]
        gap = upper.value - lower.value - value
        total = variance + _variance(upper) + _variance(lower) + RATIO_DEVIATION**2
        weight = variance / total
        # Where the two disagree by more than they should, one is worse than it claims.
        half = Z * np.sqrt(variance * (1 - weight) * np.maximum(gap**2 / total, 1))
        numbers[:, rows] = value + weight * gap + np.outer([0, -1, 1], half)
        notes |= {int(rows[i]): text for i, text in upper.notes.items()}
    return replace(estimate, value=numbers[0], low=numbers[1], high=numbers[2], notes=notes)


def _variance(estimate: Estimate) -> np.ndarray:
    return np.square((estimate.high - estimate.low) / (2 * Z))
