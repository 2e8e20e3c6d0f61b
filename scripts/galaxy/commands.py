"""Run a real Galaxy with the solvplug suite, on loopback only."""

import argparse
import signal
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import checks
import suite
from history import History
from server import Server, running_galaxy
from timing import job_seconds

DEFAULT_STATE = Path.home() / ".local" / "share" / "solvplug" / "galaxy"


def serve(options: argparse.Namespace) -> int:
    print("Starting Galaxy, which takes a minute or two", flush=True)
    with running_galaxy(options.state.absolute(), options.port) as server:
        print(f"Open {server.url} in a browser. Histories are kept in {options.state}.")
        print("Ctrl-C stops Galaxy.", flush=True)
        signal.pause()
    return 0


def lint(options: argparse.Namespace) -> int:
    return checks.report(checks.lint())


def test(options: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory(prefix="solvplug-galaxy-") as folder, ThreadPoolExecutor(1) as linter:
        scratch = Path(folder)
        # Galaxy starts on one core, so the linters have the other.
        linting = linter.submit(list if options.only else checks.lint)
        if options.running:
            galaxy = nullcontext(Server.running_in(options.running))
        else:
            galaxy = running_galaxy(scratch / "state")
        with galaxy as server:
            outcomes = checks.run_tests(server, scratch, options.only, options.screenshot)
        return checks.report(linting.result() + outcomes)


def time_jobs(options: argparse.Namespace) -> int:
    with (
        tempfile.TemporaryDirectory(prefix="solvplug-galaxy-") as folder,
        running_galaxy(Path(folder)) as server,
    ):
        history = History(server, "Timing", poll_s=0.25)
        job_seconds(history, "solubility", suite.TEST_DATA / "compounds.csv")  # a first job is slow
        for job in options.jobs:
            tool, _, file = job.partition("=")
            print(f"{job}\t{job_seconds(history, tool, Path(file)):.1f}", flush=True)
    return 0


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python scripts/galaxy", description=__doc__)
    commands = top.add_subparsers(required=True)
    command = commands.add_parser("serve", help="start Galaxy with the tools and workflows loaded")
    command.add_argument("--port", type=int, default=8080)
    command.add_argument("--state", type=Path, default=DEFAULT_STATE, help="where histories are kept")
    command.set_defaults(run=serve)
    commands.add_parser("lint", help="run planemo's linters").set_defaults(run=lint)
    command = commands.add_parser("test", help="lint, then run every test on a throw-away Galaxy")
    command.add_argument("only", nargs="*", metavar="TEXT", help="only the tests whose names hold this")
    command.add_argument(
        "--running", type=Path, metavar="STATE", help="use the Galaxy that `serve` runs there"
    )
    command.add_argument("--screenshot", type=Path, metavar="FILE", help="save the browser test's picture")
    command.set_defaults(run=test)
    command = commands.add_parser("time", help="seconds that jobs take, with the tools' defaults")
    command.add_argument("jobs", nargs="+", metavar="TOOL=FILE", help="as in screen_dissolve=library.csv")
    command.set_defaults(run=time_jobs)
    return top


if __name__ == "__main__":
    # Leave through the `with` blocks, which stop the server.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    arguments = parser().parse_args()
    sys.exit(arguments.run(arguments))
