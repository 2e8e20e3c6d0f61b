"""Train the teachers, then one network that learns from them. Finished stages are kept in the cache."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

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
from solvplug.training.joint.regressors import Kernel, TransferEnergies, Trees
from solvplug.training.joint.teaching import TAUGHT, lessons, questions

Result = TypeVar("Result")
log = logging.getLogger(__name__)

MEASURED = {
    "dg_solv": Task(draws=8, weight=1.0, scale=0.25),
    "cosmo_rs": Task(draws=18, weight=0.7, scale=0.3),
    "smd": Task(draws=10, weight=0.3, scale=0.5),
    "log_s_organic": Task(draws=12, weight=1.0, scale=0.5),
    "log_s_water": Task(draws=24, weight=1.2, scale=0.7),
    "log_p": Task(draws=34, weight=1.4, scale=0.3),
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
    f"{TAUGHT}log_p": Task(draws=25, weight=1.5, scale=0.2),
    f"{TAUGHT}mp_c": Task(draws=25, weight=1.3, scale=18),
    f"{TAUGHT}spread": Task(draws=25, weight=0.5, scale=0.7),
}


class Blend(NamedTuple):
    """The weights of the teachers that are not networks. The networks share the rest."""

    trees: float = 0.0
    informed_trees: float = 0.0  # which also see a network's transfer energies
    kernel: float = 0.0


BLEND = {
    "dg_solv": Blend(),
    "log_s_organic": Blend(trees=0.27, informed_trees=0.35),
    "log_s_water": Blend(trees=0.27, kernel=0.15),
    "log_p": Blend(trees=0.1, kernel=0.15),
    "mp_c": Blend(trees=0.22, kernel=0.3),
}


@dataclass(frozen=True)
class Plan:
    teacher: Schedule
    student: Schedule
    teachers: int
    trees: int
    shape: Shape
    seed: int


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
            labels = pd.concat([self.labels, self.lessons()], ignore_index=True)
            return self._fit(self.teacher(0), labels, STUDENT, self.plan.student, self.plan.seed)

        settings = self._teaching, STUDENT, self.plan.student
        return Network(self.plan.shape, self._cached("student", settings, train))

    def lessons(self) -> pd.DataFrame:
        return self._cached("lessons", self._teaching, self._lessons)

    def opinions(self, rows: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, list[tuple[float, Floats]]]]:
        """For each task: its share of `rows`, and each teacher's weight and values."""
        networks = [self.teacher(number) for number in range(self.plan.teachers)]
        values = [predict(network, self.solutes, self.solvents, rows) for network in networks]
        for task, blend in BLEND.items():
            own = (rows.task == task).to_numpy()
            asked, known = rows[own], self.labels[self.labels.task == task]
            found = [((1 - sum(blend)) / len(values), value[own]) for value in values]
            if task == "log_s_organic":  # its trees gain from seeing water too, but not the reverse
                known = self.labels[self.labels.target == "log_s"]
            trees = partial(Trees, self.corpus, known, self.plan.seed, self.threads, self.plan.trees)
            if blend.trees:
                found.append((blend.trees, trees().predict(asked)))
            if blend.informed_trees:
                energies = TransferEnergies(networks[-1], self.corpus, self.solutes, self.solvents)
                found.append((blend.informed_trees, trees(energies).predict(asked)))
            if blend.kernel:  # it knows no temperature, so it borrows the first network's trend
                away = (asked.temperature_k != ROOM_TEMPERATURE_K).to_numpy()
                value = Kernel(self.corpus, known).predict(asked)
                if away.any():
                    at_room = asked[away].assign(temperature_k=ROOM_TEMPERATURE_K)
                    value[away] += values[0][own][away] - predict(
                        networks[0], self.solutes, self.solvents, at_room
                    )
                found.append((blend.kernel, value))
            yield asked, found

    @property
    def _teaching(self) -> object:
        return BLEND, self.plan.teachers, self.plan.trees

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
