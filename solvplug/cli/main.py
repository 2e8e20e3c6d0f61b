"""The `solvplug` command, which imports only the subcommand that it runs."""

import ctypes
import gc
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from solvplug.errors import SolvplugError

_M_MXFAST = 1  # from malloc.h

# Name -> (module of solvplug.cli whose `command` it is, summary for --help).
COMMANDS = {
    "solvation": ("solvation", "Solvation free energy in any solvent, in kcal/mol."),
    "solubility": ("solubility", "Solubility in any solvent, hot or cold."),
    "partition": ("partition", "log P between two solvents."),
    "descriptors": ("descriptors", "The CSPR descriptors, from xTB."),
    "train": ("train", "Train a model on your own measurements."),
    "evaluate": ("evaluate", "Score a model on measurements, or cross-validate a family."),
    "screen": ("screen", "Rank solvents to dissolve, crystallise or extract."),
    "split": ("split", "Cut a library into parts for separate jobs."),
    "merge": ("merge", "Join tables of results under one header."),
    "predict": ("predict", "Stand in for `chemprop predict`, without PyTorch."),
    "models": ("models", "List, check, share and import models."),
    "explain": ("explain", "Each atom's share of the solvation free energy."),
    "map": ("map", "A t-SNE map of the compounds, coloured by prediction."),
    "solvents": ("solvents", "List the built-in solvents."),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return (
            import_module(f"solvplug.cli.{COMMANDS[cmd_name][0]}").command if cmd_name in COMMANDS else None
        )

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SolvplugError as error:
            # A message can quote the user's file, whose control characters must not drive the terminal.
            text = "".join(c if c.isprintable() or c == "\n" else " " for c in str(error))
            raise click.ClickException(text) from None
        except MemoryError:
            raise click.ClickException("out of memory") from None
        except BrokenPipeError:
            ctx.exit(141)  # as a program that SIGPIPE ends
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(130)


@click.group(
    "solvplug",
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="solvplug", prog_name="solvplug", message="%(prog)s %(version)s")
def cli() -> None:
    """How well does this compound dissolve, and in what?"""


def main() -> None:
    # Work is spread over processes. NumPy's own threads would exceed --jobs, and they slow its import.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Rows make many small objects and no cycles, so collecting often only costs time.
    gc.set_threshold(50_000)
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_M_MXFAST, 0)  # with its "fast bins", glibc visits each freed atom and bond twice
    # Ending by an exception removes unfinished output and stops the workers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    cli()
