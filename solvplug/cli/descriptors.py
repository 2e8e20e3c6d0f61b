from typing import Any

import click

from solvplug.chem.solvents import solvent_name
from solvplug.chem.xtb import ALPB_SOLVENTS
from solvplug.chem.xtb_descriptors import MAX_CONFORMERS, MAX_HEAVY_ATOMS
from solvplug.cli.options import column_option, input_options, output_options, run_task, solvent_options
from solvplug.tasks.descriptors import Descriptors

_LIMITS = (
    f"Compounds may have up to {MAX_HEAVY_ATOMS} heavy atoms."
    f" The solvents that xTB knows: {'; '.join(sorted(map(solvent_name, ALPB_SOLVENTS)))}."
)


@click.command("descriptors", epilog=_LIMITS)
@input_options
@solvent_options()
@click.option(
    "--conformers",
    type=click.IntRange(1, MAX_CONFORMERS),
    default=1,
    show_default=True,
    metavar="N",
    help="Build N conformers, and average the distinct ones by their Boltzmann populations.",
)
@column_option("--mp-column", "measured melting points in °C")
@output_options
def command(**arguments: Any) -> None:
    """The 14 descriptors of the CSPR paper, computed with RDKit and GFN2-xTB.

    INPUT is a CSV, TSV, XLSX, SMILES, SDF, MOL or InChI file, or - for standard input. Energies and orbital
    gaps are in hartree. MP repeats the input's measured melting point.
    """
    run_task(Descriptors, arguments)
