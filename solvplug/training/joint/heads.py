"""From a solute's and a solvent's vectors to each property and its 90% interval.

The log of an interval's half-width is a weighted sum of the evidence listed here. Each piece of evidence
has a least weight, so that a gap in the calibration data cannot make an interval narrower where it
should be wider: errors of independent atoms alone grow as the root of their number.
The part of that sum that depends on the solute alone is its strangeness, which sets the status.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from solvplug.models.base import ROOM_TEMPERATURE_K
from solvplug.training.joint.familiarity import KnownSolute, KnownSolvent
from solvplug.training.joint.network import (
    ENERGY,
    HEAT,
    MIXING,
    TASKS,
    Network,
    Solute,
    Solvent,
    degrees_solid,
    inner,
)

SOLUTE_WIDTHS = [ENERGY, MIXING, HEAT, 1, 1, 1, len(TASKS), 1, len(TASKS), len(TASKS), 1, 1]
SOLVENT_WIDTHS = [ENERGY, MIXING, HEAT, 1, 1, 1, 1]
FREE = -np.inf

SOLUTE_EVIDENCE = {
    "constant": FREE,
    "size": 0.05,
    "spread": 0,
    "near_rarity": 0.1,
    "far_rarity": 0.1,
    "unseen": 0.1,
}
_SOLUBILITY = SOLUTE_EVIDENCE | {"headroom": 0, "melting_point_known": FREE}
# By target, then by the kind of row; then evidence -> its least weight.
EVIDENCE: dict[str, dict[str, dict[str, float]]] = {
    "dg_solv": {"all": SOLUTE_EVIDENCE | {"size": 0.5, "magnitude": 0, "thin": 0.2, "water": FREE}},
    "log_s": {"water": _SOLUBILITY, "organic": _SOLUBILITY | {"thin": 0.2}},
    "log_p": {
        "wet": SOLUTE_EVIDENCE,
        "dry": SOLUTE_EVIDENCE | {"size": 0.5, "solid": 0, "thin": 0.2, "water": FREE},
    },
    "mp_c": {"all": SOLUTE_EVIDENCE | {"size": 0.0, "magnitude": FREE}},
}
# By task: the target and the kind of row whose interval weights judge a solute's strangeness.
JUDGES = {
    "dg_solv": ("dg_solv", "all"),
    "log_s_organic": ("log_s", "organic"),
    "log_s_water": ("log_s", "water"),
    "log_p": ("log_p", "wet"),
    "mp_c": ("mp_c", "all"),
}
INPUTS = {
    "dg_solv": ("solute", "solvent"),
    "log_s": ("solute", "solvent", "temperature_k", "mp_c"),
    "log_p": ("solute", "solvent", "against"),
    "mp_c": ("solute",),
}

Outputs = dict[str, tf.Tensor]
Evidence = dict[str, tf.Tensor]


class _Kind(NamedTuple):
    rows: tf.Tensor | float  # 1 on the rows of this kind
    task: str
    evidence: Evidence  # what it has beyond, or in place of, the solute's own evidence for the task


class Heads:
    """One method for each target, named after it and taking its `INPUTS`."""

    def __init__(self, network: Network, tables: Mapping[str, tf.Tensor]) -> None:
        self._network, self._tables = network, tables

    def dg_solv(self, solute: tf.Tensor, solvent: tf.Tensor) -> Outputs:
        (terms, known), (medium, covered) = _solute(solute), _solvent(solvent)
        value = -inner(terms.energy, medium.energy)
        evidence = {"magnitude": tf.math.log(0.5 + tf.abs(value) / 8)}
        evidence |= {"thin": covered.energy_thinness, "water": covered.is_water}
        return self._estimate("dg_solv", value, terms, known, {"all": _Kind(1.0, "dg_solv", evidence)})

    def log_s(
        self, solute: tf.Tensor, solvent: tf.Tensor, temperature_k: tf.Tensor, mp_c: tf.Tensor
    ) -> Outputs:
        (terms, known), (medium, covered) = _solute(solute), _solvent(solvent)
        unknown, water = tf.math.is_nan(mp_c[:, None]), covered.is_water
        surprise = degrees_solid(tf.where(unknown, terms.mp_c, mp_c[:, None])) - degrees_solid(terms.mp_c)
        effect = inner(tf.concat([water, 1 - water], -1), self._tables["melting_point_effect"])
        terms = terms._replace(crystal=terms.crystal - effect * surprise)
        value, at_room = (
            self._network.log_s(terms, medium, self._tables["octanol_energy"], kelvin)
            for kelvin in (temperature_k[:, None], ROOM_TEMPERATURE_K)
        )
        # Nothing here depends on the temperature, so both ends of the interval rise with it too.
        shared = {
            "headroom": tf.math.log(0.3 + (terms.cap - at_room) / 3),
            "thin": covered.solubility_thinness,
        }
        shared["melting_point_known"] = 1 - tf.cast(unknown, tf.float32)
        kinds = {
            "water": _Kind(water, "log_s_water", shared),
            "organic": _Kind(1 - water, "log_s_organic", shared),
        }
        return self._estimate("log_s", value, terms, known, kinds)

    def log_p(self, solute: tf.Tensor, solvent: tf.Tensor, against: tf.Tensor) -> Outputs:
        (terms, known), (first, one), (second, other) = _solute(solute), _solvent(solvent), _solvent(against)
        wet = one.is_octanol * other.is_water - one.is_water * other.is_octanol
        value = self._network.log_p(terms, first.energy, second.energy, wet)
        dry = {"size": _largeness(known), "thin": tf.maximum(one.energy_thinness, other.energy_thinness)}
        dry["water"] = tf.maximum(one.is_water, other.is_water)
        dry["solid"] = tf.minimum(degrees_solid(terms.mp_c) / 100, 1.0)
        kinds = {"wet": _Kind(tf.abs(wet), "log_p", {}), "dry": _Kind(1 - tf.abs(wet), "log_p", dry)}
        return self._estimate("log_p", value, terms, known, kinds)

    def mp_c(self, solute: tf.Tensor) -> Outputs:
        terms, known = _solute(solute)
        kinds = {"all": _Kind(1.0, "mp_c", {"magnitude": terms.mp_c / 100 - 1})}
        return self._estimate("mp_c", terms.mp_c, terms, known, kinds)

    def _estimate(
        self, target: str, value: tf.Tensor, terms: Solute, known: KnownSolute, kinds: dict[str, _Kind]
    ) -> Outputs:
        blocks, strangeness = [], []
        for kind, names in EVIDENCE[target].items():
            rows, task, extra = kinds[kind]
            own = _evidence(task, terms, known)
            blocks.append(rows * tf.concat([(own | extra)[name] for name in names], -1))
            judged = tf.concat([own[name] for name in SOLUTE_EVIDENCE], -1)
            strangeness.append(rows * inner(judged, self._tables[f"{task}_strangeness"]))
        evidence = tf.concat(blocks, -1)
        half = tf.exp(inner(evidence, self._tables[f"{target}_interval"]))
        high = tf.minimum(value + half, terms.cap) if target == "log_s" else value + half
        return {
            "estimate": tf.concat([value, value - half, high], -1),
            "doubt": tf.concat([sum(strangeness[1:], strangeness[0]), known.rare_atoms], -1),
            "evidence": evidence,
        }


def _evidence(task: str, terms: Solute, known: KnownSolute) -> Evidence:
    column = slice(TASKS.index(task), TASKS.index(task) + 1)
    return {
        "constant": tf.ones_like(known.log_size),
        "size": _largeness(known) if task == "dg_solv" else known.log_size - 2.5,
        "spread": tf.clip_by_value(terms.spreads[:, column], -2.0, 2.5),
        "near_rarity": known.near_rarity[:, column],
        "far_rarity": known.far_rarity[:, column],
        "unseen": known.unseen_share,
    }


def _largeness(known: KnownSolute) -> tf.Tensor:
    """Size from twelve atoms up. Below that, free energies are no better for being of fewer atoms."""
    return tf.nn.relu(known.log_size - 2.5)


def _solute(vector: tf.Tensor) -> tuple[Solute, KnownSolute]:
    parts = tf.split(vector, SOLUTE_WIDTHS, axis=-1)
    return Solute(*parts[: len(Solute._fields)]), KnownSolute(*parts[len(Solute._fields) :])


def _solvent(vector: tf.Tensor) -> tuple[Solvent, KnownSolvent]:
    parts = tf.split(vector, SOLVENT_WIDTHS, axis=-1)
    return Solvent(*parts[: len(Solvent._fields)]), KnownSolvent(*parts[len(Solvent._fields) :])
