"""Fine-tune the last layer behind one property. The encoders and the other properties stay as they are."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from rdkit.Chem import Mol

from solvplug.chem.structure import standardise
from solvplug.models.base import INTERVAL_COVERAGE, Batch, Floats, Target
from solvplug.training.cards import as_text
from solvplug.training.dataset import WATER, Measurements
from solvplug.training.family import Prediction, Run, Settings
from solvplug.training.joint import tuning_graphs as graphs
from solvplug.training.joint.export import read_weights, replace_weights
from solvplug.training.joint.heads import EVIDENCE
from solvplug.training.joint.network import ENERGY, HEAT, MIXING
from solvplug.training.joint.tuning_solver import Design, fit_correction, solvent_basis
from solvplug.training.onnx_export import require_agreement
from solvplug.training.splits import assign_folds
from solvplug.zoo.catalog import find_model, load_family, load_model
from solvplug.zoo.manifest import Manifest, read_manifest
from solvplug.zoo.sessions import open_session

_INNER_FOLDS = 4
_GATE_ROWS = 2000
_HEAD_COLUMNS = [MIXING + HEAT, *range(MIXING)]  # of `head_out`: the solid-state term, then the mixing vector
_CRYSTAL = ENERGY + MIXING + HEAT  # the solid-state term's place in a solute's vector


class Base:
    """The model to be tuned, as seen from the last layer of `target`."""

    def __init__(self, folder: Path, target: Target, threads: int) -> None:
        self.folder, self.target, self.threads = folder, target, threads
        self.manifest = load_model(folder).manifest
        layer = graphs.ENERGY_LAYER if target == "dg_solv" else "head_out_kernel"
        self._solute = graphs.open_layer_input(folder / "solute.onnx", layer, threads)
        self._solvent, self._head = (
            open_session(folder / f"{name}.onnx", threads) for name in ("solvent", target)
        )
        self.solvents = sorted({WATER, *self.manifest.domain[target].solvents})
        self.solvent_features = self._solvent_side([standardise(smiles).mol for smiles in self.solvents])

    def design(self, batch: Batch) -> Design:
        features = graphs.per_molecule(self._solute, "features", batch.solutes)
        if self.target == "log_s":
            features = np.column_stack([features, np.ones(len(features))])  # for the layer's bias
        return Design(features, batch.solute_index, self._solvent_side(batch.solvents)[batch.solvent_index])

    def shifted(self, batch: Batch) -> Callable[[Floats], Floats]:
        """A function from a shift of each row to the rows' [value, low, high]."""
        inputs = {
            "solute": graphs.per_molecule(self._solute, "vector", batch.solutes)[batch.solute_index],
            "solvent": graphs.per_molecule(self._solvent, "vector", batch.solvents)[batch.solvent_index],
            "temperature_k": batch.temperature_k,
            "mp_c": batch.mp_c,
        }
        fed = {item.name: inputs[item.name].astype(np.float32) for item in self._head.get_inputs()}

        def estimate(shift: Floats) -> Floats:
            solute = fed["solute"].copy()
            if self.target == "log_s":
                solute[:, _CRYSTAL] += shift
            else:
                energy = fed["solvent"][:, :ENERGY]
                solute[:, :ENERGY] -= energy * (shift / np.sum(energy**2, axis=1))[:, None]
            return self._head.run(["estimate"], fed | {"solute": solute})[0].astype(float).T

        return estimate

    def _solvent_side(self, molecules: Sequence[Mol]) -> Floats:
        vectors = graphs.per_molecule(self._solvent, "vector", molecules)
        if self.target == "dg_solv":
            return -vectors[:, :ENERGY]
        return np.column_stack([np.ones(len(vectors)), vectors[:, ENERGY : ENERGY + MIXING]])


@lru_cache(maxsize=1)
def _open_base(folder: Path, target: Target, threads: int, checksums: str) -> Base:
    """Once for all folds and trials. The checksums tell a folder that was trained anew."""
    return Base(folder, target, threads)


def fine_tune(data: Measurements, settings: Settings, run: Run) -> "Tuned":
    folder = find_model(settings["base"])
    base = _open_base(folder, data.target, run.threads, str(read_manifest(folder).files))
    design, shifted = base.design(data.batch), base.shifted(data.batch)
    water = base.solvent_features[base.solvents.index(WATER)]
    basis = solvent_basis(
        base.solvent_features, water, np.equal(data.solvent_smiles, WATER), settings["sharing"]
    )
    weights, shrinkage = fit_correction(
        replace(design, solvents=design.solvents @ basis),
        lambda shift: shifted(shift)[0],
        data.values,
        data.groups,
        assign_folds(data, "solute", min(_INNER_FOLDS, data.solute_count), run.seed),
        settings["shrinkage"],
        settings["epochs"],
    )
    return Tuned(base, data, weights @ basis.T, shrinkage)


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
        return manifest

    @property
    def card_notes(self) -> str:
        base = self.base
        text = (
            f"## Fine-tuning\n\nThe base is {as_text(base.manifest.label)}; its card credits its data."
            " Only the last layer of the measured property was tuned: the other properties and their"
            " intervals are exactly the base's. Compounds that the base had seen flatter both figures."
        )
        if self.shrinkage == np.inf:
            return (
                f"{text} No change helped on held-out solutes, so only the intervals differ from the base's."
            )
        absent = base.solvent_features[~np.isin(base.solvents, self.data.solvent_smiles)]
        if not len(absent):
            return text
        shifts = base.design(self.data.batch).solutes @ self.change @ absent.T
        return (
            f"{text} In the base's {len(absent)} solvents that the table lacks, its compounds move by"
            f" {np.sqrt(np.mean(shifts**2)):.2f} (root mean square), which the table cannot check."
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
