"""Teachers on whole-molecule descriptors. They err differently from a graph network, so their mean gains."""

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from scipy.linalg import cho_factor, cho_solve
from sklearn.metrics.pairwise import euclidean_distances

from solvplug.models.base import ROOM_TEMPERATURE_K, Floats
from solvplug.training.joint.batches import OCTANOL_INDEX, WATER_INDEX
from solvplug.training.joint.corpus import Corpus
from solvplug.training.joint.descriptors import scaled
from solvplug.training.joint.fitting import encode
from solvplug.training.joint.network import Network
from solvplug.training.joint.packing import Library

_BLOCK = 4096  # rows predicted at a time
_KERNEL_LENGTH, _KERNEL_NOISE = 1.5, 0.03


class TransferEnergies:
    """A network's free energies of moving each solute between its solvent, octanol, water and hexane."""

    def __init__(self, network: Network, corpus: Corpus, solutes: Library, solvents: Library) -> None:
        terms = encode(network, solutes, np.arange(len(solutes.sizes)))
        self._solutes, self._mp_c = terms.energy.numpy(), terms.mp_c.numpy()
        self._solvents = network.encode_solvents(solvents.pack_all())[0].energy.numpy()
        self._references = self._solvents[[OCTANOL_INDEX, WATER_INDEX, corpus.solvents.index("CCCCCC")]]

    def __call__(self, rows: pd.DataFrame) -> np.ndarray:
        solutes = self._solutes[rows.solute]
        own = np.sum(solutes * self._solvents[rows.solvent], axis=1, keepdims=True)
        others = solutes @ self._references.T
        columns = [own - others, others[:, :1] - others[:, 1:], others[:, :1], self._mp_c[rows.solute]]
        return np.tile(np.hstack(columns), 5)  # repeated, since each tree sees a fifth of the columns


class Trees:
    """Gradient-boosted trees on the descriptors of both molecules and the temperature."""

    def __init__(
        self,
        corpus: Corpus,
        labels: pd.DataFrame,
        seed: int,
        threads: int,
        trees: int,
        energies: TransferEnergies | None = None,
    ) -> None:
        self._energies = energies
        self._solutes = corpus.descriptors
        varied = (corpus.solvent_descriptors != 0).mean(0) > 0.2
        self._solvents = corpus.solvent_descriptors[:, varied & (labels.solvent.nunique() > 1)]
        self._model = LGBMRegressor(
            n_estimators=trees,
            learning_rate=0.05,
            num_leaves=48,
            colsample_bytree=0.2,
            min_child_samples=15,
            max_bin=63,
            extra_trees=True,
            force_col_wise=True,
            random_state=seed,
            n_jobs=threads,
            verbose=-1,
        )
        repeats = labels.groupby(["solute", "solvent"]).value.transform("size")
        self._model.fit(self._features(labels), labels.value.to_numpy(), sample_weight=repeats**-0.5)

    def predict(self, rows: pd.DataFrame) -> Floats:
        blocks = (rows.iloc[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK))
        return np.concatenate([self._model.booster_.predict(self._features(block)) for block in blocks])

    def _features(self, rows: pd.DataFrame) -> np.ndarray:
        temperature = rows.temperature_k.to_numpy(np.float32)[:, None]
        energies = [self._energies(rows)] if self._energies else []
        return np.hstack([self._solutes[rows.solute], self._solvents[rows.solvent], temperature, *energies])


class Kernel:
    """Kernel ridge regression of each solute's value near 25 °C on its descriptors."""

    def __init__(self, corpus: Corpus, labels: pd.DataFrame) -> None:
        values = (
            labels[(labels.temperature_k - ROOM_TEMPERATURE_K).abs() < 5.1].groupby("solute").value.mean()
        )
        self._solutes = scaled(corpus.descriptors, corpus.descriptors[values.index])
        self._known, self._mean = self._solutes[values.index], values.mean()
        self._length = _KERNEL_LENGTH * np.sqrt(self._known.var(0).sum())
        covariance = self._similarity(self._known)
        covariance[np.diag_indices_from(covariance)] += _KERNEL_NOISE
        centred = (values - self._mean).to_numpy(np.float32)
        self._weights = cho_solve(cho_factor(covariance.T, overwrite_a=True), centred)

    def predict(self, rows: pd.DataFrame) -> Floats:
        solutes, position = np.unique(rows.solute, return_inverse=True)
        blocks = np.array_split(self._solutes[solutes], len(solutes) // _BLOCK + 1)
        return (
            self._mean
            + np.concatenate([self._similarity(block) @ self._weights for block in blocks])[position]
        )

    def _similarity(self, descriptors: np.ndarray) -> np.ndarray:
        """Matérn 3/2."""
        distance = euclidean_distances(descriptors, self._known) * np.float32(1 / self._length)
        return (1 + distance) * np.exp(-distance)
