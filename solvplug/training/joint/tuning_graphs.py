"""Reading a layer's input from an exported graph, and giving the free energy weights of its own."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from rdkit.Chem import Mol

from solvplug.chem.graph import graph_batches
from solvplug.models.base import Floats
from solvplug.training.joint.heads import INPUTS
from solvplug.training.onnx_export import save
from solvplug.zoo.sessions import Session, open_session

ENERGY_LAYER = "solute_energy_out_kernel"
ENERGY_CORRECTION = "energy_correction"


def open_layer_input(path: Path, weight: str, threads: int) -> Session:
    """A session of an encoder with one more output, `features`: what the named weight is multiplied with."""
    model = onnx.load(path)
    model.graph.node.append(helper.make_node("Identity", [_input_of(model.graph, weight)], ["features"]))
    model.graph.output.append(helper.make_tensor_value_info("features", onnx.TensorProto.FLOAT, None))
    return open_session(model.SerializeToString(), threads)


def per_molecule(session: Session, output: str, molecules: Sequence[Mol]) -> Floats:
    """[molecules, width]. An output that has a row for each atom is summed over them."""
    order, parts = [], []
    for positions, tensors in graph_batches(molecules):
        (values,) = session.run([output], tensors)
        order += positions
        parts.append(values.reshape(len(positions), -1, values.shape[-1]).sum(axis=1, dtype=float))
    return np.concatenate(parts)[np.argsort(order)]


def add_energy_correction(folder: Path, correction: np.ndarray) -> None:
    """Add atoms · `correction` to the energy vectors, for the free energy and the atoms' shares alone.

    Solubility, log P and the melting point are made from the same vectors, and would move with them. So the
    correction travels in new last columns of `vector`, which those graphs cut off.
    """
    model = onnx.load(folder / "solute.onnx")
    graph, rank = model.graph, correction.shape[1]
    for earlier in (tensor for tensor in graph.initializer if tensor.name == ENERGY_CORRECTION):
        total = numpy_helper.to_array(earlier) + correction  # the base was itself tuned
        earlier.CopyFrom(numpy_helper.from_array(total.astype(np.float32), ENERGY_CORRECTION))
        save(model, folder / "solute.onnx")
        return
    graph.initializer.append(numpy_helper.from_array(correction.astype(np.float32), ENERGY_CORRECTION))
    for node in graph.node:
        for names in (node.input, node.output):
            names[:] = [f"base_{name}" if name in ("vector", "atom_energy") else name for name in names]
    graph.node.extend(
        [
            *_constants(zero=[0], one=[1], two=[2]),
            helper.make_node(
                "Slice", ["atoms", "tuning_zero", "tuning_one", "tuning_two"], ["tuning_number"]
            ),
            helper.make_node("Cast", ["tuning_number"], ["tuning_float"], to=onnx.TensorProto.FLOAT),
            helper.make_node("Sign", ["tuning_float"], ["tuning_present"]),
            helper.make_node("MatMul", [_input_of(graph, ENERGY_LAYER), ENERGY_CORRECTION], ["tuning_all"]),
            helper.make_node("Mul", ["tuning_all", "tuning_present"], ["tuning_atoms"]),
            helper.make_node("Add", ["base_atom_energy", "tuning_atoms"], ["atom_energy"]),
            helper.make_node("ReduceSum", ["tuning_atoms", "tuning_one"], ["tuning_total"], keepdims=0),
            helper.make_node("Concat", ["base_vector", "tuning_total"], ["vector"], axis=1),
        ]
    )
    _widen(graph.output, "vector", rank)
    save(model, folder / "solute.onnx")
    for target in INPUTS:
        _take_wider_solute(folder / f"{target}.onnx", rank, corrected=target == "dg_solv")


def _take_wider_solute(path: Path, rank: int, corrected: bool) -> None:
    model = onnx.load(path)
    width = _widen(model.graph.input, "solute", rank)
    nodes = [
        *_constants(widths=[width, rank]),
        helper.make_node("Split", ["solute", "tuning_widths"], ["tuning_base", "tuning_extra"], axis=1),
    ]
    if corrected:  # the energy is the vector's first columns
        nodes += _constants(padding=[0, 0, 0, width - rank])
        nodes.append(helper.make_node("Pad", ["tuning_extra", "tuning_padding"], ["tuning_padded"]))
        nodes.append(helper.make_node("Add", ["tuning_base", "tuning_padded"], ["tuning_sum"]))
    for node in model.graph.node:
        node.input[:] = [nodes[-1].output[0] if name == "solute" else name for name in node.input]
    for node in reversed(nodes):
        model.graph.node.insert(0, node)
    save(model, path)


def _widen(values: Sequence[onnx.ValueInfoProto], name: str, extra: int) -> int:
    size = next(value for value in values if value.name == name).type.tensor_type.shape.dim[1]
    width = size.dim_value
    if width:
        size.dim_value += extra
    return width


def _input_of(graph: onnx.GraphProto, weight: str) -> str:
    return next(node.input[0] for node in graph.node if weight in node.input[1:])


def _constants(**values: list[int]) -> list[onnx.NodeProto]:
    return [
        helper.make_node("Constant", [], [f"tuning_{name}"], value_ints=ints) for name, ints in values.items()
    ]
