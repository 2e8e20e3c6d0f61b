from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from solvplug.chemprop.importer import Request, import_model
from solvplug.chemprop.roles import Roles
from solvplug.cli.chemprop_options import SeveralValues, column_options, reading_options
from solvplug.models.chemprop import FROM_KELVIN, UNITS
from solvplug.models.chemprop_features import Reading

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("import-chemprop", cls=SeveralValues)
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), metavar="FOLDER", help="A new folder."
)
@click.option("--name", help="The model's name. Default: the folder's.")
@click.option("--version", default="1", show_default=True, help="A whole number.")
@click.option(
    "--config", type=_FILE, help="The run's config.toml, if the files have left their training folder."
)
@column_options
@reading_options
@click.option(
    "--target", type=click.Choice(list(UNITS)), help="Lets `solvation` or `solubility` use the model."
)
@click.option("--target-column", metavar="NAME|N", help="Which output that is, if there are several.")
@click.option(
    "--unit", type=click.Choice([unit for units in UNITS.values() for unit in units]), help="Its unit."
)
@click.option("--solvent-column", metavar="NAME|N", help="Which of the two molecules is the solvent.")
@click.option("--solvent", metavar="S", help="The solvent of a model that takes only the solute.")
@click.option("--temperature-column", metavar="NAME|N", help="Which descriptor is the temperature.")
@click.option("--temperature-unit", type=click.Choice(list(FROM_KELVIN)), help="Its unit.")
@click.option(
    "--training-data",
    type=_FILE,
    help="The table that it learned from, which sets its domain. Default: the one that config.toml names.",
)
def command(output: Path, name: str | None, descriptors_columns: tuple[str, ...], **options: Any) -> None:
    """Convert chemprop 2 .pt or .ckpt files, or a training folder, into one zoo model.

    PyTorch is not needed, and nothing in the files is run. Column names and hydrogen handling are read from
    the training folder's config.toml; the options supply what is missing.
    """
    reading = Reading(**{field.name: options.pop(field.name) for field in fields(Reading)})
    roles = Roles(**{field.name: options.pop(field.name) for field in fields(Roles)})
    name = name or output.absolute().name
    request = Request(
        name=name, reading=reading, roles=roles, descriptor_columns=descriptors_columns, **options
    )
    manifest, notes = import_model(request, output)
    commands = {"dg_solv": "solvation", "log_s": "solubility"}
    users = ", ".join(["predict", *(commands[target] for target in manifest.targets)])
    for line in [*notes, f"{manifest.label} is in {output}, for: {users}"]:
        click.echo(line, err=True)
