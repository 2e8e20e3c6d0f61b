import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from onnx import TensorProto, helper

from solvplug.errors import SolvplugError
from solvplug.zoo import graphs, release
from solvplug.zoo.catalog import find_model, load_model
from solvplug.zoo.checksums import sha256
from solvplug.zoo.manifest import read_manifest

# Never make these again: they stand for the models that users already have.
FROZEN = sorted((Path(__file__).parent / "format-1").glob("*.solvplug"))


@pytest.mark.parametrize("file", FROZEN, ids=lambda file: file.stem)
def test_a_model_of_format_1_still_gives_its_numbers(file):
    assert read_manifest(find_model(file)).format_version == 1
    assert release.verify(find_model(file)) >= 8


def test_loading_does_not_import_onnx(make_model):
    code = (
        "import sys; from solvplug.zoo.catalog import load_model;"
        f"load_model({str(make_model('model'))!r}); sys.exit('onnx' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_name_means_the_highest_version_in_any_zoo(make_model, user_zoo, monkeypatch):
    second = make_model(user_zoo / "tiny/2", version="2")
    tenth = make_model("site/tiny/10", version="10")
    assert find_model("tiny") == second
    monkeypatch.setenv("SOLVPLUG_ZOO", os.pathsep.join(["missing", "site", ""]))
    assert (find_model("tiny"), find_model("tiny@2")) == (tenth, second)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("tiny@7", "versions are tiny@1"),
        ("Tinny", "did you mean tiny"),
        ("x" * 5000, "no model"),
        ("", "no model"),
    ],
    ids=["version", "typo", "long", "empty"],
)
def test_an_unknown_model_gets_a_hint(make_model, user_zoo, asked, message):
    make_model(user_zoo / "tiny/1")
    with pytest.raises(SolvplugError, match=message):
        find_model(asked)


def test_a_pin_never_gives_another_version(make_model, user_zoo):
    make_model(user_zoo / "tiny/2")
    with pytest.raises(SolvplugError, match="holds the model tiny@1"):
        find_model("tiny@2")


def test_a_name_that_could_mean_two_models_is_refused(make_model, user_zoo, monkeypatch):
    installed = make_model(user_zoo / "tiny/1")
    make_model("tiny", description="trained again")
    with pytest.raises(SolvplugError, match=r"write \./tiny for the folder, or tiny@1"):
        find_model("tiny")
    assert (find_model("./tiny"), find_model("tiny@1")) == (Path("tiny"), installed)
    make_model("site/tiny/1", description="another")
    monkeypatch.setenv("SOLVPLUG_ZOO", "site")
    with pytest.raises(SolvplugError, match="two different models are called tiny@1"):
        find_model("tiny@1")


@pytest.mark.parametrize("name", ["predictor.onnx", "card.md", "reference.json", "manifest.json"])
@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:-9])], ids=["lost", "cut"]
)
def test_a_damaged_file_is_named(make_model, solvplug_cli, name, damage):
    damage(make_model("model") / name)
    outcome = solvplug_cli("solvation", "--smiles", "CCO", "--model", "model")
    assert (outcome.exit_code, outcome.stdout) == (1, "")
    assert name in outcome.stderr


def test_a_bad_graph_with_a_right_checksum_is_named(make_model):
    folder = make_model("model")
    (folder / "predictor.onnx").write_bytes(b"\xff" * 9)
    files = read_manifest(folder).files | {"predictor.onnx": sha256(folder / "predictor.onnx")}
    (folder / "manifest.json").write_bytes((make_model("twin", files=files) / "manifest.json").read_bytes())
    for check in (load_model, release.verify):
        with pytest.raises(SolvplugError, match=r"predictor\.onnx"):
            check(folder)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format_version": 2, "targets": 0}, "format 2.*upgrade solvplug"),
        ({"format_version": None}, "no format_version"),
        ({"family": "future"}, "family 'future'.*upgrade solvplug"),
        ({"family": "base"}, "cannot run"),
        ({"family": "..cli.main"}, "cannot run"),
        ({"version": 1}, "version cannot be 1"),
        ({"domain": {"dg_solv": {}}}, "domain.dg_solv.elements is missing"),
        ({"domain": {}}, "no domain for dg_solv"),
        ({"featuriser": {}}, "lacks or misstates a setting"),
        ({"files": {}}, r"no checksum for .*\.onnx"),
    ],
)
def test_a_bad_manifest_says_what_is_wrong(make_model, fields, message):
    with pytest.raises(SolvplugError, match=message):
        load_model(make_model("model", **fields))


def test_a_field_from_a_later_release_is_ignored(make_model):
    assert load_model(make_model("model", licence="MIT")).manifest.label == "tiny@1"


def test_verify_finds_drift_and_goes_on(make_model, solvplug_cli):
    settings = read_manifest(make_model("good")).featuriser
    make_model("drifted", featuriser=settings | {"encoders": settings["encoders"][::-1]})
    outcome = solvplug_cli("models", "verify", "drifted", "good")
    assert outcome.exit_code == 1
    assert "does not repeat its reference cases" in outcome.stderr
    assert outcome.stdout.startswith("good: ok")


def test_list_shows_a_damaged_model_beside_the_others(make_model, user_zoo, solvplug_cli):
    make_model(user_zoo / "tiny/1")
    (make_model(user_zoo / "tiny/2") / "manifest.json").write_text("{")
    good, bad = (row for row in solvplug_cli("models", "list").rows if row["name"] == "tiny")
    assert (good["version"], good["family"], good["targets"]) == ("1", "chemprop", "dg_solv")
    assert "is damaged" in bad["description"]


def test_show_prints_the_card_and_tensors_or_the_manifest(packed, solvplug_cli):
    card = solvplug_cli("models", "show", packed).stdout
    assert card.startswith("# frozen-chemprop@1")
    assert "| predictor.onnx | output | predictions | float32 | rows × 1 × 1 |" in card
    assert json.loads(solvplug_cli("models", "show", packed, "--json").stdout)["family"] == "chemprop"


def _graph(*nodes, **parts):
    return helper.make_graph(nodes, "graph", [], [], **parts)


RACING = helper.make_node("ScatterND", [], [], reduction="add")


@pytest.mark.parametrize(
    ("graph", "opset", "message"),
    [
        (_graph(RACING), 18, "ScatterND with a reduction"),
        (
            _graph(helper.make_node("If", [], [], then_branch=_graph(RACING))),
            18,
            "ScatterND with a reduction",
        ),
        (_graph(helper.make_node("Gelu", [], [], domain="com.microsoft")), 18, "not standard"),
        (_graph(initializer=[TensorProto(data_location=TensorProto.EXTERNAL)]), 18, "another file"),
        (_graph(), 19, "opset 19"),
    ],
    ids=["scatter", "nested", "custom", "external", "opset"],
)
def test_a_graph_that_would_not_run_alike_everywhere_is_refused(graph, opset, message):
    with pytest.raises(SolvplugError, match=message):
        graphs.check_portable(helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)]))
