"""Molecules as the small integers that `joint` reads (docs/embedding.md), with no Python loop over atoms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem.rdMolDescriptors import GetConnectivityInvariants

FEATURISER = {"name": "atoms-bonds-rings", "version": 1}
AROMATIC_BOND = 4
_ATOMS_PER_RUN = 2048  # more overflow the processor's cache, and fewer pay a run's fixed cost too often
_BYTES_MADE_AHEAD = 3_000_000  # RDKit and onnxruntime push each other out of that cache when they take turns

Integers = NDArray[np.int32]
Rings = tuple[tuple[int, ...], ...]


def graph_batches(molecules: Sequence[Chem.Mol]) -> Iterator[tuple[list[int], dict[str, Integers]]]:
    """Give (positions in `molecules`, input tensors) for molecules of one size at a time: none is padded."""
    ready, held = [], 0
    for size, run in _runs(molecules):
        group = [molecules[position] for position in run]
        hashes, orders, rings = zip(*map(_read, group), strict=True)
        tensors = {"atoms": _atoms(group, hashes), "bonds": _bonds(orders), "rings": _rings(rings, size)}
        ready.append((run, tensors))
        if (held := held + tensors["bonds"].nbytes) > _BYTES_MADE_AHEAD:
            yield from ready
            ready, held = [], 0
    yield from ready


def _runs(molecules: Sequence[Chem.Mol]) -> Iterator[tuple[int, list[int]]]:
    by_size: dict[int, list[int]] = defaultdict(list)
    for position, mol in enumerate(molecules):
        by_size[mol.GetNumAtoms()].append(position)
    for size, positions in by_size.items():
        step = max(1, _ATOMS_PER_RUN // size)
        for start in range(0, len(positions), step):
            yield size, positions[start : start + step]


def _read(mol: Chem.Mol) -> tuple[list[int], NDArray[np.float64], Rings]:
    """All in one visit: fetching a molecule from memory takes as long as any of these."""
    orders = Chem.GetAdjacencyMatrix(mol, True, 0, True)
    mol.ClearProp("AdjacencyMatrixBO")  # RDKit's own copy, which is 2 MB for the largest molecules
    return GetConnectivityInvariants(mol, False), orders, mol.GetRingInfo().AtomRings()


def _atoms(molecules: Sequence[Chem.Mol], hashes: Sequence[list[int]]) -> Integers:
    """[molecules, atoms, 3]: atomic number, hydrogens and charge.

    RDKit hashes these for a whole molecule in one call, so only one atom of each kind is asked for them.
    """
    size, flat = len(hashes[0]), np.fromiter(chain.from_iterable(hashes), np.uint32)
    _, first, kind = np.unique(flat, return_index=True, return_inverse=True)
    examples = (molecules[index // size].GetAtomWithIdx(index % size) for index in first.tolist())
    kinds = [(atom.GetAtomicNum(), atom.GetTotalNumHs(), atom.GetFormalCharge()) for atom in examples]
    return np.array(kinds, dtype=np.int32)[kind].reshape(len(molecules), size, 3)


def _bonds(matrices: Sequence[NDArray[np.float64]]) -> Integers:
    """[molecules, atoms, atoms]: the bond's order, or `AROMATIC_BOND`."""
    orders = np.array(matrices)
    return np.where(orders == 1.5, AROMATIC_BOND, orders).astype(np.int32)


def _rings(rings_of: Sequence[Rings], size: int) -> Integers:
    """[molecules, rings, atoms]: 1 where the atom is in the ring. Unused rows are zero."""
    most = max(1, *map(len, rings_of))
    rows = [index * most + row for index, rings in enumerate(rings_of) for row in range(len(rings))]
    rings = list(chain.from_iterable(rings_of))
    members = np.zeros((len(rings_of) * most, size), dtype=np.int32)
    if rings:
        members[np.repeat(rows, list(map(len, rings))), list(chain.from_iterable(rings))] = 1
    return members.reshape(len(rings_of), most, size)
