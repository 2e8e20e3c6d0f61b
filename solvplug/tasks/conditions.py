"""Each row's solvents, temperatures and melting point, from the options or from the table's columns."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from rdkit import Chem

from solvplug.chem.solvents import Solvent, resolve_solvent
from solvplug.chem.units import ZERO_CELSIUS_K
from solvplug.errors import RowError, SolvplugError
from solvplug.formats import columns as roles
from solvplug.formats.numbers import parse_midpoint, parse_number
from solvplug.formats.table import Row
from solvplug.models.base import ROOM_TEMPERATURE_K, Floats, Indices, Target
from solvplug.tasks.domain import covered_solvents, solvent_refusal, temperature_remark
from solvplug.tasks.inputs import Column
from solvplug.zoo.manifest import Manifest

COLDEST_K, HOTTEST_K = 150.0, ZERO_CELSIUS_K + 250
_MELTING_RANGE_C = (-220, 600)


def as_list(choice: Any) -> list[Any]:
    """The Python API takes one value wherever it takes several."""
    return [] if choice is None else [choice] if isinstance(choice, str | Real | Chem.Mol) else list(choice)


def choose_solvents(names: Iterable[Any], manifest: Manifest, target: Target) -> list[Solvent]:
    """The solvents of `--solvent`, each once. One that is unknown or not covered ends the run."""
    chosen: list[Solvent] = []
    for name in names:
        text = Chem.MolToSmiles(name) if isinstance(name, Chem.Mol) else str(name)
        try:
            chosen += (
                covered_solvents(manifest, target)
                if text.strip().lower() == "all"
                else [resolve_solvent(text)]
            )
        except RowError as error:
            raise SolvplugError(str(error)) from None
    for solvent in chosen:
        if refusal := solvent_refusal(manifest, target, solvent):
            raise SolvplugError(refusal)
    return list(dict.fromkeys(chosen))


def choose_temperatures(celsius: Iterable[float], manifest: Manifest, target: Target) -> list[float]:
    """The temperatures of `--temperature-c`, in kelvin. One that cannot be used ends the run."""
    try:
        chosen = [_plausible_kelvin(float(value), in_kelvin=False) for value in celsius]
    except (RowError, ValueError) as error:
        raise SolvplugError(str(error)) from None
    for kelvin in chosen if not manifest.domain[target].other_temperatures else ():
        if refusal := temperature_remark(manifest, target, kelvin):
            raise SolvplugError(refusal)
    return list(dict.fromkeys(chosen))


def read_solvents(rows: Sequence[Row], column: int) -> tuple[list[Solvent | RowError], Indices]:
    """The distinct solvents in a column, and each row's index among them."""
    return _read_distinct(rows, column, resolve_solvent)


@dataclass(frozen=True)
class TemperatureColumn:
    column: int
    in_kelvin: bool

    @classmethod
    def find(
        cls, columns: Sequence[str], celsius: Column = None, kelvin: Column = None
    ) -> "TemperatureColumn | None":
        if celsius is not None or kelvin is not None:
            if celsius is not None and kelvin is not None:
                raise SolvplugError("give --temperature-c-column or --temperature-k-column, not both")
            return cls(roles.choose_column(columns, celsius or kelvin or 0), in_kelvin=celsius is None)
        # Celsius first: a table of results that is read again has that one for certain.
        for role, unit in ((roles.TEMPERATURE_C, "c"), (roles.TEMPERATURE_K, "k")):
            if (index := roles.find_column(columns, role, option=f"--temperature-{unit}-column")) is not None:
                return cls(index, in_kelvin=unit == "k")
        if (index := roles.find_column(columns, roles.TEMPERATURE_WITHOUT_UNIT)) is not None:
            raise SolvplugError(
                f"the column {columns[index]!r} is not marked as °C or K: name it temperature_c or"
                " temperature_k, or choose it with --temperature-c-column or --temperature-k-column"
            )
        return None

    def read(self, rows: Sequence[Row]) -> tuple[Floats, list[str], list[str]]:
        """Per row: kelvin (NaN if it fails), the reason that it fails, and a note."""
        values, index = _read_distinct(rows, self.column, self._kelvin)
        kelvin, failures = _split(values, index, blank=ROOM_TEMPERATURE_K)
        return kelvin, failures, ["no temperature: 25 °C is assumed" * (values[i] is None) for i in index]

    def _kelvin(self, text: str) -> float | None:
        value = parse_number(text, "temperature", unit="K" if self.in_kelvin else "°C", largest=999)
        return None if value is None else _plausible_kelvin(value, self.in_kelvin)


def read_melting_points(rows: Sequence[Row], column: int | None) -> tuple[Floats, list[str]]:
    """Per row: °C or NaN, and a note if the cell could not be used. The prediction can do without it."""
    if column is None:
        return np.full(len(rows), np.nan), [""] * len(rows)
    values, problems = _split(*_read_distinct(rows, column, _melting_point), blank=math.nan)
    return values, [problem and f"{problem}, so it was not used" for problem in problems]


def find_feature_columns(columns: Sequence[str], manifest: Manifest) -> dict[str, int]:
    present = {roles.plain_name(column) for column in columns}
    if missing := [name for name in manifest.input_columns if roles.plain_name(name) not in present]:
        raise SolvplugError(
            f"model {manifest.label} needs columns that the input lacks: {', '.join(missing)}"
        )
    return {name: roles.choose_column(columns, name) for name in manifest.input_columns}


def read_features(rows: Sequence[Row], columns: dict[str, int]) -> tuple[Floats, list[str]]:
    """[rows, columns] of the numbers that a model takes from the table, and why a row fails."""
    features, failures = np.full((len(rows), len(columns)), np.nan), [""] * len(rows)
    for number, row in enumerate(rows):
        try:
            for position, (name, column) in enumerate(columns.items()):
                if (value := parse_number(row.cells[column], f"value of {name}")) is None:
                    raise RowError(f"the model needs a value of {name}")
                features[number, position] = value
        except RowError as error:
            failures[number] = str(error)
    return features, failures


def _read_distinct(
    rows: Sequence[Row], column: int, parse: Callable[[str], Any]
) -> tuple[list[Any], Indices]:
    position: dict[str, int] = {}
    index = np.array([position.setdefault(row.cells[column], len(position)) for row in rows], dtype=np.intp)
    values = []
    for text in position:
        try:
            values.append(parse(text))
        except RowError as error:
            values.append(RowError(str(error)))
    return values, index


def _split(values: list[float | RowError | None], index: Indices, blank: float) -> tuple[Floats, list[str]]:
    numbers = [
        blank if value is None else math.nan if isinstance(value, RowError) else value for value in values
    ]
    problems = [str(value) if isinstance(value, RowError) else "" for value in values]
    return np.array(numbers)[index], [problems[i] for i in index]


def _plausible_kelvin(value: float, in_kelvin: bool) -> float:
    kelvin = value if in_kelvin else value + ZERO_CELSIUS_K
    if COLDEST_K <= kelvin <= HOTTEST_K:
        return kelvin
    if in_kelvin and kelvin < COLDEST_K:
        raise RowError(f"{value:g} K is too cold for any solvent: is it in Celsius? If so, use temperature_c")
    hint = ": is it in kelvin?" if not in_kelvin and COLDEST_K <= value < HOTTEST_K else ""
    span = f"{COLDEST_K - ZERO_CELSIUS_K:.0f} to {HOTTEST_K - ZERO_CELSIUS_K:.0f} °C"
    raise RowError(f"{value:g} {'K' if in_kelvin else '°C'} is outside the limits of {span}{hint}")


def _melting_point(text: str) -> float | None:
    value = parse_midpoint(text, "melting point", unit="°C", largest=999)
    if value is not None and not _MELTING_RANGE_C[0] <= value <= _MELTING_RANGE_C[1]:
        raise RowError(f"the melting point {value:g} °C is not plausible")
    return value
