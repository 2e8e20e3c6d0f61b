"""Train the teachers, then one network that learns from them. Finished stages are kept in the cache."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import joblib
import numpy as np
import pandas as pd

from solvplug.models.base import ROOM_TEMPERATURE_K, Floats
from solvplug.training.joint.batches import Task
from solvplug.training.joint.corpus import Corpus
from solvplug.training.joint.descriptors import scaled
from solvplug.training.joint.fitting import Schedule, fit, predict
from solvplug.training.joint.network import TASKS, Network, Shape
from solvplug.training.joint.packing import Library
from solvplug.training.joint.regressors import Kernel, Trees
from solvplug.training.joint.teaching import TAUGHT, lessons, questions

Result = TypeVar("Result")
log = logging.getLogger(__name__)

MEASURED = {
    "dg_solv": Task(draws=8, weight=1.0, scale=0.25),
    "cosmo_rs": Task(draws=18, weight=0.7, scale=0.3),
    "smd": Task(draws=10, weight=0.3, scale=0.5),
    "log_s_organic": Task(draws=12, weight=1.0, scale=0.5),
    "log_s_water": Task(draws=24, weight=1.2, scale=0.7),
    "log_p": Task(draws=28, weight=1.0, scale=0.3),
    "mp_c": Task(draws=32, weight=1.4, scale=35),
}
# The teachers' labels have no noise, so the student follows them on a finer scale.
STUDENT = {
    name: task._replace(draws=0.6 * task.draws, weight=0.6 * task.weight) for name, task in MEASURED.items()
}
STUDENT |= {
    "dg_solv": MEASURED["dg_solv"],
    f"{TAUGHT}dg_solv": Task(draws=25, weight=0.4, scale=0.4),
    f"{TAUGHT}log_s_organic": Task(draws=25, weight=1.5, scale=0.3),
    f"{TAUGHT}log_s_water": Task(draws=25, weight=1.0, scale=0.35),
    f"{TAUGHT}log_p": Task(draws=25, weight=1.0, scale=0.2),
    f"{TAUGHT}mp_c": Task(draws=25, weight=1.3, scale=18),
    f"{TAUGHT}spread": Task(draws=25, weight=0.5, scale=0.7),
}
# The weights of the trees and of the kernel regression in each task. The networks share the rest.
BLEND = {
    "dg_solv": (0.0, 0.0),
    "log_s_organic": (0.5, 0.0),
    "log_s_water": (0.25, 0.12),
    "log_p": (0.1, 0.12),
    "mp_c": (0.2, 0.27),
}


@dataclass(frozen=True)
class Plan:
    teacher: Schedule
    student: Schedule
    teachers: int = 3
    trees: int = 1200
    shape: Shape = field(default_factory=Shape)
    seed: int = 0


@dataclass
class School:
    """Everything here is trained without the solutes of the `held_out` folds, or anything made from them."""

    corpus: Corpus
    solutes: Library
    solvents: Library
    held_out: list[int]
    plan: Plan
    cache: Path
    threads: int = 1

    @cached_property
    def labels(self) -> pd.DataFrame:
        return self.corpus.labels_outside(self.held_out)

    def teacher(self, number: int) -> Network:
        def train() -> dict[str, np.ndarray]:
            seed = self.plan.seed + number
            return self._fit(
                Network(self.plan.shape, seed=seed), self.labels, MEASURED, self.plan.teacher, seed
            )

        return Network(self.plan.shape, self._cached(f"teacher-{number}", (), train))

    def student(self) -> Network:
        """It starts as the first teacher."""

        def train() -> dict[str, np.ndarray]:
            labels = pd.concat(
                [self.labels, self._cached("lessons", blend, self._lessons)], ignore_index=True
            )
            return self._fit(self.teacher(0), labels, STUDENT, self.plan.student, self.plan.seed)

        blend = (BLEND, self.plan.teachers, self.plan.trees)
        return Network(self.plan.shape, self._cached("student", (blend, STUDENT, self.plan.student), train))

    def opinions(self, rows: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, list[tuple[float, Floats]]]]:
        """For each task: its share of `rows`, and each teacher's weight and values."""
        networks = [self.teacher(number) for number in range(self.plan.teachers)]
        values = [predict(network, self.solutes, self.solvents, rows) for network in networks]
        for task in TASKS:
            own, (trees, kernel) = (rows.task == task).to_numpy(), BLEND[task]
            asked = rows[own]
            found = [((1 - trees - kernel) / len(values), value[own]) for value in values]
            # Trees for organic solvents gain from seeing water too, but not the reverse.
            known = self.labels[
                self.labels.target == "log_s" if task == "log_s_organic" else self.labels.task == task
            ]
            if trees:
                model = Trees(self.corpus, known, self.plan.seed, self.threads, self.plan.trees)
                found.append((trees, model.predict(asked)))
            if kernel:  # it knows no temperature, so it borrows the first network's trend
                at_room = asked.assign(temperature_k=ROOM_TEMPERATURE_K)
                warming = values[0][own] - predict(networks[0], self.solutes, self.solvents, at_room)
                found.append((kernel, Kernel(self.corpus, known).predict(asked) + warming))
            yield asked, found

    def _lessons(self) -> pd.DataFrame:
        computed_only = np.setdiff1d(self.labels.solute, self.labels.solute[self.labels.task.isin(TASKS)])
        molecules = np.setdiff1d(np.flatnonzero(self.corpus.outside(self.held_out)), computed_only)
        rows = questions(molecules, self.labels, self.plan.seed)
        return pd.concat([lessons(asked, found) for asked, found in self.opinions(rows)])

    def _fit(
        self, network: Network, labels: pd.DataFrame, tasks: dict[str, Task], schedule: Schedule, seed: int
    ) -> dict[str, np.ndarray]:
        descriptors = scaled(self.corpus.descriptors, self.corpus.descriptors[self.labels.solute.unique()])
        fit(network, self.solutes, self.solvents, labels, tasks, schedule, seed, descriptors)
        return network.weights()

    def _cached(self, stage: str, settings: object, compute: Callable[[], Result]) -> Result:
        data = joblib.hash(self.labels.value.to_numpy()), len(self.corpus.solutes)
        key = joblib.hash(
            repr((data, self.plan.shape, self.plan.seed, self.plan.teacher, MEASURED, settings))
        )
        path = self.cache / f"without-{'-'.join(map(str, self.held_out)) or 'none'}-{stage}-{key[:8]}.joblib"
        if not path.exists():
            log.info("making %s", path.stem)
            joblib.dump(compute(), path.with_suffix(".part"))
            path.with_suffix(".part").replace(path)
        return joblib.load(path)
