"""The command line that every recipe shares."""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

SHARED_OPTIONS = ("data", "cache", "output", "threads")


def recipe_parser(description: str | None, output: str = "the model's folder") -> argparse.ArgumentParser:
    """`DATA_FOLDER --cache FOLDER -o FOLDER [--seed N] [--threads N]`. A recipe may add options."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER", help="the public tables (docs/data.md)")
    parser.add_argument("--cache", type=Path, required=True, help="folder for work that a rerun reuses")
    parser.add_argument("-o", "--output", type=Path, required=True, help=output)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    return parser


def start_recipe(parser: argparse.ArgumentParser, argv: Sequence[str] | None = None) -> argparse.Namespace:
    """Parse the arguments, make the cache folder and start logging."""
    options = parser.parse_args(argv)
    if not options.data.is_dir():
        parser.error(f"{options.data} is not a folder")
    options.cache.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    for name in ("solvplug", "__main__"):
        logging.getLogger(name).setLevel(logging.INFO)
    return options


def recipe_record(family: str, options: argparse.Namespace, settings: dict[str, Any]) -> dict[str, Any]:
    """A manifest's `recipe`: the command that rebuilds the model, with no path of this machine in it."""
    words = [f"python -m solvplug.training.{family}.recipe DATA_FOLDER --cache CACHE -o FOLDER"]
    for name, value in vars(options).items():
        if name not in SHARED_OPTIONS and value is not None and value is not False:
            flag = "--" + name.replace("_", "-")
            shown = name.upper() if isinstance(value, Path) else value
            words.append(flag if value is True else f"{flag} {shown}")
    return {"command": " ".join(words), "seed": options.seed, "settings": settings}
