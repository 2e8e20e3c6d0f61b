"""ONNX graphs for an ensemble of networks: an encoder for each molecule of a row, and one predictor.

Sums over neighbours gather from padded tables: onnxruntime's scatter sums are wrong on several threads.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solvplug.chemprop.activations import activate
from solvplug.chemprop.builder import Builder, Tensor
from solvplug.chemprop.network import Aggregation, Encoder, Linear, Network, Scaling
from solvplug.models.chemprop_features import MODES


class _Molecules(NamedTuple):
    atoms: Tensor
    edges: Tensor
    source: Tensor
    reverse: Tensor
    incoming: Tensor
    members: Tensor


def encoder_graph(networks: Sequence[Network], position: int) -> bytes:
    """From molecules to their vectors under every network, side by side."""
    g, mode = Builder(), MODES[networks[0].encoders[position].mode]
    molecules = _Molecules(
        g.input("atoms", np.float32, ["atoms", mode.atom_width], "chemprop's atom features"),
        g.input("edges", np.float32, ["edges", mode.bond_width], "its bond features, once in each direction"),
        g.input("source", np.int64, ["edges"], "the atom that each edge leaves"),
        g.input("reverse", np.int64, ["edges"], "the edge that runs the other way"),
        g.input("incoming", np.int64, ["atoms", "degree"], "the edges that reach each atom, padded with -1"),
        g.input("members", np.int64, ["molecules", "size"], "the atoms of each molecule, padded with -1"),
    )
    vectors = [
        _aggregate(
            g, _pass_messages(g, molecules, network.encoders[position]), molecules, network.aggregation
        )
        for network in networks
    ]
    shape = ("molecules", sum(_widths(networks, position)))
    g.output("vectors", g("Concat", *vectors, axis=1), shape, "each molecule's learned vector")
    return g.finish()


def predictor_graph(networks: Sequence[Network]) -> bytes:
    g, first = Builder(), networks[0]
    vectors = [_split_vectors(g, networks, position) for position in range(len(first.encoders))]
    descriptors = None
    if first.descriptors:
        descriptors = g.input("descriptors", np.float32, ["rows", first.descriptors], "not scaled")
    outputs = [
        _predict(g, network, own, descriptors) for network, *own in zip(networks, *vectors, strict=True)
    ]
    meanings = {"predictions": "by network and task, in the training data's units", "variances": "of those"}
    for (name, meaning), tensors in zip(meanings.items(), zip(*outputs, strict=True), strict=False):
        stacked = g("Concat", *(g("Unsqueeze", tensor, [1]) for tensor in tensors), axis=1)
        g.output(name, stacked, ("rows", len(networks), first.tasks), meaning)
    return g.finish()


def _widths(networks: Sequence[Network], position: int) -> list[int]:
    return [network.encoders[position].finish.outputs for network in networks]


def _split_vectors(g: Builder, networks: Sequence[Network], position: int) -> list[Tensor]:
    ends = np.cumsum(_widths(networks, position)).tolist()
    meaning = f"the encoder's vector for molecule {position + 1} of each row"
    vectors = g.input(f"vectors_{position}", np.float32, ["rows", ends[-1]], meaning)
    return [_columns(g, vectors, start, end) for start, end in zip([0, *ends], ends, strict=False)]


def _pass_messages(g: Builder, molecules: _Molecules, encoder: Encoder) -> Tensor:
    """[atoms, width]. In both kinds of message passing the hidden states are on the edges."""
    features = g("Gather", molecules.atoms, molecules.source)
    if not encoder.atom_messages:
        features = g("Concat", features, molecules.edges, axis=1)
    initial = _linear(g, features, encoder.start)
    hidden = activate(g, initial, encoder.activation)
    if encoder.activation.settings.get("inplace"):  # PyTorch then overwrites what the later steps add
        initial = hidden
    for _ in range(encoder.depth - 1):
        if encoder.undirected:
            hidden = g("Mul", g("Add", hidden, g("Gather", hidden, molecules.reverse)), 0.5)
        update = _message(g, molecules, hidden, encoder)
        hidden = activate(g, g("Add", initial, update), encoder.activation)
    received = g("Concat", molecules.atoms, _sum_rows(g, hidden, molecules.incoming), axis=1)
    return activate(g, _linear(g, received, encoder.finish), encoder.activation)


def _message(g: Builder, molecules: _Molecules, hidden: Tensor, encoder: Encoder) -> Tensor:
    if encoder.atom_messages:
        received = _sum_rows(g, g("Concat", hidden, molecules.edges, axis=1), molecules.incoming)
        return g("Gather", _linear(g, received, encoder.update), molecules.source)
    at_source = g("Gather", _sum_rows(g, hidden, molecules.incoming), molecules.source)
    return _linear(g, g("Sub", at_source, g("Gather", hidden, molecules.reverse)), encoder.update)


def _aggregate(g: Builder, atoms: Tensor, molecules: _Molecules, aggregation: Aggregation) -> Tensor:
    if aggregation.attention:
        weights = g("Exp", _linear(g, atoms, aggregation.attention))
        weighted = _sum_rows(g, g("Mul", atoms, weights), molecules.members)
        return g("Div", weighted, _sum_rows(g, weights, molecules.members))
    total = _sum_rows(g, atoms, molecules.members)
    if aggregation.name == "mean":
        present = g("Cast", g("GreaterOrEqual", molecules.members, [0]), to=1)  # 1 is float32
        return g("Div", total, g("ReduceSum", present, [1]))
    return g("Div", total, aggregation.norm)


def _predict(g: Builder, network: Network, vectors: list[Tensor], descriptors: Tensor | None) -> list[Tensor]:
    """The predictions and, for a mean-variance network, their variances."""
    x = g("Concat", *vectors, axis=1)
    if norm := network.batch_norm:
        x = g("Add", g("Mul", _standardise(g, x, norm.seen), norm.weight), norm.bias)
    if descriptors:
        x = g("Concat", x, _standardise(g, descriptors, network.descriptor_scaling), axis=1)
    x = _linear(g, x, network.layers[0])
    for activation, layer in zip(network.activations, network.layers[1:], strict=True):
        x = _linear(g, activate(g, x, activation), layer)
    if network.task == "classification":
        return [g("Sigmoid", x)]
    tasks = network.tasks
    scaling = network.output_scaling or Scaling(np.zeros(tasks, np.float32), np.ones(tasks, np.float32))
    mean = g("Add", g("Mul", _columns(g, x, 0, tasks), scaling.scale), scaling.mean)
    if network.task != "mve":
        return [mean]
    return [mean, g("Mul", g("Softplus", _columns(g, x, tasks, 2 * tasks)), scaling.scale**2)]


def _sum_rows(g: Builder, rows: Tensor, table: Tensor) -> Tensor:
    """For each line of `table`, the sum of the rows that it lists. Its -1 picks an added row of zeros."""
    return g("ReduceSum", g("Gather", g("Pad", rows, [0, 0, 1, 0]), table), [1], keepdims=0)


def _linear(g: Builder, x: Tensor, layer: Linear) -> Tensor:
    product = g("MatMul", x, layer.weight)
    return product if layer.bias is None else g("Add", product, layer.bias)


def _standardise(g: Builder, x: Tensor, scaling: Scaling | None) -> Tensor:
    return g("Div", g("Sub", x, scaling.mean), scaling.scale) if scaling else x


def _columns(g: Builder, x: Tensor, start: int, end: int) -> Tensor:
    return g("Slice", x, [start], [end], [1])
