"""The built-in solvent table, and the look-up of a solvent by name, CAS number or structure."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path

from rdkit import Chem
from rdkit.Chem import Mol

from solvplug.chem.parsing import trim
from solvplug.chem.structure import SeveralParts, standardise
from solvplug.errors import RowError

_TABLE = Path("tool_data", "solvplug_solvents.loc.sample")
_AMBIGUOUS = {"dme", "dma", "dce", "tea", "ether", "hexanes", "heptanes", "xylene", "xylenes"}
_AMBIGUOUS |= {"propanol", "butanol", "pentanol"}
# PBS is also a valid SMILES, so these are checked before structures.
_MIXTURE_WORDS = re.compile(
    r"\b(brine|saline|buffer|d?pbs|aq|aqueous|sea ?water|pet(roleum|\.)? ?ether|ligroin|fa?e?ssif|v/v|w/w)\b",
    re.IGNORECASE,
)
_CAS_NUMBER = re.compile(r"\d{2,7}-\d\d-\d")
_LONGEST_NAME = 200
WATER, OCTANOL = "O", "CCCCCCCCO"  # as canonical SMILES


@dataclass(frozen=True)
class Solvent:
    """A pure solvent. One that is not in the table has its SMILES for a name, and no constants."""

    name: str
    smiles: str  # canonical
    cas: str = ""
    aliases: tuple[str, ...] = ()
    density_g_ml: float | None = None
    mp_c: float | None = None
    bp_c: float | None = None
    ich_class: str = ""  # "1" to "3", or blank for unclassified
    chem21: str = ""
    water_miscible: str = ""  # "yes", "partly" or "no"
    notes: tuple[str, ...] = field(default=(), compare=False)  # how the user's text was read
    _parsed: Mol | None = field(default=None, compare=False, repr=False)

    @property
    def mol(self) -> Mol:
        return self._parsed or _molecule(self.smiles)


@cache
def solvent_table() -> tuple[Solvent, ...]:
    package = Path(__file__).resolve().parent.parent
    checkout = package.parent / _TABLE
    path = checkout if checkout.is_file() else package / _TABLE
    lines = path.read_text(encoding="utf-8").splitlines()
    return tuple(_from_line(line) for line in lines if line and not line.startswith("#"))


@lru_cache(maxsize=256)
def resolve_solvent(text: str) -> Solvent:
    """Find a solvent by name, alias, CAS number or structure, in that order, or raise a RowError."""
    text = trim(text)
    if not text:
        raise RowError("no solvent")
    if solvent := _by_name().get(key := _name_key(text)):
        return replace(solvent, notes=(f"{text} read as {solvent.name}",)) if key in _AMBIGUOUS else solvent
    if _MIXTURE_WORDS.search(text):
        raise _mixture(text)
    try:
        compound = standardise(text)
    except SeveralParts:
        raise _mixture(text) from None
    except RowError as error:
        raise _unknown(text, error) from None
    smiles = Chem.MolToSmiles(compound.mol)
    has_geometry = "/" in smiles or "\\" in smiles
    if "/" in text and not text.startswith("InChI=") and not has_geometry:
        raise _mixture(text)  # RDKit reads CCO/O as a hydroperoxide
    flat = Chem.MolToSmiles(compound.mol, isomericSmiles=False) if has_geometry or "@" in smiles else smiles
    solvent = _by_smiles().get(flat) or Solvent(smiles, smiles, _parsed=compound.mol)
    return replace(solvent, notes=tuple(f"solvent: {note}" for note in compound.notes + compound.doubts))


def solvent_name(smiles: str) -> str:
    """The table's name for a canonical SMILES, else the SMILES."""
    return _by_smiles().get(smiles, Solvent(smiles, smiles)).name


def _from_line(line: str) -> Solvent:
    cas, name, smiles, aliases, density, mp_c, bp_c, ich_class, chem21, miscible = line.split("\t")
    names = tuple(filter(None, aliases.split(";")))
    return Solvent(
        name, smiles, cas, names, float(density), float(mp_c), float(bp_c), ich_class, chem21, miscible
    )


@lru_cache(maxsize=256)
def _molecule(smiles: str) -> Mol:
    return standardise(smiles).mol


def _name_key(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold().replace("γ", "gamma")
    return re.sub(r"[\s_\-\u2010-\u2015\u2212]", "", folded)


@cache
def _spellings() -> dict[str, Solvent]:
    return {
        text: solvent for solvent in solvent_table() for text in (solvent.name, solvent.cas, *solvent.aliases)
    }


@cache
def _by_name() -> dict[str, Solvent]:
    return {_name_key(text): solvent for text, solvent in _spellings().items()}


@cache
def _by_smiles() -> dict[str, Solvent]:
    return {solvent.smiles: solvent for solvent in solvent_table()}


def _mixture(text: str) -> RowError:
    return RowError(f"the solvent '{text[:_LONGEST_NAME]}' is a mixture: only pure solvents are covered")


def _unknown(text: str, as_structure: RowError) -> RowError:
    from difflib import get_close_matches

    if len(text) > _LONGEST_NAME or not str(as_structure).startswith("not a valid SMILES"):
        return RowError(f"solvent: {as_structure}")
    if _CAS_NUMBER.fullmatch(text):
        return RowError(f"the CAS number {text} is not in the solvent table: give the solvent's SMILES")
    known = [word for word in re.split(r"[\s/:+,;&()-]+", text) if _name_key(word) in _by_name()]
    if len(known) > 1 or (known and re.search(r"[/:+%]", text)):
        return _mixture(text)
    nearest = get_close_matches(_name_key(text), _by_name(), n=4, cutoff=0.6)
    names = list(dict.fromkeys(_by_name()[key].name for key in nearest))[:3]
    hint = f"did you mean {' or '.join(names)}?" if names else "give a SMILES, or see `solvplug solvents`"
    return RowError(f"unknown solvent '{text}': {hint}")
