"""RDKit's whole-molecule descriptors. Only the teachers see them: they cost ten times a prediction."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import Descriptors

# The first two take a third of the time, and Ipc overflows.
_FUNCTIONS = [
    function for name, function in Descriptors.descList if not name.startswith(("qed", "BCUT", "Ipc"))
]


def describe(smiles: Sequence[str]) -> NDArray[np.float32]:
    """[molecules, descriptors], the last being the share of atoms that differ by symmetry."""
    rows = []
    for text in smiles:
        mol = Chem.MolFromSmiles(text)
        classes = set(Chem.CanonicalRankAtoms(mol, breakTies=False, includeChirality=False))
        rows.append([*(function(mol) for function in _FUNCTIONS), len(classes) / mol.GetNumAtoms()])
    return np.nan_to_num(np.array(rows, dtype=np.float32), posinf=0, neginf=0)


def scaled(descriptors: NDArray[np.float32], reference: NDArray[np.float32]) -> NDArray[np.float32]:
    """Descriptors with their long tails drawn in, standardised on the `reference` rows."""
    values, known = np.arcsinh(descriptors), np.arcsinh(reference)
    return np.clip((values - known.mean(0)) / (known.std(0) + 0.05), -6, 6)
