"""From a path or standard input to blocks of bytes and lines of text."""

import codecs
import gzip
import io
import os
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from solvplug.errors import SolvplugError
from solvplug.formats import limits

BLOCK_BYTES = 256 * 1024
# Unpacked before any row is given, or millions would be predicted before the limit is reached.
_PACKED_BYTES_ON_TRIAL = 192 * 1024


class FileFault(SolvplugError):
    """Something wrong with a file. `open_table` puts the file's name in front of the text."""


class Source(io.RawIOBase):
    """An open input, which counts the bytes taken from it."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._size = _regular_file_size(stream)
        self._taken = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._taken += len(data)
        return len(data)

    def fraction_read(self) -> float | None:
        return min(self._taken / self._size, 1.0) if self._size else None

    def blocks(self) -> Iterator[bytes]:
        """The content, unpacked if it is gzipped."""
        try:
            buffered = io.BufferedReader(self)
            is_packed = buffered.peek(2)[:2] == b"\x1f\x8b"
            stream = gzip.GzipFile(fileobj=buffered) if is_packed else buffered
            unpacked, held = 0, []
            while block := _read_block(stream):
                unpacked += len(block)
                if unpacked > max(limits.GZIP_RATIO_APPLIES_FROM, limits.GZIP_RATIO * self._taken):
                    raise FileFault(
                        f"it unpacks to more than {limits.GZIP_RATIO} times its size, which is the limit"
                    )
                held.append(block)
                if not is_packed or self._taken > _PACKED_BYTES_ON_TRIAL:
                    yield from held
                    held.clear()
            yield from held
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise FileFault(f"the gzip file is damaged or cut off ({error})") from None
        except OSError as error:
            raise FileFault(error.strerror or str(error)) from None


@contextmanager
def open_source(source: str | os.PathLike[str]) -> Iterator[Source]:
    try:
        opened = nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb")  # noqa: SIM115
    except OSError as error:
        raise FileFault(error.strerror or str(error)) from None
    with opened as stream:
        yield Source(stream)


def text_lines(blocks: Iterable[bytes]) -> Iterator[str]:
    """Lines without their ends, whichever system's ends they have."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished, count = "", 0
    for text in _decoded(blocks):
        lines = (unfinished + newlines.decode(text)).split("\n")
        if len(lines[0]) > limits.LINE_CHARACTERS:  # the others are shorter than a block
            raise FileFault(f"line {count + 1} is over the limit of {limits.LINE_CHARACTERS:,} characters")
        unfinished = lines.pop()
        if not count and lines:
            lines[0] = lines[0].removeprefix("\ufeff")
        count += len(lines)
        yield from lines
    if unfinished := unfinished.removeprefix("\ufeff"):
        yield unfinished


def _read_block(stream: io.BufferedIOBase) -> bytes:
    block = stream.read(BLOCK_BYTES)
    while block[-1:] > b"\x7f" and len(block) < 2 * BLOCK_BYTES and (more := stream.read(256)):
        block += more  # so that it does not end inside a character
    return block


def _decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    decoder = None
    try:
        for block in blocks:
            # ASCII reads the same in every encoding, so the first block that is not ASCII is the sample.
            if decoder is None and not block.isascii():
                decoder = codecs.getincrementaldecoder(_encoding(block))()
            yield decoder.decode(block) if decoder else block.decode()
        if decoder:
            yield decoder.decode(b"", final=True)
    except UnicodeError:
        raise FileFault("its text is cut off or mixes encodings; save it again as UTF-8") from None


def _encoding(block: bytes) -> str:
    from charset_normalizer import from_bytes

    # SMILES is not prose: when more than a character is scored for plausibility, "CCl₄" is misread.
    match = from_bytes(
        block,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
        threshold=100,
    ).best()
    if match is None:
        raise FileFault("it is not text in UTF-8, UTF-16 or Windows-1252")
    return match.encoding


def _regular_file_size(stream: IO[bytes]) -> int | None:
    try:
        status = os.fstat(stream.fileno())
    except OSError:
        return None
    return status.st_size if stat.S_ISREG(status.st_mode) else None
