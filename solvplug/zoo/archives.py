"""Reading zip files that can come from anyone: packed models and chemprop's."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from solvplug.errors import SolvplugError

MEGABYTE = 1 << 20
MAX_UNPACKED_BYTES = 1024 * MEGABYTE
# Everything that zipfile lets out for a damaged, encrypted or oddly compressed member.
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, RuntimeError, ValueError)


class Archive:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self.path, self._zip = path, archive
        self.names = archive.namelist()

    def read(self, name: str, limit: int = MAX_UNPACKED_BYTES) -> bytes:
        if name not in self.names:
            raise SolvplugError(f"{self.path} is damaged: it lacks {name}")
        member = self._zip.getinfo(name)
        if member.file_size > limit:
            raise SolvplugError(f"{self.path} is too large: {name} is over {limit // MEGABYTE} MB")
        # Only these two methods stop at the size that is asked for.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise SolvplugError(f"{self.path} is damaged: {name} is compressed by an unknown method")
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)
        except _ZIP_FAULTS as error:
            raise SolvplugError(f"{self.path} is damaged: cannot unpack {name} ({error})") from None


@contextmanager
def open_archive(path: Path, expected: str) -> Iterator[Archive]:
    """`expected` says what the file should be, for the message when it is no zip at all."""
    try:
        with path.open("rb") as file:
            starts_as_zip = file.read(2) == b"PK"
    except OSError as error:
        raise SolvplugError(f"cannot read {path}: {error.strerror}") from None
    if not starts_as_zip:
        raise SolvplugError(f"{path} is not {expected}")
    try:
        archive = zipfile.ZipFile(path)
    except _ZIP_FAULTS:
        raise SolvplugError(f"{path} is cut short or damaged: copy it again") from None
    with archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise SolvplugError(
                f"{path} is too large: it unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB"
            )
        yield Archive(path, archive)
