"""The SHA-256 of each of a model's files."""

import hashlib
from pathlib import Path

from solvplug.errors import SolvplugError
from solvplug.zoo.manifest import MANIFEST_FILE, PLAIN_NAME, Manifest


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksums(folder: Path) -> dict[str, str]:
    files = (path for path in sorted(folder.iterdir()) if path.is_file() and PLAIN_NAME.fullmatch(path.name))
    return {path.name: sha256(path) for path in files if path.name != MANIFEST_FILE}


def verify_files(folder: Path, manifest: Manifest, source: object = None) -> None:
    """`source` stands for the folder in messages, when that is only a temporary copy."""
    model = f"model {manifest.label} in {source or folder}"
    for name, expected in manifest.files.items():
        try:
            intact = sha256(folder / name) == expected
        except OSError as error:
            raise SolvplugError(f"{model} is damaged: cannot read {name} ({error.strerror})") from None
        if not intact:
            raise SolvplugError(f"{model} is damaged: {name} does not match its checksum")
    for graph in folder.glob("[!.]*.onnx"):
        if graph.name not in manifest.files:
            raise SolvplugError(f"{model} is damaged: {MANIFEST_FILE} has no checksum for {graph.name}")
