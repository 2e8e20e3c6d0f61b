"""Reading a table of the user's solubilities into a logbook."""

import os
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from rdkit.Chem import Mol

from solvplug.chem.solvents import Solvent
from solvplug.chem.structure import Compound, SeveralParts
from solvplug.errors import RowError, SolvplugError
from solvplug.formats.columns import SOLVENT, STRUCTURE, require_column
from solvplug.formats.table import Row, Table
from solvplug.tasks.conditions import TemperatureColumn
from solvplug.tasks.correction.logbook import Logbook, Measurement
from solvplug.tasks.correction.values import ValueColumns
from solvplug.tasks.domain import check_domain, require_target
from solvplug.tasks.grid import Grid
from solvplug.tasks.inputs import Source, Structures, is_dataframe, open_input
from solvplug.tasks.saturation import fail_own_solvent
from solvplug.zoo.manifest import Manifest

MAX_ROWS = 100_000
_SALT = "a salt, hydrate or mixture, whose solubility is not that of the neutral compound"


def read_logbook(source: Source, manifest: Manifest) -> Logbook:
    """From a path or a DataFrame. Rows that cannot be used are recorded; if all are, it is an error."""
    require_target(manifest, "log_s")
    if manifest.input_columns:
        raise SolvplugError(
            f"--measured needs a model that works from structures alone, not {manifest.label}"
        )
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    if path is None and not is_dataframe(source):
        raise SolvplugError(f"measured is a path or a DataFrame, not {type(source).__name__}")
    logbook = Logbook(str(path or "measured"), path)
    try:
        if path is None:
            require_column([str(name) for name in source.columns], STRUCTURE)
        with open_input(path or source) as table:
            _enter(table, manifest, logbook)
    except SolvplugError as error:
        # The options that choose a column apply to the input, not to this table.
        cause = re.sub(r"(, or choose it with|: choose one with) --.*", "", str(error))
        raise SolvplugError(f"--measured: {cause}") from None
    return logbook


def _enter(table: Table, manifest: Manifest, logbook: Logbook) -> None:
    column = None if table.has_structure_blocks else require_column(table.columns, STRUCTURE)
    grid = Grid([], require_column(table.columns, SOLVENT))
    grid.temperature_column = TemperatureColumn.find(table.columns)
    values = ValueColumns.find(table.columns)
    rows = list(islice(table.rows, MAX_ROWS + 1))
    if not 0 < len(rows) <= MAX_ROWS:
        raise SolvplugError(f"{logbook.name} has {f'over {MAX_ROWS:,}' if rows else 'no'} rows")
    compounds = [RowError(_SALT) if isinstance(c, SeveralParts) else c for c in Structures(column).read(rows)]
    found = _measurements(rows, compounds, grid, values, manifest, logbook)
    for mol, own in found.items():
        logbook.add(mol, own)
    if not found:
        raise SolvplugError(f"no row can be used; {logbook.unused()[0]}")
    if not grid.temperature_column:
        lines = [measurement.line for own in found.values() for measurement in own]
        logbook.assumed["no temperature_c column: 25 °C is assumed"] = lines


def _measurements(
    rows: Sequence[Row],
    compounds: Sequence[Compound | RowError],
    grid: Grid,
    values: ValueColumns,
    manifest: Manifest,
    logbook: Logbook,
) -> dict[Mol, list[Measurement]]:
    _, query = grid.expand(rows, compounds)
    check_domain(manifest, "log_s", query)
    fail_own_solvent(query)
    found: dict[Mol, list[Measurement]] = {}
    for number, (row, compound) in enumerate(zip(rows, compounds, strict=True)):
        solvent, kelvin = query.solvents[query.solvent_index[number]], float(query.temperature_k[number])
        try:
            if query.remarks.fail.marked[number]:
                raise RowError(query.remarks.fail.texts[number])
            assert isinstance(compound, Compound) and isinstance(solvent, Solvent)
            read = values.read(row.cells, compound.mol)
        except RowError as error:
            logbook.refused.setdefault(str(error), []).append(row.line)
            continue
        found.setdefault(compound.mol, []).extend(Measurement(solvent, kelvin, *v, row.line) for v in read)
        if note := query.remarks.note.texts[number]:
            logbook.assumed.setdefault(note, []).append(row.line)
    return found
