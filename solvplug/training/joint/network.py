"""The network: a solute encoder and a solvent encoder that meet only in inner products."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import keras
import numpy as np
import tensorflow as tf

from solvplug.models.base import ROOM_TEMPERATURE_K
from solvplug.training.joint.features import TOTALS

ENERGY, MIXING, HEAT = 32, 16, 8  # the ranks of the three inner products
KCAL_PER_LOG_UNIT = 1.364  # RT ln 10 at 25 °C
LOG_UNITS_PER_DEGREE = 0.008  # of melting point; Walden's rule gives 0.01
LEVELS = ("measured", "cosmo_rs", "smd")
TASKS = ("dg_solv", "log_s_organic", "log_s_water", "log_p", "mp_c")


@dataclass(frozen=True)
class Shape:
    width: int = 128
    layers: int = 4
    head_width: int = 192
    solvent_width: int = 48


class Graphs(Protocol):
    """How atoms are laid out: end to end in training, one molecule to a row in the exported graph."""

    @property
    def values(self) -> tf.Tensor: ...

    @property
    def size(self) -> tf.Tensor: ...

    def from_neighbours(self, atoms: tf.Tensor) -> tf.Tensor: ...

    def total(self, atoms: tf.Tensor) -> tf.Tensor: ...

    def to_atoms(self, molecules: tf.Tensor) -> tf.Tensor: ...


class Solute(NamedTuple):
    energy: tf.Tensor  # the sum of its atoms' vectors
    mixing: tf.Tensor
    heat: tf.Tensor
    crystal: tf.Tensor  # log S in octanol at 25 °C, before the cap
    mp_c: tf.Tensor
    cap: tf.Tensor  # log of the pure compound's molarity
    spreads: tf.Tensor  # logs of how far the teachers would disagree, in the order of TASKS


class Solvent(NamedTuple):
    energy: tf.Tensor
    mixing: tf.Tensor
    heat: tf.Tensor


class Network:
    """Weights are made, or taken from `stored`, when a name is first used."""

    def __init__(self, shape: Shape, stored: Mapping[str, np.ndarray] | None = None, seed: int = 0) -> None:
        self.shape = shape
        self.variables: dict[str, keras.Variable] = {}
        self.dropout = 0.0
        self.encoder_dtype = tf.float32
        self._stored = stored or {}
        self._random = np.random.default_rng(seed)
        self._dropout_seed = keras.random.SeedGenerator(seed)

    def weights(self) -> dict[str, np.ndarray]:
        return {**self._stored, **{name: variable.numpy() for name, variable in self.variables.items()}}

    def encode_solutes(self, graphs: Graphs) -> tuple[Solute, tf.Tensor, tf.Tensor]:
        """The molecules' terms, their atoms' energy vectors, and the last hidden layer."""
        atoms = self._encode("solute", graphs, self.shape.width, self.shape.layers)
        atom_energy = self.dense("solute_energy_out", atoms, ENERGY, gain=0.1)
        size = graphs.size
        total, energy = graphs.total(atoms), graphs.total(atom_energy)
        distinct, volume = tf.split(graphs.total(graphs.values[..., -TOTALS:]), TOTALS, axis=-1)
        volume = tf.maximum(volume, 1.0)
        facts = [tf.math.log(size) - 2.5, 3 * (distinct / size - 0.8), volume / 100 - 1.5]
        pooled = tf.concat([total / 12, total / size, energy / 4, *facts], -1)
        hidden = self.dense("head_in", self._drop(pooled), self.shape.head_width)
        for block in range(2):
            inner = tf.nn.silu(self.dense(f"head_{block}_up", hidden, self.shape.head_width))
            hidden += self.dense(f"head_{block}_down", self._drop(inner), self.shape.head_width, gain=0.5)
        sizes = [MIXING, HEAT, 1, 1, len(TASKS)]
        outputs = self.dense("head_out", hidden, sum(sizes), gain=0.1)
        mixing, heat, liquid, melting, spreads = tf.split(outputs, sizes, axis=-1)
        mp_c = 100 + 80 * melting
        crystal = liquid - LOG_UNITS_PER_DEGREE * degrees_solid(mp_c)
        cap = tf.math.log(1000 / (1.1 * volume)) / math.log(10)
        return Solute(energy, mixing, tf.nn.softplus(heat), crystal, mp_c, cap, spreads), atom_energy, hidden

    def encode_solvents(self, graphs: Graphs) -> tuple[Solvent, tf.Tensor]:
        """The molecules' terms, and their atoms' shares of the energy vector."""
        atoms = self._encode("solvent", graphs, self.shape.solvent_width, layers=1)
        size, total = graphs.size, graphs.total(atoms)
        hidden = tf.concat([total / 8, total / size, 2 / size], -1)
        for block in range(2):
            hidden = tf.nn.silu(self.dense(f"solvent_head_{block}", hidden, 128, gain=1.5))
        sizes = [ENERGY, MIXING, HEAT]
        bulk, mixing, heat = tf.split(self.dense("solvent_out", hidden, sum(sizes), gain=0.5), sizes, axis=-1)
        local = self.dense("solvent_energy_out", atoms, ENERGY, gain=0.2)
        atom_energy = (local + graphs.to_atoms(bulk)) * graphs.to_atoms(1 / size)
        return Solvent(graphs.total(atom_energy), mixing, 0.35 * tf.nn.softplus(heat)), atom_energy

    def log_s(
        self, solute: Solute, solvent: Solvent, octanol: tf.Tensor, temperature_k: tf.Tensor
    ) -> tf.Tensor:
        """Solid state, plus solvation relative to `octanol`'s energy vector, plus a rise with temperature."""
        gain, sharpness = tf.split(tf.exp(self.weight("saturation", [2])), 2)
        transfer = inner(solute.energy, solvent.energy - octanol) / KCAL_PER_LOG_UNIT
        warming = inner(solute.heat, solvent.heat) * (1000 / ROOM_TEMPERATURE_K - 1000 / temperature_k)
        dilute = solute.crystal + 0.8 * gain * transfer + inner(solute.mixing, solvent.mixing) + warming
        return solute.cap - tf.nn.softplus(1.5 * sharpness * (solute.cap - dilute)) / (1.5 * sharpness)

    def log_p(self, solute: Solute, phase: tf.Tensor, against: tf.Tensor, wet: tf.Tensor) -> tf.Tensor:
        """`wet` is 1 for octanol against water and -1 for the reverse, where the octanol holds water."""
        difference = phase - against + wet * self.weight("wet_octanol", [ENERGY])
        return inner(solute.energy, difference) / KCAL_PER_LOG_UNIT

    def weight(self, name: str, shape: list[int], deviation: float = 0.0) -> tf.Tensor:
        if name not in self.variables:
            initial = self._stored[name] if name in self._stored else self._random.normal(0, deviation, shape)
            with tf.init_scope():
                self.variables[name] = keras.Variable(initial.astype(np.float32), name=name)
        return tf.convert_to_tensor(self.variables[name])

    def dense(self, name: str, inputs: tf.Tensor, width: int, gain: float = 1.0) -> tf.Tensor:
        fan_in = inputs.shape[-1]
        kernel = self.weight(f"{name}_kernel", [fan_in, width], gain / math.sqrt(fan_in))
        return inputs @ tf.cast(kernel, inputs.dtype) + tf.cast(
            self.weight(f"{name}_bias", [width]), inputs.dtype
        )

    def _encode(self, name: str, graphs: Graphs, width: int, layers: int) -> tf.Tensor:
        values = tf.cast(graphs.values[..., :-TOTALS], self.encoder_dtype)
        atoms = self.dense(f"{name}_embedding", values, width, gain=2.0)
        for layer in range(layers):
            own = _normalised(atoms)
            both = tf.concat([own, 0.5 * graphs.from_neighbours(own)], -1)
            update = self.dense(f"{name}_{layer}_up", both, width)
            if layer and layer == layers // 2:
                mean = graphs.total(tf.cast(own, tf.float32)) / graphs.size
                context = graphs.to_atoms(self.dense(f"{name}_context", mean, width, gain=0.5))
                update += tf.cast(context, update.dtype)
            atoms += self.dense(f"{name}_{layer}_down", tf.nn.silu(update), width, gain=0.7)
        return tf.nn.silu(tf.cast(self.dense(f"{name}_readout", _normalised(atoms), width), tf.float32))

    def _drop(self, values: tf.Tensor) -> tf.Tensor:
        return keras.random.dropout(values, self.dropout, seed=self._dropout_seed) if self.dropout else values


def inner(left: tf.Tensor, right: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(left * right, axis=-1, keepdims=True)


def degrees_solid(mp_c: tf.Tensor) -> tf.Tensor:
    """How far the melting point is above 25 °C: a liquid has no crystal to break."""
    return 10 * tf.nn.softplus((mp_c - 25) / 10)


def _normalised(atoms: tf.Tensor) -> tf.Tensor:
    return atoms * tf.math.rsqrt(tf.reduce_mean(atoms * atoms, axis=-1, keepdims=True) + 1e-5)
