"""A short way to write an ONNX graph node by node."""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from solvplug.training.onnx_export import OPSET

Tensor = str


class GraphBuilder:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._weights: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> Tensor:
        """Add a node and name its output. An input that is not a tensor's name becomes a constant."""
        names = [item if isinstance(item, str) else self.constant(item) for item in inputs]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, value: Any) -> Tensor:
        self._weights.append(numpy_helper.from_array(np.asarray(value), f"weight{len(self._weights)}"))
        return self._weights[-1].name

    def cast(self, value: Any, dtype: type) -> Tensor:
        return self("Cast", value, to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def finish(self, source: Tensor, columns: list[str], outputs: dict[str, tuple[Tensor, str]]) -> Any:
        """A graph from the table `source` to `outputs` (name -> tensor and meaning), all float64."""
        self._nodes += [helper.make_node("Identity", [item[0]], [name]) for name, item in outputs.items()]
        double = onnx.TensorProto.DOUBLE
        graph = helper.make_graph(
            self._nodes,
            "cspr",
            [helper.make_tensor_value_info(source, double, ["rows", len(columns)], ", ".join(columns))],
            [
                helper.make_tensor_value_info(name, double, ["rows"], item[1])
                for name, item in outputs.items()
            ],
            self._weights,
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)])
