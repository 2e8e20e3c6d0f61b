"""How long jobs take, from submission to result."""

import time
from pathlib import Path
from typing import Any

from history import History

# By tool: the name of its dataset, and the values that it needs besides its defaults.
_FORMS: dict[str, tuple[str, dict[str, Any]]] = {
    "evaluate": ("measurements", {}),
    "train": ("measurements", {}),
    "split": ("library", {}),
    "merge": ("tables", {}),
    "predict": (
        "test_path",
        {
            "model|source": "installed",
            "model|installed": "chemprop-dmpnn@1",
            "molecules_0|heading": "smiles",
            "molecules_1|heading": "solvent",
        },
    ),
}


def job_seconds(history: History, tool: str, file: Path) -> float:
    name, values = _FORMS.get(tool, ("compounds|dataset", {}))
    values = values | {name: history.upload(file, file.name)}
    start = time.monotonic()
    history.run(f"solvplug_{tool}", values)
    return time.monotonic() - start
