"""The checks of a manifest's domain, applied in one way for every family."""

from collections.abc import Collection

import numpy as np

from solvplug.chem.solvents import Solvent, solvent_name, solvent_table
from solvplug.chem.units import ZERO_CELSIUS_K, composition
from solvplug.errors import RowError, SolvplugError
from solvplug.models.base import Target
from solvplug.tasks.query import Query
from solvplug.zoo.manifest import Domain, Manifest

TARGET_NAMES = {
    "dg_solv": "solvation free energy",
    "log_s": "solubility",
    "log_p": "partition",
    "mp_c": "melting point",
}
_TEMPERATURE_SLACK_K = 0.5  # 298 K and 25 °C are the same condition


def require_target(manifest: Manifest, target: Target) -> Domain:
    if not manifest.targets:
        raise SolvplugError(
            f"model {manifest.label} works only with `solvplug predict`:"
            " import it again with --target to use it here"
        )
    if target not in manifest.targets:
        offered = " and ".join(TARGET_NAMES.get(name, name) for name in manifest.targets)
        raise SolvplugError(f"model {manifest.label} predicts {offered}, not {TARGET_NAMES[target]}")
    return manifest.domain[target]


def covered_solvents(manifest: Manifest, target: Target) -> list[Solvent]:
    """The solvents of the built-in table for which the model gives a number."""
    return [solvent for solvent in solvent_table() if not solvent_refusal(manifest, target, solvent)]


def solvent_refusal(manifest: Manifest, target: Target, solvent: Solvent) -> str:
    """Why the model gives no number in this solvent; blank if it does."""
    domain = manifest.domain[target]
    if solvent.smiles in domain.solvents:
        return ""
    if not domain.other_solvents:
        names = ", ".join(map(solvent_name, domain.solvents[:8])) + ", ..." * (len(domain.solvents) > 8)
        return f"{manifest.name} does not cover {solvent.name}, only {names}"
    return _element_refusal(manifest, domain, composition(solvent.mol)[2], "solvent")


def temperature_remark(manifest: Manifest, target: Target, kelvin: float) -> str:
    """Blank if the temperature is within the model's range."""
    domain = manifest.domain[target]
    low, high = domain.temperature_k
    if not (kelvin < low - _TEMPERATURE_SLACK_K or kelvin > high + _TEMPERATURE_SLACK_K):
        return ""
    span = " to ".join(dict.fromkeys(f"{round(end - ZERO_CELSIUS_K)}" for end in (low, high)))
    verb = "has data for" if domain.other_temperatures else "covers only"
    return f"{manifest.name} {verb} {span} °C, not {round(kelvin - ZERO_CELSIUS_K, 2):g} °C"


def check_domain(manifest: Manifest, target: Target, query: Query) -> None:
    """Fail or doubt, in `query.remarks`, the rows that the model has no or little data for."""
    domain = manifest.domain[target]
    _check_solutes(manifest, domain, query)
    if target == "mp_c":
        return
    solvents = [None if isinstance(item, RowError) else item for item in query.solvents]
    refusals = [solvent_refusal(manifest, target, solvent) if solvent else "" for solvent in solvents]
    covered = set(domain.solvents)
    thin = [
        f"the model has little or no data for {solvent.name}"
        if solvent and solvent.smiles not in covered
        else ""
        for solvent in solvents
    ]
    for index in query.phases:
        query.remarks.fail.each(refusals, index)
        query.remarks.doubt.each(thin, index)
    _check_liquid_range(query, solvents)
    temperatures, index = np.unique(query.temperature_k, return_inverse=True)
    outside = query.remarks.doubt if domain.other_temperatures else query.remarks.fail
    outside.each([temperature_remark(manifest, target, kelvin) for kelvin in temperatures.tolist()], index)


def _check_solutes(manifest: Manifest, domain: Domain, query: Query) -> None:
    solutes = query.solutes
    refusals = {kind: _element_refusal(manifest, domain, kind, "compound") for kind in set(solutes.elements)}
    query.remarks.fail.each([refusals[kind] for kind in solutes.elements], query.solute_index)
    query.remarks.doubt.where(
        (solutes.heavy_atoms > domain.max_heavy_atoms)[query.solute_index],
        f"larger than the compounds that the model has data for (up to {domain.max_heavy_atoms} heavy atoms)",
    )


def _element_refusal(manifest: Manifest, domain: Domain, elements: Collection[str], role: str) -> str:
    unknown = ", ".join(sorted(set(elements) - {"H", *domain.elements}))
    return unknown and f"the {role} contains {unknown}, for which {manifest.name} has no data"


def _check_liquid_range(query: Query, solvents: list[Solvent | None]) -> None:
    known = [solvent if solvent and solvent.cas else None for solvent in solvents]
    freezes, boils = np.array([(s.mp_c, s.bp_c) if s else (np.nan, np.nan) for s in known], dtype=float).T
    frozen = [f"{s.name} freezes at {s.mp_c:g} °C" if s else "" for s in known]
    boiling = [f"{s.name} boils at {s.bp_c:g} °C" if s else "" for s in known]
    celsius = np.round(query.temperature_k - ZERO_CELSIUS_K, 3)
    for index in query.phases:
        query.remarks.doubt.each(frozen, index, celsius < freezes[index])
        query.remarks.doubt.each(boiling, index, celsius > boils[index])
