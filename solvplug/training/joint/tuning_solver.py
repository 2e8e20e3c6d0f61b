"""Ridge regression for a correction of the form solute features · weights · solvent features."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, lsqr

from solvplug.models.base import Floats, Indices

SHRINKAGES = (np.inf, *np.logspace(1, -4, 11))  # the first leaves the base as it is
_WHITENING_FLOOR = 1e-3  # of the mean variance: directions in which no solvent differs are not blown up
_OFFSET_PRIOR = 10.0  # the offset's scale, over that of all other features together
_STEP = 0.05  # for the slope; wide enough for float32


@dataclass(frozen=True)
class Design:
    solutes: Floats  # [solutes, features]
    solute_index: Indices  # [rows]
    solvents: Floats  # [rows, features]

    def shift(self, weights: Floats) -> Floats:
        return np.einsum("rk,rk->r", (self.solutes @ weights)[self.solute_index], self.solvents)

    def scaled(self, factors: Floats) -> "Design":
        return replace(self, solvents=self.solvents * factors[:, None])

    def solve(self, wanted: Floats, shrinkage: float) -> Floats:
        shape, count = (self.solutes.shape[1], self.solvents.shape[1]), len(wanted)
        if shrinkage == np.inf:
            return np.zeros(shape)
        by_solute = csr_array(
            (np.ones(count), (self.solute_index, np.arange(count))), (len(self.solutes), count)
        )
        operator = LinearOperator(
            (count, shape[0] * shape[1]),
            matvec=lambda flat: self.shift(flat.reshape(shape)),
            rmatvec=lambda errors: (self.solutes.T @ (by_solute @ (errors[:, None] * self.solvents))).ravel(),
            dtype=float,
        )
        return lsqr(operator, wanted, np.sqrt(shrinkage), atol=1e-5, btol=1e-5, iter_lim=500)[0].reshape(
            shape
        )


def centring_basis(features: Floats) -> Floats:
    """Makes a plain offset, as between two assays, the cheapest change. The last feature is a constant."""
    mean, deviation = features.mean(axis=0), np.sqrt(features.var(axis=0).sum())
    basis = np.eye(len(mean))
    basis[-1] = -mean
    basis[-1, -1] = _OFFSET_PRIOR * deviation
    return basis


def solvent_basis(known: Floats, water: Floats, in_water: np.ndarray, sharing: float) -> Floats:
    """Directions for the solvent side, in which a correction spreads only to solvents that are alike.

    `known` has a row of features for each solvent of the base. A table with no row in water leaves water
    exactly as it is, and one with nothing but water moves the other solvents as little as it can.
    """
    variances, axes = np.linalg.eigh(known.T @ known / len(known))
    white = axes / np.sqrt(variances + _WHITENING_FLOOR * variances.mean())
    inverse = white @ white.T
    towards_water = inverse @ water / (water @ inverse @ water)
    if in_water.all():
        return towards_water[:, None]
    common = inverse @ known.mean(axis=0)  # about 1 in every solvent
    basis = np.column_stack(
        [white / np.sqrt(np.mean(np.sum((known @ white) ** 2, 1))), sharing**0.5 * common]
    )
    return basis if in_water.any() else basis - np.outer(towards_water, water @ basis)


def fit_correction(
    design: Design,
    predict: Callable[[Floats], Floats],
    values: Floats,
    groups: Indices,
    folds: Indices,
    shrinkage: float,
    passes: int,
) -> tuple[Floats, float]:
    """The weights and the shrinkage used, by Gauss-Newton. `predict` turns the rows' shifts into values."""
    size = np.sqrt(np.mean(np.sum(design.solutes**2, 1)[design.solute_index] * np.sum(design.solvents**2, 1)))
    design = design.scaled(np.full(len(values), 1 / size))
    trust = np.bincount(groups)[groups] ** -0.25  # a solute's rows err together
    shift = np.zeros(len(values))
    for _ in range(passes):
        errors = values - predict(shift)
        slope = (predict(shift + _STEP) - predict(shift - _STEP)) / (2 * _STEP)
        # Huber's weights, so that a mistyped value does not drag the rest with it.
        scale = trust / np.sqrt(np.maximum(1, abs(errors) / (3 * np.median(abs(errors)) + 1e-6)))
        linear, wanted = design.scaled(scale * slope), scale * (errors + slope * shift)
        shrinkage = shrinkage or _best_shrinkage(linear, wanted, groups, folds)
        weights = linear.solve(wanted, shrinkage)
        shift = design.shift(weights)
    return weights / size, shrinkage


def _best_shrinkage(design: Design, wanted: Floats, groups: Indices, folds: Indices) -> float:
    """The strongest whose held-out error is within a standard error of the best, which may be luck."""
    errors: list[np.ndarray] = []  # by shrinkage, then by solute
    for shrinkage in SHRINKAGES:
        predicted = np.empty(len(wanted))
        for fold in np.unique(folds):
            kept = folds != fold
            predicted[~kept] = design.shift(design.scaled(kept * 1.0).solve(wanted * kept, shrinkage))[~kept]
        errors.append(np.bincount(groups, (predicted - wanted) ** 2))
        best = int(np.argmin(np.sum(errors, axis=1)))
        if best < len(errors) - 2:
            break
    excess = np.array(errors) - errors[best]
    as_good = excess.mean(axis=1) <= excess.std(axis=1) / np.sqrt(excess.shape[1])
    return SHRINKAGES[int(np.argmax(as_good))]
