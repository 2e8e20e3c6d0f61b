"""The two encoders in TensorFlow, as functions of their weights. Equation numbers are the paper's."""

from typing import Any

import numpy as np
import tensorflow as tf

from solvplug.models.mlsolva_embedding import DIMENSIONS
from solvplug.training.mlsolva.packing import SLOTS, Lines

Tensor = Any
Weights = dict[str, Any]  # of one encoder: `layers`, each with `own`, `context` and `bias`, and their `mix`


def initial_weights(encoder: str, width: int, layers: int, random: np.random.Generator) -> Weights:
    """`own` acts on an atom's input. `context` acts on its neighbours (GCN) or on the state (LSTM)."""

    def layer(inputs: int, variance: float) -> Weights:
        if encoder == "gcn":
            own, context = random.normal(0, variance**0.5 / 2, (2, inputs, width))
            return {"own": own, "context": context, "bias": np.zeros(width)}
        return {  # forward and backward; the gates are in ONNX's order: input, output, forget, cell
            "own": random.normal(0, variance**0.5, (2, inputs, 4 * width)),
            "context": random.normal(0, width**-0.5 / 2, (2, width, 4 * width)),
            "bias": np.zeros((2, 1, 4 * width)),
        }

    stack = [layer(DIMENSIONS, 1.0), *(layer(width, 1 / width) for _ in range(layers - 1))]
    weights = {"layers": stack, "mix": np.full(layers, width**-0.5 / layers)}
    return tf.nest.map_structure(lambda array: array.astype(np.float32), weights)


def molecule_vectors(encoder: str, weights: Weights, table: Tensor, lines: Lines) -> Tensor:
    """[lines × SLOTS, width]: the sum of each molecule's atom vectors (5)."""
    if encoder == "gcn":
        atoms = gcn(weights, table, lines.tokens, lines.bonds)
    else:
        atoms = bilm(weights, table, lines.tokens, lines.slots)
    sums = tf.matmul(tf.one_hot(lines.slots, SLOTS), atoms, transpose_a=True)
    return tf.reshape(sums, [-1, atoms.shape[-1]])


def gcn(weights: Weights, table: Tensor, tokens: Tensor, bonds: Tensor) -> Tensor:
    """[lines, atoms, width]: skip-connected graph convolutions (10), and their weighted sum (8)."""
    bonds = tf.cast(bonds, tf.float32)
    scale = tf.math.rsqrt(tf.maximum(tf.reduce_sum(bonds, axis=2, keepdims=True), 1.0))
    bonds = scale * bonds * tf.transpose(scale, [0, 2, 1])
    state, total = None, 0.0
    for number, layer in enumerate(weights["layers"]):
        # The first layer's products are taken once for each kind of atom, not for each atom.
        own, context = (
            tf.gather(tf.matmul(table, layer[name]), tokens)
            if state is None
            else tf.matmul(state, layer[name])
            for name in ("own", "context")
        )
        state = tf.tanh(tf.matmul(bonds, context) + own + layer["bias"])
        total += weights["mix"][number] * state
    return total


def bilm(weights: Weights, table: Tensor, tokens: Tensor, slots: Tensor) -> Tensor:
    """[lines, atoms, width]: a forward and a backward stack of LSTMs (6), added (7) and weighted (8)."""
    tokens, slots = (tf.stack([tf.transpose(x), tf.transpose(x)[::-1]], axis=1) for x in (tokens, slots))
    continues = tf.pad(tf.cast(slots[1:] == slots[:-1], tf.float32), [[1, 0], [0, 0], [0, 0]])
    first = weights["layers"][0]
    products = tf.reshape(tf.matmul(table, first["own"]), [2 * table.shape[0], -1])
    offsets = np.array([[0], [table.shape[0]]], np.int32)
    inputs = tf.gather(products, tokens + offsets)  # [atoms, direction, lines, gates]

    def read_atom(states: Any, atom: Any) -> Any:
        """Keras' LSTM cannot clear its state where the next molecule of a line begins."""
        gates, keep = atom
        following: list[tuple[Tensor, Tensor]] = []
        for layer, (hidden, cell) in zip(weights["layers"], states, strict=True):
            gates = tf.matmul(following[-1][0], layer["own"]) if following else gates
            gates += tf.matmul(hidden * keep, layer["context"]) + layer["bias"]
            enter, leave, forget, new = tf.split(gates, 4, axis=-1)
            cell = tf.sigmoid(forget) * cell * keep + tf.sigmoid(enter) * tf.tanh(new)
            following.append((tf.sigmoid(leave) * tf.tanh(cell), cell))
        return following

    blank = tf.zeros([2, tokens.shape[2], first["context"].shape[1]])
    states = tf.scan(read_atom, (inputs, continues[..., None]), [(blank, blank)] * len(weights["layers"]))
    total = sum(weights["mix"][number] * hidden for number, (hidden, _) in enumerate(states))
    forward, backward = tf.unstack(total, axis=1)
    return tf.transpose(forward + backward[::-1], [1, 0, 2])
