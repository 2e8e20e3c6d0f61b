"""Finding columns by their usual names, or by the name or number that the user gives."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from solvplug.errors import SolvplugError


@dataclass(frozen=True)
class Role:
    """A kind of column. `patterns` match whole `plain_name`s, the most telling first."""

    meaning: str
    patterns: tuple[str, ...]

    def rank(self, column: str) -> int | None:
        name = plain_name(column)
        return next((i for i, pattern in enumerate(self.patterns) if re.fullmatch(pattern, name)), None)


_OF_THE_SOLUTE = r"(?!.*(solvent|impurity|against))"
_TEMPERATURE = r"(temperature|temp|t)_?(in_)?"
_CELSIUS = r"((deg(rees?)?_?|o)?c|(degrees?_)?celsius)"

STRUCTURE = Role(
    "structures",
    (
        r"smiles",
        r"solute_?smiles|smiles_?solute",
        r"(canonical|isomeric|cx)_?smiles",
        _OF_THE_SOLUTE + r"(\w+_)?smiles(_\w+|\d+)?",
        _OF_THE_SOLUTE + r"(\w+_|std)?inchi",
        r"solute",
        r"smile|smi|structure",
    ),
)
SOLVENT = Role(
    "solvents", (r"solvents?", r"solvent_?smiles|smiles_?solvent", r"solvent_?name", r"solvent_cas")
)
TEMPERATURE_K = Role("temperatures in kelvin", (_TEMPERATURE + r"(k|kelvin)",))
TEMPERATURE_C = Role("temperatures in °C", (r"(?!toc$|tc$)" + _TEMPERATURE + _CELSIUS,))
TEMPERATURE_WITHOUT_UNIT = Role("temperatures", (r"temperature|temp|t", r"(temperature|temp)_(deg_?)?f"))
MELTING_POINT = Role("melting points", (r"mp_c", rf"(mp|m_p|mpt|melting_?point)(_?{_CELSIUS})?"))
NAME = Role("names", (r"name", r"(compound|solute|molecule|mol)(_name)?", r"title", r"(\w+_)?id"))


def plain_name(column: str) -> str:
    """`Temperature (°C)` becomes `temperature_c`."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", column).casefold()).strip("_")


def find_column(
    columns: Sequence[str], role: Role, choice: str | int | None = None, option: str | None = None
) -> int | None:
    """The index of the user's `choice` (a name, or a number from 1), else of the column named for `role`.

    `option` is how the user makes a choice, for the message when two columns fit equally well.
    """
    if choice is not None:
        return choose_column(columns, choice)
    ranks = {i: rank for i, column in enumerate(columns) if (rank := role.rank(column)) is not None}
    best_rank = min(ranks.values(), default=None)
    best = [i for i, rank in ranks.items() if rank == best_rank]
    if len(best) > 1:
        rivals = " and ".join(f"{i + 1} ({columns[i]})" for i in best[:4])
        remedy = f"choose one with {option}" if option else "rename all but one"
        raise SolvplugError(f"columns {rivals} could each hold the {role.meaning}: {remedy}")
    return best[0] if best else None


def require_column(
    columns: Sequence[str], role: Role, choice: str | int | None = None, option: str | None = None
) -> int:
    """`find_column` for a column that must be there."""
    index = find_column(columns, role, choice, option)
    if index is None:
        remedy = f"give its name or number with {option}" if option else "name it in the header"
        raise SolvplugError(f"found no column of {role.meaning} among {describe(columns)}: {remedy}")
    return index


def choose_column(columns: Sequence[str], choice: str | int) -> int:
    """The index of a column given by name or by number. A name wins over a number."""
    text = str(choice).strip()
    if isinstance(choice, str):
        matches = [i for i, column in enumerate(columns) if column == text]
        if not matches and plain_name(text):
            matches = [i for i, column in enumerate(columns) if plain_name(column) == plain_name(text)]
        if len(matches) > 1:
            raise SolvplugError(f"{len(matches)} columns are named {text!r}: give the number of one")
        if matches:
            return matches[0]
    if text.isdecimal() and 1 <= int(text) <= len(columns):
        return int(text) - 1
    raise SolvplugError(f"there is no column {text!r}; the columns are {describe(columns)}")


def describe(columns: Sequence[str], most: int = 15) -> str:
    listed = ", ".join(f"{i} {column[:40]!r}" for i, column in enumerate(columns[:most], 1))
    return (listed or "none") + (", ..." if len(columns) > most else "")
