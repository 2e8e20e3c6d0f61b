"""Files that are not sound chemprop models are refused, with nothing in them run."""

import argparse
import os
import pickle
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.chemprop_parity.kinds import REFUSED
from solvplug.chemprop import torchfile
from solvplug.chemprop.checkpoint import read_network
from solvplug.chemprop.graphs import encoder_graph, predictor_graph
from solvplug.chemprop.pickles import read_pickle
from solvplug.errors import SolvplugError
from solvplug.zoo import archives

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 80)),
    suppress_health_check=list(HealthCheck),
)
edits = st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.integers(0, 255)), min_size=1, max_size=3)


def refusal(path):
    with pytest.raises(SolvplugError) as caught:
        read_network(Path(path))
    assert str(path) in str(caught.value)
    return str(caught.value).replace(str(path), "")


class Calls:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


@pytest.mark.parametrize("name", REFUSED)
def test_a_kind_that_is_not_converted_is_named_with_the_way_forward(name):
    message = refusal(f"{name}/model_0/best.pt")
    assert REFUSED[name][1] in message and "chemprop predict" in message


def test_version_1_files_point_to_chemprops_converter(rewrite):
    content = pickle.dumps({"args": argparse.Namespace(depth=3), "state_dict": {}}, 2)
    assert "chemprop convert" in refusal(rewrite(lambda _: content))
    Path("old.pt").write_bytes(pickle.dumps(0x1950A86A20F9469CFC6C, 2) + content)
    assert "chemprop convert" in refusal("old.pt")


@pytest.mark.parametrize("protocol", [2, 4])
@pytest.mark.parametrize(
    "call", [Calls(os.mkdir, "ran"), Calls(exec, "open('ran', 'w').close()")], ids=["mkdir", "exec"]
)
def test_a_pickle_that_names_a_callable_is_refused_and_not_run(rewrite, solvplug_cli, call, protocol):
    content = pickle.dumps({"hyper_parameters": call}, protocol)
    file = rewrite(lambda _: content)
    for arguments in (
        ["predict", "-i", "queries.csv", "--model-paths"],
        ["models", "import-chemprop", "-o", "m"],
    ):
        outcome = solvplug_cli(*arguments, file)
        assert outcome.exit_code == 1 and f".{call.call[0].__name__}'" in outcome.stderr
    assert not Path("ran").exists()
    pickle.loads(content)  # which shows that the check above can fail
    assert Path("ran").exists()


def test_a_callable_beside_a_sound_model_is_refused(rewrite):
    file = rewrite(
        lambda content: content[:-1] + b"X\x01\x00\x00\x00kcos\nmkdir\nX\x03\x00\x00\x00ran\x85Rs."
    )
    assert "'os.mkdir'" in refusal(file)
    assert not Path("ran").exists()


def test_foreign_files_are_refused(rewrite):
    Path("empty.pt").touch()
    Path("plain.pt").write_bytes(pickle.dumps({"a": 1}))
    for name in ("empty.pt", "plain.pt", "train.csv"):
        assert "not a chemprop model" in refusal(name)
    np.savez("arrays.npz", np.zeros(3))
    assert "not a chemprop model" in refusal("arrays.npz")
    assert "not a whole chemprop 2 model" in refusal(rewrite(lambda _: pickle.dumps({"weight": 1.0}, 2)))


def test_cut_off_files_are_refused(rewrite):
    whole = Path("default/model_0/best.pt").read_bytes()
    for size in (10, len(whole) // 2, len(whole) - 1):
        Path("cut.pt").write_bytes(whole[:size])
        assert "cut short" in refusal("cut.pt")
    assert "damaged" in refusal(rewrite(lambda content: content[:-100]))
    every_tensor = tuple("0123456789")
    assert "larger than its data" in refusal(rewrite(lambda content: content[:-4], ending=every_tensor))
    assert "NaN" in refusal(rewrite(lambda content: b"\xff" * len(content), ending=every_tensor))


def test_oversized_files_are_refused(rewrite, monkeypatch):
    assert "too large" in refusal(rewrite(lambda content: content + bytes(torchfile.MAX_PICKLE_BYTES)))
    file = Path("default/model_0/best.pt")
    with zipfile.ZipFile(file) as archive:
        size = sum(member.file_size for member in archive.infolist())
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", size)
    assert read_network(file).tasks == 1
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", size - 1)
    assert "too large" in refusal(file)


@pytest.mark.parametrize(
    "content",
    [
        b"\x80\x02Nr\xff\xff\xff\x7f.",
        b"\x80\x02})" + b"\x85" * 100_000 + b"Ns.",
        b"\x80\x02})q\x00" + b"h\x00\x86q\x00" * 200 + b"Ns.",
        b"\x80\x04\x8e" + b"\xff" * 6 + b"\x00\x00.",
    ],
    ids=["huge memo", "deep key", "doubling key", "huge length"],
)
def test_small_pickles_that_would_exhaust_an_unpickler_are_refused(rewrite, content):
    assert refusal(rewrite(lambda _: content)).startswith((" is damaged", " is a PyTorch file"))


def edited(content, changes):
    content = bytearray(content)
    for place, byte in changes:
        content[int(place * len(content))] = byte
    return bytes(content)


def convert_or_refuse(path):
    """Any other exception fails the test."""
    with suppress(SolvplugError):
        network = read_network(path)
        assert encoder_graph([network], 0) and predictor_graph([network])


@seeded
@given(edits, st.sampled_from(["shared-with-temperature", "atom-messages", "attentive"]))
def test_a_changed_pickle_is_converted_or_refused(rewrite, changes, name):
    convert_or_refuse(rewrite(lambda content: edited(content, changes), f"{name}/model_0/best.pt"))


@seeded
@given(edits)
def test_a_changed_zip_gives_the_same_model_or_is_refused(changes):
    file = Path("default/model_0/best.pt")
    Path("changed.pt").write_bytes(edited(file.read_bytes(), changes))
    with suppress(SolvplugError):
        found, original = [read_network(Path("changed.pt"))], [read_network(file)]
        assert (encoder_graph(found, 0), predictor_graph(found)) == (
            encoder_graph(original, 0),
            predictor_graph(original),
        )


plain_data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@seeded
@given(plain_data, st.sampled_from([2, 4, 5]))
def test_plain_data_is_read_as_pickle_reads_it(value, protocol):
    assert read_pickle(pickle.dumps(value, protocol)) == (value, [])
