"""Text or an RDKit molecule in, a sanitised molecule out, with nothing guessed and nothing dropped."""

import re
import unicodedata

from rdkit import Chem
from rdkit.Chem import Mol

from solvplug.errors import RowError

MAX_TEXT_LENGTH = 10_000  # characters of a SMILES or InChI
MAX_HEAVY_ATOMS = 500
MAX_RINGS = 60
MAX_RINGS_ON_MACROCYCLE = 12
_MACROCYCLE_ATOMS = 24

# str.strip() knows every Unicode space but the zero-width ones.
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff"
_PADDING = re.compile(rf"^[\s{_INVISIBLE}]+|(?<![\s{_INVISIBLE}])[\s{_INVISIBLE}]+$")
_CXSMILES = re.compile(r"\S+[ \t]+\|[^|]*\|")
_NOT_SMILES = re.compile(r"[^!-~]")
_INCHIKEY = re.compile(r"(InChIKey=)?[A-Z]{14}-[A-Z]{10}-[A-Z]")
_POLYMER_GROUPS = {"SRU", "MON", "MER", "COP", "CRO", "GRA", "MOD", "GEN", "ANY"}
_UNDEFINED_BOND = Chem.MolFromSmarts("*!-&!=&!#&!:,:&!@*")

# A SMILES has no metal, radical or stereocentre without one of these, and then needs fewer steps.
_MAY_BE_UNUSUAL = re.compile(r"[*|]|\[(?!nH\])")
_EVERY_STEP = Chem.SANITIZE_ALL
_USUAL_STEPS = _EVERY_STEP & ~(
    Chem.SANITIZE_CLEANUP_ORGANOMETALLICS
    | Chem.SANITIZE_FINDRADICALS
    | Chem.SANITIZE_CLEANUPCHIRALITY
    | Chem.SANITIZE_CLEANUPATROPISOMERS
)


def trim(text: str) -> str:
    """Remove every kind of space from both ends."""
    return text.strip() if text.isascii() else _PADDING.sub("", text)


def parse(structure: str | Mol) -> tuple[Mol, list[str]]:
    """A new molecule as it was drawn, and notes on how it was read."""
    if not isinstance(structure, str):
        return sanitise(Chem.Mol(structure)), []
    if "M  END" in structure:
        return _parse_block(structure), []
    text = trim(structure)
    if len(text) > MAX_TEXT_LENGTH:
        raise RowError(f"{len(text):,} characters long: the limit is {MAX_TEXT_LENGTH:,}")
    if text.startswith("InChI="):
        from solvplug.chem.inchi import parse_inchi

        return parse_inchi(text)
    return _parse_smiles(text), []


def _parse_smiles(text: str) -> Mol:
    if _NOT_SMILES.search(text) and not (text.isascii() and _CXSMILES.fullmatch(text)):
        raise RowError(_stray_character(text))
    # Sanitising apart puts the size limits before ring perception, and skips work that few SMILES need.
    mol = Chem.MolFromSmiles(text, sanitize=False)
    if mol is None:
        raise RowError(f"not a valid SMILES: {_syntax_fault(text)}")
    return sanitise(mol, _EVERY_STEP if _MAY_BE_UNUSUAL.search(text) else _USUAL_STEPS)


def _parse_block(block: str) -> Mol:
    mol = Chem.MolFromMolBlock(block, sanitize=False, removeHs=False)
    if mol is None:
        raise RowError("not a valid MOL block")
    return sanitise(mol)


def sanitise(mol: Mol, steps: int = _EVERY_STEP) -> Mol:
    """Check the size limits, then sanitise in place."""
    atoms = mol.GetNumAtoms()
    if atoms == 0:
        raise RowError("no structure")
    if atoms > MAX_HEAVY_ATOMS and mol.GetNumHeavyAtoms() > MAX_HEAVY_ATOMS:
        raise RowError(f"{mol.GetNumHeavyAtoms():,} heavy atoms: the limit is {MAX_HEAVY_ATOMS}")
    if mol.GetNumBonds() - atoms >= MAX_RINGS:
        raise RowError(f"too many rings: the limit is {MAX_RINGS}")
    if mol.GetNumBonds() - atoms > MAX_RINGS_ON_MACROCYCLE:
        _refuse_necklace(mol)
    try:
        Chem.SanitizeMol(mol, steps)
    except Chem.KekulizeException:
        raise RowError(
            "not a valid structure: an aromatic ring is impossible (is an [nH] missing?)"
        ) from None
    except (ValueError, RuntimeError) as error:
        raise RowError(f"not a valid structure: {str(error).splitlines()[0]}") from None
    return mol


def require_one_compound(mol: Mol) -> None:
    """Refuse drawings that stand for a family of compounds, or whose bonds have no order."""
    groups = {group.GetProp("TYPE") for group in Chem.GetMolSubstanceGroups(mol)}
    if groups & _POLYMER_GROUPS or mol.HasProp("_molLinkNodes"):
        raise RowError("a polymer or repeat unit: only single compounds are covered")
    if mol.HasQuery():
        raise RowError("has * atoms, R groups or query features: only fully drawn compounds are covered")
    if mol.HasSubstructMatch(_UNDEFINED_BOND):
        raise RowError("has a dative or undefined bond: only covalent compounds are covered")


def _refuse_necklace(mol: Mol) -> None:
    """RDKit lists every way round a macrocycle, and each ring threaded on it doubles their number."""
    rings = [set(ring) for ring in Chem.GetSSSR(Chem.Mol(mol))]
    for macrocycle in (ring for ring in rings if len(ring) > _MACROCYCLE_ATOMS):
        if sum(len(ring & macrocycle) > 2 for ring in rings) - 1 > MAX_RINGS_ON_MACROCYCLE:
            raise RowError(f"too many rings along one macrocycle: the limit is {MAX_RINGS_ON_MACROCYCLE}")


def _stray_character(text: str) -> str:
    # RDKit would read "CCC O" as propane and "CCl₄" as chloromethane.
    stray = _NOT_SMILES.findall(text)
    character = next((found for found in stray if not found.isspace()), None)
    if character is None:
        return "not a valid SMILES: it has a space inside"
    name = unicodedata.name(character, f"U+{ord(character):04X}").lower()
    shown = f"'{character}' ({name})" if character.isprintable() else name
    return f"not a valid SMILES: it has the character {shown}"


def _syntax_fault(text: str) -> str:
    if _INCHIKEY.fullmatch(text):
        return "an InChIKey does not hold the structure"
    if text.count("(") != text.count(")") or text.count("[") != text.count("]"):
        return "its brackets do not match"
    outside_brackets = re.sub(r"\[[^\]]*\]|\s.*", "", text)
    if re.search(r"[^BCNOPSFIbcnops\W\d]", re.sub("Cl|Br", "", outside_brackets)):
        return "it has letters that are not atoms (names and formulas are not looked up)"
    labels = re.findall(r"%\d\d|\d", outside_brackets)
    if any(labels.count(label) % 2 for label in set(labels)):
        return "a ring is not closed"
    return "its syntax is wrong"
