from collections.abc import Callable
from typing import Any

import click

from solvplug.cli.options import (
    column_option,
    combined,
    input_options,
    measured_option,
    model_option,
    output_options,
    run_task,
    solvent_options,
)
from solvplug.plots.canvas import PLOT_FORMATS, require_different_files
from solvplug.tasks.screen import crystallise, dissolve, extract
from solvplug.tasks.screen.base import Screen
from solvplug.tasks.screen.estimates import read_impurity
from solvplug.tasks.screen.picture import PLOT_KINDS, open_picture
from solvplug.tasks.screen.shortlist import CHEM21_RANKS


def _number(name: str, help: str, default: float | None = None) -> Callable[[Any], Any]:
    return click.option(name, type=float, metavar="X", default=default, show_default=True, help=help)


_leading_options = combined(input_options, solvent_options("'usual', a laboratory's usual solvents"))
_trailing_options = combined(
    _number("--min-bp-c", "Only solvents that boil at X °C or above."),
    _number("--max-bp-c", "Only solvents that boil at X °C or below."),
    click.option(
        "--min-ich-class",
        type=click.IntRange(1, 3),
        metavar="N",
        help="Only water and solvents of ICH class N or higher (3 is the safest); none that is unclassified.",
    ),
    click.option(
        "--worst-chem21",
        type=click.Choice(CHEM21_RANKS[:3], case_sensitive=False),
        help="Only solvents of this CHEM21 rank or better; none that is unranked.",
    ),
    click.option(
        "--top", type=click.IntRange(min=1), metavar="N", help="Only each compound's best N solvents."
    ),
    click.option("--plot", metavar="FILE", help="Also draw a picture: .png, .svg or .pdf."),
    click.option(
        "--plot-format", type=click.Choice(PLOT_FORMATS, case_sensitive=False), help="Overrides the ending."
    ),
    click.option(
        "--plot-kind",
        type=click.Choice(PLOT_KINDS),
        default="auto",
        help="By default bars, or a heat map for more than six compounds.",
    ),
    model_option(),
    output_options,
)
_mp_column = column_option("--mp-column", "measured melting points in °C")
_impurity = click.option("--impurity", metavar="SMILES", help="A compound to be got rid of.")


@click.group("screen")
def command() -> None:
    """Rank solvents for each compound, best first.

    A solvent that is impractical, or would obviously react, goes to the end with the reason.
    """


@command.command("dissolve")
@_leading_options
@_number("--temperature-c", "In °C. Default: the input's temperature column, else 25.")
@column_option("--temperature-c-column", "temperatures in °C")
@column_option("--temperature-k-column", "temperatures in kelvin")
@_number("--target-mg-ml", "Say whether each solvent reaches X mg per mL of solution.")
@_mp_column
@measured_option
@_trailing_options
def _dissolve(**arguments: Any) -> None:
    """Solvents by how much they dissolve."""
    _run(dissolve.Dissolve, arguments)


@command.command("crystallise")
@_leading_options
@_number("--hot-c", "Dissolve at X °C, or at reflux. Default: 80, or 10 under the boiling or melting point.")
@_number("--cold-c", "Cool to X °C, or to just above the solvent's freezing point.", crystallise.COLD_C)
@_number("--min-volumes", "Set aside a solvent of which under X mL/g is needed.", crystallise.MIN_VOLUMES)
@_number("--max-volumes", "Set aside a solvent of which over X mL/g is needed.", crystallise.MAX_VOLUMES)
@_impurity
@_number("--impurity-percent", "The impurity's share of the crude, by weight.", crystallise.IMPURITY_PERCENT)
@_mp_column
@measured_option
@_trailing_options
def _crystallise(**arguments: Any) -> None:
    """Solvents by the yield of a cooling crystallisation."""
    _run(crystallise.Crystallise, arguments)


@command.command("extract")
@_leading_options
@click.option(
    "--washes", type=int, default=extract.WASHES, show_default=True, metavar="N", help="Fresh portions."
)
@_number("--volume-ratio", "mL of solvent in each wash per mL of water.", extract.VOLUME_RATIO)
@_impurity
@measured_option
@_trailing_options
def _extract(**arguments: Any) -> None:
    """Solvents by how well they extract the neutral compound from water.

    With --impurity, by selectivity. log P is for the dry solvent, at 25 °C.
    """
    _run(extract.Extract, arguments)


def _run(screen: type[Screen], arguments: dict[str, Any]) -> None:
    plot = arguments.pop("plot")
    require_different_files(plot, arguments["output"])
    if "impurity" in arguments:
        arguments["impurity"] = read_impurity(arguments["impurity"], arguments["salts"])
    inputs = [path for path in (arguments["input"], arguments["measured"]) if path]
    with open_picture(plot, arguments.pop("plot_format"), arguments.pop("plot_kind"), inputs) as picture:
        run_task(
            lambda table, **rest: picture.attach(screen(table, **rest)),
            arguments,
            watch=picture.watch,
            finish=picture.draw,
        )
