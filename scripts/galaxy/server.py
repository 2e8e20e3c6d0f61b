"""Starts and stops Galaxy's web server and its worker."""

import json
import os
import secrets
import signal
import socket
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import requests
import suite
import yaml
from bioblend.galaxy import GalaxyInstance
from settings import DATABASES, USER, write_settings

START_LIMIT_S = 900


@dataclass(frozen=True)
class Server:
    url: str
    key: str

    @classmethod
    def running_in(cls, state: Path) -> "Server":
        return cls(**json.loads((state / "server.json").read_text()))

    @property
    def api(self) -> GalaxyInstance:
        return GalaxyInstance(self.url, key=self.key)


@contextmanager
def running_galaxy(state: Path, port: int = 0) -> Iterator[Server]:
    """A Galaxy on loopback that keeps its files in `state`. Port 0 is any free port."""
    address = f"127.0.0.1:{_free_port(port)}"
    url = f"http://{address}"
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    bootstrap_key = secrets.token_hex(16)
    os.environ["GALAXY_CONFIG_FILE"] = str(write_settings(state, url, bootstrap_key, _id_secret(state)))
    web = ["galaxy-web", "--config", os.environ["GALAXY_CONFIG_FILE"], "--bind", address]
    worker = ["celery", "--app", "galaxy.celery", "worker", "--pool", "threads", "--concurrency", "1"]
    worker += ["--queues", "galaxy.internal", "--loglevel", "INFO", "--without-mingle", "--without-gossip"]
    web_log, worker_log = state / "galaxy.log", state / "worker.log"
    with ExitStack() as processes:
        for name in DATABASES:
            processes.enter_context(_write_ahead_log(state / name))
        web_process = processes.enter_context(_process_group(web, web_log))
        worker_process = processes.enter_context(_process_group(worker, worker_log))
        _wait(web_process, web_log, lambda: _answers(url))
        _wait(worker_process, worker_log, lambda: " ready." in worker_log.read_text())
        server = Server(url, _user_key(url, bootstrap_key))
        _load_workflows(server)
        (state / "server.json").write_text(json.dumps(asdict(server)))
        processes.callback((state / "server.json").unlink)
        yield server


def _load_workflows(server: Server) -> None:
    present = {workflow["name"] for workflow in server.api.workflows.get_workflows()}
    for file in suite.workflows():
        workflow = yaml.safe_load(file.read_text(encoding="utf-8"))
        if workflow["label"] not in present:
            server.api.workflows.import_workflow_dict(workflow)


def _free_port(port: int) -> int:
    try:
        with socket.create_server(("127.0.0.1", port)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise SystemExit(
            f"Cannot listen on port {port} ({error.strerror}). Choose one with --port."
        ) from None


def _id_secret(state: Path) -> str:
    """Galaxy's links and cookies depend on this, so it lasts as long as the state."""
    file = state / "id_secret"
    if not file.exists():
        file.write_text(secrets.token_hex(16))
    return file.read_text()


@contextmanager
def _write_ahead_log(database: Path) -> Iterator[None]:
    """In SQLite's default mode a reader can make a commit fail, from which Celery never recovers."""
    # While one connection stays open, Galaxy's short ones do not rebuild the log each time.
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript("PRAGMA journal_mode=WAL; SELECT * FROM sqlite_schema;")
        yield


@contextmanager
def _process_group(command: list[str], log: Path) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("w") as output:
        process = subprocess.Popen(
            command, cwd=log.parent, stdin=subprocess.DEVNULL, stdout=output, stderr=output, process_group=0
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(5)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _wait(process: subprocess.Popen[bytes], log: Path, is_ready: Callable[[], bool]) -> None:
    deadline = time.monotonic() + START_LIMIT_S
    while not is_ready():
        if process.poll() is not None or time.monotonic() > deadline:
            raise SystemExit(f"Galaxy did not start. {log} ends:\n{log.read_text()[-3000:]}")
        time.sleep(1)


def _answers(url: str) -> bool:
    try:
        return requests.get(f"{url}/api/version", timeout=10).ok
    except requests.RequestException:
        return False


def _user_key(url: str, bootstrap_key: str) -> str:
    """The bootstrap key is no user and cannot own histories, so it only fetches a real key."""
    users = GalaxyInstance(url, key=bootstrap_key).users
    user = users.get_users() or [users.create_local_user("chemist", USER, secrets.token_hex(16))]
    return str(users.get_or_create_user_apikey(user[0]["id"]))
