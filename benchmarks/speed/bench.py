"""Timing whole processes, with each result saved as it comes."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

SOLVPLUG = Path(sys.executable).with_name("solvplug")
OUTPUTS = Path("outputs")  # emptied before each run
Command = Sequence[object]
_UNSET = ("PYTHONDONTWRITEBYTECODE", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float  # of all its processes
    peak_mb: float  # of the largest
    stolen_seconds: float = 0  # by a busy host; saved, to tell a disturbed run


class OutOfTime(Exception):
    """A result is not saved, and no more jobs may start."""


class Bench:
    """Works in the current folder, on two cores."""

    def __init__(self, minutes: float) -> None:
        self.cores = sorted(os.sched_getaffinity(0))[:2]
        self._deadline = time.monotonic() + 60 * minutes
        self._file = Path("results.json")
        self._results = json.loads(self._file.read_text()) if self._file.exists() else {}

    def saved(self, name: str, measure: Callable[[], Any]) -> Any:
        if name not in self._results:
            if time.monotonic() >= self._deadline:
                raise OutOfTime
            self._results[name] = measure()
            self._file.write_text(json.dumps(self._results, indent=1))
            print(f"{name}: {self._results[name]}", file=sys.stderr)
        return self._results[name]

    def time(self, name: str, run: Callable[[], Timing]) -> Timing:
        return self.time_in_turn({name: run}, 1)[0]

    def time_in_turn(self, runs: Mapping[str, Callable[[], Timing]], rounds: int) -> list[Timing]:
        """The median of each job. They take turns, so that a machine whose speed drifts favours none."""
        table = [
            [self.saved(f"{name}, run {n + 1}", run) for name, run in runs.items()] for n in range(rounds)
        ]
        return [Timing(*sorted(map(tuple, column))[rounds // 2]) for column in zip(*table, strict=True)]

    def run(self, command: Command, cores: int = 2, **variables: str) -> Timing:
        shutil.rmtree(OUTPUTS, ignore_errors=True)
        OUTPUTS.mkdir()
        environment = {name: value for name, value in os.environ.items() if name not in _UNSET}
        finished = subprocess.run(
            [sys.executable, "-I", "-S", Path(__file__).with_name("launch.py"), *map(str, command)],
            env=environment | variables,
            preexec_fn=lambda: os.sched_setaffinity(0, self.cores[:cores]),
            capture_output=True,
            text=True,
        )
        if finished.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{finished.stderr[-2000:]}")
        return Timing(*(round(float(word), 3) for word in finished.stdout.split()))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In Markdown, as far as there was time."""
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    try:
        for row in rows:
            print(f"| {' | '.join(row)} |", flush=True)
    except OutOfTime:
        print("| out of time |")


def as_seconds(seconds: float) -> str:
    return f"{seconds:,.{2 if seconds < 10 else 1 if seconds < 100 else 0}f} s"
