"""Options that commands share, and the one way in which they run a task."""

import os
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import click

from solvplug.cli.progress import Progress
from solvplug.formats.layout import looks_like_structure
from solvplug.formats.read import INPUT_FORMATS
from solvplug.formats.write import OUTPUT_FORMATS
from solvplug.tasks.inputs import Source
from solvplug.tasks.predict import DEFAULT_MODEL
from solvplug.tasks.runner import Options, Piece, Run, write_output

Function = TypeVar("Function", bound=Callable[..., Any])


def combined(*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def column_option(name: str, holds: str) -> Callable[[Function], Function]:
    return click.option(name, metavar="NAME|N", help=f"The column of {holds}, if its name does not tell.")


def solvent_option(default: str) -> Callable[[Function], Function]:
    text = f"A name, CAS number or SMILES, or 'all'; repeatable. Default: {default}."
    return click.option("--solvent", multiple=True, metavar="S", help=text)


def solvent_options(default: str = "water") -> Callable[[Function], Function]:
    return combined(
        solvent_option(f"the input's solvent column, else {default}"),
        column_option("--solvent-column", "solvents"),
    )


def model_option(default: str = DEFAULT_MODEL) -> Callable[[Function], Function]:
    text = "NAME, NAME@VERSION or a path."
    return click.option("--model", default=default, show_default=True, metavar="MODEL", help=text)


measured_option = click.option(
    "--measured",
    metavar="FILE",
    help="Correct the predictions by your own solubilities: a table of smiles, solvent, temperature_c, and"
    " mg_ml, mg_ml_solvent or log_s. A bound such as >100 is used as a bound.",
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Use at most N cores. Default: all that are allowed, for a large job.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster of this scheduler, as tcp://HOST:8786."
)
input_options = combined(
    click.argument("input", required=False),
    click.option(
        "--smiles", multiple=True, metavar="TEXT", help="A SMILES or InChI, in place of INPUT; repeatable."
    ),
    click.option(
        "--format",
        type=click.Choice(INPUT_FORMATS, case_sensitive=False),
        help="The format of INPUT, if its name and content do not tell.",
    ),
    column_option("--smiles-column", "structures"),
    click.option(
        "--salts",
        type=click.Choice(["refuse", "parent"]),
        default="refuse",
        show_default=True,
        help="Fail salts and hydrates, or predict their neutral parent.",
    ),
)
output_options = combined(
    click.option(
        "-o", "--output", metavar="FILE", help="A .csv, .tsv, .xlsx or .sdf file. Default: standard output."
    ),
    click.option(
        "--output-format",
        type=click.Choice(OUTPUT_FORMATS, case_sensitive=False),
        help="Overrides the ending.",
    ),
    click.option("--results-first", is_flag=True, help="Put the new columns before the input's."),
    click.option("--strict", is_flag=True, help="Stop with an error at the first row that fails."),
    click.option(
        "--allow-all-failed",
        is_flag=True,
        help="Succeed even if every row fails, as one part of a split library may.",
    ),
    jobs_option,
    scheduler_option,
)


def take_source(arguments: dict[str, Any]) -> Source:
    """Remove INPUT and --smiles from a command's arguments, and return the one that was given."""
    path, smiles = arguments.pop("input"), arguments.pop("smiles")
    if (path is None) == (not smiles):
        raise click.UsageError("give either INPUT (a file, or - for standard input) or --smiles")
    if path not in (None, "-") and not os.path.lexists(path) and looks_like_structure(path):
        raise click.UsageError(f"there is no file {path}: a structure goes after --smiles")
    return list(smiles) if path is None else path if path == "-" else Path(path)


def run_task(
    task: Callable[..., Any],
    arguments: dict[str, Any],
    *,
    other_inputs: Sequence[str | os.PathLike[str]] = (),
    watch: Callable[[Run, Piece], None] | None = None,
    finish: Callable[[Run], None] = lambda run: None,
) -> Run:
    """Run `task(table, **rest)`, where `rest` is `arguments` less the input and output options."""
    rest = dict(arguments)
    source, output, format = take_source(rest), rest.pop("output"), rest.pop("output_format")
    options = Options(**{field.name: rest.pop(field.name) for field in fields(Options)})
    with Progress(writes_to_stdout=output in (None, "-")) as progress:
        run = write_output(
            source,
            lambda table: task(table, **rest),
            options,
            output,
            format,
            other_inputs=other_inputs,
            watch=watch,
            report=lambda run: progress.update(run.counts.total(), run.table.fraction_read()),
            finish=finish,
        )
    for notice in run.logbook.notices():
        click.echo("".join(c if c.isprintable() else " " for c in notice), err=True)
    total = run.counts.total()
    counts = [
        f"{run.counts[status]:,} {status}"
        for status in ("ok", "extrapolated", "failed")
        if run.counts[status]
    ]
    click.echo(f"{total:,} row{'s' * (total != 1)}: {', '.join(counts)}", err=True)
    return run
