"""Fit the network to a table of labels, and predict such a table with it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from solvplug.models.base import Floats, Indices
from solvplug.training.joint.batches import (
    OCTANOL_INDEX,
    OUTPUTS,
    WATER_INDEX,
    Rows,
    Step,
    Task,
    draw_steps,
    rows_of,
)
from solvplug.training.joint.network import ENERGY, LEVELS, Network, Solute, Solvent, inner
from solvplug.training.joint.packing import Library, Packed


@dataclass(frozen=True)
class Schedule:
    steps: int
    learning_rate: float = 4e-3
    weight_decay: float = 0.15
    dropout: float = 0.03
    atoms_per_step: int = 2048
    descriptor_weight: float = 2.5
    encoder_dtype: str = "float32"


def fit(
    network: Network,
    solutes: Library,
    solvents: Library,
    labels: pd.DataFrame,
    tasks: dict[str, Task],
    schedule: Schedule,
    seed: int,
    descriptors: np.ndarray | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Train in place. Predicting `descriptors` too, [solutes, any], teaches the encoder some chemistry."""
    steps = draw_steps(solutes, labels, tasks, schedule.atoms_per_step, seed)
    all_solvents = tf.nest.map_structure(tf.constant, solvents.pack_all())

    def loss(step: Step, solvent_graphs: Packed, described: tf.Tensor | None) -> tf.Tensor:
        solute, _, hidden = network.encode_solutes(step.solutes)
        predicted = _predict(network, solute, network.encode_solvents(solvent_graphs)[0], step.rows)
        total = tf.reduce_sum(step.weight * _huber((predicted - step.value) / step.scale))
        if described is not None:
            errors = network.dense("descriptors_out", hidden, described.shape[-1], gain=0.1) - described
            mean = tf.reduce_sum(step.molecule_weight * tf.reduce_mean(_huber(errors), -1))
            total += schedule.descriptor_weight * mean
        return total

    def arguments(step: Step) -> tuple[Step, Packed, np.ndarray | None]:
        return step, all_solvents, None if descriptors is None else descriptors[step.molecules]

    network.dropout, network.encoder_dtype = schedule.dropout, tf.as_dtype(schedule.encoder_dtype)
    loss(*tf.nest.map_structure(_as_tensor, arguments(next(steps))))  # makes the variables
    variables = list(network.variables.values())
    optimiser = _optimiser(schedule)
    optimiser.build(variables)

    @tf.function(jit_compile=True)
    def update(*inputs: object) -> None:
        with tf.GradientTape() as tape:
            value = loss(*inputs)  # type: ignore[arg-type]
        optimiser.apply(tape.gradient(value, variables, unconnected_gradients="zero"), variables)

    for done, step in enumerate(islice(steps, schedule.steps), start=1):
        update(*arguments(step))
        if progress:
            progress(done, schedule.steps)
    network.dropout, network.encoder_dtype = 0.0, tf.float32


def predict(network: Network, solutes: Library, solvents: Library, labels: pd.DataFrame) -> Floats:
    """[rows]: the network's value for each row of a table laid out like the training labels."""
    rows = rows_of(labels)
    molecules, position = np.unique(rows.solute, return_inverse=True)
    solute = encode(network, solutes, molecules)
    solvent = network.encode_solvents(solvents.pack_all())[0]
    rows = rows._replace(solute=position)
    blocks = (Rows(*(column[i : i + 50_000] for column in rows)) for i in range(0, len(position), 50_000))
    return np.concatenate([_predict(network, solute, solvent, block) for block in blocks]).astype(float)


def encode(network: Network, library: Library, molecules: Indices) -> Solute:
    traced = tf.function(lambda graphs: network.encode_solutes(graphs)[0], reduce_retracing=True)
    parts = [
        traced(library.pack(block, library.sizes[block].sum(), len(block)))
        for block in np.array_split(molecules, len(molecules) // 128 + 1)
    ]
    return Solute(*(tf.concat(terms, 0) for terms in zip(*parts, strict=True)))


def _predict(network: Network, solutes: Solute, solvents: Solvent, rows: Rows) -> tf.Tensor:
    solute = Solute(*(tf.gather(term, rows.solute) for term in solutes))
    solvent = Solvent(*(tf.gather(term, rows.solvent) for term in solvents))
    water, octanol = solvents.energy[WATER_INDEX], solvents.energy[OCTANOL_INDEX]
    corrections = 2 * (len(LEVELS) - 1)
    bias = tf.one_hot(rows.level - 1, corrections) @ network.weight("level_bias_out", [corrections, ENERGY])
    outputs = [
        -inner(solute.energy, solvent.energy + bias),
        network.log_s(solute, solvent, octanol, rows.temperature_k[:, None]),
        network.log_p(
            solute, solvent.energy, water, tf.cast(rows.solvent == OCTANOL_INDEX, tf.float32)[:, None]
        ),
        solute.mp_c,
        solute.spreads,
    ]
    return tf.reduce_sum(tf.concat(outputs, -1) * tf.one_hot(rows.output, len(OUTPUTS)), -1)


def _optimiser(schedule: Schedule) -> keras.optimizers.Optimizer:
    warmup = schedule.steps // 25 + 1
    rate = keras.optimizers.schedules.CosineDecay(
        0.0, schedule.steps - warmup, alpha=0.003, warmup_target=schedule.learning_rate, warmup_steps=warmup
    )
    return keras.optimizers.Muon(
        rate,
        weight_decay=schedule.weight_decay,
        adam_weight_decay=0.01,
        adam_beta_2=0.99,
        global_clipnorm=5.0,
        momentum=0.9,
        ns_steps=4,
        exclude_layers=["_out"],
    )


def _huber(error: tf.Tensor) -> tf.Tensor:
    return tf.sqrt(1 + error * error) - 1


def _as_tensor(array: np.ndarray | None) -> tf.Tensor | None:
    return None if array is None else tf.convert_to_tensor(array)
