from pathlib import Path

import click

from solvplug.tasks.parts import merge


@click.command("merge")
@click.argument(
    "tables", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("-o", "--output", type=Path, metavar="FILE", help="Default: standard output.")
def command(tables: tuple[Path, ...], output: Path | None) -> None:
    """Join TABLES in the order given, under one header. Columns are matched by name."""
    click.echo(f"{merge(tables, output):,} rows", err=True)
