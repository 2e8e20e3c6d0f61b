"""Unlabelled molecules close to the measured ones, on which the teachers pass on what they know."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rdkit import Chem

_SINGLE_CHAIN_BOND = Chem.MolFromSmarts("[!#1]-!@*")
_HYDROGEN_SHARE = 0.3  # most such bonds end in hydrogen, which would make most swaps trivial
_MAX_HEAVY_ATOMS = 64


class _Cut(NamedTuple):
    parent: str
    site: tuple[int, bool, int]  # element, aromaticity and degree of the atom that loses its substituent
    core: Chem.Mol
    substituent: Chem.Mol


def swap_substituents(parents: Sequence[str], seed: int) -> Iterator[tuple[str, str, str]]:
    """Give (analogue, parent of its core, parent of its substituent) SMILES, about one per parent.

    A substituent only moves to a site like the one it came from, which keeps the chemistry plausible.
    """
    generator = random.Random(seed)
    by_site: dict[tuple[int, bool, int], list[_Cut]] = defaultdict(list)
    for parent in parents:
        if cut := _cut(parent, generator):
            by_site[cut.site].append(cut)
    for cuts in by_site.values():
        for host, donor in zip(cuts, generator.sample(cuts, len(cuts)), strict=True):
            analogue = Chem.RemoveHs(Chem.molzip(host.core, donor.substituent))
            if analogue.GetNumAtoms() <= _MAX_HEAVY_ATOMS:
                yield Chem.MolToSmiles(analogue, isomericSmiles=False), host.parent, donor.parent


def _cut(smiles: str, generator: random.Random) -> _Cut | None:
    plain = Chem.MolFromSmiles(smiles)
    Chem.RemoveStereochemistry(plain)
    mol = Chem.AddHs(plain)
    bonds = mol.GetSubstructMatches(_SINGLE_CHAIN_BOND)
    to_heavy = [bond for bond in bonds if max(bond) < plain.GetNumAtoms()]
    to_hydrogen = [bond for bond in bonds if max(bond) >= plain.GetNumAtoms()]
    choices = to_hydrogen if generator.random() < _HYDROGEN_SHARE else to_heavy
    if not choices:
        return None
    ends = generator.choice(choices)
    broken = Chem.FragmentOnBonds(mol, [mol.GetBondBetweenAtoms(*ends).GetIdx()], dummyLabels=[(0, 0)])
    for dummy in (mol.GetNumAtoms(), mol.GetNumAtoms() + 1):
        broken.GetAtomWithIdx(dummy).SetAtomMapNum(1)
    piece_of: list[int] = []
    pieces = Chem.GetMolFrags(broken, asMols=True, sanitizeFrags=False, frags=piece_of)
    loses, keeps = sorted(ends, key=lambda atom: pieces[piece_of[atom]].GetNumAtoms())
    atom = mol.GetAtomWithIdx(keeps)
    site = (atom.GetAtomicNum(), atom.GetIsAromatic(), atom.GetDegree())
    return _Cut(smiles, site, pieces[piece_of[keeps]], pieces[piece_of[loses]])
