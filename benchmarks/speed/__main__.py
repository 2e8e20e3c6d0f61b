"""Time solvplug beside `chemprop predict`, then every command, format and size (docs/speed.md)."""

import argparse
import contextlib
import math
import os
import tempfile
from pathlib import Path

from benchmarks.speed.bench import Bench
from benchmarks.speed.headline import Headline
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.sweep import Sweep


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="a million distinct SMILES, one a line; may be gzipped")
    parser.add_argument("python", type=Path, help="the Python of an environment with chemprop")
    parser.add_argument("--cache", type=Path, help="keeps inputs and results, so that a run can be resumed")
    parser.add_argument("--only", choices=["headline", "sweep"])
    parser.add_argument("--galaxy", action="store_true", help="also time jobs in a real Galaxy")
    parser.add_argument("--minutes", type=float, default=math.inf, help="start no job after this long")
    parser.add_argument("--rows", type=int, default=100_000, help="fewer for a trial, such as 1000")
    options = parser.parse_args()
    inputs, python = Inputs(options.library.absolute()), options.python.absolute()
    folder = options.cache or Path(tempfile.mkdtemp(prefix="solvplug-speed-"))
    folder.mkdir(parents=True, exist_ok=True)
    with contextlib.chdir(folder):
        bench = Bench(options.minutes)
        os.sched_setaffinity(0, bench.cores)
        print(f"On {len(bench.cores)} cores. Inputs and results are in {folder}.")
        headline = Headline(bench, inputs, python, options.rows)
        if options.only != "sweep":
            headline.prepare()
            headline.report()
        if options.only != "headline":
            Sweep(bench, inputs, options.rows, headline.over_floor).report(options.galaxy)


if __name__ == "__main__":
    main()
