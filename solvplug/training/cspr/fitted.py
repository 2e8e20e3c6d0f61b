"""A trained CSPR model: regressors for each solvent, with and without the melting point."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from rdkit import Chem

from solvplug.chem.xtb import ALPB_SOLVENTS
from solvplug.chem.xtb_descriptors import MELTING_POINT
from solvplug.errors import SolvplugError
from solvplug.models.base import INTERVAL_COVERAGE, Batch, Floats
from solvplug.models.cspr import Graph, select
from solvplug.training.cspr import descriptor_sets as sets
from solvplug.training.cspr.regressor import Regressor
from solvplug.training.dataset import Measurements
from solvplug.training.family import Prediction, Settings
from solvplug.zoo.manifest import Manifest

MIN_TRAINING_ROWS = 5
# With fewer melting points than this share of a solvent's rows, a model of those rows alone is the worse one.
MIN_MELTING_POINT_SHARE = 0.5

Part = tuple[str, Regressor]  # a solvent's SMILES, and one of its regressors


class FittedCspr:
    """Regressors are fitted when first needed: a fold whose rows all have melting points needs only half."""

    def __init__(self, data: Measurements, settings: Settings, seed: int) -> None:
        self._data, self._settings, self._seed = data, settings, seed
        self._names = sets.descriptor_names(settings)
        self._regressors: dict[tuple[str, bool], Regressor] = {}

    def regressor(self, solvent: str, with_mp: bool) -> Regressor:
        """The one for rows with or without a melting point, which may be the same."""
        batch = self._data.batch
        rows = solvents_of(batch) == solvent
        if rows.sum() < MIN_TRAINING_ROWS:
            raise SolvplugError(
                f"a CSPR model covers only the solvents that it is trained on, and this split leaves"
                f" {rows.sum()} training rows in {solvent}: split by solute instead"
            )
        melting = rows_with_melting_point(batch, rows) if with_mp and MELTING_POINT in self._names else None
        with_mp = melting is not None
        if (solvent, with_mp) not in self._regressors:
            names = self._names if with_mp else sets.without_melting_point(self._names)
            rows = rows if melting is None else melting
            x, y = table_of(batch, names, self._settings)[rows], self._data.values[rows]
            self._regressors[solvent, with_mp] = Regressor(names, x, y, self._settings, self._seed)
        return self._regressors[solvent, with_mp]

    def predict(self, batch: Batch) -> Prediction:
        value, spread = np.empty((2, len(batch)))
        solvents, has_mp = solvents_of(batch), np.isfinite(batch.mp_c)
        for solvent, with_mp in set(zip(solvents, has_mp, strict=True)):
            rows = (solvents == solvent) & (has_mp == with_mp)
            regressor = self.regressor(str(solvent), with_mp)
            part = regressor.predict(table_of(batch, regressor.descriptors, self._settings)[rows])
            value[rows], spread[rows] = part.value, part.spread
        return Prediction(value, spread)

    def export(self, folder: Path, draft: Manifest, factor: float) -> Manifest:
        solvents = sorted(self._data.solvent_smiles)
        parts = [
            (solvent, self.regressor(solvent, with_mp)) for solvent in solvents for with_mp in (True, False)
        ]
        return export_parts(folder, draft, self._settings, dict.fromkeys(parts, factor))


def rows_with_melting_point(batch: Batch, rows: np.ndarray) -> np.ndarray | None:
    """The part of the mask `rows` that has one, if that is enough for a model."""
    melting = rows & np.isfinite(batch.mp_c)
    return melting if melting.sum() >= max(MIN_TRAINING_ROWS, MIN_MELTING_POINT_SHARE * rows.sum()) else None


def solvents_of(batch: Batch) -> np.ndarray:
    """[rows]: canonical SMILES."""
    return np.array([Chem.MolToSmiles(mol) for mol in batch.solvents])[batch.solvent_index]


def table_of(batch: Batch, names: Sequence[str], settings: Settings) -> Floats:
    """[rows, names] of a prepared batch."""
    assert batch.features is not None
    return select(names, sets.feature_names(settings), batch.features, batch.mp_c)


def export_parts(
    folder: Path, draft: Manifest, settings: Settings, factors: Mapping[Part, float]
) -> Manifest:
    """Write each regressor's graph. A solvent's regressor with the melting point must come first."""
    from solvplug.training.cspr.graph import export_regressor

    solvents = sorted({solvent for solvent, _ in factors})
    graphs, calibration = [], {}
    for (solvent, regressor), factor in factors.items():
        stem = ALPB_SOLVENTS.get(solvent, f"solvent-{solvents.index(solvent) + 1}")
        file = f"{stem}-mp.onnx" if MELTING_POINT in regressor.descriptors else f"{stem}.onnx"
        export_regressor(regressor, folder / file)
        lowest, highest = (extreme(regressor.training_table, axis=0).tolist() for extreme in (np.min, np.max))
        graphs.append(asdict(Graph(file, solvent, regressor.descriptors, lowest, highest)))
        calibration[file] = factor
    name = sets.set_name(settings)
    source = {"conformers": settings["conformers"]} if name == sets.XTB else {}
    domain = replace(draft.domain["log_s"], solvents=solvents, other_solvents=False, other_temperatures=False)
    return replace(
        draft,
        domain={"log_s": domain},
        featuriser={"name": name, **source, "all_electron": name in sets.ALL_ELECTRON_SETS, "graphs": graphs},
        calibration={"coverage": INTERVAL_COVERAGE, "factors": calibration},
        input_columns=[] if name == sets.XTB else sets.feature_names(settings),
    )
