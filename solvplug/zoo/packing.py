"""A model as one file: a zip of its folder's files."""

import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from solvplug.errors import SolvplugError
from solvplug.formats.destination import PathLike, open_destination, reporting_write_errors
from solvplug.zoo.archives import MEGABYTE, open_archive
from solvplug.zoo.checksums import verify_files
from solvplug.zoo.manifest import MANIFEST_FILE, Manifest, parse_manifest, read_manifest

PACK_ENDING = ".solvplug"
MAX_MANIFEST_BYTES = 16 * MEGABYTE
_A_PACK = (
    "a packed solvplug model, as `solvplug models pack` makes"
    " (a chemprop file goes through `solvplug models import-chemprop` first)"
)


def pack(folder: Path, output: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """The same model always gives the same bytes. Neither its files nor `inputs` are written over."""
    manifest = read_manifest(folder)
    verify_files(folder, manifest)
    paths = [folder / name for name in (MANIFEST_FILE, *manifest.files)]
    with (
        open_destination(output, [*paths, *inputs]) as stream,
        reporting_write_errors(output),
        zipfile.ZipFile(stream, "w") as archive,
    ):
        for path in paths:
            member = zipfile.ZipInfo(path.name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, path.read_bytes(), zipfile.ZIP_DEFLATED)


def is_pack(path: Path) -> bool:
    try:
        with open_archive(path, _A_PACK) as archive:
            return MANIFEST_FILE in archive.names
    except SolvplugError:
        return False


def unpack(path: Path, folder: Path) -> Manifest:
    """Write into `folder` only the plainly named files that the manifest lists, and check them."""
    with open_archive(path, _A_PACK) as archive:
        if MANIFEST_FILE not in archive.names:
            raise SolvplugError(f"{path} is not {_A_PACK}")
        content = archive.read(MANIFEST_FILE, MAX_MANIFEST_BYTES)
        manifest = parse_manifest(content, f"{MANIFEST_FILE} in {path}")
        with reporting_write_errors(folder):
            (folder / MANIFEST_FILE).write_bytes(content)
            for name in manifest.files:
                (folder / name).write_bytes(archive.read(name))
    verify_files(folder, manifest, source=path)
    return manifest


def unpacked(path: Path) -> Path:
    """A temporary folder with the pack's files, which is removed when this process ends."""
    status = path.stat()
    return Path(_unpack_once(path, (status.st_ino, status.st_size, status.st_mtime_ns)).name)


@cache
def _unpack_once(path: Path, state: object) -> TemporaryDirectory[str]:
    folder = TemporaryDirectory(prefix="solvplug-")
    try:
        unpack(path, Path(folder.name))
    except SolvplugError:
        folder.cleanup()
        raise
    return folder


@contextmanager
def new_folder(target: Path) -> Iterator[Path]:
    """A draft folder that takes the name `target` in one step, and only if the block succeeds."""
    with reporting_write_errors(target):
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise SolvplugError(f"{target} already exists: remove it, or choose another folder")
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".draft-", dir=target.parent) as private:
            draft = Path(private, "model")  # with the usual permissions, which `private` lacks
            draft.mkdir()
            yield draft
            draft.rename(target)  # fails if another process has filled `target` since
