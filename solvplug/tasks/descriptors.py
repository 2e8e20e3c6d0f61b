"""The task behind `descriptors`."""

from collections.abc import Sequence

import numpy as np

from solvplug.chem.structure import Compound
from solvplug.chem.xtb import ALPB_SOLVENTS, require_xtb
from solvplug.chem.xtb_descriptors import COMPUTED, MAX_CONFORMERS, MAX_HEAVY_ATOMS, MELTING_POINT
from solvplug.errors import RowError, SolvplugError
from solvplug.formats import columns as roles
from solvplug.formats.table import Row, Table
from solvplug.models.base import ROOM_TEMPERATURE_K
from solvplug.models.cspr import describe_batch
from solvplug.tasks import cells
from solvplug.tasks.grid import Grid
from solvplug.tasks.inputs import Column
from solvplug.tasks.results import CLOSING_COLUMNS, Results
from solvplug.zoo.manifest import Domain, Manifest

METHOD = "GFN2-xTB"
DESCRIPTORS = (COMPUTED[0], MELTING_POINT, *COMPUTED[1:])  # in the order of the paper's tables
_IN_HARTREE = ("G_solv", "DeltaG_sol", "LsoluHsolv", "LsolvHsolu")

# Solvents are chosen as they are for a model that covers those of xTB.
_DOMAIN = Domain([], MAX_HEAVY_ATOMS, list(ALPB_SOLVENTS), False, (ROOM_TEMPERATURE_K,) * 2, False)
_AS_A_MODEL = Manifest("xTB", "1", "cspr", METHOD, {"log_s": ""}, {"log_s": _DOMAIN}, {})


class Descriptors:
    columns = ("solvent_name", "solvent_smiles", *DESCRIPTORS, *CLOSING_COLUMNS)
    number_columns = DESCRIPTORS
    chunk_rows = 4

    def __init__(
        self,
        table: Table,
        solvent: object = None,
        conformers: int = 1,
        solvent_column: Column = None,
        mp_column: Column = None,
    ) -> None:
        require_xtb()
        if not (isinstance(conformers, int | np.integer) and 1 <= conformers <= MAX_CONFORMERS):
            raise SolvplugError(
                f"conformers is a whole number from 1 to {MAX_CONFORMERS}, not {conformers!r}"
            )
        self.conformers = int(conformers)
        self.grid = Grid.of(table, _AS_A_MODEL, "log_s", solvent, solvent_column)
        self.grid.mp_column = roles.find_column(table.columns, roles.MELTING_POINT, mp_column, "--mp-column")

    def __call__(self, rows: Sequence[Row], compounds: Sequence[Compound | RowError]) -> Results:
        source, query = self.grid.expand(rows, compounds)
        remarks = query.remarks
        sound = np.flatnonzero(~remarks.fail.marked)
        table = np.full((len(query), len(COMPUTED)), np.nan)
        table[sound], failures = describe_batch(query.batch(sound), self.conformers)
        remarks.fail.at({int(sound[row]): reason for row, reason in failures.items()})
        text = {
            name: cells.decimals(values, 6 if name in _IN_HARTREE else 4)
            for name, values in zip(COMPUTED, table.T, strict=True)
        }
        text[MELTING_POINT] = cells.plain(np.where(remarks.fail.marked, np.nan, query.mp_c))
        solvent = [query.solvent_cells("name"), query.solvent_cells("smiles")]
        return Results.closed(source, [*solvent, *(text[name] for name in DESCRIPTORS)], remarks, METHOD)
