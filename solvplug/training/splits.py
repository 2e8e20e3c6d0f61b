"""Ways to deal rows into cross-validation folds."""

from collections.abc import Sequence

import numpy as np
from rdkit.Chem import MACCSkeys, Mol

from solvplug.errors import SolvplugError, require_extra
from solvplug.models.base import Indices
from solvplug.training.dataset import Measurements

SPLITS = {
    "solute": "each solute kept in one fold",
    "random": "rows dealt at random, so that a solute can be on both sides",
    "solute-cluster": "one K-means cluster of the solutes' MACCS keys in each fold",
    "solvent-cluster": "one K-means cluster of the solvents' MACCS keys in each fold",
}


def assign_folds(data: Measurements, split: str = "solute", count: int = 5, seed: int = 0) -> Indices:
    """[rows]: the fold in which each row is held out."""
    batch = data.batch
    if split == "random":
        return _deal(np.arange(len(data)), count, seed, "rows")
    if split == "solute":
        return _deal(data.groups, count, seed, "solutes")
    if split == "solute-cluster":
        _, first_rows, groups = np.unique(data.groups, return_index=True, return_inverse=True)
        solutes = [batch.solutes[i] for i in batch.solute_index[first_rows]]
        return _cluster(solutes, count, seed, "solutes")[groups]
    if split == "solvent-cluster":
        used, solvent_index = np.unique(batch.solvent_index, return_inverse=True)
        return _cluster([batch.solvents[i] for i in used], count, seed, "solvents")[solvent_index]
    raise SolvplugError(f"unknown split {split!r}: choose from {', '.join(SPLITS)}")


def fold_rows(folds: Indices) -> list[tuple[Indices, Indices]]:
    """The training rows and the held-out rows of each fold. Rows of fold -1 are never held out."""
    return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in np.unique(folds[folds >= 0])]


def _deal(groups: Indices, count: int, seed: int, what: str) -> Indices:
    distinct, index = np.unique(groups, return_inverse=True)
    _require_enough(len(distinct), count, what)
    return (np.random.default_rng(seed).permutation(len(distinct)) % count)[index]


def _cluster(molecules: Sequence[Mol], count: int, seed: int, what: str) -> Indices:
    require_extra("train", "sklearn")
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    keys = np.array([MACCSkeys.GenMACCSKeys(mol).ToList() for mol in molecules], dtype=float)
    _require_enough(len(np.unique(keys, axis=0)), count, f"{what} with different MACCS keys")
    with threadpool_limits(1):
        return KMeans(count, n_init=10, random_state=seed).fit_predict(keys).astype(np.intp)


def _require_enough(available: int, count: int, what: str) -> None:
    if available < count:
        raise SolvplugError(f"{count} folds need at least {count} {what}, and the table has {available}")
