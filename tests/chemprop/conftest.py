"""`data` holds tiny models and chemprop's own predictions, from `python -m benchmarks.chemprop_parity`."""

import shutil
import zipfile
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_a_copy_of_the_data(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path / "data")


@pytest.fixture
def rewrite():
    """Copy a model file to `changed.pt`, passing the members that end in `ending` through `change`."""

    def copy(change, source="default/model_0/best.pt", ending="/data.pkl"):
        with zipfile.ZipFile(source) as old, zipfile.ZipFile("changed.pt", "w") as new:
            for name in old.namelist():
                new.writestr(name, change(old.read(name)) if name.endswith(ending) else old.read(name))
        return Path("changed.pt")

    return copy
