from collections.abc import Sequence
from pathlib import Path

import click

from solvplug.errors import MissingExtra, SolvplugError
from solvplug.formats.write import open_writer
from solvplug.zoo.catalog import find_model, installed_models, label_of
from solvplug.zoo.checksums import verify_files
from solvplug.zoo.manifest import CARD_FILE, MANIFEST_FILE, Manifest, read_manifest

_COLUMNS = ("name", "version", "family", "targets", "description", "path")


class _Models(click.Group):
    """Imports the importer, and with it RDKit and onnxruntime, only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, "import-chemprop"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name != "import-chemprop":
            return super().get_command(ctx, cmd_name)
        from solvplug.cli import import_chemprop

        return import_chemprop.command


@click.group("models", cls=_Models)
def command() -> None:
    """List, check, share and import models. MODEL is NAME, NAME@VERSION, a folder or a packed file."""


@command.command("list")
@click.option(
    "--output-format",
    type=click.Choice(["table", "tsv", "csv"]),
    help="Default: TSV, or a table on a terminal.",
)
def list_models(output_format: str | None) -> None:
    """List every version of every installed model."""
    with open_writer(None, _COLUMNS, output_format) as writer:
        writer.write_rows(map(_summary, installed_models()))


def _summary(folder: Path) -> list[str]:
    try:
        manifest = read_manifest(folder)
        about = [manifest.family, " ".join(manifest.targets), manifest.description]
    except SolvplugError as error:  # one bad model must not hide the others
        about = ["", "", str(error)]
    return [folder.parent.name, folder.name, *about, str(folder)]


@command.command()
@click.argument("model")
@click.option("--json", "as_json", is_flag=True, help="Print the manifest in place of the card.")
def show(model: str, as_json: bool) -> None:
    """Print a model's card and the tensors of its graphs."""
    folder = find_model(model)
    manifest = read_manifest(folder)
    verify_files(folder, manifest)
    name = CARD_FILE if CARD_FILE in manifest.files and not as_json else MANIFEST_FILE
    lines = (folder / name).read_text(encoding="utf-8", errors="replace").splitlines()
    if not as_json:
        lines += ["", "## Tensors", "", *_tensor_table(manifest).splitlines()]
    for line in lines:  # a card can come from anyone, and must not drive the terminal
        click.echo("".join(character if character.isprintable() else " " for character in line))


def _tensor_table(manifest: Manifest) -> str:
    from solvplug.training.cards import markdown_table

    rows = [
        [
            graph,
            side[:-1],
            name,
            tensor.get("type"),
            " × ".join(str(size or "any") for size in tensor.get("shape") or []),
            tensor.get("meaning", ""),
        ]
        for graph, sides in manifest.tensors.items()
        for side, tensors in sides.items()
        for name, tensor in tensors.items()
    ]
    return markdown_table(["Graph", "Side", "Tensor", "Type", "Shape", "Meaning"], rows)


@command.command()
@click.argument("models", nargs=-1, metavar="[MODEL]...")
def verify(models: tuple[str, ...]) -> None:
    """Check files and replay reference cases. With no MODEL, check all that are installed."""
    from solvplug.zoo import release

    chosen: Sequence[str | Path] = models or installed_models()
    failed = []
    for reference in chosen:
        label = label_of(reference) if isinstance(reference, Path) else reference
        try:
            click.echo(f"{label}: ok, {release.verify(find_model(reference))} reference cases")
        except MissingExtra as error:
            if models:
                raise
            click.echo(f"{label}: files ok, cases not replayed: {error}")
        except SolvplugError as error:
            failed.append(str(error))
    if failed:
        raise SolvplugError("\n".join(failed))


@command.command()
@click.argument("model")
@click.option("-o", "--output", metavar="FILE", help="Default: NAME-VERSION.solvplug.")
def pack(model: str, output: str | None) -> None:
    """Make one file of a model, for `models install` or any --model."""
    from solvplug.zoo import packing

    folder = find_model(model)
    manifest = read_manifest(folder)
    output = output or f"{manifest.name}-{manifest.version}{packing.PACK_ENDING}"
    packing.pack(folder, output, inputs=[model])
    click.echo(f"{manifest.label} is packed in {output}", err=True)


@command.command()
@click.argument("source", type=click.Path(exists=True, path_type=Path), metavar="FILE|FOLDER")
@click.option(
    "--zoo",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Install here, for SOLVPLUG_ZOO to name. Default: your own zoo.",
)
def install(source: Path, zoo: Path | None) -> None:
    """Verify a model and add it to your zoo. Prints the folder that it is in."""
    from solvplug.zoo.install import install

    folder = install(source, zoo)
    click.echo(f"{label_of(folder)} is installed.", err=True)
    click.echo(folder.absolute())
