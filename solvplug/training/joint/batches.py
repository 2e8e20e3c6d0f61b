"""Training steps: solutes drawn across the tables, each encoded once for all of its rows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from solvplug.models.base import Indices
from solvplug.training.joint.network import LEVELS, TASKS
from solvplug.training.joint.packing import Library, Packed, padded, ranges

OUTPUTS = ("dg_solv", "log_s", "log_p", "mp_c", *(f"spread_{name}" for name in TASKS))
WATER_INDEX, OCTANOL_INDEX = 0, 1  # in every list of solvents used for training
_ROWS_PER_TASK = 16  # a solute with more gives a sample of them to each step


class Task(NamedTuple):
    draws: float  # its share of the solutes drawn
    weight: float  # its share of the loss
    scale: float  # errors count as squares below this and linearly above


class Rows(NamedTuple):
    solute: np.ndarray  # position in the step's molecules
    solvent: np.ndarray
    level: np.ndarray  # which correction for the level of theory applies, 0 for none
    output: np.ndarray  # index into OUTPUTS
    temperature_k: np.ndarray


class Step(NamedTuple):
    solutes: Packed
    molecules: np.ndarray  # [molecule slots]: indices into the library
    molecule_weight: np.ndarray  # 0 for an empty slot
    rows: Rows
    value: np.ndarray
    scale: np.ndarray
    weight: np.ndarray


def rows_of(labels: pd.DataFrame) -> Rows:
    level = np.maximum(pd.Index(LEVELS).get_indexer(labels.task), 0)
    level = np.where(level > 0, 2 * level - (labels.solvent == WATER_INDEX), 0)  # water has its own bias
    numbers = labels.solute, labels.solvent, level, pd.Index(OUTPUTS).get_indexer(labels.target)
    solute, solvent, level, output = (np.asarray(array, np.int32) for array in numbers)
    return Rows(solute, solvent, level, output, labels.temperature_k.to_numpy(np.float32))


def draw_steps(
    library: Library, labels: pd.DataFrame, tasks: dict[str, Task], atom_slots: int, seed: int
) -> Iterator[Step]:
    """Endless steps whose expected loss is the weighted mean over each task's rows."""
    labels = labels[labels.task.isin(tasks)].sort_values("solute", kind="stable")
    settings = np.array(list(tasks.values()))[pd.Index(list(tasks)).get_indexer(labels.task)]
    share = _shares(labels)
    chance: np.ndarray = np.bincount(labels.solute, share * settings[:, 0], len(library.sizes))
    chance /= chance.sum()
    kept = np.minimum(
        1, _ROWS_PER_TASK / labels.groupby(["task", "solute"]).value.transform("size").to_numpy()
    )
    per_step = atom_slots / (chance @ library.sizes)
    weight = share * settings[:, 1] / (chance[labels.solute] * kept * per_step)
    columns = np.stack([labels.value, settings[:, 2], weight], 1).astype(np.float32)
    rows, counts = rows_of(labels), np.bincount(labels.solute, minlength=len(chance))
    starts = np.cumsum(counts) - counts
    molecule_slots = int(1.15 * per_step) + 1
    row_slots = int(1.3 * per_step * (chance[labels.solute] @ kept)) + _ROWS_PER_TASK
    random = np.random.default_rng(seed)
    for molecules in _draw(chance, library.sizes, atom_slots, molecule_slots, random):
        chosen = ranges(starts[molecules], counts[molecules])
        sample = np.flatnonzero(random.random(len(chosen)) < kept[chosen])[:row_slots]
        owner = np.repeat(np.arange(len(molecules), dtype=np.int32), counts[molecules])[sample]
        picked = Rows(owner, *(column[chosen[sample]] for column in rows[1:]))
        yield Step(
            library.pack(molecules, atom_slots, molecule_slots),
            padded(molecules.astype(np.int32), molecule_slots),
            padded(np.full(len(molecules), 1 / per_step, np.float32), molecule_slots),
            Rows(*(padded(column, row_slots, column[0]) for column in picked)),
            *(
                padded(column, row_slots, fill)
                for column, fill in zip(columns[chosen[sample]].T, (0, 1, 0), strict=True)
            ),
        )


def _shares(labels: pd.DataFrame) -> np.ndarray:
    """[rows], adding to 1 in each task. A solute counts as the root of its solvents, whatever the repeats."""
    repeats = labels.groupby(["task", "solute", "solvent"]).value.transform("size")
    solvents = labels.groupby(["task", "solute"]).solvent.transform("nunique")
    share = 1 / (repeats**0.8 * solvents**0.5)
    return (share / share.groupby(labels.task).transform("sum")).to_numpy()


def _draw(
    chance: np.ndarray, sizes: Indices, atom_slots: int, molecule_slots: int, random: np.random.Generator
) -> Iterator[Indices]:
    """Systematic draws, which visit every solute as evenly as its chance allows."""
    cumulative, count = np.cumsum(chance), max(int(np.count_nonzero(chance)), 4 * molecule_slots)
    while True:
        queue = random.permutation(np.searchsorted(cumulative, (np.arange(count) + random.random()) / count))
        while len(queue) >= molecule_slots:
            fitting = np.searchsorted(np.cumsum(sizes[queue[:molecule_slots]]), atom_slots, side="right")
            yield queue[:fitting]
            queue = queue[fitting:]
