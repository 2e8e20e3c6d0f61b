"""The CSPR paper's experiments, through the trainer and the analyses that `evaluate` runs."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.reproduction.study import Study
from solvplug.training.cspr import diagnostics, paper_sets
from solvplug.training.dataset import Measurements
from solvplug.training.family import Run
from solvplug.training.learner import Learner
from solvplug.training.metrics import score
from solvplug.training.splits import fold_rows
from solvplug.training.validation import cross_validate

Result = dict[str, Any] | None  # None if it was not run


def scores(study: Study, name: str, method: str, descriptors: str = "dft") -> Result:
    """One method on the paper's split of one set."""
    learner = Learner("cspr", {"method": method, "descriptors": descriptors})

    def compute() -> dict[str, float]:
        data, folds = _prepared(study, name, learner)
        held_out = cross_validate(learner.trainer, data, learner.settings, Run(study.seed), folds)
        measured, value, deviation = (a[folds == 0] for a in (data.values, held_out.value, held_out.spread))
        figures = score(measured, value)
        if method == "gp":
            beyond_bar = np.abs(value - measured) - deviation
            figures["mean_deviation"] = deviation.mean()
            figures |= {f"bar_within_{gap}": 100 * np.mean(beyond_bar <= gap) for gap in (0.0, 0.7, 1.0)}
        return figures

    return study.result(f"cspr/{name}-{descriptors}-{method}", compute, learner.settings)


def analyses(study: Study, name: str) -> Result:
    """Importance and leaving one out on the 14 descriptors, and pruning of all 22."""
    fourteen, every = (Learner("cspr", {"descriptors": chosen}) for chosen in ("dft", "dft-all"))

    def table_for(learner: Learner) -> diagnostics.DescriptorTable:
        data, folds = _prepared(study, name, learner)
        return diagnostics.DescriptorTable.of(
            data, data.solvent_smiles[0], learner.settings, fold_rows(folds)
        )

    def compute() -> dict[str, Any]:
        weights = diagnostics.weigh_descriptors(table_for(fourteen), fourteen.settings, Run(study.seed))
        return asdict(weights) | {"pruned": list(table_for(every).pruned())}

    return study.result(f"cspr/{name}-analyses", compute, fourteen.settings)


def equation(study: Study, name: str) -> Result:
    """The general solubility equation on the test rows of a water set."""

    def compute() -> dict[str, float]:
        data = _read(study.data, name)
        test = data.take(paper_sets.is_test(data))
        return score(test.values, diagnostics.general_solubility_equation(test.batch))

    return study.result(f"cspr/{name}-equation", compute)


def _prepared(study: Study, name: str, learner: Learner) -> tuple[Measurements, np.ndarray]:
    """The usable rows, and folds that hold out the paper's test rows."""
    data = paper_sets.with_columns(_read(study.data, name), learner.settings)
    data, unusable = learner.trainer.prepare(data, learner.settings, Run(study.seed))
    data = data.take(np.setdiff1d(np.arange(len(data)), list(unusable)))
    return data, np.where(paper_sets.is_test(data), 0, -1)


@cache
def _read(folder: Path, name: str) -> Measurements:
    return paper_sets.read_paper_set(folder, paper_sets.PAPER_SETS[name])
