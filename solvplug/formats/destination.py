"""Where output goes: a file that is replaced only on success, or a stream."""

import os
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from solvplug.errors import SolvplugError

PathLike = str | os.PathLike[str]


@contextmanager
def reporting_write_errors(path: PathLike | None) -> Iterator[None]:
    """Name the file and the cause. A closed pipe stays a `BrokenPipeError`, for a quiet exit."""
    try:
        yield
    except OSError as error:
        if path is None:
            _abandon_standard_output()
        if isinstance(error, BrokenPipeError):
            raise
        raise SolvplugError(f"cannot write {path or 'standard output'}: {error.strerror or error}") from None


@contextmanager
def open_destination(path: PathLike | None, inputs: Iterable[PathLike] = ()) -> Iterator[IO[bytes]]:
    """A binary stream to `path`, or to standard output for None. None of `inputs` is ever written to."""
    refuse_inputs(path, inputs)
    if path is None:
        yield sys.stdout.buffer
        return
    with reporting_write_errors(path):
        target, in_place = _resolve(Path(path))
        draft = target if in_place else target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
        stream = draft.open("ab" if in_place else "xb")
    try:
        with reporting_write_errors(path):
            if not in_place and target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
        yield stream
        with reporting_write_errors(path):
            stream.flush()
            if not in_place:
                os.fsync(stream.fileno())
                stream.close()
                draft.replace(target)
    finally:
        with suppress(OSError):
            stream.close()
        if not in_place:
            draft.unlink(missing_ok=True)


def refuse_inputs(path: PathLike | None, inputs: Iterable[PathLike]) -> None:
    """Stop if the output is one of the inputs, under any name or through redirection."""
    output = _identity(sys.stdout if path is None else path)
    for source in inputs:
        if output and output == _identity(sys.stdin if source == "-" else source):
            raise SolvplugError(f"{path or 'standard output'} is also an input: write to another file")


def _identity(file: PathLike | IO[str]) -> tuple[int, int] | None:
    try:
        status = Path(file).stat() if isinstance(file, str | os.PathLike) else os.fstat(file.fileno())
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _resolve(path: Path) -> tuple[Path, bool]:
    """The file behind any link, and whether it is a device or a pipe, which cannot be replaced."""
    if not path.exists():
        return path.resolve(), False
    if not path.is_file() or str(path).startswith(("/dev/std", "/dev/fd/")):
        return path, True
    if not os.access(path, os.W_OK):
        raise PermissionError(0, "it is read-only")
    return path.resolve(), False


def _abandon_standard_output() -> None:
    """Python would try to flush it again on exit, and print a second error."""
    with suppress(OSError, ValueError), Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
