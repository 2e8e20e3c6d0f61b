"""The parent compound of a salt or solvate."""

from functools import cache

from rdkit import Chem
from rdkit.Chem import Mol

from solvplug.chem.charges import neutralise
from solvplug.errors import RowError

# Size does not tell the parent: an amine can be smaller than its trifluoroacetate. What a part is does.
_SOLVATES_AND_STRONG_ACIDS = """
    CO CCO CC(C)O CC(C)=O CC#N ClCCl ClC(Cl)Cl CS(C)=O CN(C)C=O C1CCOC1 C1COCCO1 CCOCC CCOC(C)=O Cc1ccccc1
    OC(=O)C(F)(F)F CS(=O)(=O)O CCS(=O)(=O)O OS(=O)(=O)C(F)(F)F COS(=O)(=O)O OCCS(=O)(=O)O OC(=O)O
    OS(=O)(=O)c1ccccc1 Cc1ccc(cc1)S(=O)(=O)O OS(=O)(=O)c1ccc2ccccc2c1 OS(=O)(=O)CCS(=O)(=O)O
    CC1(C)C2CCC1(CS(=O)(=O)O)C(=O)C2 Oc1c(cc(cc1[N+](=O)[O-])[N+](=O)[O-])[N+](=O)[O-]
"""
_WEAK_ACIDS_AND_BASES = """
    OC=O CC(=O)O CCC(=O)O OC(=O)C(=O)O OC(=O)CC(=O)O OC(=O)CCC(=O)O OC(=O)CCCCC(=O)O OC(=O)C=CC(=O)O
    CC(O)C(=O)O OCC(=O)O OC(=O)CC(O)C(=O)O OC(=O)C(O)C(O)C(=O)O OC(=O)CC(O)(CC(=O)O)C(=O)O
    OCC(O)C(O)C(O)C(O)C(=O)O OC(=O)c1ccccc1 OC(=O)c1ccccc1O OC(=O)C(O)c1ccccc1 OC(=O)c1ccc2ccccc2c1O
    OC(=O)c1cc2ccccc2c(Cc2c(O)c(cc3ccccc23)C(=O)O)c1O CCCCCCCCCCCCCCCCCC(=O)O
    NCCO OCCNCCO OCCN(CCO)CCO CCNCC CCN(CC)CC CC(C)(C)N NCCN NC(CO)(CO)CO CNCC(O)C(O)C(O)C(O)CO
    C[N+](C)(C)CCO NCCCCC(N)C(=O)O NC(=N)NCCCC(N)C(=O)O C1CCC(CC1)NC1CCCCC1 c1ccc(cc1)CNCCNCc1ccccc1
"""
_CARBON = Chem.MolFromSmarts("[#6]")
_INORGANIC, _UNLISTED = 0, 3


def parent_of(mol: Mol) -> tuple[Mol, list[str]]:
    """Return the one part that is least like a counter-ion or solvate, and the SMILES of the others."""
    parts = Chem.GetMolFrags(mol, asMols=True)
    keys = [_key(neutralise(part)) for part in parts]
    ranks = [
        _known_partners().get(key, _UNLISTED) if part.HasSubstructMatch(_CARBON) else _INORGANIC
        for key, part in zip(keys, parts, strict=True)
    ]
    top = max(ranks)
    if top == _INORGANIC:
        raise RowError("an inorganic salt or mixture: it has no organic parent")
    if len({key for key, rank in zip(keys, ranks, strict=True) if rank == top}) > 1:
        raise RowError("a mixture, or a salt of two compounds that could each be the parent: give one alone")
    removed = {Chem.MolToSmiles(part) for part, rank in zip(parts, ranks, strict=True) if rank != top}
    return parts[ranks.index(top)], sorted(removed)


def _key(mol: Mol) -> str:
    return Chem.MolToSmiles(mol, isomericSmiles=False)


@cache
def _known_partners() -> dict[str, int]:
    lists = {1: _SOLVATES_AND_STRONG_ACIDS, 2: _WEAK_ACIDS_AND_BASES}
    return {_key(Chem.MolFromSmiles(smiles)): rank for rank, text in lists.items() for smiles in text.split()}
