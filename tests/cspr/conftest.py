import numpy as np
import pytest
from rdkit import Chem

from solvplug.models.base import Batch
from solvplug.training.dataset import Measurements

GROUPS = ["", "O", "N", "Cl", "C(=O)O", "C#N", "OC", "C=O"]


@pytest.fixture(scope="session")
def made_up():
    """Rows whose log S is a noisy function of the columns a and b and the melting point. c repeats a."""

    def make(solvents=("O",), seed=0):
        rng = np.random.default_rng(seed)
        solutes = [Chem.MolFromSmiles("C" * length + group) for length in range(1, 7) for group in GROUPS]
        solvent_index, solute_index = np.divmod(np.arange(len(solutes) * len(solvents)), len(solutes))
        a, b, noise = rng.normal(size=(3, len(solute_index)))
        mp_c = rng.uniform(30, 250, len(a))
        features = np.column_stack([1000 + a, b / 100, 2 * a + noise / 100])
        solvent_molecules = [Chem.MolFromSmiles(smiles) for smiles in solvents]
        kelvin = np.full(len(a), 298.15)
        batch = Batch(
            solutes, solvent_molecules, solute_index, solvent_index, kelvin, mp_c, features=features
        )
        return Measurements("log_s", batch, a / 2 + b / 4 - mp_c / 50 + 5 * solvent_index + noise / 20)

    return make
