"""Turn a folder of graphs into a zoo model, and prove that a model is whole."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from solvplug.errors import SolvplugError
from solvplug.zoo import graphs, reference
from solvplug.zoo.catalog import load_family
from solvplug.zoo.checksums import checksums, verify_files
from solvplug.zoo.manifest import (
    CARD_FILE,
    Manifest,
    Tensors,
    read_manifest,
    write_manifest,
)


def seal(
    folder: Path, manifest: Manifest, card_text: str, features: Sequence[Sequence[float]] | None = None
) -> Manifest:
    """Add the card, reference cases and manifest to a folder that holds the model's own files and no others.

    A model with `input_columns` passes a few typical rows of them as `features`.
    """
    tensors = {path.name: _checked_tensors(path) for path in sorted(folder.glob("*.onnx"))}
    (folder / CARD_FILE).write_bytes(card_text.encode())
    # Through the file and back, so that the cases come from the settings as a user's copy will read them.
    write_manifest(folder, replace(manifest, tensors=tensors, files=checksums(folder)))
    manifest = read_manifest(folder)
    reference.write_cases(folder, load_family(folder, manifest), reference.choose_cases(manifest, features))
    write_manifest(folder, replace(manifest, files=checksums(folder)))
    return read_manifest(folder)


def verify(folder: Path) -> int:
    """Check a model's graphs and checksums, and replay its reference cases. Returns the number of cases."""
    manifest = read_manifest(folder)
    verify_files(folder, manifest)
    for path in folder.glob("[!.]*.onnx"):
        _checked_tensors(path)
    model = load_family(folder, manifest)
    try:
        return reference.replay(folder, model)
    except SolvplugError:
        raise
    except Exception as error:  # a model from elsewhere can fail in any way, and that is the finding
        raise SolvplugError(f"model {manifest.label} fails on its own reference cases: {error!r}") from error


def _checked_tensors(path: Path) -> Tensors:
    graph = graphs.read_graph(path)
    graphs.check_portable(graph, path.name)
    return graphs.describe_tensors(graph)
