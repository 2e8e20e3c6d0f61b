"""Reference cases: structures with a model's stored predictions, which show drift in RDKit or onnxruntime."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import cycle, groupby
from pathlib import Path
from typing import Protocol, TypeVar, cast, runtime_checkable

import numpy as np
from rdkit import Chem

from solvplug.chem.structure import standardise
from solvplug.errors import SolvplugError
from solvplug.models.base import ROOM_TEMPERATURE_K, Batch, Floats, Model, Target
from solvplug.zoo.manifest import Domain, Manifest, write_json
from solvplug.zoo.records import from_json

REFERENCE_FILE = "reference.json"
TOLERANCE = 1e-3  # the last decimal that is printed

# Single atoms, rings, stereocentres, and the groups that toolkits write in more than one way.
SOLUTES = (
    "CC(=O)Nc1ccc(O)cc1",
    "O=C(O)c1ccccc1",
    "C",
    "CC(C)Cc1ccc([C@H](C)C(=O)O)cc1",
    "Cn1c(=O)c2c(ncn2C)n(C)c1=O",
    "O=[N+]([O-])c1ccc(Cl)cc1",
    "O",
    "CS(C)=O",
    "C1CCCCC1",
    "c1ccc2ccccc2c1",
    "C/C=C/C#N",
    "Nc1ccc(S(N)(=O)=O)cc1",
)
USUAL_SOLVENTS = ("O", "CCO", "c1ccccc1", "CC(C)=O", "CCCCCCCCO")


@dataclass(frozen=True)
class Case:
    target: str
    solute: str
    solvent: str  # of no effect on a melting point
    temperature_k: float = ROOM_TEMPERATURE_K
    against: str | None = None  # for log P
    mp_c: float | None = None  # a measured melting point, given as an input
    features: list[float] | None = None  # the manifest's `input_columns`
    value: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class RawCase:
    """A row as `solvplug predict` takes it, with every output of the model."""

    smiles: list[str]
    descriptors: list[float]
    outputs: list[float] | None = None


@runtime_checkable
class RawModel(Protocol):
    """A model that also predicts for SMILES as written, and not only the zoo's targets."""

    def example_rows(self) -> list[RawCase]: ...

    def run_rows(self, rows: Sequence[RawCase]) -> Floats: ...


AnyCase = TypeVar("AnyCase", Case, RawCase)


def choose_cases(manifest: Manifest, features: Sequence[Sequence[float]] | None = None) -> list[Case]:
    """Cases for every target, inside its domain. `features` are typical rows of the input columns."""
    rows = cycle(np.ones((1, len(manifest.input_columns))) if features is None else features)
    cases = [case for target in manifest.targets for case in _cases_for(target, manifest.domain[target])]
    if not manifest.input_columns:
        return cases
    return [replace(case, features=[float(number) for number in next(rows)]) for case in cases]


def _cases_for(target: str, domain: Domain) -> list[Case]:
    solvents = [smiles for smiles in USUAL_SOLVENTS if smiles in domain.solvents] or domain.solvents[:5]
    coldest, hottest = domain.temperature_k
    temperatures = [min(max(kelvin, coldest), hottest) for kelvin in (ROOM_TEMPERATURE_K, 323.15, 283.15)]
    solutes = [smiles for smiles in SOLUTES if _elements(smiles) <= set(domain.elements)]
    conditions = zip(solutes, cycle(solvents or ["O"]), cycle(temperatures))
    return [
        Case(
            target,
            solute,
            "CCCCCCCCO" if target == "log_p" and solvent == "O" else solvent,
            kelvin if target == "log_s" else temperatures[0],
            against="O" if target == "log_p" else None,
            mp_c=150.0 if target == "log_s" and number % 8 < 4 else None,
        )
        for number, (solute, solvent, kelvin) in enumerate(conditions)
    ]


def _elements(smiles: str) -> set[str]:
    return {atom.GetSymbol() for atom in Chem.MolFromSmiles(smiles).GetAtoms()}


def make_batch(cases: Sequence[Case]) -> Batch:
    """One row for each of `cases`, which share a target."""
    rows = np.arange(len(cases))
    against = [case.against for case in cases if case.against]
    return Batch(
        solutes=[standardise(case.solute).mol for case in cases],
        solvents=[standardise(smiles).mol for smiles in [case.solvent for case in cases] + against],
        solute_index=rows,
        solvent_index=rows,
        temperature_k=np.array([case.temperature_k for case in cases], float),
        mp_c=np.array([case.mp_c for case in cases], float),
        against_index=rows + len(cases) if against else None,
        features=np.array([case.features for case in cases], float) if cases[0].features else None,
    )


def run_cases(model: Model, cases: Sequence[Case]) -> Floats:
    """[cases, 3]: each value with the two ends of its interval."""
    results = [np.empty((0, 3))]
    for target, group in groupby(cases, lambda case: case.target):
        estimate = model.predict(cast(Target, target), make_batch(list(group)))
        results.append(np.column_stack([estimate.value, estimate.low, estimate.high]))
    return np.concatenate(results)


def write_cases(folder: Path, model: Model, cases: Sequence[Case]) -> None:
    results = run_cases(model, cases).round(5).tolist()
    stored = [
        replace(case, value=value, low=low, high=high)
        for case, (value, low, high) in zip(cases, results, strict=True)
        if np.isfinite(value)
    ]
    if untested := sorted(model.manifest.targets.keys() - {case.target for case in stored}):
        raise SolvplugError(f"model {model.manifest.label} gives no number for {', '.join(untested)}")
    content = {"cases": [asdict(case) for case in stored]}
    if isinstance(model, RawModel):
        rows = model.example_rows()
        outputs = model.run_rows(rows)
        if not np.isfinite(outputs).all():
            raise SolvplugError(f"model {model.manifest.label} gives no number for ordinary molecules")
        pairs = zip(rows, outputs.round(6).tolist(), strict=True)
        content["rows"] = [asdict(replace(row, outputs=numbers)) for row, numbers in pairs]
    write_json(folder / REFERENCE_FILE, content)


def read_cases(folder: Path) -> list[Case]:
    return _read(folder, "cases", Case)


def _read(folder: Path, key: str, kind: type[AnyCase]) -> list[AnyCase]:
    path = folder / REFERENCE_FILE
    try:
        return [from_json(kind, case) for case in json.loads(path.read_bytes())[key]]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise SolvplugError(f"cannot read the reference cases in {path}: {error}") from None


def replay(folder: Path, model: Model) -> int:
    """Raise unless the model still gives its stored predictions. Returns the number of cases."""
    cases, rows = read_cases(folder), []
    for case, now in zip(cases, run_cases(model, cases), strict=True):
        what = f"{case.target} of {case.solute} in {case.solvent} (value, low, high)"
        _require_same(model, what, np.array([case.value, case.low, case.high], float), now)
    if isinstance(model, RawModel):
        rows = _read(folder, "rows", RawCase)
        for row, now in zip(rows, model.run_rows(rows), strict=True):
            _require_same(model, " with ".join(row.smiles), np.array(row.outputs, float), now)
    return len(cases) + len(rows)


def _require_same(model: Model, what: str, stored: Floats, now: Floats) -> None:
    # The relative part is float32's own rounding, which shows in an imported model of large numbers.
    if stored.shape != now.shape or not np.allclose(now, stored, rtol=1e-5, atol=TOLERANCE, equal_nan=True):
        raise SolvplugError(
            f"model {model.manifest.label} does not repeat its reference cases: {what} was"
            f" {stored.round(4).tolist()} and is {now.round(4).tolist()}."
            " Its manifest, RDKit or onnxruntime has changed since it was made"
        )
