"""What the badly predicted solutes have in common."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from rdkit import Chem
from rdkit.Chem.GraphDescriptors import BertzCT

from solvplug.training.cards import markdown_table

GROUPS = {
    "carboxylic acid": "[CX3](=O)[OX2H]",
    "sulfonic or phosphonic acid": "[S,P](=O)[OX2H]",
    "phenol": "c[OX2H]",
    "alcohol": "[CX4][OX2H]",
    "aliphatic amine": "[NX3;!$(N~[!$([CX4])])]",
    "aromatic amine": "c[NX3;!$(N-[!#6]);!$(NC=*)]",
    "amidine or guanidine": "[NX3][CX3]=[NX2]",
    "aromatic nitrogen": "n",
    "amide or urea": "[NX3][CX3]=O",
    "ester": "[CX3](=O)[OX2][#6]",
    "aldehyde or ketone": "[CX3;!$(C-[!#6])]=O",
    "ether": "[OX2;!$(OC=O)]([#6])[#6]",
    "nitrile": "C#N",
    "nitro": "[N+](=O)[O-]",
    "azo": "[#6]N=N[#6]",
    "sulfone or sulfonamide": "[SX4;!$(S[OX2])](=O)=O",
    "thiol or sulfide": "[SX2]",
    "phosphorus": "P",
    "halogen": "[F,Cl,Br,I]",
    "fused aromatic rings": "[a;D3](:a)(:a):a",
    "long chain": "[CH2;!R]" * 6,
}


@cache
def _pattern(smarts: str) -> Chem.Mol:
    return Chem.MolFromSmarts(smarts)


def functional_groups(mol: Chem.Mol) -> list[str]:
    return [name for name, smarts in GROUPS.items() if mol.HasSubstructMatch(_pattern(smarts))]


class Traits(NamedTuple):
    """Far smaller than the molecule that it describes."""

    heavy_atoms: int
    complexity: float  # Bertz's index, as in the CSPR paper
    groups: list[str]

    @classmethod
    def of(cls, mol: Chem.Mol) -> "Traits":
        return cls(mol.GetNumHeavyAtoms(), float(BertzCT(mol)), functional_groups(mol))


def compare_solutes(outliers: Sequence[Traits], others: Sequence[Traits]) -> str:
    """A Markdown table of size, complexity and groups in the two sets, the most over-represented first."""
    sides = (outliers, others)
    counts = [Counter(group for one in side for group in one.groups) for side in sides]
    shares = {
        group: [100 * count[group] / len(side) for count, side in zip(counts, sides, strict=True)]
        for group in counts[0]
    }
    rows: list[list[object]] = [
        ["solutes", *(len(side) for side in sides)],
        ["mean heavy atoms", *(f"{np.mean([one.heavy_atoms for one in side]):.1f}" for side in sides)],
        ["mean Bertz complexity", *(f"{np.mean([one.complexity for one in side]):.0f}" for side in sides)],
    ]
    for group in sorted(shares, key=lambda group: shares[group][1] - shares[group][0]):
        rows.append([group, *(f"{share:.0f}%" for share in shares[group])])
    return markdown_table(["", "With an outlier", "Others"], rows)
