"""The paper's analyses of one solvent's descriptors, as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rdkit.Chem import Crippen

from solvplug.chem.xtb_descriptors import MELTING_POINT
from solvplug.models.base import Batch, Floats, Indices
from solvplug.training.cspr import descriptor_sets as sets
from solvplug.training.cspr.fitted import rows_with_melting_point, solvents_of, table_of
from solvplug.training.cspr.methods import fit_method
from solvplug.training.dataset import Measurements
from solvplug.training.family import Run, Settings
from solvplug.training.metrics import score

PRUNING_R2 = 0.9
MAX_TREES = 100  # there is a forest for each descriptor and fold

Folds = Sequence[tuple[Indices, Indices]]  # training rows and held-out rows


@dataclass(frozen=True)
class DescriptorTable:
    """One solvent's rows, with every descriptor present."""

    names: list[str]
    x: Floats
    y: Floats
    folds: Folds

    @classmethod
    def of(cls, data: Measurements, solvent: str, settings: Settings, folds: Folds) -> "DescriptorTable":
        names, keep = sets.descriptor_names(settings), solvents_of(data.batch) == solvent
        melting = rows_with_melting_point(data.batch, keep)
        if MELTING_POINT in names and melting is not None:
            keep = melting
        else:
            names = sets.without_melting_point(names)
        position = np.cumsum(keep) - 1
        parts = [(position[train[keep[train]]], position[test[keep[test]]]) for train, test in folds]
        usable = [(train, test) for train, test in parts if len(train) and len(test)]
        return cls(names, table_of(data.batch, names, settings)[keep], data.values[keep], usable)

    @cached_property
    def _covariance(self) -> Floats:
        """Of the standardised descriptors. A constant one correlates with nothing."""
        scaled = (self.x - self.x.mean(axis=0)) / np.where(
            np.ptp(self.x, axis=0) > 0, self.x.std(axis=0), np.inf
        )
        return scaled.T @ scaled / len(scaled)

    @property
    def r2(self) -> Floats:
        """[descriptors, descriptors]: squared Pearson correlations."""
        return self._covariance**2

    def pruned(self) -> dict[str, tuple[str, float]]:
        """Descriptor -> the earlier, kept one that it repeats, and their R²."""
        kept: list[int] = []
        dropped = {}
        for column, name in enumerate(self.names):
            twin = max(kept, key=self.r2[column].__getitem__, default=None)
            if twin is not None and self.r2[column, twin] > PRUNING_R2:
                dropped[name] = self.names[twin], float(self.r2[column, twin])
            else:
                kept.append(column)
        return dropped

    def scree(self) -> Floats:
        """Each principal component's share of the variance, the largest first."""
        variances = np.linalg.eigvalsh(self._covariance)[::-1].clip(0)
        return variances / (variances.sum() or 1)


@dataclass(frozen=True)
class Weights:
    """What each descriptor is worth to extremely randomised trees."""

    importance: dict[str, float]  # the share of the variance that its splits remove
    with_all: dict[str, float]  # `metrics.score` on the held-out rows
    without: dict[str, dict[str, float]]  # the same, with one descriptor left out


def weigh_descriptors(table: DescriptorTable, settings: Settings, run: Run) -> Weights:
    settings = settings | {"trees": min(settings["trees"], MAX_TREES)}

    def held_out(x: Floats) -> tuple[dict[str, float], Floats]:
        measured, predicted, importances = [], [], []
        for train, test in table.folds:
            forest = fit_method("extratrees", x[train], table.y[train], settings, run.seed)
            measured.append(table.y[test])
            predicted.append(forest.predict(x[test]))
            importances.append(forest.feature_importances_)
        return score(np.concatenate(measured), np.concatenate(predicted)), np.mean(importances, axis=0)

    with_all, importance = held_out(table.x)
    without = {}
    for column, name in enumerate(table.names if len(table.names) > 1 else []):
        without[name] = held_out(np.delete(table.x, column, axis=1))[0]
        run.progress(column + 1, len(table.names))
    return Weights(dict(zip(table.names, importance.tolist(), strict=True)), with_all, without)


def general_solubility_equation(batch: Batch) -> Floats:
    """[rows]: log S in water = 0.5 - 0.01 (melting point - 25) - log P, with Crippen's log P.

    A liquid has no melting term. NaN without a melting point.
    """
    log_p = np.array([Crippen.MolLogP(mol) for mol in batch.solutes])[batch.solute_index]
    return 0.5 - 0.01 * np.maximum(batch.mp_c - 25, 0) - log_p
