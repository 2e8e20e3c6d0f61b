"""Train a small chemprop model of each kind, and compare `solvplug predict` with `chemprop predict`."""

import argparse
import contextlib
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.chemprop_parity.compare import TOLERANCE, largest_difference, model_paths, predict_arguments
from benchmarks.chemprop_parity.kinds import KINDS, REFUSED
from benchmarks.chemprop_parity.tables import QUERIES, write_tables
from solvplug.chemprop.checkpoint import read_network
from solvplug.cli.main import cli
from solvplug.errors import SolvplugError
from solvplug.training.chemprop.runner import run_chemprop

SMALL = (
    "-i train.csv --target-columns y --message-hidden-dim 8 --ffn-hidden-dim 8 --epochs 3 --warmup-epochs 1"
    " --batch-size 16 --max-lr 0.03 --split-sizes 0.7 0.3 0 --pytorch-seed 0 -q"
)


def run_missing(python: Path) -> None:
    commands = []
    for name, kind in KINDS.items():
        if not Path(name, "expected.csv").exists():
            shutil.rmtree(name, ignore_errors=True)
            if kind.train is not None:
                commands.append(f"train {SMALL} -o {name} {kind.train} {kind.shared}".split())
            commands.append([*predict_arguments(name, model_paths(name), f"{name}/expected.csv"), "-q"])
    for name, (flags, _) in REFUSED.items():
        if not Path(name, "model_0", "best.pt").exists():
            commands.append(f"train {SMALL} -o {name} {flags}".split())
    if commands:
        run_chemprop(
            python, commands, Path(), prelude=Path(__file__).with_name("python_models.py").read_text()
        )


def difference(name: str) -> float:
    """The worst over every output file, for chemprop's files and for the zoo model that is made of them."""
    given = 2 if name == "no-header" else 5
    with tempfile.TemporaryDirectory() as scratch:
        zoo_model, output = f"{scratch}/imported", Path(scratch, "found.csv")
        cli(["models", "import-chemprop", *model_paths(name), "-o", zoo_model], standalone_mode=False)
        cli([*predict_arguments(name, model_paths(name), output), "-q"], standalone_mode=False)
        differences = [
            largest_difference(expected, output.with_name(expected.name.replace("expected", "found")), given)
            for expected in Path(name).glob("expected*.csv")
        ]
        if name != "checkpoint":  # the import names a checkpoint's outputs, which chemprop does not
            cli([*predict_arguments(name, [zoo_model], output), "-q"], standalone_mode=False)
            differences.append(largest_difference(Path(name, "expected.csv"), output, given))
    return max(differences)


def is_refused(name: str) -> bool:
    try:
        read_network(Path(name, "model_0", "best.pt"))
    except SolvplugError as error:
        return REFUSED[name][1] in str(error).removeprefix(name)
    return False


def save_fixtures(target: Path) -> None:
    files = [Path("train.csv"), Path("queries.csv"), *(Path(name, "model_0", "best.pt") for name in REFUSED)]
    for name, kind in KINDS.items():
        for pattern in ("config.toml", "expected*.csv", *kind.files.split()) if kind.in_tests else ():
            files += Path(name).glob(pattern)
    for file in files:
        (target / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target / file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="the Python of an environment with chemprop")
    parser.add_argument("--cache", type=Path, help="a folder that keeps chemprop's models and outputs")
    parser.add_argument("--fixtures", type=Path, help="copy the tests' models here: tests/chemprop/data")
    options = parser.parse_args()
    python, fixtures = options.python.absolute(), options.fixtures and options.fixtures.absolute()
    folder = options.cache or Path(tempfile.mkdtemp(prefix="chemprop-parity-"))
    folder.mkdir(parents=True, exist_ok=True)
    print(f"chemprop's files and log are in {folder}")
    with contextlib.chdir(folder):
        write_tables(Path())
        run_missing(python)
        with Path("solvplug.log").open("w") as log, contextlib.redirect_stderr(log):
            differences = {name: difference(name) for name in KINDS}
        failed = [name for name in KINDS if not differences[name] <= TOLERANCE]
        failed += [name for name in REFUSED if not is_refused(name)]
        for name, value in differences.items():
            print(f"{name:26} {value:.1e}")
        print(
            f"{len(KINDS)} kinds on {len(QUERIES)} rows: largest difference {max(differences.values()):.1e}"
        )
        if failed:
            sys.exit(f"failed: {', '.join(failed)}")
        print(f"{len(REFUSED)} other kinds are refused by name")
        if fixtures:
            save_fixtures(fixtures)


if __name__ == "__main__":
    main()
