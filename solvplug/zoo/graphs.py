"""What a zoo graph may hold, so that any onnxruntime runs it alike. Imports onnx: not for prediction."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx
from google.protobuf.message import DecodeError

from solvplug.errors import SolvplugError

OPSET = 18
IR_VERSION = 8
STANDARD_DOMAINS = ("", "ai.onnx", "ai.onnx.ml")


def read_graph(path: Path) -> onnx.ModelProto:
    try:
        return onnx.load_model_from_string(path.read_bytes())
    except DecodeError:
        raise SolvplugError(f"{path.name} is not an ONNX file") from None


def check_portable(model: onnx.ModelProto, name: str = "the graph") -> None:
    if problems := sorted(set(_problems(model))):
        raise SolvplugError(f"{name} cannot be in a zoo model: it has {'; '.join(problems)}")


def _problems(model: onnx.ModelProto) -> Iterator[str]:
    for opset in model.opset_import:
        if opset.domain in ("", "ai.onnx") and opset.version > OPSET:
            yield f"opset {opset.version}, above {OPSET}"
    for part in _parts(model):
        if isinstance(part, onnx.TensorProto) and part.data_location == onnx.TensorProto.EXTERNAL:
            yield "weights that are kept in another file"
        if not isinstance(part, onnx.NodeProto):
            continue
        if part.domain not in STANDARD_DOMAINS:
            yield f"the operator {part.domain}.{part.op_type}, which is not standard"
        reduces = any(item.name == "reduction" and item.s != b"none" for item in part.attribute)
        if part.op_type.startswith("Scatter") and reduces:
            yield f"{part.op_type} with a reduction, which gives wrong sums on several threads"


def _parts(message: Any) -> Iterator[Any]:
    """Every message inside a model, at any depth: loops and branches hold graphs of their own."""
    yield message
    for field in message.DESCRIPTOR.fields:
        if field.message_type is not None:
            value = getattr(message, field.name)
            if not hasattr(value, "DESCRIPTOR"):
                for item in value:
                    yield from _parts(item)
            elif message.HasField(field.name):
                yield from _parts(value)


def describe_tensors(model: onnx.ModelProto) -> dict[str, Any]:
    """The type and shape of each input and output. A name or null in a shape is a size that varies."""
    weights = {tensor.name for tensor in model.graph.initializer}
    return {
        "inputs": {item.name: _describe(item) for item in model.graph.input if item.name not in weights},
        "outputs": {item.name: _describe(item) for item in model.graph.output},
    }


def _describe(value: onnx.ValueInfoProto) -> dict[str, Any]:
    tensor = value.type.tensor_type
    described = {
        "type": str(onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)),
        "shape": [size.dim_param or size.dim_value or None for size in tensor.shape.dim],
    }
    return described | ({"meaning": value.doc_string} if value.doc_string else {})
