from functools import partial
from typing import Any

import click

from solvplug.cli.explain import plot_format_option
from solvplug.cli.options import column_option, input_options, model_option, output_options, run_task
from solvplug.plots.canvas import open_canvas, require_different_files
from solvplug.tasks.map import PERPLEXITY, VECTORS, Map
from solvplug.tasks.pictures import draw_map


@click.command("map")
@input_options
@click.option(
    "--solvent",
    multiple=True,  # so that a second one is refused, not taken in place of the first
    metavar="S",
    help="The solvent of the prediction. Default: the input's solvent column, else water.",
)
@column_option("--solvent-column", "solvents")
@click.option(
    "--vectors",
    type=click.Choice(list(VECTORS), case_sensitive=False),
    default="learned",
    show_default=True,
    help="The model's solute vectors, or sums of untrained Mol2vec atom vectors.",
)
@click.option(
    "--perplexity",
    default=PERPLEXITY,
    show_default=True,
    metavar="X",
    help="About how many neighbours count.",
)
@click.option("--seed", default=0, show_default=True, metavar="N")
@click.option("--plot", metavar="FILE", help="Draw the map, coloured by prediction: .png, .svg or .pdf.")
@plot_format_option
@model_option()
@output_options
def command(plot: str | None, plot_format: str | None, **arguments: Any) -> None:
    """A t-SNE map of up to 50,000 compounds, on which those that are solvated alike lie together."""
    require_different_files(plot, arguments["output"])
    with open_canvas(plot, plot_format, [arguments["input"]] if arguments["input"] else []) as canvas:
        run_task(Map, arguments, watch=partial(draw_map, canvas))
