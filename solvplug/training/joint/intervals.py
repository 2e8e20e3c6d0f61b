"""Calibrate the intervals on solutes that the network did not see."""

import numpy as np
from scipy.optimize import minimize

from solvplug.models.base import Floats, Indices
from solvplug.training.calibration import interval_factor
from solvplug.training.joint.heads import EVIDENCE, JUDGES, SOLUTE_EVIDENCE

FAMILIAR_SHARE = 0.95  # of held-out solutes, whose strangeness counts as usual
_RIDGE = 1.0  # in solutes: how strongly a weight is drawn to zero


def uncalibrated() -> dict[str, np.ndarray]:
    """Weights that give every row a half-width of 1, and find no solute strange."""
    widths = {f"{target}_interval": sum(map(len, kinds.values())) for target, kinds in EVIDENCE.items()}
    widths |= {f"{task}_strangeness": len(SOLUTE_EVIDENCE) for task in JUDGES}
    return {name: np.zeros(width, dtype=np.float32) for name, width in widths.items()}


def fit_interval(target: str, evidence: Floats, errors: Floats, groups: Indices) -> dict[str, np.ndarray]:
    """A target's interval weights: the likeliest under Laplace errors, then scaled to cover 90%."""
    weights, found, start = [], {}, 0
    for kind, least in EVIDENCE[target].items():
        block = evidence[:, start : start + len(least)]
        rows, start = block[:, 0] == 1, start + len(least)
        fitted = _likeliest(block[rows], errors[rows], groups[rows], list(least.values()))
        fitted[0] += np.log(interval_factor(errors[rows], np.exp(block[rows] @ fitted), groups[rows]))
        weights.append(fitted)
        for task in (task for task, judge in JUDGES.items() if judge == (target, kind)):
            found[f"{task}_strangeness"] = _strangeness(block[rows], fitted, groups[rows])
    found[f"{target}_interval"] = np.concatenate(weights)
    return {name: array.astype(np.float32) for name, array in found.items()}


def _strangeness(evidence: Floats, interval: Floats, groups: Indices) -> Floats:
    """The solute's own share of the interval's weights, shifted so that only the strangest come above 0."""
    own = len(SOLUTE_EVIDENCE)
    weights = interval[:own].copy()
    solutes = evidence[np.unique(groups, return_index=True)[1], :own]
    weights[0] -= np.quantile(solutes @ weights, FAMILIAR_SHARE)
    return weights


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
