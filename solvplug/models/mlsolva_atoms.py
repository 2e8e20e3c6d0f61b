"""What the MLSolvA encoders read, in training and in prediction: one token for each heavy atom."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem.rdMolDescriptors import GetConnectivityInvariants


class Sentence(NamedTuple):
    tokens: list[int]  # Morgan identifiers of radius 0, in the order in which the encoder reads them
    atoms: list[int]  # the atom that each token stands for


def tokens_of(mol: Chem.Mol) -> list[int]:
    return GetConnectivityInvariants(mol)


def sentence_of(mol: Chem.Mol, encoder: str) -> Sentence:
    """The LSTMs read in the order of the canonical SMILES, so that every spelling gives one number."""
    tokens = tokens_of(mol)
    if encoder == "gcn":
        return Sentence(tokens, list(range(len(tokens))))
    Chem.MolToSmiles(mol, isomericSmiles=False)  # leaves its order of atoms on the molecule
    atoms = [int(atom) for atom in mol.GetProp("_smilesAtomOutputOrder").strip("[,]").split(",")]
    return Sentence([tokens[atom] for atom in atoms], atoms)


def bonds_of(mol: Chem.Mol) -> NDArray[np.int32]:
    """[atoms, atoms]: 1 for a bond of any order."""
    # Unforced, RDKit returns the matrix of an earlier call, even if the molecule was edited since.
    return Chem.GetAdjacencyMatrix(mol, False, 0, True)


def spread_of(tokens: Iterable[int], solutes_with: Mapping[int, int]) -> float:
    """How unsure the model is of a solute, unscaled. Each atom adds variance, and a rare kind adds more."""
    return sum((1 + solutes_with.get(token, 0)) ** -0.5 for token in tokens) ** 0.5


def describe_atom(atom: Chem.Atom) -> str:
    """What the atom's token stands for, in words."""
    hydrogens, charge, degree = atom.GetTotalNumHs(), atom.GetFormalCharge(), atom.GetDegree()
    name = (
        atom.GetSymbol()
        + ("", "H", f"H{hydrogens}")[min(hydrogens, 2)]
        + (f"({charge:+d})" if charge else "")
    )
    neighbours = f" bonded to {degree} heavy atom{'s' * (degree > 1)}" if degree else ""
    return f"{'ring ' * atom.IsInRing()}{name}{neighbours}"
