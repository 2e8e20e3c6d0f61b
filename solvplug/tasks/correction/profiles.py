"""A vector for each solvent, from any model: two solvents are alike if they treat some probes alike."""

from functools import cache

import numpy as np
from rdkit.Chem import Mol

from solvplug.chem.structure import standardise
from solvplug.models.base import ROOM_TEMPERATURE_K, Batch, Floats, Model

# SMILES -> melting point in °C.
_PROBES = {
    "c1ccc2cc3ccccc3cc2c1": 216,  # anthracene
    "CCCCCCCCCCCCCCCCCC(=O)O": 69,  # stearic acid
    "O=C(O)c1ccccc1": 122,  # benzoic acid
    "O=C(O)CCC(=O)O": 186,  # succinic acid
    "CC(=O)Nc1ccc(O)cc1": 169,  # paracetamol
    "NC(=O)c1cccnc1": 129,  # nicotinamide
    "Cn1c(=O)c2c(ncn2C)n(C)c1=O": 236,  # caffeine
    "Nc1ccc(S(N)(=O)=O)cc1": 165,  # sulfanilamide
    "O=[N+]([O-])c1cccc([N+](=O)[O-])c1": 90,  # 1,3-dinitrobenzene
    "OCC(O)C(O)C(O)CO": 94,  # xylitol
}


class Profiles:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._known: dict[str, Floats] = {}

    def of(self, solvents: dict[str, Mol]) -> Floats:
        """[solvents, probes]: each probe's log S less their mean, so that distances are in log units."""
        if new := [smiles for smiles in solvents if smiles not in self._known]:
            solvent, probe = np.indices((len(new), len(_PROBES)), dtype=np.intp).reshape(2, -1)
            room, mp_c = np.full(len(probe), ROOM_TEMPERATURE_K), np.array([*_PROBES.values()], float)[probe]
            batch = Batch(_probes(), [solvents[smiles] for smiles in new], probe, solvent, room, mp_c)
            found = np.nan_to_num(self._model.predict("log_s", batch).value).reshape(len(new), -1)
            centred = (found - found.mean(1, keepdims=True)) / np.sqrt(len(_PROBES))
            self._known |= zip(new, centred, strict=True)
        return np.array([self._known[smiles] for smiles in solvents])


@cache
def _probes() -> list[Mol]:
    return [standardise(smiles).mol for smiles in _PROBES]
