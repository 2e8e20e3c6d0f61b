"""What the training tables held, as look-up tables in the graphs. They widen intervals and raise doubts."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import tensorflow as tf

from solvplug.training.joint.batches import OCTANOL_INDEX, WATER_INDEX
from solvplug.training.joint.features import HASH_RANGE, Features
from solvplug.training.joint.network import TASKS
from solvplug.training.joint.packing import Library

_RARE_ATOM = 3  # a kind of atom seen in fewer molecules than this is rare
_COMPUTED_WORTH = 0.01  # of a measured solute, in telling how well a solvent is covered


class KnownSolute(NamedTuple):
    log_size: tf.Tensor
    near_rarity: tf.Tensor  # by task: 1 if no atom's surroundings out to one bond were seen, 0 if all often
    far_rarity: tf.Tensor  # the same out to two bonds
    unseen_share: tf.Tensor  # of atoms whose surroundings out to one bond were never measured
    rare_atoms: tf.Tensor  # of a rare kind, or other than C, N and O and in such surroundings


class KnownSolvent(NamedTuple):
    energy_thinness: tf.Tensor  # 1 with no data, falling to 0
    solubility_thinness: tf.Tensor
    is_water: tf.Tensor
    is_octanol: tf.Tensor


def tabulate(solutes: Library, solvents: Library, labels: pd.DataFrame) -> dict[str, np.ndarray]:
    columns = [_molecule_counts(solutes, labels[labels.task == task], [1, 2]) for task in TASKS]
    measured = labels[labels.task.isin(TASKS)]
    columns += [_molecule_counts(solutes, measured, [radius]) for radius in (1, 0)]
    indices = np.arange(len(solvents.sizes))

    def solute_counts(rows: pd.Series) -> np.ndarray:
        return labels[rows].groupby("solvent").solute.nunique().reindex(indices, fill_value=0).to_numpy()

    energies = solute_counts(labels.task == "dg_solv") + _COMPUTED_WORTH * solute_counts(
        labels.target == "dg_solv"
    )
    facts = [
        energies,
        solute_counts(labels.target == "log_s"),
        indices == WATER_INDEX,
        indices == OCTANOL_INDEX,
    ]
    keys = np.array([solvents.environments[solvents.atoms_of(one), 2:].sum(0) for one in indices[:, None]])
    return {
        "environment_counts": np.minimum(np.stack(columns, 1), 255).astype(np.uint8),
        "solvent_keys": keys.astype(np.float32),
        "solvent_facts": np.stack(facts, 1).astype(np.float32),
    }


def know_solutes(features: Features, size: tf.Tensor, tables: Mapping[str, tf.Tensor]) -> KnownSolute:
    hashes = tf.cast(features.environments[..., :3], tf.int32)
    counts = tf.cast(tf.gather(tables["environment_counts"], hashes), tf.float32)
    counts = tf.reshape(counts, tf.concat([tf.shape(hashes)[:2], [3 * (len(TASKS) + 2)]], 0))

    def totals(atoms: tf.Tensor, counted: tf.Tensor = features.present) -> list[tf.Tensor]:
        """By radius. Summing every column and choosing afterwards is the quicker way in onnxruntime."""
        summed = tf.matmul(counted, tf.cast(atoms, tf.float32), transpose_a=True)
        return tf.split(tf.squeeze(summed, 1), 3, axis=-1)

    near_rarity, far_rarity = (sums[:, : len(TASKS)] / size for sums in totals(1 / (1 + counts))[1:])
    unseen, rare = totals(counts < 1)[1][:, -2:-1], totals(counts < _RARE_ATOM)[0][:, -1:]
    rare += totals(counts < 1, features.uncommon)[1][:, -2:-1]
    return KnownSolute(tf.math.log(size), near_rarity, far_rarity, unseen / size, rare)


def know_solvents(features: Features, tables: Mapping[str, tf.Tensor]) -> KnownSolvent:
    keys = tf.reduce_sum(features.environments[..., 2:] * features.present, 1, keepdims=True)
    same = tf.cast(tf.reduce_sum(tf.abs(keys - tables["solvent_keys"]), -1) < 0.5, tf.float32)
    energies, solubilities, is_water, is_octanol = tf.split(same @ tables["solvent_facts"], 4, axis=-1)
    return KnownSolvent(tf.math.rsqrt(1 + energies), tf.math.rsqrt(1 + solubilities), is_water, is_octanol)


def _molecule_counts(library: Library, labels: pd.DataFrame, radii: list[int]) -> np.ndarray:
    """[HASH_RANGE]: in how many of the labelled molecules each environment occurs."""
    molecules = np.unique(labels.solute)
    owner = np.repeat(molecules, library.sizes[molecules]).astype(np.int64)
    hashes = library.environments[library.atoms_of(molecules)][:, radii]
    return np.bincount(np.unique(owner[:, None] * HASH_RANGE + hashes) % HASH_RANGE, minlength=HASH_RANGE)
