"""InChI input. An InChI leaves mobile hydrogens unplaced, and RDKit puts an amide's on its oxygen."""

import re
from functools import cache

from rdkit import Chem
from rdkit.Chem import Mol
from rdkit.Chem.MolStandardize import rdMolStandardize
from rdkit.Chem.rdMolDescriptors import CalcFractionCSP3

from solvplug.chem.parsing import sanitise
from solvplug.errors import RowError

_IMIDIC_ACID = Chem.MolFromSmarts("[O,S;H1;X2]-[C]=[N;X2]")
_AMIDE, _ACID = Chem.MolFromSmarts("O=C-[N;!H0;+0]"), Chem.MolFromSmarts("O=C-[OH]")
_GROUP_OF_TWO_ATOMS = re.compile(r"\(H2?,\d+,\d+\)")  # that share mobile hydrogens
_MAX_TAUTOMERS = 50


def parse_inchi(text: str) -> tuple[Mol, list[str]]:
    """Return the molecule in its usual tautomer, and a note if there was a choice."""
    mol = Chem.MolFromInchi(text, sanitize=False, removeHs=False) if text.isascii() else None
    if mol is None or len(text.split()) > 1:
        raise RowError("not a valid InChI")
    mol = sanitise(mol)
    if "(H" not in text or "/f" in text:
        return mol, []
    _restore_amides(mol)
    amides, acids = (len(mol.GetSubstructMatches(group)) for group in (_AMIDE, _ACID))
    # Listing tautomers takes milliseconds, and plain amides and acids leave none to choose from.
    if text.count("(H") == len(_GROUP_OF_TWO_ATOMS.findall(text)) == amides + acids:
        had_a_choice = amides > 0
    else:
        mol, choices = _best_tautomer(mol)
        had_a_choice = choices > 1
    note = f"an InChI does not fix the tautomer: read as {Chem.MolToSmiles(mol)}"
    return mol, [note] * had_a_choice


def _restore_amides(mol: Mol) -> None:
    # A peptide has too many tautomers to enumerate, so amides are set by rule.
    while match := mol.GetSubstructMatch(_IMIDIC_ACID):
        oxygen, carbon, nitrogen = match
        mol.GetBondBetweenAtoms(oxygen, carbon).SetBondType(Chem.BondType.DOUBLE)
        bond = mol.GetBondBetweenAtoms(carbon, nitrogen)
        bond.SetBondType(Chem.BondType.SINGLE)
        bond.SetStereo(Chem.BondStereo.STEREONONE)
        for index, change in ((oxygen, -1), (nitrogen, 1)):
            atom = mol.GetAtomWithIdx(index)
            atom.SetNumExplicitHs(atom.GetTotalNumHs() + change)
            atom.SetNoImplicit(True)
        sanitise(mol)


def _best_tautomer(mol: Mol) -> tuple[Mol, int]:
    """The best-scoring tautomer among those that share the molecule's InChI, and how many do."""
    enumerator, identity, saturation = _enumerator(), _identity(mol), CalcFractionCSP3(mol)
    # An InChI fixes the hydrogens on carbon, so enols and the like are spared the dear comparison.
    alike = (other for other in enumerator.Enumerate(mol) if CalcFractionCSP3(other) == saturation)
    same = [other for other in alike if _identity(other) == identity]
    best = max([mol, *same], key=enumerator.ScoreTautomer)
    return best, len(same)


@cache
def _enumerator() -> rdMolStandardize.TautomerEnumerator:
    enumerator = rdMolStandardize.TautomerEnumerator()
    enumerator.SetMaxTautomers(_MAX_TAUTOMERS)
    enumerator.SetRemoveSp3Stereo(False)
    enumerator.SetRemoveBondStereo(False)
    return enumerator


def _identity(mol: Mol) -> str:
    return Chem.MolToInchi(mol, options="-SNon", logLevel=None)
