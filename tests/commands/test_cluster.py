"""`--scheduler`, on a Dask cluster of two worker processes on loopback."""

import os
import pickle
import shutil
import signal
import socket
from dataclasses import replace
from itertools import count
from pathlib import Path

import dask
import pytest
from distributed import Client, LocalCluster

import solvplug
from solvplug.errors import SolvplugError
from solvplug.tasks import predict
from solvplug.tasks.properties import Solubility
from solvplug.tasks.runner import Options, write_output
from solvplug.tasks.workers import map_chunks
from solvplug.zoo.catalog import find_model, load_model

ON_LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
CHEMPROP = Path(__file__).parents[1] / "chemprop" / "data"
ROWS = 300


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, **ON_LOOPBACK) as started:
        yield started


@pytest.fixture
def impatient():
    """Dask tries a dead process's address for 30 seconds."""
    with dask.config.set({"distributed.comm.timeouts.connect": "2s"}):
        yield


@pytest.fixture
def library(table, monkeypatch):
    monkeypatch.setattr(predict, "_ROWS_PER_CHUNK", 10)
    rows = (f"{i},{'C' * (i % 23)}O{'1' * (i % 9 == 0)}\n" for i in range(ROWS))
    return table("id,smiles\n" + "".join(rows))


@pytest.mark.parametrize("command", ["solubility", "screen crystallise --top 2", "explain"])
def test_the_output_is_that_of_one_process(cluster, solvplug_cli, table, monkeypatch, command):
    monkeypatch.setattr(predict, "_ROWS_PER_CHUNK", 1)
    arguments = [*command.split(), table("smiles\nOC(=O)c1ccccc1\nC1CC\nCC(=O)Nc1ccccc1\n")]
    shared = solvplug_cli(*arguments, "--scheduler", cluster.scheduler_address)
    assert shared.exit_code == 0
    assert shared == solvplug_cli(*arguments)


def test_predict_and_the_api_take_a_scheduler(cluster, solvplug_cli):
    arguments = ["predict", "-i", CHEMPROP / "queries.csv", "--model-paths", CHEMPROP / "pair", "-o", "-"]
    shared = solvplug_cli(*arguments, "--scheduler", cluster.scheduler_address)
    assert shared.exit_code == 0
    assert shared == solvplug_cli(*arguments)
    found = solvplug.partition(["CCO", "CCCCN"], scheduler=cluster.scheduler_address)
    assert list(found) == list(solvplug.partition(["CCO", "CCCCN"]))


def test_a_killed_worker_loses_and_doubles_nothing(cluster, impatient, library, tmp_path):
    killed = []

    def kill_a_busy_worker(run):
        if not killed and run.counts.total() >= ROWS // 4:
            held = {address: len(keys) for address, keys in client.processing().items()}
            for address, keys in client.has_what().items():
                held[address] += len(keys)
            busiest = max(held, key=held.get)
            killed.append((processes[busiest], held[busiest]))
            os.kill(processes[busiest], signal.SIGKILL)

    with Client(cluster, set_as_default=False) as client:
        processes = client.run(os.getpid)
        options = Options(scheduler=cluster.scheduler_address)
        write_output(library, Solubility, options, tmp_path / "shared.csv", report=kill_a_busy_worker)
        [(victim, chunks_lost)] = killed
        assert chunks_lost
        assert victim not in client.run(os.getpid).values()
    write_output(library, Solubility, Options(jobs=1), tmp_path / "alone.csv")
    lines = (tmp_path / "shared.csv").read_text().splitlines()
    assert [line.split(",")[0] for line in lines[1:]] == [str(i) for i in range(ROWS)]
    assert lines == (tmp_path / "alone.csv").read_text().splitlines()


@pytest.mark.parametrize(("jobs", "most_ahead"), [(None, 6), (2, 2)])
def test_an_endless_input_streams(cluster, jobs, most_ahead):
    source = count()
    outcomes = map_chunks(str, source, jobs, cluster.scheduler_address)
    assert [next(outcomes) for _ in range(20)] == [str(i) for i in range(20)]
    outcomes.close()
    assert next(source) < 20 + most_ahead


def test_a_lost_scheduler_ends_the_run(impatient):
    with LocalCluster(n_workers=1, processes=False, protocol="tcp", **ON_LOOPBACK) as own:
        outcomes = map_chunks(str, count(), scheduler=own.scheduler_address)
        next(outcomes)
        own.sync(own.scheduler.close)
        with pytest.raises(SolvplugError, match="lost the Dask scheduler"):
            list(outcomes)


def test_an_address_with_no_scheduler_is_named(impatient, solvplug_cli):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        outcome = solvplug_cli("solvation", "--smiles", "CCO", "--scheduler", address)
    assert (outcome.exit_code, outcome.stdout) == (1, "")
    assert f"cannot reach a Dask scheduler at {address}" in outcome.stderr


@pytest.mark.parametrize("address", ["tpc://{}", "tcp://{}x", "tls://{}", "127.0.0.1", ""])
def test_a_misspelt_address_is_refused(cluster, solvplug_cli, address):
    address = address.format(cluster.scheduler_address.removeprefix("tcp://"))
    outcome = solvplug_cli("solvation", "--smiles", "CCO", "--scheduler", address)
    assert outcome.exit_code == 1
    assert "cannot reach a Dask scheduler" in outcome.stderr


def test_another_version_or_a_loaded_model_is_refused(cluster, monkeypatch):
    with pytest.raises(SolvplugError, match="by name or path"):
        model = load_model("chemprop-dmpnn")
        solvplug.solvation("CCO", model=model, scheduler=cluster.scheduler_address)
    monkeypatch.setitem(vars(solvplug), "__version__", "0.0.1")
    with pytest.raises(SolvplugError, match=r"a worker has solvplug .*, and this is 0\.0\.1"):
        solvplug.solvation("CCO", "THF", scheduler=cluster.scheduler_address)


def test_a_worker_takes_its_own_copy_of_a_model_only_if_it_is_the_same(tmp_path):
    sent = predict.Predictor(shutil.copytree(find_model("joint"), tmp_path / "copy"))
    shutil.rmtree(tmp_path / "copy")
    assert pickle.loads(pickle.dumps(sent)).model.manifest == sent.manifest
    sent.manifest = replace(sent.manifest, files={})
    with pytest.raises(SolvplugError, match="a worker does not have the model joint@"):
        pickle.loads(pickle.dumps(sent))
