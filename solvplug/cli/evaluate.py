from typing import Any

import click

from solvplug.cli import measured_options as options
from solvplug.cli.measured_outputs import Outputs, model_files, showing_progress
from solvplug.training.api import evaluate
from solvplug.training.reports import report
from solvplug.training.splits import SPLITS


@click.command("evaluate", cls=options.MeasuredCommand)
@click.option(
    "--model", metavar="MODEL", help="The model to score: NAME, NAME@VERSION or a path. Default: joint."
)
@options.family_options(required=False)
@click.option(
    "--split",
    type=click.Choice(list(SPLITS)),
    default="solute",
    help="How a family's folds are made. The default keeps each solute on one side.",
)
@options.table_options
@click.option("-o", "--output", "metrics", metavar="FILE", help="The figures. Default: standard output.")
@click.option("--report", "text", metavar="FILE", help="The figures and the outliers' traits, in Markdown.")
@click.option("--analyses", metavar="FOLDER", help="cspr: a new folder for the descriptor analyses.")
@options.result_options
def command(**arguments: Any) -> None:
    """Score a --model on your measurements, or cross-validate a --family on them.

    INPUT is a table of structures and measured values, with solvents and temperatures if they vary.
    """
    source, settings, outputs = (
        options.take_input(arguments),
        options.take_settings(arguments),
        Outputs.take(arguments),
    )
    outputs.check([source, *model_files(arguments["model"] or settings.get("base"))], arguments["analyses"])
    with showing_progress() as progress:
        evaluation = evaluate(source, settings=settings, progress=progress, **arguments)
    outputs.write(evaluation, lambda: report(evaluation))
