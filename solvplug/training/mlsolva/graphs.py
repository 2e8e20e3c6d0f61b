"""An encoder as an ONNX graph for any number of molecules of one size."""

import numpy as np
import onnx
import tensorflow as tf
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from solvplug.training.mlsolva.network import Weights, gcn
from solvplug.training.onnx_export import OPSET, convert

_TOKENS = "each atom's position in the manifest's featuriser.tokens"


def encoder_graph(encoder: str, weights: Weights, table: NDArray[np.float32]) -> onnx.ModelProto:
    shape = ["molecules", "atoms"]
    if encoder == "gcn":
        model, width = _gcn_graph(weights, table), len(weights["layers"][0]["bias"])
        inputs = [
            helper.make_tensor_value_info("tokens", TensorProto.INT32, shape, _TOKENS),
            helper.make_tensor_value_info(
                "bonds", TensorProto.INT32, [*shape, "atoms"], "1 for a bond, else 0"
            ),
        ]
    else:
        model, width = _bilm_graph(weights, table), weights["layers"][0]["context"].shape[1]
        meaning = f"{_TOKENS}, in the order of RDKit's canonical SMILES without stereochemistry; no padding"
        inputs = [helper.make_tensor_value_info("tokens", TensorProto.INT32, shape, meaning)]
    meaning = "the free energy in kcal/mol is minus the sum of all solute-solvent inner products"
    del model.graph.input[:], model.graph.output[:]
    model.graph.input.extend(inputs)
    model.graph.output.append(
        helper.make_tensor_value_info("vectors", TensorProto.FLOAT, [*shape, width], meaning)
    )
    return model


def _gcn_graph(weights: Weights, table: NDArray[np.float32]) -> onnx.ModelProto:
    signature = [tf.TensorSpec([None] * 2, tf.int32, "tokens"), tf.TensorSpec([None] * 3, tf.int32, "bonds")]
    return convert(lambda tokens, bonds: {"vectors": gcn(weights, table, tokens, bonds)}, signature)


def _bilm_graph(weights: Weights, table: NDArray[np.float32]) -> onnx.ModelProto:
    """Built from the weights with ONNX's own LSTM operator, since tf2onnx would make a Loop."""
    constants = {"table": table, "axis": np.array([1])}
    nodes = [
        helper.make_node("Transpose", ["tokens"], ["sequence"], perm=[1, 0]),
        helper.make_node("Gather", ["table", "sequence"], ["embedded"]),
    ]
    terms = []
    for side, direction in enumerate(("forward", "reverse")):
        source = "embedded"
        for number, layer in enumerate(weights["layers"]):
            name, bias = f"{direction}{number}", layer["bias"][side]
            parameters = {
                f"{name}.W": layer["own"][side].T[None],
                f"{name}.R": layer["context"][side].T[None],
                f"{name}.B": np.concatenate([bias, np.zeros_like(bias)], axis=1),
            }
            constants |= parameters | {f"{name}.mix": np.array(weights["mix"][number])}
            lstm = {"direction": direction, "hidden_size": bias.shape[1] // 4}
            nodes += [
                helper.make_node("LSTM", [source, *parameters], [f"{name}.Y"], **lstm),
                helper.make_node("Squeeze", [f"{name}.Y", "axis"], [name]),
                helper.make_node("Mul", [name, f"{name}.mix"], [f"{name}.term"]),
            ]
            source = name
            terms.append(f"{name}.term")
    nodes += [
        helper.make_node("Sum", terms, ["total"]),
        helper.make_node("Transpose", ["total"], ["vectors"], perm=[1, 0, 2]),
    ]
    initializers = [numpy_helper.from_array(array, name) for name, array in constants.items()]
    graph = helper.make_graph(nodes, "bilm", [], [], initializers)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)])
