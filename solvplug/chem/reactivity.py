"""Obvious reactions between a solute and a solvent, by functional group. No match proves nothing."""

from collections.abc import Iterable
from functools import cache, lru_cache

from rdkit import Chem
from rdkit.Chem import Mol

from solvplug.chem.solvents import Solvent

# A nitrogen whose neighbours are all saturated carbons or hydrogens: no amide, aniline or enamine.
_ALKYL_ONLY = "!$(N~[!#6]);!$(N~[#6;!X4])"
_GROUPS = {
    "NH amine": f"[NX3;+0;!H0;{_ALKYL_ONLY}]",
    "tertiary amine": f"[NX3;+0;H0;{_ALKYL_ONLY}]",
    "aniline": "[NX3H2]c1ccccc1",
    "hydrazine or hydroxylamine": "[NX3H2][NX3,OX2]",
    "amidine": "[NX2;!$(N[!#6]);!$(NC=O);!$(NC#N)]=[CX3;!$(C[NX3][C,S]=O)][NX3]",
    "pyridine": "[nX2]1ccccc1",
    "ketone or aldehyde": "[$([CX3]([#6])[#6]),$([CX3H1][#6])]=O",
    "carboxylic acid": "[CX3](=O)[OX2H]",
    "strong acid": "[$([SX4](=O)=O),$([PX4]=O)][OX2H]",
    "boronic acid": "[BX3][OX2H]",
    "acid halide": "[$([CX3]=O),$([SX4](=O)=O),$([SX3]=O),P,Si][Cl,Br,I]",
    "anhydride": "[CX3](=O)[OX2][CX3]=O",
    "isocyanate": "[NX2]=C=O",
    "isothiocyanate": "[NX2]=C=S",
    "epoxide": "C1OC1",
    "alkylating agent": (
        "[$([CX4;!H0][Br,I]),$([CX4;!H0](Cl)[c,$(C=[C,O])]),$([CX4]O[SX4](=O)(=O)[#6,$(O[#6])])]"
    ),
    "water": "[OX2H2]",
    "alcohol": "[OX2H][CX4]",
    "sulfoxide": "[#6][SX3](=O)[#6]",
    "amide": "[NX3][CX3]=O",
    "reactive ester": "[$([CX3H1]),$([CX3;R]),$([CX3](O)O)](=O)[OX2][CX4]",  # formate, lactone, carbonate
    "carbon disulfide": "S=C=S",
}

_BASES = ("NH amine", "tertiary amine", "amidine")
_NITROGEN_NUCLEOPHILES = ("NH amine", "aniline", "hydrazine or hydroxylamine")
_PROTIC = ("water", "alcohol", "carboxylic acid", *_NITROGEN_NUCLEOPHILES)

# The solute's groups, the solvent's groups, and what happens.
_REACTIONS = (
    (
        ("acid halide",),
        (*_PROTIC, "sulfoxide", "amide", "pyridine", "tertiary amine"),
        "its acid halide reacts",
    ),
    (("anhydride",), _PROTIC, "its anhydride reacts"),
    (("isocyanate",), _PROTIC, "its isocyanate reacts"),
    (("isothiocyanate",), _NITROGEN_NUCLEOPHILES, "its isothiocyanate reacts"),
    (("epoxide",), ("carboxylic acid", *_NITROGEN_NUCLEOPHILES), "its epoxide reacts"),
    (_NITROGEN_NUCLEOPHILES, ("ketone or aldehyde",), "its amine can form an imine or enamine"),
    (("ketone or aldehyde",), _NITROGEN_NUCLEOPHILES, "its carbonyl can form an imine or enamine"),
    (
        (*_BASES, *_NITROGEN_NUCLEOPHILES),
        ("carboxylic acid", "strong acid"),
        "its amine forms a salt or amide",
    ),
    (("carboxylic acid", "strong acid"), (*_BASES, "pyridine", "aniline"), "its acid forms a salt"),
    (("NH amine", "hydrazine or hydroxylamine"), ("reactive ester", "carbon disulfide"), "its amine reacts"),
    (_NITROGEN_NUCLEOPHILES, ("acid halide", "anhydride"), "its amine reacts"),
    (("alcohol",), ("acid halide", "anhydride"), "its alcohol forms an ester"),
    (("strong acid", "boronic acid"), ("alcohol",), "its acid can form an ester"),
    (("alkylating agent",), (*_BASES, "pyridine", "aniline"), "it is an alkylating agent and reacts"),
)


def functional_groups(mol: Mol, among: Iterable[str] = _GROUPS) -> frozenset[str]:
    patterns = _patterns()
    return frozenset([name for name in among if mol.HasSubstructMatch(patterns[name])])


def groups_at_risk(solvents: Iterable[Solvent]) -> set[str]:
    """The only groups of a solute that are worth searching for."""
    present = frozenset[str]().union(*map(_solvent_groups, solvents))
    return {name for names, partners, _ in _REACTIONS if present.intersection(partners) for name in names}


@lru_cache(maxsize=16384)
def reaction(solute_groups: frozenset[str], solvent: Solvent) -> str | None:
    """What a solute with these `functional_groups` would do in `solvent`, in a chemist's words."""
    solvent_groups = _solvent_groups(solvent)
    for of_solute, of_solvent, outcome in _REACTIONS:
        if solute_groups.intersection(of_solute) and solvent_groups.intersection(of_solvent):
            return f"{outcome} with {solvent.name}"
    return None


@lru_cache(maxsize=1024)
def _solvent_groups(solvent: Solvent) -> frozenset[str]:
    return functional_groups(solvent.mol)


@cache
def _patterns() -> dict[str, Mol]:
    return {name: Chem.MolFromSmarts(smarts) for name, smarts in _GROUPS.items()}
