"""Run chemprop itself, in an environment of its own."""

import csv
import hashlib
import io
import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from solvplug.chemprop.importer import Request, import_model
from solvplug.errors import SolvplugError
from solvplug.models.base import Floats
from solvplug.training.dataset import Measurements
from solvplug.zoo.catalog import load_model

VALIDATION_SHARE = 0.07  # of the solutes; chemprop keeps the epoch that does best on them

# Importing chemprop takes longer than a small training run, so one process runs every command.
_DRIVER = """
import json, sys, torch
from chemprop.cli.main import main
torch.set_flush_denormal(True)  # Adam's moments for unused features otherwise slow the processor
for arguments in json.load(sys.stdin):
    sys.argv = ["chemprop", *arguments]
    main()
"""


def run_chemprop(
    python: Path, commands: Sequence[Sequence[str]], folder: Path, threads: int = 1, prelude: str = ""
) -> None:
    """Run chemprop's command lines in `folder`, after the Python code `prelude`."""
    log = folder / "chemprop.log"
    if not python.is_file():
        raise SolvplugError(f"{python} is not the Python of an environment with chemprop (docs/chemprop.md)")
    with log.open("ab") as output:
        finished = subprocess.run(
            [python.absolute(), "-I", "-c", prelude + _DRIVER],
            input=json.dumps(commands).encode(),
            stdout=output,
            stderr=output,
            cwd=folder,
            env=os.environ | {"OMP_NUM_THREADS": str(threads)},
        )
    if finished.returncode:
        raise SolvplugError(f"chemprop failed: see {log}")


def train_default_model(
    python: Path, data: Measurements, cache: Path, epochs: int, seed: int = 0, threads: int = 1
) -> Path:
    """The training folder of chemprop's default solute and solvent model. A finished run is reused."""
    table = _training_table(data, seed)
    command = ["train", "-i", "train.csv", "-o", "training", "-s", "solute", "solvent"]
    command += ["--target-columns", data.target, "--splits-column", "split", "--remove-checkpoints"]
    command += ["--epochs", str(epochs), "--data-seed", str(seed), "--pytorch-seed", str(seed)]
    if data.target == "log_s":
        command += ["--descriptors-columns", "temperature_k"]
    folder = cache / hashlib.sha256(json.dumps([table, command]).encode()).hexdigest()[:16]
    if not (folder / "training" / "model_0" / "best.pt").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "train.csv").write_text(table)
        run_chemprop(python, [command], folder, threads)
    return folder / "training"


def predict_with(training_folder: Path, data: Measurements) -> Floats:
    """The trained model's predictions, through the importer."""
    with TemporaryDirectory() as scratch:
        import_model(Request([training_folder], "peer"), Path(scratch, "peer"))
        return load_model(Path(scratch, "peer")).predict(data.target, data.batch).value


def _training_table(data: Measurements, seed: int) -> str:
    solutes = np.random.default_rng(seed).permutation(np.unique(data.groups))
    validation = np.isin(data.groups, solutes[: max(1, round(VALIDATION_SHARE * len(solutes)))])
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["solute", "solvent", "temperature_k", data.target, "split"])
    writer.writerows(
        zip(
            np.take(data.solute_smiles, data.batch.solute_index),
            np.take(data.solvent_smiles, data.batch.solvent_index),
            data.batch.temperature_k,
            data.values,
            np.where(validation, "val", "train"),
            strict=True,
        )
    )
    return text.getvalue()
