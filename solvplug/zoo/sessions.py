"""onnxruntime sessions that keep to their share of the cores."""

from pathlib import Path
from typing import TypeAlias

import onnxruntime

from solvplug.errors import SolvplugError

Session: TypeAlias = onnxruntime.InferenceSession


def open_session(path: Path | bytes, threads: int = 1) -> Session:
    """Open a graph from its file, or from its serialised bytes."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    options.log_severity_level = 4  # failures are raised, so a log would only repeat them
    options.enable_mem_pattern = False  # a plan for each shape of input, and shapes seldom recur
    # Idle threads would otherwise spin while Python reads the next chunk.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return Session(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base class
        name = "the model's graph" if isinstance(path, bytes) else path
        raise SolvplugError(f"onnxruntime cannot load {name}: {error}") from None
