"""A trained network as a model folder: its graphs, checked against TensorFlow, and its manifest."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
from rdkit import Chem

from solvplug.chem.graph import FEATURISER
from solvplug.chem.structure import standardise
from solvplug.models.base import INTERVAL_COVERAGE, Batch, Target
from solvplug.models.joint import JointModel
from solvplug.training.dataset import UNITS, WATER
from solvplug.training.joint.batches import WATER_INDEX
from solvplug.training.joint.corpus import Corpus
from solvplug.training.joint.features import VOLUMES
from solvplug.training.joint.fitting import predict
from solvplug.training.joint.intervals import FAMILIAR_SHARE
from solvplug.training.joint.network import Network, Shape
from solvplug.training.joint.packing import build_library
from solvplug.training.onnx_export import require_agreement
from solvplug.zoo.manifest import Domain, Manifest

_LEAST_SOLUTES = {"measured": 5, "computed": 100, "log_s": 10}  # for a solvent to count as well covered
_SIZE_QUANTILE = 0.995


def draft_manifest(corpus: Corpus, labels: pd.DataFrame, sizes: np.ndarray, shape: Shape) -> Manifest:
    def covered(rows: pd.Series, least: int) -> set[str]:
        counts = labels[rows].groupby("solvent").solute.nunique()
        return {Chem.MolToSmiles(standardise(corpus.solvents[i]).mol) for i in counts.index[counts >= least]}

    energies = covered(labels.task == "dg_solv", _LEAST_SOLUTES["measured"])
    energies |= covered(labels.task == "cosmo_rs", _LEAST_SOLUTES["computed"])
    solvents = {"dg_solv": energies, "log_p": energies, "mp_c": {WATER}}
    solvents["log_s"] = covered(labels.target == "log_s", _LEAST_SOLUTES["log_s"])
    elements = ["H", *map(Chem.GetPeriodicTable().GetElementSymbol, VOLUMES)]
    domain = {}
    for target in UNITS:
        rows = labels[(labels.target == target) & (labels.task != "smd")]
        largest = int(np.quantile(sizes[rows.solute.unique()], _SIZE_QUANTILE))
        low, high = (round(float(kelvin), 2) for kelvin in rows.temperature_k.quantile([0.001, 0.999]))
        domain[target] = Domain(elements, largest, sorted(solvents[target]), True, (low, high), True)
    return Manifest(
        name="joint",
        version="1",
        family="joint",
        description="Solvation free energy, solubility, partition and melting point, in any solvent",
        targets=UNITS,
        domain=domain,
        featuriser={**FEATURISER, "shape": asdict(shape)},
        calibration={"coverage": INTERVAL_COVERAGE, "familiar_share": FAMILIAR_SHARE},
    )


def check_export(
    folder: Path, manifest: Manifest, network: Network, solutes: list[str], solvents: list[str]
) -> None:
    """Refuse graphs that differ from the network. `solvents` starts with water and octanol."""
    molecules, phases = ([standardise(text).mol for text in texts] for texts in (solutes, solvents))
    libraries = build_library(molecules), build_library(phases)
    solute, solvent = np.indices((len(solutes), len(solvents))).reshape(2, -1)
    kelvin = np.linspace(270, 360, len(solute))
    against = np.full(len(solute), WATER_INDEX)
    batch = Batch(molecules, phases, solute, solvent, kelvin, np.full(len(solute), np.nan), against)
    model = JointModel(folder, manifest, threads=1)
    tolerances: dict[Target, float] = {"dg_solv": 1e-3, "log_s": 1e-3, "log_p": 1e-3, "mp_c": 1e-2}
    for target, tolerance in tolerances.items():
        rows = pd.DataFrame({"solute": solute, "solvent": solvent, "temperature_k": kelvin})
        source = predict(network, *libraries, rows.assign(task=target, target=target))
        require_agreement(source, model.predict(target, batch).value, tolerance)
