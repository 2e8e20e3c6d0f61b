"""Every molecule and label that the recipe uses, numbered once for all tables."""

import gzip
import random
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from solvplug.chem.structure import standardise
from solvplug.errors import RowError
from solvplug.models.base import ROOM_TEMPERATURE_K, Target
from solvplug.training.dataset import OCTANOL, WATER, fold_of
from solvplug.training.joint.analogues import swap_substituents
from solvplug.training.joint.descriptors import describe

MEASURED_FILES: dict[Target, str] = {
    "dg_solv": "solvation.csv",
    "log_s": "solubility.csv.gz",
    "log_p": "logp.csv",
    "mp_c": "melting_point.csv",
}
TABLES = {name: target for target, name in MEASURED_FILES.items()} | {"solvation_computed.csv.gz": "dg_solv"}
ZINC = "zinc.smi.gz"


@dataclass(frozen=True)
class Corpus:
    """`labels` has solute and solvent (indices), target, task, source, temperature_k and value."""

    solutes: list[str]
    solvents: list[str]
    labels: pd.DataFrame
    origins: NDArray[np.int8]  # [solutes, 3]: a molecule's own fold, and those of its two parents
    descriptors: NDArray[np.float32]  # [solutes, descriptors]
    solvent_descriptors: NDArray[np.float32]

    def outside(self, folds: list[int]) -> NDArray[np.bool_]:
        """[solutes]: the molecules that neither belong to `folds` nor were made from one that does."""
        return np.isin(self.origins, folds).sum(axis=1) == 0

    def labels_outside(self, folds: list[int]) -> pd.DataFrame:
        return self.labels[self.outside(folds)[self.labels.solute]]


def load_corpus(data: Path, cache: Path, seed: int, zinc_count: int, analogue_rounds: int) -> Corpus:
    remembered = joblib.Memory(cache, verbose=0).cache
    labels = pd.concat([_read_table(data, name) for name in TABLES], ignore_index=True)
    folds = dict(zip(labels.solute, labels.fold, strict=True))
    origins = {smiles: (fold, fold, fold) for smiles, fold in folds.items()}
    parents = list(labels.solute[~labels.task.isin(["cosmo_rs", "smd"])].unique())
    # Few solutes were measured in organic solvents, so they get more analogues each.
    parents += 3 * list(labels.solute[labels.task == "log_s_organic"].unique())
    unlabelled = remembered(_unlabelled)(data, parents, seed, zinc_count, analogue_rounds)
    for smiles, fold, host, donor in unlabelled:
        origins.setdefault(smiles, (fold, folds.get(host, fold), folds.get(donor, fold)))
    solutes, solvents = list(origins), list(dict.fromkeys([WATER, OCTANOL, *labels.solvent]))
    blocks = [remembered(describe)(solutes[i : i + 10_000]) for i in range(0, len(solutes), 10_000)]
    usable = remembered(_accepted)(solutes)
    solutes, solvents = list(compress(solutes, usable)), list(compress(solvents, _accepted(solvents)))
    labels["solute"] = pd.Index(solutes).get_indexer(labels.solute)
    labels["solvent"] = pd.Index(solvents).get_indexer(labels.solvent)
    return Corpus(
        solutes,
        solvents,
        labels[(labels.solute >= 0) & (labels.solvent >= 0)],
        np.array([origins[smiles] for smiles in solutes], dtype=np.int8),
        np.concatenate(blocks)[usable],
        describe(solvents),
    )


def _accepted(smiles: list[str]) -> list[bool]:
    """Whether the standardiser takes each one. Half of a betaine, for example, makes an ion."""

    def accepts(text: str) -> bool:
        try:
            return bool(standardise(text))
        except RowError:
            return False

    return list(map(accepts, smiles))


def _read_table(data: Path, name: str) -> pd.DataFrame:
    target = TABLES[name]
    table = pd.read_csv(data / name, keep_default_na=False).rename(columns={target: "value"})
    defaults = {"solvent": OCTANOL, "temperature_k": ROOM_TEMPERATURE_K, "source": target}
    table = table.assign(**{column: value for column, value in defaults.items() if column not in table})
    if target == "log_s":
        return table.assign(
            target=target, task=np.where(table.solvent == WATER, "log_s_water", "log_s_organic")
        )
    return table.assign(target=target, task=table.source if "computed" in name else target)


def _unlabelled(
    data: Path, parents: list[str], seed: int, zinc_count: int, analogue_rounds: int
) -> list[tuple[str, int, str, str]]:
    """(SMILES, fold, parent, parent) of analogues and of a sample of ZINC, which has no parents."""
    with gzip.open(data / ZINC, "rt") as file:
        made = [(smiles, "", "") for smiles in random.Random(seed).sample(file.read().split(), zinc_count)]
    for turn in range(analogue_rounds):
        made += swap_substituents(parents, seed + turn)
    return [(smiles, fold_of(smiles), host, donor) for smiles, host, donor in made]
