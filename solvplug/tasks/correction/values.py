"""A measured solubility as a chemist writes it: a value, a bound or a range, in one of three units."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from rdkit.Chem import Mol

from solvplug.chem import units
from solvplug.errors import RowError, SolvplugError
from solvplug.formats.columns import Role, describe, find_column
from solvplug.formats.numbers import is_blank, range_ends
from solvplug.tasks.quantities import QUANTITIES, Quantity

Value = tuple[float, str]  # log S, and ">" or "<" if it is only a bound

_SIGN = re.compile(r"\s*'?\s*(>[>=]?|<[<=]?|[≥≤⩾⩽≧≦＞＜])")
_RELATION = Role("signs such as >", (r"(\w+_)?(qualifier|relation|operator|modifier|sign|bound|prefix)",))
_ROUNDING = 0.1  # log units by which two columns of one row may differ
_FULLEST = 1.25  # the molar volume is an estimate, so a real solution may seem a little over full


@dataclass(frozen=True)
class ValueColumns:
    quantities: dict[int, Quantity]  # by column
    relation: int | None  # databases keep the ">" apart from the number

    @classmethod
    def find(cls, columns: Sequence[str]) -> "ValueColumns":
        kinds = {name: kind for name, kind in QUANTITIES.items() if kind.target == "log_s"}
        found = {i: kind for kind in kinds.values() if (i := find_column(columns, kind.role)) is not None}
        if not found:
            raise SolvplugError(
                f"found no column of solubilities among {describe(columns)}: name it for its unit"
                f" ({', '.join(kinds)})"
            )
        return cls(found, find_column(columns, _RELATION))

    def read(self, cells: Sequence[str], mol: Mol) -> list[Value]:
        """One value or bound, or the two bounds of a range; else a RowError."""
        sign = "" if self.relation is None else _relation(cells[self.relation])
        filled = [
            _read_cell(cells[column], sign, quantity, mol)
            for column, quantity in self.quantities.items()
            if not is_blank(cells[column])
        ]
        if not filled:
            raise RowError("no measured value")
        if not all(_agree(filled[0], other) for other in filled[1:]):
            raise RowError("its columns give different solubilities: fill in only one")
        if any(
            b != "<" and units.volume_fraction(v, units.molar_volume(mol)) > _FULLEST for v, b in filled[0]
        ):
            raise RowError("more concentrated than the pure compound: is it mg_ml_solvent, or another unit?")
        return filled[0]


def _split_sign(text: str) -> tuple[str, str]:
    if not (match := _SIGN.match(text)):
        return "", text
    return ">" if "GREATER" in unicodedata.name(match[1][0]) else "<", text[match.end() :]


def _relation(text: str) -> str:
    sign, rest = _split_sign(text)
    if not is_blank(rest.strip(" '=~≈")):
        raise RowError(f"the sign {text.strip()[:20]!r} is none of <, = and >")
    return sign


def _read_cell(text: str, relation: str, quantity: Quantity, mol: Mol) -> list[Value]:
    sign, number = _split_sign(text)
    if sign and relation and sign != relation:
        raise RowError("it is marked with both < and >")
    if sign or relation or not (ends := range_ends(number, quantity.unit)):
        return [(quantity.read(number, mol), sign or relation)]
    low, high = sorted(quantity.read(end, mol) for end in ends)
    return [(low, ">"), (high, "<")]


def _agree(first: list[Value], second: list[Value]) -> bool:
    return [bound for _, bound in first] == [bound for _, bound in second] and all(
        abs(one - other) <= _ROUNDING for (one, _), (other, _) in zip(first, second, strict=True)
    )
