"""Gradient descent. A step encodes some lines of solutes and all solvents once, and fits all their pairs."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
import tensorflow as tf

from solvplug.models.base import Indices
from solvplug.models.mlsolva import ROLES
from solvplug.models.mlsolva_embedding import Embedding
from solvplug.training.dataset import Measurements
from solvplug.training.family import Run, Settings
from solvplug.training.mlsolva.network import Tensor, Weights, initial_weights, molecule_vectors
from solvplug.training.mlsolva.packing import SLOTS, Lines, pack

HUBER_KCAL_MOL = 0.1  # larger errors count linearly
_STEPS_WORTH_COMPILING = 500
_MOMENTUM, _MEMORY = 0.9, 0.99  # Adam's betas


def descend(data: Measurements, embedding: Embedding, settings: Settings, run: Run) -> dict[str, Weights]:
    """The trained weights of each of `ROLES`."""
    encoder, random = settings["encoder"], np.random.default_rng(run.seed)
    solutes, solute_places = pack(data.batch.solutes, embedding, encoder)
    solvents, solvent_places = pack(data.batch.solvents, embedding, encoder)
    pairs = solute_places[data.batch.solute_index], solvent_places[data.batch.solvent_index]
    count = len(solutes.tokens)
    per_step = min(count, max(1, settings["atoms_per_step"] // solutes.tokens.shape[1]))
    steps = math.ceil(settings["epochs"] * count / per_step)
    weights = {
        role: initial_weights(encoder, settings["width"], settings["layers"], random) for role in ROLES
    }
    state = tf.nest.map_structure(
        tf.constant, (weights, *[tf.nest.map_structure(np.zeros_like, weights)] * 2)
    )
    fixed = tf.nest.map_structure(tf.constant, (embedding.vectors, solvents))
    step = _traced_step(encoder, steps >= _STEPS_WORTH_COMPILING)
    for number, lines in zip(range(steps), _draw_lines(count, per_step, random), strict=False):
        targets = _targets(data, pairs, lines, count, len(solvents.tokens) * SLOTS)
        rate = settings["learning_rate"] * min(1.0, 20 * (number + 1) / steps) * (1 - number / steps)
        rates = np.array([rate, settings["weight_decay"], number + 1], dtype=np.float32)
        state = step(state, *fixed, solutes.take(lines), targets, rates)
        run.progress(number + 1, steps)
    return tf.nest.map_structure(np.array, state[0])


def _draw_lines(count: int, per_step: int, random: np.random.Generator) -> Iterator[Indices]:
    while True:
        yield from random.permutation(count)[: count - count % per_step].reshape(-1, per_step)


def _targets(
    data: Measurements, pairs: tuple[Indices, Indices], lines: Indices, count: int, solvents: int
) -> Any:
    """[2, solutes of these lines, solvents]: each pair's mean value, and its share of the loss."""
    position = np.full(count, -1)
    position[lines] = np.arange(len(lines))
    line, slot = position[pairs[0] // SLOTS], pairs[0] % SLOTS
    rows = np.flatnonzero(line >= 0)
    cells, size = (line[rows] * SLOTS + slot[rows]) * solvents + pairs[1][rows], len(lines) * SLOTS * solvents
    repeats = np.bincount(cells, minlength=size)
    means = np.bincount(cells, data.values[rows], size) / np.maximum(repeats, 1)
    return np.array([means, repeats * (count / len(lines) / len(data))], np.float32).reshape(2, -1, solvents)


@cache
def _traced_step(encoder: str, compiled: bool) -> Callable[..., Any]:
    """It holds no variables, so every fold and trial of the same shapes reuses one trace."""
    return tf.function(partial(_step, encoder), jit_compile=compiled, autograph=False)


def _step(
    encoder: str, state: Any, table: Tensor, solvents: Lines, solutes: Lines, targets: Tensor, rates: Tensor
) -> Any:
    """AdamW on (weights, mean gradient, mean squared gradient)."""
    weights, means, squares = state
    with tf.GradientTape() as tape:
        tape.watch(weights)
        solute_vectors = molecule_vectors(encoder, weights["solute"], table, solutes)
        solvent_vectors = molecule_vectors(encoder, weights["solvent"], table, solvents)
        errors = -tf.matmul(solute_vectors, solvent_vectors, transpose_b=True) - targets[0]
        loss = tf.reduce_sum(targets[1] * tf.sqrt(errors**2 + HUBER_KCAL_MOL**2))
    each = tf.nest.map_structure
    gradients = each(tf.convert_to_tensor, tape.gradient(loss, weights))
    rate, decay, number = tf.unstack(rates)
    means = each(lambda old, new: _MOMENTUM * old + (1 - _MOMENTUM) * new, means, gradients)
    squares = each(lambda old, new: _MEMORY * old + (1 - _MEMORY) * new**2, squares, gradients)
    size = rate * tf.sqrt(1 - _MEMORY**number) / (1 - _MOMENTUM**number)

    def moved(weight: Tensor, mean: Tensor, square: Tensor) -> Tensor:
        return weight * (1 - rate * decay) - size * mean / (tf.sqrt(square) + 1e-8)

    return each(moved, weights, means, squares), means, squares
