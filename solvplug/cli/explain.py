from typing import Any

import click

from solvplug.cli.options import input_options, model_option, output_options, run_task, solvent_options
from solvplug.plots.canvas import PLOT_FORMATS, require_different_files
from solvplug.tasks.explain import Explain
from solvplug.tasks.pictures import explain_pictures

plot_format_option = click.option(
    "--plot-format", type=click.Choice(PLOT_FORMATS, case_sensitive=False), help="Overrides the ending."
)


@click.command("explain")
@input_options
@solvent_options()
@click.option("--against", metavar="S", help="Explain the free energy in --solvent minus that in S.")
@click.option(
    "--plot", metavar="FILE", help="Draw the molecules, coloured by contribution: .png, .svg or .pdf."
)
@click.option("--interaction-plot", metavar="FILE", help="Draw the solute by solvent interaction maps.")
@plot_format_option
@model_option()
@output_options
def command(
    plot: str | None, interaction_plot: str | None, plot_format: str | None, **arguments: Any
) -> None:
    """Each heavy atom's share of the solvation free energy, in kcal/mol at 25 °C.

    One row per atom, in the input's order. The pictures show the first 12 results.
    """
    require_different_files(plot, interaction_plot, arguments["output"])
    inputs = [arguments["input"]] if arguments["input"] else []
    with explain_pictures(plot, interaction_plot, plot_format, inputs) as pictures:
        run_task(Explain, arguments, watch=pictures.watch, finish=pictures.draw)
