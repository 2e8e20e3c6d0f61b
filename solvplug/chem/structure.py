"""The one standardiser, shared by training and prediction."""

import re
from typing import Literal, NamedTuple

from rdkit import Chem, rdBase
from rdkit.Chem import Mol

from solvplug.chem import parsing
from solvplug.errors import RowError

Salts = Literal["refuse", "parent"]

# In a SMILES, only these can bring a charge, radical, label, hydrogen atom, odd bond or second fragment.
_NEEDS_A_LOOK = re.compile(r"[.:*~$<>|\n]|InChI|\[(?!nH\]|C@@?H?\])")
_HAS_STEREO = re.compile(r"[@/\\]")
_CARBON_RADICAL = Chem.MolFromSmarts("[#6;!v4]")
_SALT_METAL = Chem.MolFromSmarts("[Li,Na,K,Mg,Ca,Zn]-[#7,#8,#16]")


class Compound(NamedTuple):
    """A neutral, one-fragment molecule of heavy atoms, in the input's atom order."""

    mol: Mol
    notes: tuple[str, ...] = ()  # what was done to the structure
    doubts: tuple[str, ...] = ()  # why any prediction for it is extrapolated


def standardise(structure: str | Mol, salts: Salts = "refuse") -> Compound:
    """Standardise a SMILES, CXSMILES, InChI, MOL block or molecule, or raise a RowError that says why not."""
    with rdBase.BlockLogs():
        mol, notes = parsing.parse(structure)
        if not isinstance(structure, str) or _NEEDS_A_LOOK.search(structure):
            return _clean(mol, salts, notes)
        if _HAS_STEREO.search(structure):
            if mol.HasSubstructMatch(_CARBON_RADICAL):
                return _clean(mol, salts, notes)
            Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
        return Compound(mol)


def _clean(mol: Mol, salts: Salts, notes: list[str]) -> Compound:
    from solvplug.chem import atoms, charges

    if atoms.find(mol, atoms.WILDCARD):
        raise RowError("has * atoms or R groups: polymers and partly drawn compounds are not covered")
    parsing.require_one_compound(mol)
    mol = atoms.strip_labels_and_hydrogens(mol, notes)
    charged = bool(atoms.find(mol, atoms.CHARGED))
    if charged:
        mol = charges.recombine_charges(mol)
    if len(Chem.GetMolFrags(mol)) > 1 or mol.HasSubstructMatch(_SALT_METAL):
        mol, charged = _take_parent(mol, salts, notes), True
    if radicals := atoms.find(mol, atoms.RADICAL):
        element = radicals[0].GetSymbol()
        raise RowError(
            f"a radical (unpaired electrons on {element}): only closed-shell compounds are covered"
        )
    doubts: list[str] = []
    if charged and charges.is_ionised(mol):
        mol = _neutral_form(mol, notes, doubts)
    mol.RemoveAllConformers()
    Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    return Compound(mol, tuple(notes), tuple(doubts))


def _take_parent(mol: Mol, salts: Salts, notes: list[str]) -> Mol:
    from rdkit.Chem.MolStandardize import rdMolStandardize

    from solvplug.chem.salts import parent_of

    if salts != "parent":
        raise SeveralParts("a salt, hydrate or mixture: --salts parent predicts its neutral parent instead")
    if mol.HasSubstructMatch(_SALT_METAL):
        mol = parsing.sanitise(rdMolStandardize.MetalDisconnector().Disconnect(mol))
    parent, removed = parent_of(mol)
    notes.append(f"the parent compound, without {' and '.join(removed) or 'its copies'}")
    return parent


def _neutral_form(mol: Mol, notes: list[str], doubts: list[str]) -> Mol:
    from solvplug.chem import charges

    neutral = charges.neutralise(mol)
    if charge := Chem.GetFormalCharge(neutral):
        raise RowError(f"a permanent ion (charge {charge:+d}): only neutral compounds are covered")
    if charges.is_ionised(neutral):
        doubts.append("a betaine: it has no uncharged form, and the models have little data on those")
    if Chem.MolToSmiles(neutral) != Chem.MolToSmiles(mol):
        drawn_as = "an ion" if Chem.GetFormalCharge(mol) else "a zwitterion"
        notes.append(f"drawn as {drawn_as}: predicted for the neutral form")
    return neutral


class SeveralParts(RowError):
    """The structure has more than one fragment."""
