"""Uploads and jobs through Galaxy's API."""

from pathlib import Path
from typing import Any

from server import Server

JOB_LIMIT_S = 900


class History:
    def __init__(self, server: Server, name: str, poll_s: float = 1) -> None:
        self.api = server.api
        self.id = self.api.histories.create_history(name)["id"]
        self.poll_s = poll_s

    def upload(self, file: Path, name: str) -> dict[str, str]:
        """Upload with the type left to Galaxy, as people do."""
        started = self.api.tools.upload_file(str(file), self.id, file_name=name)
        _require_ok(self._finished(started))
        return {"src": "hda", "id": started["outputs"][0]["id"]}

    def attempt(self, tool_id: str, values: dict[str, Any]) -> dict[str, Any]:
        return self._finished(self.api.tools.run_tool(self.id, tool_id, values))

    def run(self, tool_id: str, values: dict[str, Any]) -> dict[str, dict[str, str]]:
        """The outputs, by name, of a job that must succeed."""
        job = self.attempt(tool_id, values)
        _require_ok(job)
        return {name: {"src": "hda", "id": output["id"]} for name, output in job["outputs"].items()}

    def text(self, dataset: dict[str, str]) -> str:
        return str(self.api.datasets.download_dataset(dataset["id"]).decode())

    def _finished(self, started: dict[str, Any]) -> dict[str, Any]:
        job_id = started["jobs"][0]["id"]
        self.api.jobs.wait_for_job(job_id, interval=self.poll_s, maxwait=JOB_LIMIT_S, check=False)
        return dict(self.api.jobs.show_job(job_id, full_details=True))


def _require_ok(job: dict[str, Any]) -> None:
    assert job["state"] == "ok", f"{job['tool_id']} ended as {job['state']}: {job['stderr']}"
