"""The options that `train` and `evaluate` share."""

from pathlib import Path
from typing import Any

import click

from solvplug.cli.options import column_option, combined
from solvplug.formats.read import INPUT_FORMATS
from solvplug.formats.write import OUTPUT_FORMATS
from solvplug.tasks.quantities import QUANTITIES
from solvplug.training.learner import FAMILIES

_NAMED_SETTINGS = ("base", "epochs", "method", "descriptors", "without")
_SOLUTE_AND_SOLVENT = ("-s", "--smiles-columns")


class MeasuredCommand(click.Command):
    """Takes chemprop's `-s SOLUTE SOLVENT`, though click's options have a fixed number of values."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for position, word in enumerate(args[:-2]):
            second = args[position + 2]
            # As in chemprop, a word after the first column is the second, so INPUT goes before the option.
            if word in _SOLUTE_AND_SOLVENT and not second.startswith("-") and not Path(second).is_file():
                args = [*args[: position + 2], "--solvent-column", *args[position + 2 :]]
                break
        return super().parse_args(ctx, args)


table_options = combined(
    click.argument("input", required=False),
    click.option("-i", "--data-path", metavar="FILE", help="chemprop's way to give INPUT."),
    click.option(
        "--format",
        type=click.Choice(INPUT_FORMATS, case_sensitive=False),
        help="The format of INPUT, if its name and content do not tell.",
    ),
    click.option(
        "--smiles-column",
        *_SOLUTE_AND_SOLVENT,
        "smiles_column",
        metavar="NAME|N",
        help="The column of structures. After -s or --smiles-columns, a second word is the solvents' column.",
    ),
    click.option(
        "--target-columns",
        "--target-column",
        "target_column",
        metavar="NAME|N",
        help="The one column of measured values, if its name does not tell.",
    ),
    click.option(
        "--quantity",
        type=click.Choice(list(QUANTITIES), case_sensitive=False),
        help="What that column holds, if its name does not tell.",
    ),
    click.option("--splits-column", metavar="NAME|N", help="A column of train, val and test, or of folds."),
    click.option(
        "--solvent",
        multiple=True,
        metavar="S",
        help="The solvent of a table with no solvent column (default: water). With one, the rows to use.",
    ),
    column_option("--solvent-column", "solvents"),
    click.option(
        "--temperature-c", type=float, metavar="T", help="For a table with no temperatures. Default: 25."
    ),
    column_option("--temperature-c-column", "temperatures in °C"),
    column_option("--temperature-k-column", "temperatures in kelvin"),
    column_option("--mp-column", "measured melting points in °C"),
    click.option(
        "--salts",
        type=click.Choice(["refuse", "parent"]),
        default="refuse",
        show_default=True,
        help="Leave out salts and hydrates, or take their values for the neutral parent's.",
    ),
)


def family_options(required: bool) -> Any:
    return combined(
        click.option("--family", type=click.Choice(list(FAMILIES)), required=required, help="What to train."),
        click.option("--base", metavar="MODEL", help="joint: the model to fine-tune. Default: joint."),
        click.option("--epochs", type=click.IntRange(min=1), metavar="N", help="Passes over the table."),
        click.option(
            "--method",
            help="cspr: mlr, pls, ann, svm, gp, rf, extratrees, bagging, mean (default) or median.",
        ),
        click.option(
            "--descriptors",
            metavar="SET",
            help="cspr: xtb (computed), dft, dft-all, pm6, hf, surface, or A,B,... Default: xtb.",
        ),
        click.option("--without", metavar="NAMES", help="cspr: descriptors to leave out, such as MP."),
        click.option("--set", "pairs", multiple=True, metavar="KEY=VALUE", help="Any setting; repeatable."),
        click.option("--folds", type=click.IntRange(min=2), default=5, metavar="N", help="Default: 5."),
        click.option(
            "--trials",
            type=click.IntRange(min=0),
            default=0,
            metavar="N",
            help="Search for settings with N Bayesian trials, inside each fold. Default: no search.",
        ),
        click.option("--seed", type=click.IntRange(min=0), default=0, metavar="N", help="Default: 0."),
    )


result_options = combined(
    click.option("--predictions", metavar="FILE", help="Every row, with its prediction or why it has none."),
    click.option("--outliers", metavar="FILE", help="The worst rows, with functional groups and complexity."),
    click.option("--plot", metavar="FILE", help="The parity plot: PNG, or SVG or PDF by the ending."),
    click.option(
        "--output-format",
        type=click.Choice(OUTPUT_FORMATS, case_sensitive=False),
        help="For every table; overrides the endings.",
    ),
    click.option("--results-first", is_flag=True, help="Put the new columns before the input's."),
    click.option(
        "--jobs",
        type=click.IntRange(min=1),
        metavar="N",
        help="Use at most N cores. Training's default is 1.",
    ),
)


def take_input(arguments: dict[str, Any]) -> Path | str:
    given = [path for path in (arguments.pop("input"), arguments.pop("data_path")) if path is not None]
    if len(given) != 1:
        raise click.UsageError("give one INPUT: a table of measurements, or - for standard input")
    return "-" if given[0] == "-" else Path(given[0])


def take_settings(arguments: dict[str, Any]) -> dict[str, Any]:
    settings = {key: value for key in _NAMED_SETTINGS if (value := arguments.pop(key)) is not None}
    for pair in arguments.pop("pairs"):
        key, equals, value = pair.partition("=")
        if not equals:
            raise click.UsageError(f"--set takes KEY=VALUE, not {pair!r}")
        settings[key.strip().replace("-", "_")] = value
    return settings
