"""Find and tidy unusual atoms without a Python loop over the usual ones."""

from rdkit import Chem
from rdkit.Chem import Atom, Mol, rdqueries

from solvplug.errors import RowError

WILDCARD = rdqueries.AtomNumEqualsQueryAtom(0)
CHARGED = rdqueries.FormalChargeEqualsQueryAtom(0, negate=True)
RADICAL = rdqueries.NumRadicalElectronsGreaterQueryAtom(0)
_ISOTOPE = rdqueries.IsotopeGreaterQueryAtom(0)
_MAPPED = rdqueries.HasPropQueryAtom("molAtomMapNumber")


def find(mol: Mol, query: Atom) -> list[Atom]:
    matches = mol.GetAtomsMatchingQuery(query)
    # Iterating over RDKit's sequence ends in a C++ exception, which costs more than the search.
    return [matches[index] for index in range(len(matches))]


def strip_labels_and_hydrogens(mol: Mol, notes: list[str]) -> Mol:
    for atom in find(mol, _MAPPED):
        atom.SetAtomMapNum(0)
    if labelled := find(mol, _ISOTOPE):
        notes.append("isotope labels ignored: predicted for the unlabelled compound")
        for atom in labelled:
            atom.SetIsotope(0)
    heavy_atoms = mol.GetNumHeavyAtoms()
    if heavy_atoms == 0:
        raise RowError("hydrogen alone: a compound needs at least one heavier atom")
    return Chem.RemoveAllHs(mol) if heavy_atoms < mol.GetNumAtoms() else mol
