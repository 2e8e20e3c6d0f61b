"""Export to ONNX, and the gates that every exported graph passes."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike

from solvplug.errors import SolvplugError

OPSET = 17
IR_VERSION = 8
STANDARD_DOMAINS = {"", "ai.onnx", "ai.onnx.ml"}
# Scattering with a reduction races between onnxruntime's threads; the others are slow signs of a bad trace.
BANNED_OPERATORS = {"ScatterND", "ScatterElements", "Unique", "Loop", "Scan"}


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
    for node in _nodes(graph.graph):
        if node.op_type in BANNED_OPERATORS or node.domain not in STANDARD_DOMAINS:
            raise SolvplugError(f"{path.name} uses the operator {node.op_type}, which zoo models must not")
    for opset in graph.opset_import:
        if opset.domain in ("", "ai.onnx") and opset.version > OPSET:
            raise SolvplugError(f"{path.name} has opset {opset.version}; zoo models use {OPSET}")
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


def _nodes(graph: onnx.GraphProto) -> Iterator[onnx.NodeProto]:
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from _nodes(attribute.g)
