"""The linters and the tests that need a server. Anything but a recorded success is a failure."""

import json
import shutil
import subprocess
import tempfile
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import browser
import scenarios
import suite
from galaxy.tool_util.verify.interactor import GalaxyInteractorApi, verify_tool
from galaxy.util.wait import wait_on
from server import Server

TESTS_AT_ONCE = 3  # a test spends much of its time waiting for Galaxy's queues
TEST_LIMIT_S = 900


class Outcome(NamedTuple):
    name: str
    problem: str  # empty when it passed


class PatientInteractor(GalaxyInteractorApi):
    """Asks less and less often. Four questions a second would take the processor from the jobs."""

    def wait_for(self, func: Callable[[], Any], what: str = "a job", **options: Any) -> Any:
        return wait_on(func, what, TEST_LIMIT_S, delta=0.5, polling_backoff=0.2)


def lint() -> list[Outcome]:
    # The two linters left out ask the Tool Shed and bio.tools.
    shed = ["shed_lint", "--tools", "--ensure_metadata", "--skip", "version_bumped,BioToolsValid"]
    with tempfile.TemporaryDirectory() as scratch:
        # planemo compares the last two folders with .shed.yml's address, and a clone can have any name.
        branch = Path(scratch, "main")
        for folder in ("tools", "tool_data"):
            shutil.copytree(suite.TOOLS.parent / folder, branch / folder, symlinks=True)
        runs = {
            "lint tools": [*shed, branch / "tools"],
            "lint workflows": ["workflow_lint", *suite.workflows()],
        }
        return [_run(name, partial(_planemo, *words, "--fail_level", "warn")) for name, words in runs.items()]


def run_tests(server: Server, scratch: Path, only: list[str], screenshot: Path | None) -> list[Outcome]:
    tests: dict[str, Callable[[], None]] = {}
    for file in suite.workflows():
        tests[f"workflow {file.name}"] = partial(_test_workflow, server, file, scratch)
    tests["browser"] = partial(browser.new_user_screens_a_csv_from_excel, server, screenshot)
    tests["data manager"] = partial(scenarios.installed_model_predicts_and_is_never_replaced, server)
    tests["chain"] = partial(scenarios.results_feed_the_next_tool, server)
    tests["editor"] = partial(scenarios.workflows_open_without_warnings, server)
    # The count comes from the files, so that a tool that Galaxy could not load fails.
    for file in suite.wrappers() + suite.data_managers():
        tool = ElementTree.parse(file).getroot()
        for index in range(len(tool.findall("tests/test"))):
            tests[f"{tool.attrib['id']} {index + 1}"] = partial(_test_tool, server, tool.attrib["id"], index)
    names = [name for name in tests if not only or any(text in name for text in only)]
    pool = ThreadPoolExecutor(TESTS_AT_ONCE)
    try:
        return list(pool.map(lambda name: _run(name, tests[name]), names))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def report(outcomes: list[Outcome]) -> int:
    failed = [outcome for outcome in outcomes if outcome.problem]
    for outcome in failed:
        print(f"FAILED  {outcome.name}")
    print(f"{len(outcomes) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed or not outcomes else 0


def _run(name: str, test: Callable[[], None]) -> Outcome:
    problem, start = "", time.monotonic()
    try:
        test()
    except Exception:
        problem = traceback.format_exc(limit=-3)
    label = f"{name} ({time.monotonic() - start:.0f} s)"
    print(f"FAILED  {label}\n{problem}" if problem else f"passed  {label}", flush=True)
    return Outcome(name, problem)


def _planemo(*arguments: Any, folder: Path | None = None) -> None:
    run = subprocess.run(
        ["planemo", *arguments], cwd=folder, capture_output=True, text=True, timeout=TEST_LIMIT_S, check=False
    )
    if run.returncode:
        raise AssertionError(run.stdout + run.stderr)


def _test_tool(server: Server, tool_id: str, index: int) -> None:
    # An interactor remembers only its latest uploads, so tests that run at once cannot share one.
    interactor = PatientInteractor(galaxy_url=server.url, master_api_key=server.key, api_key=server.key)
    record: dict[str, Any] = {}
    try:
        verify_tool(
            tool_id,
            interactor,
            test_index=index,
            register_job_data=record.update,
            no_history_cleanup=True,
            quiet=True,
        )
    except Exception as error:
        job = record.get("job", {})
        error.add_note(f"{job.get('command_line', '')}\n{job.get('stderr', '')}")
        raise
    _require_success([record])


def _test_workflow(server: Server, file: Path, scratch: Path) -> None:
    folder = scratch / file.name
    folder.mkdir()
    where = ["--engine", "external_galaxy", "--galaxy_url", server.url, "--no_shed_install"]
    keys = ["--galaxy_user_key", server.key, "--galaxy_admin_key", server.key]
    results = folder / "tool_test_output.json"
    try:
        _planemo("test", file, *where, *keys, folder=folder)
    finally:
        if results.exists():
            _require_success([test["data"] for test in json.loads(results.read_text())["tests"]])
    if not results.exists():
        raise AssertionError("planemo wrote no report.")


def _require_success(records: list[dict[str, Any]]) -> None:
    # A test that expects a failure also "succeeds" if Galaxy refuses its form, and no job runs.
    if {(record.get("status"), record.get("execution_problem")) for record in records} != {("success", None)}:
        fields = ("status", "execution_problem", "output_problems")
        raise AssertionError([{field: record.get(field) for field in fields} for record in records])
