"""The paper's five tables, ready to train on."""

import json
import logging
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from solvplug.chem.xtb_descriptors import MELTING_POINT, compute_descriptors
from solvplug.models.cspr import describe_batch
from solvplug.training.cspr import descriptor_sets, trainer
from solvplug.training.dataset import Measurements, read_measurements
from solvplug.training.family import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PaperSet:
    title: str
    file: str
    solvent: str


PAPER_SETS = {
    "water-wide": PaperSet("water, wide", "water_set_wide.csv", "O"),
    "water-narrow": PaperSet("water, narrow", "water_set_narrow.csv", "O"),
    "ethanol": PaperSet("ethanol", "ethanol_set.csv", "CCO"),
    "benzene": PaperSet("benzene", "benzene_set.csv", "c1ccccc1"),
    "acetone": PaperSet("acetone", "acetone_set.csv", "CC(C)=O"),
}


class DescriptorCache:
    """xTB descriptors, and the CPU time that each pair took, in a file that a rerun reads."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "xtb_descriptors.jsonl"
        lines = self._path.read_text().splitlines() if self._path.exists() else []
        self._records = {tuple(record["key"]): record for record in map(json.loads, lines)}
        self.cpu_seconds: list[float] = []

    def __call__(self, smiles: str, solvent: str, conformers: int) -> dict[str, float]:
        key = smiles, solvent, conformers
        if key not in self._records:
            started = time.process_time()
            values = compute_descriptors(*key)
            self._records[key] = {"key": key, "values": values, "cpu_seconds": time.process_time() - started}
            with self._path.open("a") as file:
                file.write(json.dumps(self._records[key]) + "\n")
        self.cpu_seconds.append(self._records[key]["cpu_seconds"])
        return self._records[key]["values"]


def read_paper_set(folder: Path, paper_set: PaperSet) -> Measurements:
    return read_measurements(
        folder / "cspr" / paper_set.file,
        "log_s",
        solute_column="SMILES",
        value_column="LogS",
        mp_column=MELTING_POINT,
        solvent=paper_set.solvent,
    )


def with_columns(data: Measurements, settings: Settings) -> Measurements:
    """With the table's own descriptors as features."""
    return data.with_features(
        np.column_stack([data.numbers(name) for name in trainer.input_columns(settings)])
    )


def with_descriptors(data: Measurements, settings: Settings, cache: DescriptorCache) -> Measurements:
    """With features of any set, and without the rows that xTB fails on."""
    if descriptor_sets.set_name(settings) != descriptor_sets.XTB:
        return with_columns(data, settings)
    features, failures = describe_batch(data.batch, settings["conformers"], compute=cache)
    for row, reason in failures.items():
        log.warning("%s is left out: %s", data.columns["SMILES"][row], reason)
    return data.with_features(features).take(np.flatnonzero(np.isfinite(features).all(axis=1)))


def is_test(data: Measurements) -> NDArray[np.bool_]:
    return data.columns["Train_test"] == "Test"


def without_test_solutes(data: Measurements) -> Measurements:
    """Drop training rows that are stereoisomers or tautomers of a test row."""
    return data.take(is_test(data) | ~np.isin(data.groups, data.groups[is_test(data)]))
