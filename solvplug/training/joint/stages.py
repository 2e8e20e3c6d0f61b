"""The recipe's two passes: the held-out model with its figures, and the released one."""

import argparse
import logging
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import numpy as np
import pandas as pd

from solvplug.training.dataset import file_hashes
from solvplug.training.joint import assessment, familiarity
from solvplug.training.joint.card import card_text
from solvplug.training.joint.corpus import TABLES, ZINC, load_corpus
from solvplug.training.joint.distillation import BLEND, Plan, School
from solvplug.training.joint.export import export, replace_weights
from solvplug.training.joint.fitting import Schedule
from solvplug.training.joint.held_out_sets import read_fold
from solvplug.training.joint.intervals import uncalibrated
from solvplug.training.joint.network import Shape
from solvplug.training.joint.packing import library_of
from solvplug.training.joint.release import check_export, draft_manifest
from solvplug.training.recipe_options import recipe_record
from solvplug.zoo.manifest import Manifest
from solvplug.zoo.release import seal

TEST_FOLD, DEVELOPMENT_FOLD = 0, 1
ZINC_MOLECULES, ANALOGUE_ROUNDS = 20_000, 3
SHAPE, TREES = Shape(), 1200
HELD_OUT_ROWS = "held-out/predictions.csv"  # in the cache, beside the model that made them
MELTING_POINT_EFFECT = (0.005, 0.009)  # log units per degree by which it was mispredicted: water, others

log = logging.getLogger(__name__)


class HeldOut(NamedTuple):
    rows: pd.DataFrame  # every measurement of the fold, with its prediction
    metrics: dict[str, Any]
    intervals: dict[str, np.ndarray]  # the weights that set their widths


class Stages:
    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        corpus = load_corpus(options.data, options.cache, options.seed, ZINC_MOLECULES, ANALOGUE_ROUNDS)
        remembered = joblib.Memory(options.cache, verbose=0).cache(library_of)
        dtype = "bfloat16" if options.bfloat16 else "float32"
        teacher = Schedule(options.teacher_steps, atoms_per_step=3072, encoder_dtype=dtype)
        student = replace(
            teacher,
            steps=options.student_steps,
            learning_rate=2.5e-3,
            weight_decay=0.05,
            dropout=0.0,
            descriptor_weight=0.5,
        )
        self.school = School(
            corpus,
            remembered(corpus.solutes),
            remembered(corpus.solvents),
            [TEST_FOLD, DEVELOPMENT_FOLD] if options.develop else [TEST_FOLD],
            Plan(teacher, student, options.teachers, TREES, SHAPE, options.seed),
            options.cache,
            options.threads,
        )

    def assess(self) -> HeldOut:
        """Train without the held-out fold, then calibrate and score on it. The model stays in the cache."""
        options, fold = self._options, self.school.held_out[-1]
        folder = options.output if options.develop else options.cache / "held-out" / "joint" / "1"
        draft = self._export(self.school, folder)
        intervals, rows = assessment.calibrate(folder, draft, read_fold(options.data, fold))
        held_out = HeldOut(rows, {"held_out_fold": fold, **assessment.summarise(rows)}, intervals)
        log.info("\n%s", pd.DataFrame(assessment.summarise(rows)).to_string())
        self._seal(self.school, folder, draft, held_out)
        if not options.develop:
            rows.to_csv(options.cache / HELD_OUT_ROWS, index=False)
        return held_out

    def release(self, held_out: HeldOut) -> None:
        """The same training on every fold, with the held-out model's calibration and figures."""
        school = replace(self.school, held_out=[])
        self._seal(school, self._options.output, self._export(school, self._options.output), held_out)

    def _export(self, school: School, folder: Path) -> Manifest:
        network, corpus = school.student(), school.corpus
        tables = familiarity.tabulate(school.solutes, school.solvents, school.labels)
        tables["melting_point_effect"] = np.array(MELTING_POINT_EFFECT, dtype=np.float32)
        export(folder, network.shape, network.weights() | tables | uncalibrated())
        draft = draft_manifest(corpus, school.labels, school.solutes.sizes, network.shape)
        check_export(folder, draft, network, ["O", "C", *corpus.solutes[::2000]], corpus.solvents[:8])
        return draft

    def _seal(self, school: School, folder: Path, draft: Manifest, held_out: HeldOut) -> None:
        for target in draft.targets:
            replace_weights(folder / f"{target}.onnx", held_out.intervals)
        settings = {**asdict(school.plan), "blend": BLEND, "folds_left_out": school.held_out}
        manifest = replace(
            draft,
            metrics=held_out.metrics,
            training_data=file_hashes(self._options.data / name for name in (*TABLES, ZINC)),
            recipe=recipe_record("joint", self._options, settings),
        )
        seal(folder, manifest, card_text(manifest))
