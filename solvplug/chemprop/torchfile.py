"""A file from `torch.save`: a zip with one pickle, and a member for the numbers of each tensor."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvplug.chemprop.pickles import PERSISTENT_ID, Call, read_pickle
from solvplug.errors import SolvplugError
from solvplug.zoo.archives import MAX_UNPACKED_BYTES, MEGABYTE, Archive, open_archive

Weights = NDArray[np.float32]

MAX_PICKLE_BYTES = 4 * MEGABYTE  # it holds no weights: a real one has some tens of kilobytes
VERSION_1 = (
    "a chemprop version 1 file: convert it with `chemprop convert -i OLD.pt -o NEW.pt`, and use the new file"
)
_BEFORE_ZIP = b"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46"  # how files began until PyTorch 1.6
_NUMBER_TYPES = {
    "FloatStorage": "<f4",
    "DoubleStorage": "<f8",
    "HalfStorage": "<f2",
    "BFloat16Storage": "<u2",
}
# What chemprop's files name. None of it is run; a file that names more is not one of chemprop's.
_EXPECTED = re.compile(
    r"(chemprop\.(nn|schedulers)|torch\.(nn|optim)|torchmetrics)\.[\w.]+"
    r"|torch\.(\w+Storage|Size|Tensor|device|b?float\d+|int\d+|_utils\._rebuild_\w+)"
    r"|lightning(_fabric)?\.[\w.]+\.AttributeDict|collections\.(OrderedDict|defaultdict)"
    r"|(__builtin__|builtins)\.(set|list|dict|int|long|getattr)|_codecs\.encode|argparse\.Namespace"
    r"|numpy\.(dtype|ndarray|_?core\.multiarray\.(scalar|_reconstruct))|pathlib\.(_local\.)?\w*Path"
)


class TorchFile:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._bytes_given = 0
        pickle = next((name for name in archive.names if re.fullmatch(r"[^/]*/data\.pkl", name)), None)
        if pickle is None:
            raise SolvplugError(f"{archive.path} is not a chemprop model file")
        self._folder = pickle.removesuffix("data.pkl")
        order = self._folder + "byteorder"
        if order in archive.names and archive.read(order) != b"little":
            raise SolvplugError(f"{archive.path} is big-endian: load and save it again on a usual computer")
        try:
            self.content, names = read_pickle(archive.read(pickle, MAX_PICKLE_BYTES))
        except ValueError as error:
            raise SolvplugError(f"{archive.path} is damaged: {str(error)[:200]}") from None
        if foreign := [name for name in map(str, names) if len(name) > 200 or not _EXPECTED.fullmatch(name)]:
            raise SolvplugError(
                f"{archive.path} is refused, and nothing in it was run: it names {foreign[0][:80]!r}, which"
                " is no part of a chemprop model. A model with classes of its own needs chemprop itself"
            )

    def tensor(self, value: Any) -> Weights:
        """The numbers of a pickled tensor. Raises ValueError if it is not a sound one."""
        if not isinstance(value, Call) or value.of.name != "_rebuild_tensor_v2":
            raise ValueError("a weight is not a plain tensor")
        storage, offset, shape, strides = value.arguments[:4]
        numbers = self._storage(storage)
        if len(shape) > 2 or any(
            type(number) is not int or number < 0 for number in (offset, *shape, *strides)
        ):
            raise ValueError("a tensor has an impossible shape")
        last = offset + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
        if last >= len(numbers) or not 0 < math.prod(shape) <= len(numbers):
            raise ValueError("a tensor is larger than its data")
        # Unlike as_strided, this constructor checks the bounds too.
        return np.ndarray(shape, np.float32, numbers, 4 * offset, [4 * stride for stride in strides]).copy()

    def _storage(self, storage: Any) -> Weights:
        if not isinstance(storage, Call) or storage.of != PERSISTENT_ID:
            raise ValueError("a tensor has no data")
        _, kind, key, *_ = storage.arguments
        if kind.name not in _NUMBER_TYPES:
            raise ValueError("its weights are not floating-point numbers")
        content = self._archive.read(self._folder + "data/" + key)
        self._bytes_given += len(content)  # many tensors may point at the same member
        if self._bytes_given > MAX_UNPACKED_BYTES:
            raise ValueError(f"its weights take over {MAX_UNPACKED_BYTES // MEGABYTE} MB")
        numbers = np.frombuffer(content, _NUMBER_TYPES[kind.name])
        if kind.name == "BFloat16Storage":  # the upper half of a float32
            return (numbers.astype(np.uint32) << 16).view(np.float32)
        return numbers.astype(np.float32)


@contextmanager
def open_torch_file(path: Path) -> Iterator[TorchFile]:
    if _start(path) == _BEFORE_ZIP:
        raise SolvplugError(f"{path} is in PyTorch's old format, so probably {VERSION_1}")
    with open_archive(path, "a chemprop model file") as archive:
        yield TorchFile(archive)


def _start(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(len(_BEFORE_ZIP))
    except OSError:
        return b""  # open_archive says why
