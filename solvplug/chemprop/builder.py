"""A small way to write ONNX graphs by hand."""

from collections.abc import Sequence
from typing import Any

import numpy as np

Tensor = str  # its name in the graph
Shape = Sequence[int | str]


class Builder:
    """Operands are tensors, arrays or numbers. Python floats become float32, and lists int64."""

    def __init__(self) -> None:
        import onnx  # only now, so that a file is refused without the wait

        self._onnx = onnx
        self._graph = onnx.GraphProto(name="chemprop")
        self._constants: dict[int, tuple[Tensor, Any]] = {}

    def input(self, name: str, kind: type, shape: Shape, meaning: str) -> Tensor:
        self._graph.input.append(self._declare(name, kind, shape, meaning))
        return name

    def output(self, name: str, tensor: Tensor, shape: Shape, meaning: str) -> None:
        self._graph.node.append(self._onnx.helper.make_node("Identity", [tensor], [name]))
        self._graph.output.append(self._declare(name, np.float32, shape, meaning))

    def __call__(self, operator: str, *operands: Any, **attributes: Any) -> Tensor:
        names = [operand if isinstance(operand, str) else self._constant(operand) for operand in operands]
        result = f"t{len(self._graph.node)}"
        self._graph.node.append(self._onnx.helper.make_node(operator, names, [result], **attributes))
        return result

    def finish(self) -> bytes:
        from solvplug.zoo.graphs import IR_VERSION, OPSET

        helper = self._onnx.helper
        opsets = [helper.make_opsetid("", OPSET)]
        return helper.make_model(self._graph, opset_imports=opsets, ir_version=IR_VERSION).SerializeToString()

    def _constant(self, value: Any) -> Tensor:
        """An array that is used at every depth is stored once."""
        if id(value) not in self._constants:
            name = f"c{len(self._constants)}"
            array = np.asarray(value, np.int64 if isinstance(value, list) else np.float32)
            self._graph.initializer.append(self._onnx.numpy_helper.from_array(array, name))
            self._constants[id(value)] = name, value  # held, so that its id is not given out again
        return self._constants[id(value)][0]

    def _declare(self, name: str, kind: type, shape: Shape, meaning: str) -> Any:
        helper = self._onnx.helper
        return helper.make_tensor_value_info(
            name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), shape, meaning
        )
