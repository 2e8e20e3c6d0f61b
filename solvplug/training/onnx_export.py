"""Export to ONNX, and the gates that every exported graph passes."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike

from solvplug.errors import SolvplugError
from solvplug.zoo.graphs import IR_VERSION, check_portable

OPSET = 17
# What tf2onnx makes of a segment sum or a masked recurrent layer.
SLOW_OPERATORS = {"ScatterND", "Unique", "Loop"}


def convert(function: Callable[..., Any], signature: Sequence[Any]) -> onnx.ModelProto:
    """Trace a TensorFlow function on named `tf.TensorSpec`s. Return a dict from it to name the outputs."""
    import tensorflow as tf
    import tf2onnx

    traced = tf.function(function, input_signature=signature)
    graph, _ = tf2onnx.convert.from_function(traced, input_signature=signature, opset=OPSET)
    return graph


def save(graph: onnx.ModelProto, path: Path) -> None:
    """Write a graph that any onnxruntime runs exactly, or refuse."""
    graph.ir_version = IR_VERSION
    check_portable(graph, path.name)
    if slow := sorted(SLOW_OPERATORS & {node.op_type for node in graph.graph.node}):
        raise SolvplugError(f"{path.name} was traced into slow operators: {', '.join(slow)}")
    onnx.checker.check_model(graph)
    onnx.save(graph, path)


def require_agreement(source: ArrayLike, exported: ArrayLike, tolerance: float = 1e-3) -> float:
    """The largest difference between a model and its export, which must be within `tolerance`."""
    source, exported = np.asarray(source), np.asarray(exported)
    if source.shape != exported.shape:
        raise SolvplugError(f"the ONNX export gives shape {exported.shape} in place of {source.shape}")
    difference = float(np.abs(source - exported).max())
    if not difference <= tolerance:  # NaN fails too
        raise SolvplugError(f"the ONNX export differs from its source by {difference:.2g} (over {tolerance})")
    return difference
