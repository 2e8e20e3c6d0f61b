from pathlib import Path
from typing import Any

import click

from solvplug.cli.chemprop_options import SeveralValues, column_options, reading_options
from solvplug.cli.options import jobs_option, scheduler_option
from solvplug.cli.progress import Progress
from solvplug.formats.write import output_format as format_by_ending
from solvplug.models.chemprop_features import MODES, Reading
from solvplug.tasks.stand_in.base import Flags
from solvplug.tasks.stand_in.run import Report, predict_file

_WAY_FORWARD = {
    "--descriptors-path": "put those numbers in the input, and name their columns with --descriptors-columns",
}


class _Predict(SeveralValues):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            advice = _WAY_FORWARD.get(error.option_name, "if it is one of chemprop's, use `chemprop predict`")
            raise click.UsageError(f"{error.option_name} is not supported: {advice}", ctx) from None


def _without_effect(*names: str, **settings: Any) -> Any:
    return click.option(*names, expose_value=False, help="Accepted; it changes no prediction.", **settings)


@click.command("predict", cls=_Predict)
@click.option("-i", "--test-path", required=True, metavar="FILE", help="A table of SMILES, usually CSV.")
@click.option(
    "--model-paths",
    "--model-path",
    multiple=True,
    required=True,
    metavar="MODEL...",
    help="chemprop's .pt or .ckpt files or training folders; or zoo models, by name or path.",
)
@click.option(
    "-o", "--output", "--preds-path", metavar="FILE", help="Default: the input's name with _preds.csv."
)
@column_options
@click.option(
    "--uncertainty-method",
    type=click.Choice(["none", "ensemble", "mve", "classification"]),
    default="none",
    help="ensemble and mve add each target's variance, as <target>_unc.",
)
@reading_options
@click.option(
    "--multi-hot-atom-featurizer-mode",
    "featuriser_mode",
    type=click.Choice(list(MODES), case_sensitive=False),
    help="Only checked: the model's weights tell the mode.",
)
@click.option(
    "--no-header-row", is_flag=True, help="The first line is data. Columns are then named 0, 1, ..."
)
@click.option("--drop-extra-columns", is_flag=True, help="Write only the SMILES and the predictions.")
@click.option(
    "--output-format", type=click.Choice(["csv", "tsv", "xlsx"]), help="Default: by the ending, else CSV."
)
@click.option(
    "-n", "--num-workers", type=click.IntRange(min=0), help="Use at most this many cores, plus one."
)
@jobs_option
@scheduler_option
@click.option("-q", "quiet", count=True, help="Print only the messages about rows; twice, only errors.")
@_without_effect("-v", is_flag=True)
@_without_effect("-b", "--batch-size", type=int)
@_without_effect("--accelerator", type=click.Choice(["auto", "cpu"]))
@_without_effect("--devices", type=click.Choice(["auto", "1"]))
@_without_effect("--reorder-atoms", is_flag=True)
@_without_effect("--no-descriptor-scaling", is_flag=True)
def command(
    test_path: str,
    model_paths: tuple[str, ...],
    output: str | None,
    output_format: str | None,
    num_workers: int | None,
    jobs: int | None,
    scheduler: str | None,
    quiet: int,
    **flags: Any,
) -> None:
    """Stand in for `chemprop predict`, with its flags and output files, and without PyTorch.

    A bad row gets empty predictions and a message. Nothing in a model file is ever run.
    """
    if output is None and test_path == "-":
        raise click.UsageError("give -o when the input is standard input")
    path = Path(output) if output else Path(test_path).parent / f"{Path(test_path).stem}_preds.csv"
    reading = Reading(flags.pop("add_h"), flags.pop("keep_h"), flags.pop("ignore_stereo"))
    jobs = jobs or (None if num_workers is None else num_workers + 1)
    with Progress(writes_to_stdout=output == "-") as progress:
        report = Report(
            info=lambda text: None if quiet else click.echo(text, err=True),
            warning=lambda text: None if quiet > 1 else click.echo(text, err=True),
            progress=progress.update,
        )
        format = output_format or _format(path)
        chosen = Flags(reading=reading, **flags)
        predict_file(test_path, model_paths, path, format, chosen, report, jobs, scheduler)


def _format(path: Path) -> str:
    if path.suffix.lower() in (".pkl", ".sdf", ".sd"):
        raise click.UsageError(f"`solvplug predict` does not write {path.suffix} files: end the name in .csv")
    return "csv" if path.suffix.lower() in ("", ".dat", ".txt") else format_by_ending(path)
