"""What can be told from a structure alone: whether it ionises in water, and whether it is a gas."""

from functools import cache

from rdkit import Chem
from rdkit.Chem import Mol

# Groups with a pKa between about 2 and 11. RDKit searches the molecule once per $(...), so there are few.
_ACID = Chem.MolFromSmarts(
    "[SX2H,$([OH]-[^2,P,S]),"  # thiols; carboxylic and other oxoacids, phenols, enols
    "$([N!H0]S=O),$([#7H](~[#6]=O)~[#6]=[O,S]),$([nH]1nn[c,n][c,n]1)]"  # sulfonamides, imides, tetrazoles
)
_BASE = Chem.MolFromSmarts(
    "[NX3&+0&^3&!$(N-[O,P,S]),$([NH2]c),$([NX2]=C-[NX3]),"  # amines, anilines, amidines
    "$([nX2]1ccccc1),$([nX2]1c[nX3]cc1),$([nX2]:c-[NX3]-[CX4])]"  # pyridines, imidazoles, aminoazines
)

# Gases at 25 °C and 1 atm are few. Hydrocarbons and fluorocarbons of up to four carbons are found by rule.
_GASES = """
    N N#N O=O [O-][O+]=O [C-]#[O+] O=C=O O=C=S [N-]=[N+]=O O=S=O S P F Cl Br I FF ClCl [SiH4] [He] [Ne] [Ar]
    [Kr] [Xe] FS(F)(F)(F)(F)F FS(F)(=O)=O FN(F)F FB(F)F ClB(Cl)Cl F[Si](F)(F)F C=O CC=O C=C=O COC CCOC C=COC
    C1CO1 CN CNC CN(C)C CCN CS CON=O N#CC#N N#CCl C=[N+]=[N-] O=C(Cl)Cl O=C(F)F O=C(C(F)(F)F)C(F)(F)F
    CC(C)(C)C CCl CBr CCCl C=CCl C=CBr CC(=C)Cl FCCl FC(F)Cl FC(Cl)Cl FC(F)(F)Cl FC(F)(Cl)Cl FC(Cl)(Cl)Cl
    FC(F)(F)Br FC(F)(Cl)Br FC(F)(F)I CC(F)(F)Cl FC(F)(F)CCl FC(Cl)C(F)(F)F FC(F)(F)C(F)(F)Cl
    FC(F)(Cl)C(F)(F)Cl FC(F)=C(F)Cl
"""
LARGEST_GAS_ATOMS = 14  # perfluorobutane
_NOT_CARBON_OR_FLUORINE = Chem.MolFromSmarts("[!#6;!#9]")
_CARBON = Chem.MolFromSmarts("[#6]")


def ionisable_kind(mol: Mol) -> str:
    """What to call the compound if it ionises in water; else blank."""
    acid, base = mol.HasSubstructMatch(_ACID), mol.HasSubstructMatch(_BASE)
    return ("", "an acid", "a base", "an acid and a base")[acid + 2 * base]


def is_gas(mol: Mol) -> bool:
    if mol.GetNumAtoms() > LARGEST_GAS_ATOMS:
        return False
    carbons = len(mol.GetSubstructMatches(_CARBON))
    if carbons > 5:
        return False
    if carbons <= 4 and not mol.HasSubstructMatch(_NOT_CARBON_OR_FLUORINE):
        return True
    return Chem.MolToSmiles(mol) in _gases()


@cache
def _gases() -> frozenset[str]:
    return frozenset(Chem.CanonSmiles(smiles) for smiles in _GASES.split())
