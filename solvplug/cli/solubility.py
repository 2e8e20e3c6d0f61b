from typing import Any

import click

from solvplug.cli.options import (
    column_option,
    input_options,
    measured_option,
    model_option,
    output_options,
    run_task,
    solvent_options,
)
from solvplug.tasks.properties import Solubility


@click.command("solubility")
@input_options
@solvent_options()
@click.option(
    "--temperature-c",
    multiple=True,
    type=float,
    metavar="T",
    help="In °C; repeatable. Default: the input's temperature column, else 25.",
)
@column_option("--temperature-c-column", "temperatures in °C")
@column_option("--temperature-k-column", "temperatures in kelvin")
@column_option("--mp-column", "measured melting points in °C")
@measured_option
@model_option()
@output_options
def command(**arguments: Any) -> None:
    """Solubility of the neutral compound, as log10(mol/L) and in mg/mL, with 90% intervals.

    INPUT is a CSV, TSV, XLSX, SMILES, SDF, MOL or InChI file, or - for standard input. A measured melting
    point, in a column named mp_c, improves the prediction.
    """
    run_task(Solubility, arguments)
