"""Write the network as ONNX graphs whose weights keep their names, and read them back."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import tensorflow as tf
from onnx import numpy_helper

from solvplug.chem.structure import standardise
from solvplug.training.dataset import OCTANOL
from solvplug.training.joint.familiarity import know_solutes, know_solvents
from solvplug.training.joint.features import SIGNATURE, Features, featurise
from solvplug.training.joint.heads import INPUTS, SOLUTE_WIDTHS, SOLVENT_WIDTHS, Heads, Outputs
from solvplug.training.joint.network import Network, Shape
from solvplug.training.joint.packing import build_library
from solvplug.training.onnx_export import convert, save

Weights = Mapping[str, np.ndarray]

_MARK = "weight"  # the doc string of an initialiser that is ours, not one of the converter's constants
_ROW_SHAPES = {
    "solute": [sum(SOLUTE_WIDTHS)],
    "solvent": [sum(SOLVENT_WIDTHS)],
    "temperature_k": [],
    "mp_c": [],
}
_ROW_SHAPES["against"] = _ROW_SHAPES["solvent"]
_MEANINGS = {
    "atoms": "[molecules, heavy atoms, 3]: atomic number, hydrogens, formal charge; zeros are padding",
    "bonds": "[molecules, heavy atoms, heavy atoms]: 0 for none, the order, or 4 for aromatic",
    "rings": "[molecules, rings (at least 1), heavy atoms]: 1 where the atom is in the ring",
    "vector": "[molecules, width]: the input of the property graphs",
    "atom_energy": "[molecules, heavy atoms, 32]: the free energy is minus the sum of all inner products",
    "solute": "[rows, width]: vectors from solute.onnx",
    "solvent": "[rows, width]: vectors from solvent.onnx",
    "against": "[rows, width]: vectors from solvent.onnx, for the phase in the denominator",
    "temperature_k": "[rows]: kelvin",
    "mp_c": "[rows]: the measured melting point in degrees Celsius, or NaN",
    "estimate": "[rows, 3]: the prediction, and the low and high ends of its 90% interval",
    "doubt": "[rows, 2]: strangeness, and atoms of a rare kind; the row is extrapolated if either is above 0",
    "evidence": "[rows, any]: what sets the interval's width; used for calibration",
}


class _Dense(NamedTuple):
    """Meets `network.Graphs`, one molecule to a row. Matrix products are exact on any number of threads."""

    features: Features
    values: tf.Tensor
    size: tf.Tensor

    @classmethod
    def of(cls, atoms: tf.Tensor, bonds: tf.Tensor, rings: tf.Tensor) -> "_Dense":
        features = featurise(atoms, bonds, rings)
        return cls(features, features.values, tf.reduce_sum(features.present, 1))

    def from_neighbours(self, atoms: tf.Tensor) -> tf.Tensor:
        return self.features.adjacency @ atoms

    def total(self, atoms: tf.Tensor) -> tf.Tensor:
        return tf.squeeze(tf.matmul(self.features.present, atoms, transpose_a=True), 1)

    def to_atoms(self, molecules: tf.Tensor) -> tf.Tensor:
        return tf.expand_dims(molecules, 1)


def export(folder: Path, shape: Shape, weights: Weights) -> None:
    """`weights` holds the network's, the familiarity tables and the calibration, as `read_weights` gives."""
    octanol = build_library([standardise(OCTANOL).mol]).pack_all()
    energy = Network(shape, weights).encode_solvents(octanol)[0].energy[0].numpy()
    weights = {**weights, "octanol_energy": energy}
    folder.mkdir(parents=True, exist_ok=True)
    save(_convert(_solute_graph, SIGNATURE, shape, weights), folder / "solute.onnx")
    save(_convert(_solvent_graph, SIGNATURE, shape, weights), folder / "solvent.onnx")
    for target, names in INPUTS.items():

        def head(network: Network, *inputs: tf.Tensor, target: str = target) -> Outputs:
            return getattr(Heads(network, network.variables), target)(*inputs)

        signature = [tf.TensorSpec([None, *_ROW_SHAPES[name]], tf.float32, name) for name in names]
        save(_convert(head, signature, shape, weights), folder / f"{target}.onnx")


def read_weights(folder: Path) -> dict[str, np.ndarray]:
    tensors = (tensor for path in folder.glob("*.onnx") for tensor in onnx.load(path).graph.initializer)
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in tensors if tensor.doc_string == _MARK}


def replace_weights(path: Path, weights: Weights) -> None:
    """Change some weights of one exported graph, which is far quicker than exporting again."""
    graph = onnx.load(path)
    for tensor in graph.graph.initializer:
        if tensor.name in weights:
            tensor.CopyFrom(_initialiser(tensor.name, weights[tensor.name]))
    save(graph, path)


def _solute_graph(network: Network, *inputs: tf.Tensor) -> Outputs:
    graphs = _Dense.of(*inputs)
    terms, atom_energy, _ = network.encode_solutes(graphs)
    known = know_solutes(graphs.features, graphs.size, network.variables)
    return {"vector": tf.concat([*terms, *known], -1), "atom_energy": atom_energy * graphs.features.present}


def _solvent_graph(network: Network, *inputs: tf.Tensor) -> Outputs:
    graphs = _Dense.of(*inputs)
    terms, atom_energy = network.encode_solvents(graphs)
    vector = tf.concat([*terms, *know_solvents(graphs.features, network.variables)], -1)
    return {"vector": vector, "atom_energy": atom_energy * graphs.features.present}


def _convert(
    function: Callable[..., Outputs], signature: Sequence[tf.TensorSpec], shape: Shape, weights: Weights
) -> onnx.ModelProto:
    """The converter renames and merges constants, so weights go through it as inputs."""
    names, network = sorted(weights), Network(shape)

    def with_weights(*tensors: tf.Tensor) -> Outputs:
        network.variables = dict(zip(names, tensors[len(signature) :], strict=True))
        return function(network, *tensors[: len(signature)])

    specs = [tf.TensorSpec(weights[name].shape, weights[name].dtype, name) for name in names]
    model = convert(with_weights, [*signature, *specs])
    graph = model.graph
    used = {name for node in graph.node for name in node.input}
    graph.initializer.extend(_initialiser(name, weights[name]) for name in names if name in used)
    inputs = [value for value in graph.input if value.name not in weights]
    graph.ClearField("input")
    graph.input.extend(inputs)
    for value in (*graph.input, *graph.output):
        value.doc_string = _MEANINGS[value.name]
        for size in value.type.tensor_type.shape.dim:
            if size.HasField("dim_param"):
                size.Clear()  # the converter's names for sizes mean nothing
    return model


def _initialiser(name: str, array: np.ndarray) -> onnx.TensorProto:
    tensor = numpy_helper.from_array(array, name)
    tensor.doc_string = _MARK
    return tensor
