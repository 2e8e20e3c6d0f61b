import json
from pathlib import Path

import pytest

from solvplug.zoo import catalog, packing

FROZEN = Path(__file__).parent / "format-1"


@pytest.fixture(autouse=True)
def user_zoo(tmp_path, monkeypatch):
    """An empty zoo in place of the developer's own, and a scratch working folder."""
    monkeypatch.setattr(catalog.click, "get_app_dir", lambda name: str(tmp_path / "home"))
    monkeypatch.delenv("SOLVPLUG_ZOO", raising=False)
    monkeypatch.chdir(tmp_path)
    return catalog.user_zoo()


@pytest.fixture
def packed():
    return FROZEN / "frozen-chemprop-1.solvplug"


@pytest.fixture
def make_model(packed):
    """A model folder with some fields of its manifest changed."""

    def make(folder, **fields):
        folder = Path(folder)
        folder.mkdir(parents=True)
        packing.unpack(packed, folder)
        manifest = folder / "manifest.json"
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"name": "tiny"} | fields))
        return folder

    return make
