"""A family on a user's table: the steps that `train` and `evaluate --family` share."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from solvplug.errors import SolvplugError
from solvplug.models.base import Indices
from solvplug.tasks.inputs import Source
from solvplug.tasks.measured import MeasuredTable, Reading, read_measured
from solvplug.tasks.predict import Predictor
from solvplug.training import user_table
from solvplug.training.assessment import TEST, FinalModel, assess
from solvplug.training.evaluation import Evaluation
from solvplug.training.family import Run
from solvplug.training.learner import Learner
from solvplug.training.reports import report
from solvplug.training.scoring import held_out_rows, score_model
from solvplug.training.splits import SPLITS, fold_rows
from solvplug.training.user_table import Usable
from solvplug.training.validation import INNER_FOLDS

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Experiment:
    source: Source
    table: MeasuredTable
    learner: Learner
    run: Run
    usable: Usable
    folds: Indices  # [usable rows]
    fold_names: list[str]

    @classmethod
    def of(cls, source: Source, reading: Reading, learner: Learner, run: Run) -> "Experiment":
        if reading.splits_column is not None and learner.split != "solute":
            raise SolvplugError("give --split or --splits-column, not both")
        table = read_measured(source, reading, user_table.open_manifest(learner))
        log.info("Measured: %s", table.describe())
        usable = user_table.usable_rows(table, learner, run)
        return cls(source, table, learner, run, usable, *user_table.folds_of(table, usable, learner))

    def evaluate(self, label: str, keep_model: bool) -> tuple[Evaluation, FinalModel | None]:
        usable, learner, training = self.usable, self.learner, self.folds != TEST
        if keep_model and user_table.solutes_on_both_sides(usable.data.take(training), self.folds[training]):
            raise SolvplugError(
                "the splits column puts a solute in several folds, so intervals calibrated on them would be"
                " too narrow: leave it out, or use train, val and test"
            )
        before = None
        if base := learner.settings.get("base"):
            before = score_model(self.table, Predictor(base), 1, self.run.progress)
        assessment, final = assess(usable.data, learner, self.folds, self.run, keep_model=keep_model)
        parts = np.full(len(self.table.rows), "", dtype=object)
        parts[usable.rows] = self.fold_names
        compared, searched = held_out_rows(usable, assessment), assessment.fold_settings
        return Evaluation(
            self.source, self.table, compared, parts, label, self._method(), before, searched
        ), final

    def analyse(self, evaluation: Evaluation, folder: Path) -> None:
        """Write CSPR's descriptor analyses, and the report that shows their pictures, into `folder`."""
        from solvplug.training.cspr.analyses import analyse

        scored = evaluation.scored[self.usable.rows]
        parts = fold_rows(self.folds)
        if TEST in self.folds:
            parts = [(np.flatnonzero(self.folds != TEST), np.flatnonzero(scored))]
        evaluation.analyses = analyse(self.usable.data, self.learner.settings, self.run, parts, folder)
        (folder / "report.md").write_bytes(report(evaluation).encode())

    def _method(self) -> str:
        learner, is_test = self.learner, self.folds == TEST
        given = self.table.splits is not None and not is_test.any()
        how = "the folds of the splits column" if given else SPLITS[learner.split]
        text = f"Cross-validation in {len(np.unique(self.folds[~is_test]))} folds, with {how}."
        if learner.trials:
            text += f" Each fold runs its own search of {learner.trials} trials on {INNER_FOLDS} inner folds."
        if is_test.any():
            text += " No model trained on the val and test rows."
        if self.table.splits and (shared := user_table.solutes_on_both_sides(self.usable.data, self.folds)):
            warning = f"The splits column puts {shared:,} solutes on both sides, which flatters the figures."
            log.warning(warning)
            text += f" {warning}"
        return text
