"""Every command, format and kind of molecule, at several sizes."""

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks.speed.bench import OUTPUTS, SOLVPLUG, Bench, OutOfTime, Timing, as_seconds, print_table
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.jobs import JOBS, WITH_XTB, WITHOUT_INPUT, Job

SIZES = (1, 1000, 10_000, 100_000)
_API_ROWS, _XTB_ROWS = 1000, 80
_GALAXY = Path(__file__).parents[2] / "scripts" / "galaxy"


class Sweep:
    def __init__(
        self, bench: Bench, inputs: Inputs, rows: int, over_floor: Callable[[Timing, int], str]
    ) -> None:
        self._bench, self._inputs, self._rows, self._over_floor = bench, inputs, rows, over_floor
        self._sizes = [size for size in SIZES if size <= rows]

    def report(self, galaxy: bool) -> None:
        """Small sizes are run first, so that a sweep that is cut short lacks only large ones."""
        self._run_sizes(self._sizes[:3])
        print_table(["Command", "Time"], self._without_input())
        count = min(_XTB_ROWS, self._rows // 100)
        print_table([f"{count} compounds", "One core", "Two", "Ratio"], self._with_xtb(count))
        print_table(["Dask", "Time", "Processor time of the command itself"], self._on_cluster())
        if galaxy:
            print_table(["Rows in Galaxy", "From submission to result"], self._in_galaxy())
        self._run_sizes(self._sizes[3:])
        sizes = [f"{size:,}" for size in self._sizes]
        print_table(["Job", *sizes, "Peak MB", "Over floor", f"API, {_API_ROWS:,}"], map(self._row, JOBS))

    def _run_sizes(self, sizes: Sequence[int]) -> None:
        for size in sizes:
            for job in JOBS:
                self._time(job, size)
                if size == _API_ROWS:
                    self._time_api(job)

    def _row(self, job: Job) -> Sequence[str]:
        timings = [self._time(job, size) for size in self._sizes]
        done = [(timing, size) for timing, size in zip(timings, self._sizes, strict=True) if timing]
        *times, api = (as_seconds(t.seconds) if t else "" for t in (*timings, self._time_api(job)))
        if not done:
            return job.label, *times, "", "", api
        peaks = " to ".join(dict.fromkeys(f"{timing.peak_mb:,.0f}" for timing, _ in done[-2:]))
        return job.label, *times, peaks, self._over_floor(*done[-1]), api

    def _time(self, job: Job, size: int) -> Timing | None:
        with suppress(OutOfTime):
            if job.least_rows <= size <= job.most_rows:
                return self._bench.time(f"{job.label} {size}", partial(self._run, job, size))
        return None

    def _time_api(self, job: Job) -> Timing | None:
        through_api = job._replace(label=f"API {job.label}", command=f"-c solvplug.{job.api}")
        return self._time(through_api, _API_ROWS) if job.api else None

    def _run(self, job: Job, size: int, cores: int = 2) -> Timing:
        table = self._inputs.file(job.table, size)
        if job.command.startswith("-c "):
            modules = "solvplug, pandas" if "pandas" in job.command else "solvplug"
            code = f"import {modules}; IN = {str(table)!r}; {job.command[3:]}"
            return self._bench.run([sys.executable, "-c", code], cores)
        words = job.command.replace("OUT", str(OUTPUTS / "out")).replace("IN", str(table)).split()
        return self._bench.run([SOLVPLUG, *words], cores)

    def _without_input(self) -> Iterator[Sequence[str]]:
        for words in WITHOUT_INPUT:
            timing = self._bench.time(words, partial(self._run, Job(words, words), 1))
            yield f"`{words}`", as_seconds(timing.seconds)

    def _with_xtb(self, count: int) -> Iterator[Sequence[str]]:
        for words in WITH_XTB:
            run = partial(self._run, Job(words, f"{words} IN -o OUT.csv"), count)
            one, two = (self._bench.time(f"{words} {count} on {n}", partial(run, n)).seconds for n in (1, 2))
            yield f"`{words}`", as_seconds(one), as_seconds(two), f"{one / two:.2f}"

    def _on_cluster(self) -> Iterator[Sequence[str]]:
        def run() -> Timing:
            from distributed import LocalCluster

            addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
            with LocalCluster(n_workers=2, threads_per_worker=1, **addresses) as cluster:
                command = f"solubility IN -o OUT.csv --scheduler {cluster.scheduler_address}"
                return self._run(Job("", command, "in_ethanol.csv"), self._rows)

        timing = self._bench.time(f"cluster {self._rows}", run)
        yield f"{self._rows:,} rows, two workers", as_seconds(timing.seconds), as_seconds(timing.cpu_seconds)

    def _in_galaxy(self) -> Iterator[Sequence[str]]:
        sizes = [size for size in self._sizes if size != SIZES[2]]

        def run() -> list[float]:
            tables = [self._inputs.file("compounds.csv", size).absolute() for size in sizes]
            printed = subprocess.check_output([sys.executable, _GALAXY, "time", *tables], text=True)
            return [float(line.split()[-1]) for line in printed.splitlines()]

        for size, seconds in zip(sizes, self._bench.saved(f"galaxy {sizes}", run), strict=True):
            yield f"{size:,}", as_seconds(seconds)
