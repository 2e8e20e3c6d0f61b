"""Fine-tune the last layer behind one property. The encoders and the other properties stay as they are."""

import logging
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from solvplug.models.base import INTERVAL_COVERAGE, Batch, Floats
from solvplug.training.cards import as_text
from solvplug.training.dataset import UNITS, WATER, Measurements
from solvplug.training.family import Prediction, Run, Settings
from solvplug.training.joint import tuning_graphs as graphs
from solvplug.training.joint.export import read_weights, replace_weights
from solvplug.training.joint.heads import EVIDENCE
from solvplug.training.joint.network import HEAT, MIXING
from solvplug.training.joint.tuning_base import Base, open_base
from solvplug.training.joint.tuning_solver import Design, centring_basis, fit_correction, solvent_basis
from solvplug.training.onnx_export import require_agreement
from solvplug.training.splits import assign_folds
from solvplug.zoo.catalog import load_family
from solvplug.zoo.manifest import Manifest

_INNER_FOLDS = 4
_GATE_ROWS = 2000
_HEAD_COLUMNS = [MIXING + HEAT, *range(MIXING)]  # of `head_out`: the solid-state term, then the mixing vector

log = logging.getLogger(__name__)


def fine_tune(data: Measurements, settings: Settings, run: Run) -> "Tuned":
    base = open_base(settings["base"], data.target, run.threads)
    design, shifted = base.design(data.batch), base.shifted(data.batch)
    water = base.solvent_features[base.solvents.index(WATER)]
    basis = solvent_basis(
        base.solvent_features, water, np.equal(data.solvent_smiles, WATER), settings["sharing"]
    )
    centring = centring_basis(design.solutes) if data.target == "log_s" else np.eye(design.solutes.shape[1])
    weights, shrinkage = fit_correction(
        Design(design.solutes @ centring, design.solute_index, design.solvents @ basis),
        lambda shift: shifted(shift)[0],
        data.values,
        data.groups,
        assign_folds(data, "solute", min(_INNER_FOLDS, data.solute_count), run.seed),
        settings["shrinkage"],
        settings["epochs"],
    )
    return Tuned(base, data, centring @ weights @ basis.T, shrinkage)


@dataclass(frozen=True)
class Tuned:
    base: Base
    data: Measurements
    change: Floats  # of the last layer's weights
    shrinkage: float

    def predict(self, batch: Batch) -> Prediction:
        value, low, _ = self.base.shifted(batch)(self.base.design(batch).shift(self.change))
        return Prediction(value, value - low)

    def export(self, folder: Path, draft: Manifest, factor: float) -> Manifest:
        base, target = self.base.manifest, self.data.target
        for path in self.base.folder.glob("[!.]*.onnx"):
            shutil.copyfile(path, folder / path.name)
        self._write_weights(folder, factor)
        old, new = base.domain[target], draft.domain[target]
        domain = replace(
            old,
            max_heavy_atoms=max(old.max_heavy_atoms, new.max_heavy_atoms),
            solvents=sorted({*old.solvents, *new.solvents}),
        )
        manifest = replace(
            draft,
            targets=base.targets,
            domain=base.domain | {target: domain},
            featuriser=base.featuriser,
            calibration=base.calibration | {"fine_tuning": {"coverage": INTERVAL_COVERAGE, "factor": factor}},
            training_data=base.training_data | draft.training_data,
            recipe=draft.recipe | {"settings": draft.recipe["settings"] | {"base": base.label}},
        )
        sample = self.data.take(np.arange(0, len(self.data), 1 + len(self.data) // _GATE_ROWS)).batch
        ours, exported = self.predict(sample), load_family(folder, manifest).predict(target, sample)
        require_agreement(
            [ours.value, ours.value - factor * ours.spread], [exported.value, exported.low], 5e-3
        )
        if reach := self._reach():
            log.warning(reach)
        return manifest

    @property
    def card_notes(self) -> str:
        base = self.base
        text = (
            f"## Fine-tuning\n\nThe base is {as_text(base.manifest.label)}; its card credits its data."
            " Only the last layer of the measured property was tuned: the other properties and their"
            " intervals are exactly the base's. Compounds that the base had seen flatter both figures."
        )
        return f"{text} {self._reach()}".strip()

    def _reach(self) -> str:
        if self.shrinkage == np.inf:
            return "No change helped on held-out solutes, so only the intervals differ from the base's."
        base = self.base
        absent = base.solvent_features[~np.isin(base.solvents, self.data.solvent_smiles)]
        shifts = base.design(self.data.batch).solutes @ self.change @ absent.T
        if not shifts.size or (moved := np.sqrt(np.mean(shifts**2))) < 0.005:
            return ""
        return (
            f"In the base's solvents that the table lacks, its compounds move by {moved:.2f}"
            f" {UNITS[base.target]} (root mean square), which the table cannot check."
        )

    def _write_weights(self, folder: Path, factor: float) -> None:
        target, weights = self.data.target, read_weights(folder)
        name = f"{target}_interval"
        interval = weights[name] + np.log(factor) * self._recalibrated_evidence()
        replace_weights(folder / f"{target}.onnx", {name: interval.astype(np.float32)})
        if target == "dg_solv":
            graphs.add_energy_correction(folder, self.change)
            return
        kernel, bias = weights["head_out_kernel"].copy(), weights["head_out_bias"].copy()
        kernel[:, _HEAD_COLUMNS] += self.change[:-1]
        bias[_HEAD_COLUMNS] += self.change[-1]
        replace_weights(folder / "solute.onnx", {"head_out_kernel": kernel, "head_out_bias": bias})

    def _recalibrated_evidence(self) -> Floats:
        """Interval weights that add to 1 in water, or in other solvents, if the table has any, else to 0."""
        in_water = np.equal(self.data.solvent_smiles, WATER)
        water, organic = float(in_water.any()), float(not in_water.all())
        ones = {("water", "constant"): water, ("organic", "constant"): organic}
        ones |= {("all", "constant"): organic, ("all", "water"): water - organic}
        kinds = EVIDENCE[self.data.target]
        return np.array([ones.get((kind, name), 0.0) for kind, names in kinds.items() for name in names])
