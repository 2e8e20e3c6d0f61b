"""A model that gives the numbers a test lists, so that what follows from them can be worked by hand."""

import numpy as np
from rdkit import Chem

from solvplug.chem.solvents import resolve_solvent, solvent_table
from solvplug.models.base import Estimate
from tests.toy_model import ToyModel

BENZOIC_ACID, PHENOL = "O=C(O)c1ccccc1", "Oc1ccccc1"


class ListedModel:
    """By solvent: log S as (at 20 °C or below, above that), or log P. Phenol has values of its own."""

    def __init__(self, values=None, phenol=None, mp_c=200.0):
        self.manifest = ToyModel(solvents=[solvent.smiles for solvent in solvent_table()]).manifest
        self.mp_c, self.spread = mp_c, 0.5
        self.values, self.phenol = (
            {resolve_solvent(name).smiles: value for name, value in (listed or {}).items()}
            for listed in (values, phenol)
        )

    def predict(self, target, batch):
        if target == "mp_c":
            value = np.full(len(batch), self.mp_c)
        else:
            rows = zip(batch.solute_index, batch.solvent_index, batch.temperature_k, strict=True)
            value = np.array(
                [self._value(target, batch.solutes[i], batch.solvents[j], t) for i, j, t in rows]
            )
        return Estimate(value, value - self.spread, value + self.spread)

    def _value(self, target, solute, solvent, kelvin):
        listed = self.phenol if Chem.MolToSmiles(solute) == PHENOL else self.values
        value = listed.get(Chem.MolToSmiles(solvent), (-1.0, -0.3) if target == "log_s" else 0.0)
        return value[int(kelvin > 293.2)] if isinstance(value, tuple) else float(value)
