"""What a column of measurements holds, and its values in the models' units."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from rdkit.Chem import Mol

from solvplug.chem import units
from solvplug.errors import RowError, SolvplugError
from solvplug.formats.columns import MELTING_POINT, Role, choose_column, describe, find_column, plain_name
from solvplug.formats.numbers import parse_midpoint, parse_number
from solvplug.models.base import Target
from solvplug.tasks.domain import TARGET_NAMES
from solvplug.tasks.inputs import Column

_KJ_PER_KCAL = 4.184
# Wide enough for any real compound, and narrow enough to catch a wrong unit or a code such as -999.
_PLAUSIBLE = {"dg_solv": (-150, 25), "log_s": (-20, 2.5), "log_p": (-15, 25), "mp_c": (-273, 600)}
_MEASURED = r"(measured|experimental|expt?|observed|obs)"
_FREE_ENERGY = r"((dg|δg|delta_?g)_?(solv|hydr?)?|(solvation|hydration)(_free)?_energy)"
_PER_VOLUME = r"(solubility_|s_)?(in_)?(mg_?(per_)?ml|g_(per_)?l)"


@dataclass(frozen=True)
class Quantity:
    target: Target
    unit: str
    role: Role
    convert: Callable[[float, Mol], float] = lambda value, mol: value

    def read(self, text: str, mol: Mol) -> float:
        """A cell's value in the target's unit, or a RowError."""
        is_amount = self.unit.startswith("mg")
        parse = parse_midpoint if self.target == "mp_c" else parse_number
        value = parse(text, "measured value", unit=self.unit, largest=1e5 if is_amount else 999)
        if value is None:
            raise RowError("no measured value")
        if is_amount and value <= 0:
            raise RowError(f"a solubility of {value:g} {self.unit} has no logarithm")
        lowest, highest = _PLAUSIBLE[self.target]
        if not lowest <= (converted := self.convert(value, mol)) <= highest:
            raise RowError(f"{value:g} is not plausible for {self.role.meaning}: is it in another unit?")
        return converted


def _named(meaning: str, pattern: str) -> Role:
    return Role(meaning, (rf"({_MEASURED}_)?{pattern}(_{_MEASURED})?",))


def _from_mg_ml(amount: float, mol: Mol) -> float:
    return float(units.log_s_from_mg_per_ml(amount, units.molar_mass(mol)))


def _from_mg_ml_solvent(amount: float, mol: Mol) -> float:
    return float(units.log_s_from_mg_per_ml_solvent(amount, units.molar_mass(mol), units.molar_volume(mol)))


# Named as the output's columns are. Of two columns for one target, the earlier kind is taken.
QUANTITIES = {
    "dg_kcal_mol": Quantity(
        "dg_solv", "kcal/mol", _named("free energies in kcal/mol", _FREE_ENERGY + r"(_kcal(_?mol)?)?")
    ),
    "dg_kj_mol": Quantity(
        "dg_solv",
        "kJ/mol",
        _named("free energies in kJ/mol", _FREE_ENERGY + r"_kj(_?mol)?"),
        lambda value, mol: value / _KJ_PER_KCAL,
    ),
    "log_s": Quantity("log_s", "", _named("log S in mol/L", r"log(10)?_?s(olubility)?(_mol_l|_m)?")),
    "mg_ml": Quantity("log_s", "mg/mL", _named("mg per mL of solution", _PER_VOLUME), _from_mg_ml),
    "mg_ml_solvent": Quantity(
        "log_s", "mg/mL", _named("mg per mL of solvent", _PER_VOLUME + "_solvent"), _from_mg_ml_solvent
    ),
    "log_p": Quantity("log_p", "", _named("log P", r"log_?(p|kow)")),
    "mp_c": Quantity("mp_c", "°C", MELTING_POINT),
}


def find_quantity(
    columns: Sequence[str], targets: Collection[str], column: Column = None, name: str | None = None
) -> tuple[int, Quantity]:
    """The column that measures one of `targets`, and what it holds. No unit is guessed from values."""
    if name is not None and name not in QUANTITIES:
        raise SolvplugError(f"unknown quantity {name!r}: choose from {', '.join(QUANTITIES)}")
    offered = {key: kind for key, kind in QUANTITIES.items() if kind.target in targets}
    if not offered:
        raise SolvplugError(f"the model predicts {', '.join(targets)}, none of which solvplug can score")
    if column is None:
        return _by_name(columns, offered if name is None else {name: QUANTITIES[name]})
    index = choose_column(columns, column)
    fitting = (key for key, kind in QUANTITIES.items() if kind.role.rank(columns[index]) is not None)
    name = name or next(fitting, None)
    if name is None and set(targets) == {"dg_solv"}:
        name = "dg_kj_mol" if "kj" in plain_name(columns[index]) else "dg_kcal_mol"
    if name is None:
        raise SolvplugError(
            f"the name {columns[index]!r} does not tell what the column holds: give --quantity"
            f" ({', '.join(offered)})"
        )
    return index, QUANTITIES[name]


def _by_name(columns: Sequence[str], offered: dict[str, Quantity]) -> tuple[int, Quantity]:
    found: dict[str, tuple[int, Quantity]] = {}
    for kind in offered.values():
        # Beside any other measurement, a melting point is an input.
        wanted = kind.target not in found and not (kind.target == "mp_c" and found)
        if wanted and (index := find_column(columns, kind.role, option="--target-columns")) is not None:
            found[kind.target] = index, kind
    if len(found) > 1:
        rivals = " and ".join(repr(columns[index]) for index, _ in found.values())
        raise SolvplugError(f"{rivals} each hold measurements: choose one with --target-columns")
    if not found or ("mp_c" in found and len(offered) > 1):
        wanted_names = " or ".join(dict.fromkeys(TARGET_NAMES[kind.target] for kind in offered.values()))
        raise SolvplugError(
            f"found no column of measured {wanted_names} among {describe(columns)}: choose one with"
            f" --target-columns, and say what it holds with --quantity ({', '.join(offered)})"
        )
    return next(iter(found.values()))
