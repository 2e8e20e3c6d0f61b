"""Tests of several steps, which a wrapper's own tests cannot express."""

from typing import Any

import suite
from server import Server

AWKWARD_NAME = """it's a "model"; $(echo x) $HOME"""


class History:
    def __init__(self, server: Server, name: str) -> None:
        self.api = server.api
        self.id = self.api.histories.create_history(name)["id"]

    def upload(self, file: str, name: str) -> dict[str, str]:
        """Upload with the type left to Galaxy, as people do."""
        path = str(suite.TOOLS / "test-data" / file)
        started = self.api.tools.upload_file(path, self.id, file_name=name)
        return {"src": "hda", "id": started["outputs"][0]["id"]}

    def run(self, tool_id: str, values: dict[str, Any]) -> dict[str, Any]:
        job_id = self.api.tools.run_tool(self.id, tool_id, values)["jobs"][0]["id"]
        self.api.jobs.wait_for_job(job_id, interval=1, maxwait=900, check=False)
        return dict(self.api.jobs.show_job(job_id, full_details=True))

    def text(self, job: dict[str, Any], output: str) -> str:
        assert job["state"] == "ok", job["stderr"]
        return str(self.api.datasets.download_dataset(job["outputs"][output]["id"]).decode())


def installed_model_predicts_and_is_never_replaced(server: Server) -> None:
    history = History(server, "Data manager")
    pack = history.upload("tiny-2.zip", AWKWARD_NAME)
    compounds = {"compounds|dataset": history.upload("compounds.sdf", AWKWARD_NAME)}
    assert "tiny@2" in history.text(history.run("solvplug_install_model", {"packed": pack}), "entry")

    again = history.run("solvplug_install_model", {"packed": pack})
    assert again["state"] == "error"
    assert "tiny@2 is already installed" in again["stderr"]

    installed = history.run("solvplug_solvation", compounds | {"model|installed": "tiny@2"})
    uploaded = history.run(
        "solvplug_solvation", compounds | {"model|source": "history", "model|packed": pack}
    )
    table = history.text(installed, "table")
    assert table.count("\ttiny@2\t") == 3
    assert table == history.text(uploaded, "table")
