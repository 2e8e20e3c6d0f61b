"""Workers, signals, pipes and memory."""

import os
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest

from solvplug.errors import SolvplugError
from solvplug.tasks import predict, workers

ROOT = Path(__file__).parents[2]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")
TOY_COMMAND = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job inherits it ignored
from solvplug.cli.main import main
from solvplug.tasks import predict, workers
from tests.toy_model import ToyModel
predict.find_model, predict.load_model = str, lambda folder: ToyModel()
workers.SECONDS_ALONE = 0
main()
"""


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_ALONE", 0)


def with_process(item):
    return item, os.getpid()


@linux_only
@pytest.mark.parametrize(("jobs", "items"), [(1, 5), (2, 1), (2, 2), (2, 9), (3, 10), (6, 3), (6, 20)])
def test_order_is_kept_and_jobs_bound_the_processes(eager, jobs, items):
    done = list(workers.map_chunks(with_process, range(items), jobs))
    assert [item for item, _ in done] == list(range(items))
    assert len({process for _, process in done}) == max(1, min(jobs, items - 1))


def test_a_small_job_starts_no_workers(monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_ALONE", 3600)
    assert {process for _, process in workers.map_chunks(with_process, range(50), 4)} == {os.getpid()}


def test_galaxy_slots_bound_the_default(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setenv("GALAXY_SLOTS", "1")
    assert workers.allowed_cores() == 1


@linux_only
def test_only_a_few_chunks_are_held_at_once(eager):
    source = count()
    outcomes = workers.map_chunks(str, source, 3)
    for _ in range(100):
        next(outcomes)
    outcomes.close()
    assert next(source) <= 100 + 3 * 5  # for each process, three under way and two read ahead


@linux_only
def test_an_error_in_a_worker_reaches_the_caller(eager):
    def work(item, parent=os.getpid()):  # noqa: B008
        if os.getpid() != parent:
            raise SolvplugError("from a worker")

    with pytest.raises(SolvplugError, match="from a worker"):
        list(workers.map_chunks(work, range(9), 2))


@pytest.mark.parametrize("can_fork", [pytest.param(True, marks=linux_only), False])
def test_jobs_do_not_change_the_output(eager, solvplug_cli, table, monkeypatch, can_fork):
    monkeypatch.setattr(workers, "CAN_FORK", can_fork)
    monkeypatch.setattr(predict, "_ROWS_PER_CHUNK", 7)
    path = table("id,smiles\n" + "".join(f"{i},{'C' * (i % 11)}O{'1' * (i % 9 == 0)}\n" for i in range(60)))
    alone, shared = (solvplug_cli("solubility", path, "--solvent", "THF", "--jobs", jobs) for jobs in (1, 2))
    assert [row["id"] for row in shared.rows] == [str(i) for i in range(60)]
    assert (shared.stdout, shared.stderr) == (alone.stdout, alone.stderr)


@pytest.fixture
def long_run(table):
    """Start a long command, and give it with its one worker once that is up."""
    path, started = table("smiles\n" + "CCO\nCCN\n" * 100_000), []

    def start(*arguments):
        command = [sys.executable, "-c", TOY_COMMAND, "solvation", path, "--solvent", "all", "--jobs", "2"]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(
            process := subprocess.Popen([*command, *arguments], cwd=ROOT, process_group=0, **streams)
        )
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while arguments and not children.read_text() and process.poll() is None:
            time.sleep(0.05)
        return process, int(children.read_text() or 0)

    yield start
    for process in started:
        process.kill()
        process.communicate()


@linux_only
@pytest.mark.parametrize(
    ("stop", "code", "message"),
    [
        (lambda parent, worker: os.kill(worker, signal.SIGKILL), 1, "a worker process died"),
        (lambda parent, worker: os.killpg(parent, signal.SIGINT), 130, "Interrupted"),
        (lambda parent, worker: os.kill(parent, signal.SIGTERM), 143, ""),
    ],
    ids=["dead worker", "Ctrl-C", "terminated"],
)
def test_a_stopped_run_exits_and_spares_the_older_output(long_run, table, stop, code, message):
    output = table("older", "out.tsv")
    process, worker = long_run("-o", output)
    stop(process.pid, worker)
    _, errors = process.communicate(timeout=60)  # returns only when the worker has let go of the pipes too
    assert process.returncode == code
    assert message in errors
    assert "Traceback" not in errors
    assert output.read_text() == "older"
    assert len(list(output.parent.iterdir())) == 2


@linux_only
def test_workers_do_not_outlive_a_killed_parent(long_run):
    process, _ = long_run("-o", os.devnull)
    process.kill()
    assert process.communicate(timeout=60) == ("", "")


@linux_only
def test_a_closed_pipe_ends_the_run_quietly(long_run):
    process, _ = long_run()
    assert process.stdout.readline().startswith("smiles\t")
    process.stdout.close()
    assert (process.wait(60), process.stderr.read()) == (141, "")


@linux_only
def test_a_full_disk_is_named(toy, solvplug_cli):
    outcome = solvplug_cli("solvation", "--smiles", "CCO", "-o", "/dev/full")
    assert outcome.exit_code == 1
    assert "No space left" in outcome.stderr


def test_onnxruntime_sends_no_telemetry_and_leaves_the_home_alone(tmp_path):
    code = "import os, solvplug; solvplug.solvation('CCO'); print(os.environ['ORT_DISABLE_TELEMETRY'])"
    bare = {"HOME": str(tmp_path), "SYSTEMROOT": os.getenv("SYSTEMROOT", "")}
    assert subprocess.check_output([sys.executable, "-c", code], env=bare, text=True).strip() == "1"
    assert not list(tmp_path.iterdir())
