from typing import Any

import click

from solvplug.cli.options import input_options, model_option, output_options, run_task, solvent_options
from solvplug.tasks.properties import Solvation


@click.command("solvation")
@input_options
@solvent_options()
@model_option()
@output_options
def command(**arguments: Any) -> None:
    """Solvation free energy in kcal/mol at 25 °C (1 M gas to 1 M solution), with a 90% interval.

    INPUT is a CSV, TSV, XLSX, SMILES, SDF, MOL or InChI file, or - for standard input.
    """
    run_task(Solvation, arguments)
