"""Molecules laid end to end in tensors of one fixed shape, so that XLA compiles a training step once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import tensorflow as tf
from rdkit import Chem

from solvplug.chem.graph import graph_batches
from solvplug.chem.structure import standardise
from solvplug.models.base import Indices
from solvplug.training.joint.features import SIGNATURE, featurise

_MOST_NEIGHBOURS = 6


class Packed(NamedTuple):
    """Meets `network.Graphs`. Padding atoms belong to a spare molecule after the last."""

    values: tf.Tensor  # [atoms, features]
    neighbours: tf.Tensor  # [atoms, most neighbours], -1 for none
    owner: tf.Tensor  # [atoms]: the molecule that each belongs to
    size: tf.Tensor  # [molecules, 1]

    def from_neighbours(self, atoms: tf.Tensor) -> tf.Tensor:
        def spread(vectors: tf.Tensor) -> tf.Tensor:
            padded = tf.pad(vectors, [[1, 0], [0, 0]])
            return tf.add_n([tf.gather(padded, column + 1) for column in tf.unstack(self.neighbours, axis=1)])

        # Bonds go both ways, so the gradient is the same sum, which is far quicker than a scatter.
        return tf.custom_gradient(lambda vectors: (spread(vectors), spread))(atoms)

    def total(self, atoms: tf.Tensor) -> tf.Tensor:
        return tf.math.unsorted_segment_sum(atoms, self.owner, tf.shape(self.size)[0] + 1)[:-1]

    def to_atoms(self, molecules: tf.Tensor) -> tf.Tensor:
        return tf.gather(tf.pad(molecules, [[0, 1], [0, 0]]), self.owner)


@dataclass(frozen=True)
class Library:
    """The atom features of many molecules, worked out once."""

    sizes: Indices  # [molecules]
    values: np.ndarray  # [atoms, features]
    neighbours: np.ndarray  # [atoms, most neighbours], numbered within the molecule, -1 for none
    environments: np.ndarray  # [atoms, radii]
    starts: Indices  # [molecules]: the row of each one's first atom

    def atoms_of(self, molecules: Indices) -> Indices:
        return ranges(self.starts[molecules], self.sizes[molecules])

    def pack(self, molecules: Indices, atom_slots: int, molecule_slots: int) -> Packed:
        sizes, atoms = self.sizes[molecules], self.atoms_of(molecules)
        owner, local = np.repeat(np.arange(len(molecules)), sizes), self.neighbours[atoms]
        neighbours = np.where(local < 0, -1, local + (np.cumsum(sizes) - sizes)[owner, None])
        return Packed(
            padded(self.values[atoms], atom_slots),
            padded(neighbours.astype(np.int32), atom_slots, -1),
            padded(owner.astype(np.int32), atom_slots, molecule_slots),
            padded(sizes.astype(np.float32), molecule_slots, 1)[:, None],
        )

    def pack_all(self) -> Packed:
        return self.pack(np.arange(len(self.sizes)), len(self.values), len(self.sizes))


def build_library(molecules: Sequence[Chem.Mol]) -> Library:
    traced = tf.function(featurise, input_signature=SIGNATURE)
    sizes = np.array([mol.GetNumAtoms() for mol in molecules])
    starts = np.empty_like(sizes)
    values, neighbours, environments, filled = [], [], [], 0
    for positions, tensors in graph_batches(molecules):
        features, (count, size) = traced(**tensors), tensors["atoms"].shape[:2]
        starts[positions] = filled + size * np.arange(count)
        filled += count * size
        values.append(features.values.numpy().reshape(count * size, -1))
        environments.append(features.environments.numpy().reshape(count * size, -1).astype(np.int32))
        partners = np.where(tensors["bonds"], np.arange(size), -1).reshape(count * size, size)
        partners = np.pad(partners, [[0, 0], [_MOST_NEIGHBOURS, 0]], constant_values=-1)
        neighbours.append(np.sort(partners)[:, -_MOST_NEIGHBOURS:].astype(np.int16))
    return Library(
        sizes, np.concatenate(values), np.concatenate(neighbours), np.concatenate(environments), starts
    )


def library_of(smiles: Sequence[str]) -> Library:
    return build_library([standardise(text).mol for text in smiles])


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """The ranges from each start, one after another."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def padded(array: np.ndarray, length: int, fill: float = 0) -> np.ndarray:
    result = np.full((length, *array.shape[1:]), fill, dtype=array.dtype)
    result[: len(array)] = array
    return result
