"""Every command, format and kind of molecule, at several sizes and through each interface."""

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
_FEWER_SIZES = (1, 1000, 100_000)  # through Python and Galaxy
_XTB_ROWS, _MEASURED_ROWS = 80, 100
_CHECKOUT = Path(__file__).parents[2]
_OUT = OUTPUTS / "out"


class Sweep:
    def __init__(
        self, bench: Bench, inputs: Inputs, rows: int, over_floor: Callable[[Timing, int], str]
    ) -> None:
        self._bench, self._inputs, self._rows, self._over_floor = bench, inputs, rows, over_floor

    def report(self, galaxy: bool) -> None:
        self._report_sizes("Command line", [job for job in JOBS if job.command], SIZES, self._run)
        print_table(["Command", "Time"], self._without_input())
        count = min(_XTB_ROWS, self._rows // 100)
        print_table([f"{count} compounds", "One core", "Two", "Ratio"], self._with_xtb(count))
        print_table(["Dask", "Time", "Processor time of the command itself"], self._on_cluster())
        self._report_sizes("Python", [job for job in JOBS if job.api], _FEWER_SIZES, self._run_api)
        if galaxy:
            sizes = [size for size in _FEWER_SIZES if size <= self._rows]
            print_table(["Galaxy", *(f"{size:,}" for size in sizes)], self._in_galaxy(sizes))

    def _report_sizes(
        self, interface: str, jobs: Sequence[Job], sizes: Sequence[int], run: Callable[[Job, int], Timing]
    ) -> None:
        """Small sizes are run first, so that a sweep that is cut short lacks only large ones."""
        sizes = [size for size in sizes if size <= self._rows]
        found: dict[Job, dict[int, Timing]] = {job: {} for job in jobs}
        for size in sizes:
            for job in jobs:
                count = _nearest_count(job, size)
                with suppress(OutOfTime):
                    name = f"{interface} {job.label} {count}"
                    found[job][count] = self._bench.time(name, partial(run, job, count))
        header = [interface, *(f"{size:,}" for size in sizes), "Peak MB", "Over floor"]
        print_table(header, (self._row(job, sizes, timings) for job, timings in found.items() if timings))

    def _row(self, job: Job, sizes: Sequence[int], timings: dict[int, Timing]) -> Sequence[str]:
        times = _time_cells(job, sizes, {count: timing.seconds for count, timing in timings.items()})
        peaks = " to ".join(dict.fromkeys(f"{timings[count].peak_mb:,.0f}" for count in list(timings)[-2:]))
        most = max(timings)
        return job.label, *times, peaks, self._over_floor(timings[most], most) if most >= 1000 else ""

    def _run(self, job: Job, count: int, cores: int = 2) -> Timing:
        files: dict[str, Callable[[], Path]] = {
            "IN": lambda: self._inputs.file(job.table, count),
            "MEASURED": lambda: self._inputs.file("made_up_values.csv", _MEASURED_ROWS),
            "PACKED": self._packed,
            "CHEMPROP": lambda: _CHECKOUT / "tools" / "test-data" / "chemprop.pt",
        }
        words = job.command.replace("OUT", str(_OUT)).split()
        return self._bench.run([SOLVPLUG, *(files[w]() if w in files else w for w in words)], cores)

    def _run_api(self, job: Job, count: int) -> Timing:
        table = self._inputs.file(job.table, count)
        modules = "solvplug, pandas" if "pandas" in job.api else "solvplug"
        code = f"import {modules}; IN, OUT = {str(table)!r}, {str(_OUT)!r}; solvplug.{job.api}"
        return self._bench.run([sys.executable, "-c", code])

    def _packed(self) -> Path:
        self._bench.run([SOLVPLUG, "models", "pack", "joint", "-o", path := Path("joint.solvplug")])
        return path

    def _without_input(self) -> Iterator[Sequence[str]]:
        for words in WITHOUT_INPUT:
            timing = self._bench.time(words, partial(self._run, Job(words, words), 1))
            yield f"`{' '.join(words.split()[:2])}`", as_seconds(timing.seconds)

    def _with_xtb(self, count: int) -> Iterator[Sequence[str]]:
        for words in WITH_XTB:
            run = partial(self._run, Job(words, f"{words} IN -o OUT.csv"), count)
            runs = {f"{words} {count} on {cores}": partial(run, cores) for cores in (1, 2)}
            one, two = (timing.seconds for timing in self._bench.time_in_turn(runs, 3))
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

    def _in_galaxy(self, sizes: Sequence[int]) -> Iterator[Sequence[str]]:
        counts = {job: sorted({_nearest_count(job, size) for size in sizes}) for job in JOBS if job.tool}

        def run() -> list[float]:
            jobs = [f"{j.tool}={self._inputs.file(j.table, n).absolute()}" for j in counts for n in counts[j]]
            command = [sys.executable, _CHECKOUT / "scripts" / "galaxy", "time", *jobs]
            return [float(line.split()[-1]) for line in subprocess.check_output(command).splitlines()]

        seconds = iter(self._bench.saved(f"galaxy {sizes}", run))
        for job in counts:
            yield job.label, *_time_cells(job, sizes, {count: next(seconds) for count in counts[job]})


def _nearest_count(job: Job, size: int) -> int:
    return min(max(size, job.least_rows), job.most_rows)


def _time_cells(job: Job, sizes: Sequence[int], seconds: dict[int, float]) -> Iterator[str]:
    """A job that cannot take a size shows the nearest that it can, once."""
    shown = set()
    for size in sizes:
        count = _nearest_count(job, size)
        is_new = count in seconds and count not in shown
        shown.add(count)
        yield as_seconds(seconds[count]) + f" for {count:,}" * (count != size) if is_new else ""
