from typing import Any

import click

from solvplug.cli.options import input_options, model_option, output_options, run_task, solvent_options
from solvplug.tasks.properties import Partition


@click.command("partition")
@input_options
@solvent_options("octanol")
@click.option("--against", default="water", show_default=True, metavar="S", help="The other phase.")
@model_option()
@output_options
def command(**arguments: Any) -> None:
    """log10 of the neutral compound's concentration in one solvent over that in another, at 25 °C.

    Octanol against water means the usual water-saturated octanol. Every other pair is of pure, dry solvents.
    INPUT is a CSV, TSV, XLSX, SMILES, SDF, MOL or InChI file, or - for standard input.
    """
    run_task(Partition, arguments)
