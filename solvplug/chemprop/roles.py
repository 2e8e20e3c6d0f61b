"""What a chemprop model's columns mean, so that `solvation` or `solubility` can use it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from solvplug.chem.parsing import MAX_HEAVY_ATOMS
from solvplug.chem.solvents import resolve_solvent, solvent_table
from solvplug.errors import RowError, SolvplugError
from solvplug.formats import columns
from solvplug.formats.numbers import parse_number
from solvplug.formats.read import open_table
from solvplug.models.base import ROOM_TEMPERATURE_K, Batch, Target
from solvplug.models.chemprop import FROM_KELVIN, UNITS, Settings, Use
from solvplug.training.dataset import Measurements, MoleculeList, domain_of
from solvplug.zoo.manifest import Domain

_ORGANIC_ELEMENTS = ["B", "Br", "C", "Cl", "F", "H", "I", "N", "O", "P", "S", "Si"]
_LIQUID_WATER_K = (273.15, 373.15)


@dataclass(frozen=True)
class Roles:
    """The user's options. Columns are names, or numbers from 1, among the model's own."""

    target: str | None = None
    target_column: str | None = None
    unit: str | None = None
    solvent_column: str | None = None
    solvent: str | None = None
    temperature_column: str | None = None
    temperature_unit: str | None = None


def find_use(target: str, settings: Settings, roles: Roles, domain_is_known: bool) -> Use:
    """Nothing is guessed: what neither a column's name nor an option states is asked for."""
    if settings.task == "classification":
        raise SolvplugError(f"a classifier cannot predict {target}")
    outputs = settings.output_columns
    if roles.target_column is None and len(outputs) > 1 and target not in outputs:
        raise SolvplugError(f"give --target-column: the model predicts {columns.describe(outputs)}")
    output = columns.choose_column(outputs, roles.target_column or (target if target in outputs else 1))
    # The zoo's own name for a target comes with the zoo's unit.
    unit = roles.unit or (next(iter(UNITS[target])) if outputs[output] == target else None)
    if unit not in UNITS[target]:
        raise SolvplugError(f"give --unit for {outputs[output]!r}: one of {', '.join(UNITS[target])}")
    return Use(output, unit, _solvent_place(settings, roles), *_temperature(settings, roles), domain_is_known)


def _solvent_place(settings: Settings, roles: Roles) -> int | None:
    molecules = len(settings.encoders)
    if molecules > 2:
        raise SolvplugError(f"the model takes {molecules} molecules in a row, not one solute and one solvent")
    if (molecules == 1) != (roles.solvent is not None):
        raise SolvplugError(
            "give --solvent: the model takes one molecule, so it was trained for one solvent"
            if molecules == 1
            else "--solvent is for a model of one molecule; this one takes its solvent from each row"
        )
    if molecules == 1:
        return None
    names = settings.smiles_columns or ["first", "second"]
    place = columns.find_column(names, columns.SOLVENT, roles.solvent_column, "--solvent-column")
    if place is None:
        raise SolvplugError(f"give --solvent-column: the model's molecules are {columns.describe(names)}")
    return place


def _temperature(settings: Settings, roles: Roles) -> tuple[int | None, str]:
    names = settings.descriptor_columns
    if len(names) != len(settings.typical_descriptors):
        raise SolvplugError(
            f"give --descriptors-columns: the model takes {len(settings.typical_descriptors)}"
        )
    kinds = {"K": columns.TEMPERATURE_K, "C": columns.TEMPERATURE_C, None: columns.TEMPERATURE_WITHOUT_UNIT}
    # "1/T (K)" and "T" are temperatures too, though their names do not say in what form.
    units = {
        i: unit for unit, role in kinds.items() for i, name in enumerate(names) if role.rank(name) is not None
    }
    units |= {i: None for i, name in enumerate(names) if i not in units and _hints_at_temperature(name)}
    if roles.temperature_column is not None:
        place = columns.choose_column(names, roles.temperature_column)
    elif len(units) > 1 or (roles.temperature_unit and not units and len(names) != 1):
        raise SolvplugError(f"give --temperature-column: the descriptors are {columns.describe(names)}")
    elif units or roles.temperature_unit:
        place = next(iter(units), 0)
    else:
        return None, "K"
    if not (unit := roles.temperature_unit or units.get(place)):
        raise SolvplugError(f"give --temperature-unit for {names[place]!r}: one of {', '.join(FROM_KELVIN)}")
    return place, unit


def _hints_at_temperature(name: str) -> bool:
    return bool({"t", "temp", "temperature"} & set(columns.plain_name(name).split("_")))


def find_domain(target: Target, settings: Settings, use: Use, roles: Roles, table: Path | None) -> Domain:
    """What the training table covers. Without one, ordinary organic chemistry, where every row is doubted."""
    try:
        solvents = [resolve_solvent(roles.solvent)] if roles.solvent else solvent_table()
    except RowError as error:
        raise SolvplugError(f"--solvent: {error}") from None
    seen = table and domain_of(_read_training_rows(table, target, settings, use, solvents[0].smiles))
    varies = use.temperature is not None
    return Domain(
        elements=seen.elements if seen else _ORGANIC_ELEMENTS,
        max_heavy_atoms=seen.max_heavy_atoms if seen else MAX_HEAVY_ATOMS,
        solvents=seen.solvents if seen and not roles.solvent else [solvent.smiles for solvent in solvents],
        other_solvents=not roles.solvent,
        temperature_k=seen.temperature_k
        if seen
        else _LIQUID_WATER_K
        if varies
        else (ROOM_TEMPERATURE_K,) * 2,
        other_temperatures=varies,
    )


def _read_training_rows(
    path: Path, target: Target, settings: Settings, use: Use, solvent: str
) -> Measurements:
    solutes, solvents, rows = MoleculeList(), MoleculeList(), []
    for smiles, temperature in _training_cells(path, settings, use):
        with suppress(RowError):  # salts and the like, which `solvation` and `solubility` refuse anyway
            kelvin = ROOM_TEMPERATURE_K if temperature is None else _kelvin(temperature, use.temperature_unit)
            phase = solvents.add_text(solvent if use.solvent is None else smiles.pop(use.solvent))
            rows.append((solutes.add_text(smiles[0]), phase, kelvin))
    if not rows:
        raise SolvplugError(f"{path} has no row that the model could have been trained on")
    solute_index, solvent_index, temperatures = map(np.array, zip(*rows, strict=True))
    blank = np.full(len(rows), np.nan)
    batch = Batch(solutes.molecules, solvents.molecules, solute_index, solvent_index, temperatures, blank)
    return Measurements(target, batch, blank).take(np.arange(len(rows)))


def _training_cells(path: Path, settings: Settings, use: Use) -> Iterator[tuple[list[str], str | None]]:
    if not settings.smiles_columns and len(settings.encoders) > 1:
        raise SolvplugError(f"give --smiles-columns, to find the molecules in {path}")
    names: Sequence[str | int] = settings.smiles_columns or [1]
    with open_table(path, structure_column=names[0]) as table:
        try:
            molecules = [columns.choose_column(table.columns, name) for name in names]
            temperature = None
            if use.temperature is not None:
                temperature = columns.choose_column(
                    table.columns, settings.descriptor_columns[use.temperature]
                )
        except SolvplugError as error:
            raise SolvplugError(f"in the training data, {path}, {error}") from None
        for row in table.rows:
            yield [row.cells[i] for i in molecules], None if temperature is None else row.cells[temperature]


def _kelvin(text: str, unit: str) -> float:
    value = parse_number(text, "temperature")
    if value is None or (unit != "C" and value <= 0):
        raise RowError("no temperature")
    return round(value - FROM_KELVIN["C"](0) if unit == "C" else FROM_KELVIN[unit](value), 2)
