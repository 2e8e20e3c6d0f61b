"""Tests of several steps, which a wrapper's own tests cannot express."""

import csv

import suite
from history import History
from server import Server

AWKWARD_NAME = """it's a "model"; $(echo x) $HOME"""


def installed_model_predicts_and_is_never_replaced(server: Server) -> None:
    history = History(server, "Data manager")
    pack = history.upload(suite.TEST_DATA / "tiny-2.zip", AWKWARD_NAME)
    history.run("solvplug_install_model", {"packed": pack})

    again = history.attempt("solvplug_install_model", {"packed": pack})
    assert again["state"] == "error"
    assert "tiny@2 is already installed" in again["stderr"]

    compounds = {"compounds|dataset": history.upload(suite.TEST_DATA / "compounds.sdf", AWKWARD_NAME)}
    installed = history.run("solvplug_solvation", compounds | {"model|installed": "tiny@2"})
    uploaded = history.run(
        "solvplug_solvation", compounds | {"model|source": "history", "model|packed": pack}
    )
    table = history.text(installed["table"])
    assert table.count("\ttiny@2\t") == 3
    assert table == history.text(uploaded["table"])


def results_feed_the_next_tool(server: Server) -> None:
    """From an Excel workbook to an SDF, to a table, to another table."""
    history = History(server, "Chain")
    dataset = history.upload(suite.TEST_DATA / "compounds.xlsx", AWKWARD_NAME)
    dataset = history.run("solvplug_partition", {"compounds|dataset": dataset, "output_format": "sdf"})["sdf"]
    for tool_id in ("solvplug_solvation", "solvplug_solubility"):
        dataset = history.run(tool_id, {"compounds|dataset": dataset, "solvent": ["64-17-5"]})["table"]

    rows = list(csv.DictReader(history.text(dataset).splitlines(), dialect=csv.excel_tab))
    assert [row["Batch"] for row in rows] == [f"A-00{number}" for number in range(1, 7)]
    for column in ("pred_log_p", "pred_dg_kcal_mol", "pred_log_s"):
        assert [bool(row[column]) for row in rows] == [True] * 5 + [False], f"{column}: {rows}"


def workflows_open_without_warnings(server: Server) -> None:
    """The editor greets a user with a warning for each parameter that a workflow leaves out."""
    for workflow in server.api.workflows.get_workflows():
        url = f"{server.api.url}/workflows/{workflow['id']}/download"
        warnings = server.api.make_get_request(url, params={"style": "editor"}).json()["upgrade_messages"]
        assert not warnings, f"{workflow['name']}: {warnings}"
