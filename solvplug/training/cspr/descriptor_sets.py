"""Which descriptors a CSPR model uses: computed with xTB, or read from a table's columns."""

from solvplug.chem.xtb_descriptors import COMPUTED, MELTING_POINT
from solvplug.errors import SolvplugError
from solvplug.formats.columns import MELTING_POINT as MELTING_POINT_COLUMN
from solvplug.training.family import Settings

XTB = "xtb"
_PRUNED = ("N_atoms", "E0_gas", "E0_solv", "DeltaE0_sol", "G_gas", "gas_dip", "HOMO", "LUMO")
_SURFACE = (
    *("Area1", "Area2", "Area3", "Asp1", "Asp2", "Asp3", "No_regions"),
    *("Tot_charge", "Neg_charge", "Pos_charge", "Big_area", "Big_charge", "Big_std"),
)
# Under the column names of the paper's tables.
SETS = {
    XTB: COMPUTED,
    "dft": COMPUTED,
    "dft-all": COMPUTED + _PRUNED,
    "pm6": tuple(name if name == "MW" else f"PM6_{name}" for name in COMPUTED),
    "hf": tuple(f"HF_{name}" if name in ("G_solv", "DeltaG_sol") else name for name in COMPUTED),
    "surface": COMPUTED + _SURFACE,
}
ALL_ELECTRON_SETS = ("dft", "dft-all", "surface")


def set_name(settings: Settings) -> str:
    """The key in `SETS`, or "columns" for a list of the user's own."""
    name = settings["descriptors"].strip().lower()
    name = "hf" if name in ("hf/smd", "hf-smd") else name
    return name if name in SETS else "columns"


def descriptor_names(settings: Settings) -> list[str]:
    """The model's descriptors. The melting point, unless it is left out, is the last."""
    name = set_name(settings)
    listed = SETS.get(name) or _split(settings["descriptors"])
    if name == "columns" and "," not in settings["descriptors"]:
        raise SolvplugError(
            f"unknown descriptor set {settings['descriptors']!r}: choose from {', '.join(SETS)},"
            " or list the table's columns with commas"
        )
    offered = [*(column for column in listed if column != MELTING_POINT), MELTING_POINT]
    without = _split(settings["without"])
    if unknown := [column for column in without if column not in offered]:
        raise SolvplugError(f"cannot leave out {unknown[0]!r}: the descriptors are {', '.join(offered)}")
    kept = [column for column in offered if column not in without]
    if kept in ([], [MELTING_POINT]):
        raise SolvplugError("a CSPR model needs at least one descriptor besides the melting point")
    return kept


def feature_names(settings: Settings) -> list[str]:
    """The columns of a prepared `batch.features`."""
    names = descriptor_names(settings)
    return list(COMPUTED) if set_name(settings) == XTB else without_melting_point(names)


def without_melting_point(names: list[str]) -> list[str]:
    return [name for name in names if name != MELTING_POINT]


def _split(text: str) -> list[str]:
    names = filter(None, (name.strip() for name in text.split(",")))
    plain = (name if MELTING_POINT_COLUMN.rank(name) is None else MELTING_POINT for name in names)
    return list(dict.fromkeys(plain))
