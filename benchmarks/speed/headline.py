"""solvplug beside `chemprop predict`."""

import csv
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

from rdkit import Chem

from benchmarks.chemprop_parity.compare import TOLERANCE, largest_difference
from benchmarks.speed.bench import OUTPUTS, SOLVPLUG, Bench, Timing, as_seconds, print_table
from benchmarks.speed.inputs import BAD_EVERY, MOST_ROWS, Inputs
from solvplug.chem.solvents import solvent_table

OUTPUT = OUTPUTS / "out.csv"
# chemprop's flags, and its threads. Its faster featuriser, cuik-molmaker, refuses two molecules in a row.
SETTINGS = [("-n 0", 2), ("-n 1", 1), ("-n 2", 1), ("-n 3", 1), ("-n 1 -b 256", 1), ("-n 2 -b 256", 1)]
_SHARE_FOR_CHEMPROP = 50  # of the compounds in every solvent, it is given one in this many
_TRAINING, _IMPORTED = Path("training"), Path("imported")
_ROUNDS = 3

Runs = dict[str, Callable[[], Timing]]  # by the name under which a result is saved


class Headline:
    def __init__(self, bench: Bench, inputs: Inputs, chemprop_python: Path, rows: int) -> None:
        self._bench, self._inputs, self._rows = bench, inputs, rows
        self._chemprop = chemprop_python.with_name("chemprop")

    def report(self) -> None:
        header = ["Job", "solvplug", "chemprop", "Times faster", "Aim", "By processor time"]
        header += ["Peak MB", "chemprop's", "Over floor"]
        print_table(header, self._comparisons())
        print_table(["Scaling", "Measured", "Aim"], self._scaling())
        print_table([f"chemprop on {self._rows // 10:,} rows", "Threads", "Time"], self._settings())

    @cached_property
    def floor_us(self) -> float:
        """What RDKit alone takes to parse one of the molecules."""

        def measure() -> float:
            sample, started = self._inputs.molecules[: self._rows // 5], time.process_time()
            for smiles in sample:
                Chem.MolFromSmiles(smiles)
            return (time.process_time() - started) / len(sample) * 1e6

        return self._bench.saved(f"floor {self._rows}", measure)

    def over_floor(self, timing: Timing, compounds: int) -> str:
        return f"{timing.cpu_seconds * 1e6 / compounds / self.floor_us:,.1f}"

    def prepare(self) -> None:
        """chemprop's default network. Two epochs are enough, since speed does not depend on the weights."""
        if not _IMPORTED.exists():
            table = self._inputs.file("made_up_values.csv", 200)
            flags = f"-i {table} -s smiles solvent --epochs 2 --warmup-epochs 1 -o {_TRAINING} -q"
            self._bench.run([self._chemprop, "train", *flags.split()])
            self._bench.run([SOLVPLUG, "models", "import-chemprop", _TRAINING, "-o", _IMPORTED])

    def _comparisons(self) -> Iterator[Sequence[str]]:
        rows, few = self._rows, self._rows // 10
        pair = self._ours("in_ethanol.csv", 1) | self._theirs("in_ethanol.csv", 1, SETTINGS[0])
        ours, start = self._bench.time_in_turn(pair, _ROUNDS)
        yield self._row("One pair, from a cold start", ours, start, 10)
        _, ours, theirs, imported = self._in_one_solvent()
        yield self._row(f"{rows:,} compounds in one solvent", ours, theirs, 10, rows)
        share = max(1, few // _SHARE_FOR_CHEMPROP)
        runs = self._ours("compounds.csv", few, "--solvent", "all")
        runs |= self._theirs("in_every_solvent.csv", share * len(solvent_table()), self._best)
        ours, part = self._bench.time_in_turn(runs, _ROUNDS)
        times = (fixed + (spent - fixed) * few / share for fixed, spent in zip(start, part, strict=True))
        whole = Timing(next(times), next(times), 0)
        yield self._row(f"{few:,} in every solvent (chemprop's time from {share:,})", ours, whole, 200, few)
        yield self._row(f"An imported chemprop model, {rows:,} rows", imported, theirs, 4, rows)

    def _scaling(self) -> Iterator[Sequence[str]]:
        yield "RDKit's parsing, the floor", f"{self.floor_us:.0f} µs a molecule", ""
        one, two, _, _ = self._in_one_solvent()
        speed_up = f"{one.seconds / two.seconds:.2f} times ({as_seconds(one.seconds)} on one)"
        yield "Two cores against one", speed_up, "1.8"
        count = min(10 * self._rows, MOST_ROWS)
        large = self._bench.time(f"spoiled {count}", partial(self._run_spoiled, count))
        yield f"{count:,} rows, 1% of them bad, back whole and in order", as_seconds(large.seconds), ""
        yield "Its peak memory per process", f"{large.peak_mb:.0f} MB", "under 300"
        yield f"Against that at {self._rows:,}", f"{large.peak_mb / two.peak_mb - 1:+.1%}", "within 10%"

    def _settings(self) -> Iterator[Sequence[str]]:
        for flags, threads in SETTINGS:
            yield f"`{flags}`", str(threads), as_seconds(self._trial((flags, threads)))

    def _row(self, job: str, ours: Timing, theirs: Timing, aim: int, compounds: int = 0) -> Sequence[str]:
        times = as_seconds(ours.seconds), as_seconds(theirs.seconds)
        peaks = (f"{timing.peak_mb:,.0f}" if timing.peak_mb else "" for timing in (ours, theirs))
        floor = self.over_floor(ours, compounds) if compounds else ""
        by_clock, by_processor = theirs.seconds / ours.seconds, theirs.cpu_seconds / ours.cpu_seconds
        return job, *times, f"{by_clock:.1f}", str(aim), f"{by_processor:.1f}", *peaks, floor

    @property
    def _best(self) -> tuple[str, int]:
        return min(SETTINGS, key=self._trial)

    def _trial(self, setting: tuple[str, int]) -> float:
        (timing,) = self._bench.time_in_turn(self._theirs("in_ethanol.csv", self._rows // 10, setting), 1)
        return timing.seconds

    def _in_one_solvent(self) -> list[Timing]:
        """solvplug on one core and on two, chemprop, and chemprop's model in solvplug."""
        table = "in_ethanol.csv", self._rows
        runs = self._ours(*table, cores=1) | self._ours(*table) | self._theirs(*table, self._best)
        return self._bench.time_in_turn(runs | {f"imported {self._rows}": self._run_imported}, _ROUNDS)

    def _ours(self, table: str, count: int, *flags: str, cores: int = 2) -> Runs:
        def run() -> Timing:
            command = [SOLVPLUG, "solubility", self._inputs.file(table, count), *flags, "-o", OUTPUT]
            return self._bench.run(command, cores)

        return {f"solvplug {table} {count} on {cores}": run}

    def _theirs(self, table: str, count: int, setting: tuple[str, int]) -> Runs:
        flags, threads = setting

        def run() -> Timing:
            arguments = _predict(self._inputs.file(table, count), _TRAINING, f"chemprop-{count}.csv")
            command = [self._chemprop, *arguments, *flags.split()]
            return self._bench.run(command, OMP_NUM_THREADS=str(threads))

        return {f"chemprop {table} {count} {flags}": run}

    def _run_imported(self) -> Timing:
        table = self._inputs.file("in_ethanol.csv", self._rows)
        timing = self._bench.run([SOLVPLUG, *_predict(table, _IMPORTED, OUTPUT)])
        if not (gap := largest_difference(Path(f"chemprop-{self._rows}.csv"), OUTPUT, 2)) <= TOLERANCE:
            raise SystemExit(f"the imported model differs from chemprop by {gap}")
        return timing

    def _run_spoiled(self, count: int) -> Timing:
        table = self._inputs.file("spoiled.csv", count)
        timing = self._bench.run([SOLVPLUG, "solubility", table, "--solvent", "ethanol", "-o", OUTPUT])
        with table.open(encoding="utf-8") as given, OUTPUT.open(encoding="utf-8") as found:
            for before, after in zip(csv.DictReader(given), csv.DictReader(found), strict=True):
                is_bad = int(before["id"]) % BAD_EVERY == 0
                if not before.items() <= after.items() or is_bad != (after["status"] == "failed"):
                    raise SystemExit(f"{before} came back as {after}")
        return timing


def _predict(table: Path, model: Path, output: Path | str) -> list[object]:
    return ["predict", "-i", table, "-s", "smiles", "solvent", "--model-paths", model, "-o", output, "-q"]
