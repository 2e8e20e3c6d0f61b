"""A model in which like dissolves like, and a short way to hand it measurements."""

import numpy as np
import pandas as pd
from rdkit.Chem.Crippen import MolLogP

import solvplug
from solvplug.models.base import Estimate
from tests.screens.listed_model import BENZOIC_ACID, ListedModel

SOLVENTS = ("water", "methanol", "ethanol", "acetone", "toluene", "heptane")
HALF_WIDTH = 1.0


class LikeModel(ListedModel):
    """Log S is about -3, so dilute that no cap matters, and rises by 0.01 a degree. Log P is 0."""

    def predict(self, target, batch):
        if target != "log_s":
            return super().predict(target, batch)
        solute, solvent = (np.array(list(map(MolLogP, mols))) for mols in (batch.solutes, batch.solvents))
        value = -3 - abs(solute[batch.solute_index] - solvent[batch.solvent_index]) / 2
        value += (batch.temperature_k - 298.15) / 100
        return Estimate(value, value - HALF_WIDTH, value + HALF_WIDTH)


def table(*rows, unit="log_s", smiles=BENZOIC_ACID):
    """Rows of (solvent, value) at 25 °C, or (solvent, value, °C)."""
    cells = [(smiles, *row, 25)[:4] for row in rows]
    return pd.DataFrame(cells, columns=["smiles", "solvent", unit, "temperature_c"])


def solubility(measured=None, compound=BENZOIC_ACID, celsius=25, solvents=SOLVENTS, **options):
    """Rows by solvent."""
    result = solvplug.solubility(compound, solvents, celsius, measured=measured, model=LikeModel(), **options)
    return {row["solvent_name"]: row for row in result}


def plain(solvent, celsius=25):
    return solubility(celsius=celsius, solvents=solvent)[solvent]["pred_log_s"]


def shift(row):
    return row["pred_log_s"] - plain(row["solvent_name"], row["temperature_c"])


def width(row):
    return row["pred_log_s_high"] - row["pred_log_s_low"]


def above(solvent, by, celsius=25, sign=""):
    """A row for `table` that is `by` log units above the model."""
    return solvent, f"{sign}{plain(solvent, celsius) + by:.3f}", celsius
