from typing import Any

import click

from solvplug.chem.solvents import solvent_table
from solvplug.formats.write import OUTPUT_FORMATS, open_writer

_NUMBERS = ("density_g_ml", "mp_c", "bp_c")
_COLUMNS = ("name", "cas", "smiles", *_NUMBERS, "water_miscible", "ich_class", "chem21", "aliases")


@click.command("solvents")
@click.option("-o", "--output", metavar="FILE", help="A .csv, .tsv or .xlsx file. Default: standard output.")
@click.option(
    "--output-format",
    type=click.Choice([name for name in OUTPUT_FORMATS if name != "sdf"], case_sensitive=False),
    help="Overrides the ending.",
)
def command(output: str | None, output_format: str | None) -> None:
    """List the built-in solvents. A blank ICH class or CHEM21 rank means unclassified, not safe.

    Any other pure solvent can be given to a command as its SMILES.
    """
    with open_writer(output, _COLUMNS, output_format, number_columns=_NUMBERS) as writer:
        if writer.needs_structure_blocks:
            raise click.UsageError("the solvent table can be written as CSV, TSV or XLSX")
        writer.write_rows([_cell(getattr(solvent, name)) for name in _COLUMNS] for solvent in solvent_table())


def _cell(value: Any) -> str:
    return (
        f"{value:g}" if isinstance(value, float) else "; ".join(value) if isinstance(value, tuple) else value
    )
