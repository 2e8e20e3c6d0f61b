"""A model with made-up, easily checked numbers, for testing all that surrounds a model."""

import numpy as np
from rdkit import Chem

from solvplug.models.base import Estimate
from solvplug.zoo.manifest import Domain, Manifest

TARGETS = ("dg_solv", "log_s", "log_p", "mp_c")
DOMAIN = {
    "elements": ["H", "C", "N", "O", "F", "S", "Cl"],
    "max_heavy_atoms": 30,
    "solvents": ["O", "CO", "CCO", "CCCCCCCCO", "CCCCCC", "Cc1ccccc1", "CS(C)=O"],
    "other_solvents": True,
    "temperature_k": (263.15, 393.15),
    "other_temperatures": True,
}


class ToyModel:
    """Every number follows from the counts of heavy atoms. `batches` records the calls."""

    def __init__(self, targets=TARGETS, input_columns=(), shift=0.0, **domain):
        domains = dict.fromkeys(targets, Domain(**DOMAIN | domain))
        units = dict.fromkeys(targets, "")
        self.manifest = Manifest("toy", "1", "toy", "", units, domains, {}, input_columns=list(input_columns))
        self.shift = shift
        self.batches = []

    def predict(self, target, batch):
        self.batches.append((target, batch))
        solute = _sizes(batch.solutes)[batch.solute_index]
        solvent = _sizes(batch.solvents)[batch.solvent_index]
        if target == "dg_solv":
            value = -solute - solvent / 10
        elif target == "log_p":
            value = (solvent - _sizes(batch.solvents)[batch.against_index]) * solute / 100
        elif target == "mp_c":
            value = 20 * solute - 120
        else:
            value = -solute / 4 + (batch.temperature_k - 298.15) / 100 - np.nan_to_num(batch.mp_c) / 1000
        value = value + self.shift + (0 if batch.features is None else batch.features.sum(axis=1))
        return Estimate(value, value - 0.5, value + 0.5)


def _sizes(molecules):
    return np.array([Chem.Mol.GetNumAtoms(mol) for mol in molecules], dtype=float)
