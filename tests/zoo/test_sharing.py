import json
import shutil
import zipfile
from pathlib import Path

import pytest

from solvplug.zoo import archives, install
from solvplug.zoo.catalog import built_in_zoo, installed_models
from solvplug.zoo.manifest import read_manifest


def repack(source, members=None, **fields):
    """A copy of a pack with other members or manifest fields."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile("changed.zip", "w", zipfile.ZIP_DEFLATED) as new:
        contents = {name: old.read(name) for name in old.namelist()}
        contents["manifest.json"] = json.dumps(json.loads(contents["manifest.json"]) | fields)
        for name, content in (contents | (members or {})).items():
            if content is not None:
                new.writestr(name, content)
    return "changed.zip"


def files_under(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_folder_pack_and_installed_model_predict_alike(make_model, solvplug_cli, user_zoo):
    make_model("model")
    assert solvplug_cli("models", "pack", "model").exit_code == 0
    shutil.copy("tiny-1.solvplug", "x.dat")  # as Galaxy names it
    assert solvplug_cli("models", "install", "x.dat").stdout == f"{user_zoo / 'tiny' / '1'}\n"
    results = [
        solvplug_cli("solvation", "--smiles", "CCO", "--model", model).rows
        for model in ("model", "x.dat", "tiny", "tiny@1")
    ]
    assert float(results[0][0]["pred_dg_kcal_mol"]) < 0
    assert results == results[:1] * 4


def test_packing_is_repeatable_and_galaxy_will_not_unzip_it(make_model, solvplug_cli):
    make_model("model")
    solvplug_cli("models", "pack", "model", "-o", "first")
    solvplug_cli("models", "pack", "first", "-o", "second")
    assert Path("first").read_bytes() == Path("second").read_bytes()
    with zipfile.ZipFile("first") as archive:
        assert len(archive.namelist()) > 1


def test_pack_never_writes_over_the_model(make_model, solvplug_cli):
    before = files_under(make_model("model"))
    assert "also an input" in solvplug_cli("models", "pack", "model", "-o", "model/card.md").stderr
    assert files_under("model") == before


def test_install_into_a_chosen_zoo(packed, solvplug_cli, user_zoo):
    outcome = solvplug_cli("models", "install", packed, "--zoo", "site")
    assert Path(outcome.stdout.strip()) == Path("site/frozen-chemprop/1").absolute()
    assert [path.name for path in Path("site/frozen-chemprop").iterdir()] == ["1"]
    assert not user_zoo.exists()


def test_a_version_is_never_replaced(packed, solvplug_cli, user_zoo):
    solvplug_cli("models", "install", packed)
    before = files_under(user_zoo)
    assert solvplug_cli("models", "install", packed).exit_code == 0
    outcome = solvplug_cli("models", "install", repack(packed, description="other"))
    assert outcome.exit_code == 1 and "a version never changes" in outcome.stderr
    assert files_under(user_zoo) == before


def test_a_built_in_version_cannot_be_shadowed(packed, solvplug_cli):
    name = installed_models([built_in_zoo()])[0].parent.name
    assert "a version never changes" in solvplug_cli("models", "install", repack(packed, name=name)).stderr


@pytest.mark.parametrize(
    ("members", "fields", "message"),
    [
        ({}, {"name": "../escape"}, "not a model's name"),
        ({}, {"version": ".."}, "not a model's name"),
        ({"../escape": "x"}, {"files": {"../escape": "0"}}, "not a name that a model's file can have"),
        ({}, {"files": {"a\\b": "0"}}, "not a name that a model's file can have"),
        ({"predictor.onnx": "other"}, {}, "changed.zip is damaged: predictor.onnx does not match"),
        ({"card.md": None}, {}, "lacks card.md"),
        ({"manifest.json": None}, {}, "not a packed solvplug model"),
        ({"card.md": bytes(3 << 20)}, {}, "unpacks to over 2 MB"),
        ({}, {"format_version": 99}, "upgrade solvplug"),
        ({}, {"calibration": {"dg_solv": {"half_width": 1}}}, "does not repeat its reference cases"),
        ({}, {"calibration": {"dg_solv": 1}}, "fails on its own reference cases"),
    ],
    ids=range(11),
)
def test_a_bad_pack_installs_nothing(packed, solvplug_cli, monkeypatch, members, fields, message):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2 << 20)
    outcome = solvplug_cli("models", "install", repack(packed, members, **fields))
    assert outcome.exit_code == 1 and message in outcome.stderr
    assert list(Path().iterdir()) == [Path("changed.zip")]


def test_members_that_the_manifest_does_not_list_stay_in_the_zip(packed, solvplug_cli, user_zoo, tmp_path):
    strays = {"../../escape": "x", str(tmp_path / "absolute"): "x", "extra.onnx": "x"}
    folder = Path(solvplug_cli("models", "install", repack(packed, strays)).stdout.strip())
    expected = {folder / name for name in ("manifest.json", *read_manifest(folder).files)}
    assert files_under(tmp_path).keys() == expected | {tmp_path / "changed.zip"}


@pytest.mark.parametrize(("keep", "message"), [(0, "not a packed"), (500, "cut short"), (-5, "cut short")])
def test_a_cut_off_pack_is_refused(packed, solvplug_cli, keep, message):
    Path("cut.dat").write_bytes(packed.read_bytes()[:keep])
    assert message in solvplug_cli("models", "install", "cut.dat").stderr


def test_a_full_disk_leaves_no_part_of_the_model(packed, solvplug_cli, user_zoo, monkeypatch):
    def copy(source, target):
        if source.suffix == ".onnx":
            raise OSError(28, "No space left on device")
        target.write_bytes(source.read_bytes())

    monkeypatch.setattr(install.shutil, "copyfile", copy)
    assert "No space left" in solvplug_cli("models", "install", packed).stderr
    assert files_under(user_zoo) == {}
