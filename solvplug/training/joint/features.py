"""What the network works out from the input integers before any weight. It is part of the exported graph."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from solvplug.chem.graph import AROMATIC_BOND

# McGowan's atomic volumes, mL/mol, by atomic number. Each bond takes BOND_VOLUME off.
VOLUMES = {5: 18.32, 6: 16.35, 7: 14.39, 8: 12.43, 9: 10.48, 14: 26.83, 15: 24.87, 16: 22.91}
VOLUMES |= {17: 20.95, 35: 26.21, 53: 34.53}
HYDROGEN_VOLUME, BOND_VOLUME = 8.71, 6.56
HASH_RANGE = 262_139  # a prime small enough that float32 adds up an atom's neighbours exactly
TOTALS = 2  # the last columns of `values`: only their sums over the molecule are used

SIGNATURE = (
    tf.TensorSpec([None, None, 3], tf.int32, "atoms"),
    tf.TensorSpec([None, None, None], tf.int32, "bonds"),
    tf.TensorSpec([None, None, None], tf.int32, "rings"),
)


class Features(NamedTuple):
    values: tf.Tensor  # [molecules, atoms, features]
    present: tf.Tensor  # [molecules, atoms, 1]: 0 for padding
    uncommon: tf.Tensor  # [molecules, atoms, 1]: 1 for an element other than C, N and O
    adjacency: tf.Tensor  # [molecules, atoms, atoms]
    environments: tf.Tensor  # [molecules, atoms, 4]: hashes of the surroundings out to 0, 1, 2 and 3 bonds


def featurise(atoms: tf.Tensor, bonds: tf.Tensor, rings: tf.Tensor) -> Features:
    atoms, bonds, rings = (tf.cast(tensor, tf.float32) for tensor in (atoms, bonds, rings))
    # One number for each atom is kept as [molecules, atoms] for as long as it can be, because onnxruntime
    # is ten times slower at arithmetic on a last axis of length 1.
    number, hydrogens, charge = tf.unstack(atoms, axis=-1)
    present, adjacency = tf.minimum(number, 1.0), tf.minimum(bonds, 1.0)
    element, degree = _is(_column(number), list(VOLUMES)), tf.reduce_sum(adjacency, -1)
    sizes = _column(tf.minimum(tf.reduce_sum(rings, -1), 8.0))
    ring_sizes = tf.matmul(rings, _is(sizes, [3, 4, 5, 6, 7, 8]), transpose_a=True)
    ring_bonds = tf.reduce_sum(adjacency * tf.minimum(tf.matmul(rings, rings, transpose_a=True), 1.0), -1)
    bonded = [_is(bonds, order) @ element for order in (1, 2, 3, AROMATIC_BOND)]
    polar = _is(number, 7) + _is(number, 8)
    kind = number * 512 + hydrogens * 64 + (charge + 4) * 8 + ring_bonds
    environments = _environments(kind, bonds)
    twins = _sum_over(_is(_column(environments[-1]), tf.expand_dims(environments[-1], 1)), present)
    volume = tf.squeeze(element @ np.array(list(VOLUMES.values()), dtype=np.float32)[:, None], -1)
    columns = [
        element,
        _is(_column(hydrogens), [0, 1, 2, 3]),
        _is(_column(degree), [0, 1, 2, 3, 4]),
        _is(_column(ring_bonds), [2, 3, 4]),
        _column(charge),
        ring_sizes,
        *bonded,
        *_shells(adjacency, tf.stack([0.3 * present, polar, polar * tf.minimum(hydrogens, 1.0)], -1)),
        _column(present / tf.maximum(twins, 1.0)),  # sums to the number of atoms that differ by symmetry
        _column(volume + hydrogens * (HYDROGEN_VOLUME - BOND_VOLUME) - degree * (BOND_VOLUME / 2)),
    ]
    masks = _column(present), _column(present - polar - _is(number, 6))
    return Features(tf.concat(columns, -1), *masks, adjacency, tf.stack(environments, -1))


def _is(tensor: tf.Tensor, values: object) -> tf.Tensor:
    return tf.cast(tf.equal(tensor, values), tf.float32)


def _column(tensor: tf.Tensor) -> tf.Tensor:
    return tf.expand_dims(tensor, -1)


def _sum_over(pairs: tf.Tensor, values: tf.Tensor) -> tf.Tensor:
    """For each atom, the others' `values` weighted by the symmetric [molecules, atoms, atoms] `pairs`."""
    return tf.squeeze(tf.expand_dims(values, 1) @ pairs, 1)


def _shells(adjacency: tf.Tensor, kinds: tf.Tensor) -> list[tf.Tensor]:
    """How many atoms of each kind are 2, 3, 4 and 5 to 8 bonds away: crowding, shape and chelation."""
    within_two = tf.minimum(adjacency @ adjacency + adjacency, 1.0)
    within_three = tf.minimum(within_two @ adjacency + within_two, 1.0)
    within_four = tf.minimum(within_two @ within_two, 1.0)
    within_eight = tf.minimum(within_four @ within_four, 1.0)
    one, two, three, four, eight = (
        reach @ kinds for reach in (adjacency, within_two, within_three, within_four, within_eight)
    )
    return [two - one - kinds, three - two, four - three, 0.3 * (eight - four)]


def _environments(kind: tf.Tensor, bonds: tf.Tensor) -> list[tf.Tensor]:
    hashes = [_scramble(kind)]
    for _ in range(3):
        hashes.append(_scramble(17 * hashes[-1] + _sum_over(bonds, hashes[-1])))
    return hashes


def _scramble(whole_numbers: tf.Tensor) -> tf.Tensor:
    value = tf.cast(whole_numbers, tf.int64)
    mixed = (value * 31 + 7919) * value + 104_729
    return tf.cast(tf.math.floormod(mixed, HASH_RANGE), tf.float32)
