from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from solvplug.cli import measured_options as options
from solvplug.cli.measured_outputs import Outputs, model_files, showing_progress
from solvplug.training.api import train
from solvplug.zoo.manifest import CARD_FILE
from solvplug.zoo.packing import pack


@click.command("train", cls=options.MeasuredCommand)
@options.family_options(required=True)
@options.table_options
@click.option(
    "-o", "--output", "--output-dir", "--save-dir", metavar="FOLDER", help="The model's new folder."
)
@click.option("--packed", metavar="FILE", help="The model as one file, beside or in place of the folder.")
@click.option("--name", metavar="NAME[@V]", help="What results call the model. Default: its folder's name.")
@click.option("--card", "text", metavar="FILE", help="A copy of the model's card, in Markdown.")
@click.option("--metrics", metavar="FILE", help="The held-out figures. Default: standard output.")
@options.result_options
def command(output: str | None, packed: str | None, **arguments: Any) -> None:
    """Train a model on your own measurements, with its card, domain and calibrated intervals.

    INPUT is a table of structures and measured free energies or solubilities, with solvents and temperatures
    if they vary. Give the folder or file that is made to any command as --model.
    """
    if not (output or packed):
        raise click.UsageError("say where the model goes: -o FOLDER, or --packed FILE")
    source, settings, outputs = (
        options.take_input(arguments),
        options.take_settings(arguments),
        Outputs.take(arguments),
    )
    outputs.check([source, *model_files(settings.get("base"))], output, packed)
    with TemporaryDirectory(prefix="solvplug-") as scratch:
        if packed and not output:
            arguments["name"] = arguments["name"] or Path(packed).stem
        with showing_progress() as progress:
            folder = output or Path(scratch, "model")
            model = train(source, output=folder, settings=settings, progress=progress, **arguments)
        if packed:
            pack(model.folder, packed)
        outputs.write(model.evaluation, lambda: (model.folder / CARD_FILE).read_text(encoding="utf-8"))
    click.echo(f"Wrote {model.manifest.label}: use it with --model {output or packed}", err=True)
