"""Calibrate and score an exported model on one fold that it has not seen, through the code that users run."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from solvplug.chem.solvents import resolve_solvent
from solvplug.chem.structure import Compound
from solvplug.models.joint import JointModel
from solvplug.tasks.domain import check_domain
from solvplug.tasks.query import Query, Solutes
from solvplug.training.dataset import WATER, Measurements, skeleton_key
from solvplug.training.joint.export import replace_weights
from solvplug.training.joint.intervals import fit_interval
from solvplug.training.metrics import score
from solvplug.zoo.manifest import Manifest

_PARTS = 5
_LEAST_SOLVENTS = 6


def calibrate(
    folder: Path, manifest: Manifest, sets: dict[str, Measurements]
) -> tuple[dict[str, np.ndarray], pd.DataFrame]:
    """The interval weights from all of `sets`, and every row's prediction.

    A row's interval and status there are calibrated on the other four fifths of the solutes, so they are
    a real test.
    """
    model = JointModel(folder, manifest, threads=1)
    rows = pd.concat(
        [rows_table(name, data).join(_judge(model, data)) for name, data in sets.items()], ignore_index=True
    )
    groups = pd.factorize(rows.solute_group)[0]
    part = np.random.default_rng(0).integers(_PARTS, size=groups.max() + 1)[groups]
    weights: dict[str, np.ndarray] = {}
    for target in manifest.targets:
        names = [name for name, data in sets.items() if data.target == target]
        evidence: np.ndarray = np.concatenate(
            [model.run(sets[n].target, sets[n].batch, ["evidence"])[0] for n in names]
        )
        own = np.flatnonzero(rows.set.isin(names))
        errors = (rows.predicted - rows.measured).to_numpy()[own]
        weights |= fit_interval(target, evidence, errors, groups[own])
        for left_out in range(_PARTS):
            rest = part[own] != left_out
            others = fit_interval(target, evidence[rest], errors[rest], groups[own][rest])
            with tempfile.TemporaryDirectory() as scratch:
                changed = Path(shutil.copytree(folder, Path(scratch) / "model"))
                replace_weights(changed / f"{target}.onnx", others)
                recalibrated = JointModel(changed, manifest, threads=1)
                held = (sets[n].take(part[rows.set == n] == left_out) for n in names)
                judged = pd.concat([_judge(recalibrated, data) for data in held if len(data)])
            for column in judged:
                rows.loc[own[~rest], column] = judged[column].to_numpy()
    return weights, rows


def summarise(rows: pd.DataFrame) -> dict[str, dict[str, float]]:
    """Figures for each line of the card: overall, by thirds of molecule size, and by status."""
    figures = {}
    for line, part in rows.groupby("line", sort=False):
        inside = part.measured.between(part.low, part.high)
        thirds = pd.qcut(part.heavy_atoms, 3, labels=["small", "medium", "large"])
        found = score(*(part[column].to_numpy() for column in ("measured", "predicted", "low", "high")))
        found |= {f"percent_in_interval_{name}": 100 * hits.mean() for name, hits in inside.groupby(thirds)}
        found["median_half_width"] = (part.predicted - part.low).median()
        for status, errors in (part.predicted - part.measured).groupby(part.status):
            found |= {f"{status}_rows": len(errors), f"{status}_rmse": np.sqrt(np.mean(errors**2))}
        figures[str(line)] = {name: round(float(value), 3) for name, value in found.items()}
    figures["solvent_order"] = solvent_order(rows[rows.set == "log_s"])
    return figures


def solvent_order(rows: pd.DataFrame) -> dict[str, float]:
    """Mean Spearman correlation over solutes with enough solvents near 25 °C, repeats reduced to a median."""
    near = rows[rows.temperature_k.between(297, 299.5)]
    pairs = near.groupby(["solute", "solvent"])[["measured", "predicted"]].median().groupby("solute")
    ranks = [spearmanr(pair.measured, pair.predicted)[0] for _, pair in pairs if len(pair) >= _LEAST_SOLVENTS]
    return {"spearman": round(float(np.nanmean(ranks)), 3), "solutes": len(ranks)}


def rows_table(name: str, data: Measurements) -> pd.DataFrame:
    """A set's measurements, each with the `line` of the card that it counts in."""
    batch = data.batch
    solvent = np.array(data.solvent_smiles)[batch.solvent_index]
    columns = {
        "set": name,
        "line": np.where(solvent == WATER, f"{name}_water", f"{name}_organic")
        if data.target == "log_s"
        else name,
        "solute": np.array(data.solute_smiles)[batch.solute_index],
        "solute_group": np.array([skeleton_key(smiles) for smiles in data.solute_smiles])[batch.solute_index],
        "solvent": solvent,
        "temperature_k": batch.temperature_k,
        "heavy_atoms": np.array([mol.GetNumAtoms() for mol in batch.solutes])[batch.solute_index],
        "measured": data.values,
    }
    return pd.DataFrame(columns)


def _judge(model: JointModel, data: Measurements) -> pd.DataFrame:
    batch, solutes = data.batch, Solutes([Compound(mol) for mol in data.batch.solutes])
    solvents = [resolve_solvent(smiles) for smiles in data.solvent_smiles]
    conditions = batch.temperature_k, batch.mp_c, batch.against_index
    query = Query(solutes, solvents, batch.solute_index, batch.solvent_index, *conditions)
    check_domain(model.manifest, data.target, query)
    estimate = model.predict(data.target, batch)
    query.remarks.doubt.at(estimate.doubts)
    outside = query.remarks.doubt.marked | query.remarks.fail.marked  # a refused row is scored all the same
    status = np.where(outside, "extrapolated", "ok")
    return pd.DataFrame(
        {"predicted": estimate.value, "low": estimate.low, "high": estimate.high, "status": status}
    )
