import pytest

from solvplug.tasks import predict
from tests.toy_model import ToyModel


@pytest.fixture
def toy(monkeypatch):
    """Make every command load the toy model."""
    model = ToyModel()
    monkeypatch.setattr(predict, "find_model", lambda reference: reference)
    monkeypatch.setattr(predict, "load_model", lambda folder: model)
    return model


@pytest.fixture
def table(tmp_path):
    def write(text, name="input.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write
