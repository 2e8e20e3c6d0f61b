"""One drawing for each charge-separated group, and the neutral form of ions. Atom order is kept."""

from itertools import pairwise

from rdkit import Chem
from rdkit.Chem import Mol
from rdkit.Chem.MolStandardize import rdMolStandardize

from solvplug.chem.parsing import sanitise

# Each pattern is a path along which the first atom's lone pair is pushed to the last atom.
_ELECTRON_PATHS = [
    Chem.MolFromSmarts(smarts)
    for smarts in (
        "[O,S,N,C;-1]-[S,P,Se,As,I;+1,+2]",  # sulfoxides, sulfones, phosphine oxides, ylides
        "[N,C;-1]-[N+]#[N+0]",  # azides, diazo compounds
        "[O,S;-1]-[#6]=,:[#7+;X3;!$(*~[-])]",  # amides, 2-pyridones
        "[O,S;-1]-[#6]=,:[#6]-,:[#6]=,:[#7+;X3;!$(*~[-])]",  # enaminones, 4-pyridones
    )
]
_BOND_TYPES = {1: Chem.BondType.SINGLE, 2: Chem.BondType.DOUBLE, 3: Chem.BondType.TRIPLE}
# Nitro groups, N-oxides and azides have their opposite charges side by side, and are not ions.
_LONE_CHARGE = Chem.MolFromSmarts("[$([+,+2,+3,+4;!$(*~[-,-2])]),$([-,-2,-3;!$(*~[+,+2,+3,+4])])]")
_UNCHARGER = rdMolStandardize.Uncharger(canonicalOrder=True, protonationOnly=True)


def recombine_charges(mol: Mol) -> Mol:
    """Redraw, in place, charge-separated groups in the form that the training data uses."""
    changed = False
    for pattern in _ELECTRON_PATHS:
        while path := mol.GetSubstructMatch(pattern):
            _push_electrons(mol, path)
            changed = True
    return sanitise(mol) if changed else mol


def is_ionised(mol: Mol) -> bool:
    return Chem.GetFormalCharge(mol) != 0 or mol.HasSubstructMatch(_LONE_CHARGE)


def neutralise(mol: Mol) -> Mol:
    """Move protons to cancel every charge that they can."""
    return sanitise(_UNCHARGER.uncharge(mol))


def _push_electrons(mol: Mol, path: tuple[int, ...]) -> None:
    for step, (begin, end) in enumerate(pairwise(path)):
        bond = mol.GetBondBetweenAtoms(begin, end)
        if not bond.GetIsAromatic():
            bond.SetBondType(_BOND_TYPES[int(bond.GetBondTypeAsDouble()) + (-1 if step % 2 else 1)])
    for index, change in ((path[0], 1), (path[-1], -1)):
        atom = mol.GetAtomWithIdx(index)
        atom.SetFormalCharge(atom.GetFormalCharge() + change)
