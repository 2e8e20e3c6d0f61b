"""What every model family takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from rdkit.Chem import Mol

from solvplug.zoo.manifest import Manifest

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Target = Literal["dg_solv", "log_s", "log_p", "mp_c"]

ROOM_TEMPERATURE_K = 298.15
INTERVAL_COVERAGE = 0.9


@dataclass(frozen=True)
class Batch:
    """Rows to predict, as indices into lists of standardised molecules, so that each is encoded once."""

    solutes: Sequence[Mol]
    solvents: Sequence[Mol]
    solute_index: Indices  # [rows]
    solvent_index: Indices  # [rows]; for log P, the phase in the numerator; unused for a melting point
    temperature_k: Floats  # [rows]
    mp_c: Floats  # [rows], the measured melting point, NaN where there is none
    against_index: Indices | None = None  # [rows], for log P: the phase in the denominator
    features: Floats | None = None  # [rows, len(manifest.input_columns)], read from the user's columns

    def __len__(self) -> int:
        return len(self.solute_index)


@dataclass
class Estimate:
    """One value per row with its 90% interval. The three arrays hold NaN where a row failed."""

    value: Floats
    low: Floats
    high: Floats
    failures: dict[int, str] = field(default_factory=dict)  # row -> why it has no number
    doubts: dict[int, str] = field(default_factory=dict)  # row -> why its number is extrapolated
    notes: dict[int, str] = field(default_factory=dict)  # row -> anything else that the user should know


@dataclass(frozen=True)
class Encoding:
    """Per-atom vectors of one molecule, in its own atom order.

    The free energy in kcal/mol is minus the sum of `solute.atoms @ solvent.atoms.T`.
    """

    atoms: Floats  # [heavy atoms, width]


class Model(Protocol):
    """A loaded zoo model. Each family's module has `load(folder, manifest, threads) -> Model`."""

    manifest: Manifest

    def predict(self, target: Target, batch: Batch) -> Estimate:
        """Predict one of `manifest.targets`. The caller has applied the checks in `manifest.domain`."""
        ...


@runtime_checkable
class AtomwiseModel(Protocol):
    """A model whose free energy is a sum of inner products between solute and solvent atoms."""

    def encode_solutes(self, molecules: Sequence[Mol]) -> list[Encoding]: ...

    def encode_solvents(self, molecules: Sequence[Mol]) -> list[Encoding]: ...
