from pathlib import Path

import click

from solvplug.formats.read import INPUT_FORMATS
from solvplug.tasks.parts import split


@click.command("split")
@click.argument("input", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--parts", type=click.IntRange(1, 9999), required=True, metavar="N", help="How many parts.")
@click.option("--format", type=click.Choice(INPUT_FORMATS), help="If INPUT's name and content do not tell.")
@click.option("-o", "--output", type=Path, required=True, metavar="FOLDER", help="A new or empty folder.")
def command(input: Path, parts: int, format: str | None, output: Path) -> None:
    """Cut INPUT into parts of nearly equal length: SDF from an SDF, otherwise TSV with a header."""
    for path in split(input, output, parts, format):
        click.echo(path)
