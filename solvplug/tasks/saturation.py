"""Solubility, with the cases in which a saturated solution makes no sense: gases and liquids that mix."""

from functools import cache

import numpy as np
from rdkit import Chem

from solvplug.chem import units
from solvplug.chem.groups import LARGEST_GAS_ATOMS, is_gas
from solvplug.chem.solvents import Solvent, solvent_table
from solvplug.models.base import ROOM_TEMPERATURE_K, Estimate, Floats, Model
from solvplug.tasks.predict import predict
from solvplug.tasks.query import Query, Solutes
from solvplug.tasks.remarks import Mask

# A liquid that makes up this share of the solution's volume is, within the model's error, miscible.
_MISCIBLE_FRACTION = 0.2


def predict_melting_points(model: Model, solutes: Solutes) -> Estimate:
    """One estimate per distinct solute; NaN throughout from a model that has none."""
    count = len(solutes.items)
    nothing = np.full(count, np.nan)
    if "mp_c" not in model.manifest.targets or model.manifest.input_columns:
        return Estimate(nothing, nothing, nothing)
    index, room = np.zeros(count, dtype=np.intp), np.full(count, ROOM_TEMPERATURE_K)
    return predict(model, "mp_c", Query(solutes, solvent_table()[:1], np.arange(count), index, room, nothing))


def predict_solubility(model: Model, query: Query) -> tuple[Estimate, Estimate]:
    """log S for each row, and the predicted melting point for each of `query.solutes`."""
    twins = fail_own_solvent(query)
    log_s = predict(model, "log_s", query)
    melting = predict_melting_points(model, query.solutes)
    gaseous = _is_gaseous(query, twins)
    query.remarks.doubt.where(
        gaseous, "probably a gas at this temperature: its solubility depends on its pressure"
    )
    _doubt_miscible(query, twins, log_s.value, melting.value, ~gaseous)
    return log_s, melting


def fail_own_solvent(query: Query) -> dict[int, Solvent]:
    """Fail the rows of a compound in itself. Returns the solutes that are also solvents."""
    twins = _solvents_among(query)
    query.remarks.fail.where(_is_own_solvent(query, twins), "the compound is the solvent itself")
    return twins


def amounts(query: Query, log_s: Floats) -> tuple[Floats, Floats]:
    """mg per mL of solution, which the pure compound bounds, and mg per mL of solvent."""
    mass = query.solutes.molar_mass[query.solute_index]
    volume = query.solutes.molar_volume[query.solute_index]
    log_s = np.minimum(log_s, np.log10(1000 / volume))
    return units.mg_per_ml(log_s, mass), units.mg_per_ml_solvent(log_s, mass, volume)


def volume_fractions(query: Query, log_s: Floats) -> Floats:
    return units.volume_fraction(np.minimum(log_s, 10), query.solutes.molar_volume[query.solute_index])


@cache
def _table_masses() -> frozenset[float]:
    return frozenset(units.molar_mass(solvent.mol) for solvent in solvent_table())


def _solvents_among(query: Query) -> dict[int, Solvent]:
    """The solutes that are also solvents, of the table or the query. Mass spares most a canonical SMILES."""
    solutes, others = query.solutes, [s for s in query.solvents if isinstance(s, Solvent) and not s.cas]
    by_smiles = {solvent.smiles: solvent for solvent in solvent_table()}
    by_smiles |= {Chem.MolToSmiles(solvent.mol, isomericSmiles=False): solvent for solvent in others}
    masses = _table_masses() | {units.molar_mass(solvent.mol) for solvent in others}
    candidates = [i for i, mass in enumerate(solutes.molar_mass.tolist()) if mass in masses]
    found = {i: by_smiles.get(Chem.MolToSmiles(solutes.mols[i], isomericSmiles=False)) for i in candidates}
    return {i: solvent for i, solvent in found.items() if solvent}


def _is_own_solvent(query: Query, twins: dict[int, Solvent]) -> Mask:
    number = {twin: float(solute) for solute, twin in twins.items()}
    of_solvents = np.array(
        [number.get(s, np.nan) if isinstance(s, Solvent) else np.nan for s in query.solvents]
    )
    return _per_row(query, {i: number[twin] for i, twin in twins.items()}) == of_solvents[query.solvent_index]


def _per_row(query: Query, values: dict[int, float | None]) -> Floats:
    per_solute = np.full(len(query.solutes.items), np.nan)
    per_solute[list(values)] = np.array(list(values.values()), dtype=float)
    return per_solute[query.solute_index]


def _is_gaseous(query: Query, twins: dict[int, Solvent]) -> Mask:
    sizes, mols = query.solutes.heavy_atoms, query.solutes.mols
    small = np.flatnonzero((sizes > 0) & (sizes <= LARGEST_GAS_ATOMS)).tolist()
    boils_c = {i: -np.inf for i in small if is_gas(mols[i])} | {
        i: twin.bp_c for i, twin in twins.items() if twin.cas
    }
    return query.temperature_k - units.ZERO_CELSIUS_K > _per_row(query, boils_c)


def _doubt_miscible(
    query: Query, twins: dict[int, Solvent], log_s: Floats, predicted_mp_c: Floats, eligible: Mask
) -> None:
    mp_c = query.mp_c
    for fallback in (
        _per_row(query, {i: t.mp_c for i, t in twins.items()}),
        predicted_mp_c[query.solute_index],
    ):
        mp_c = np.where(np.isnan(mp_c), fallback, mp_c)
    liquid = eligible & (mp_c <= query.temperature_k - units.ZERO_CELSIUS_K + 1e-6)
    fraction = volume_fractions(query, log_s)
    in_water = np.array([getattr(s, "smiles", "") == "O" for s in query.solvents])[query.solvent_index]
    # Most organic liquids mix with each other, and solubilities in them are measured for solids.
    mixes = ~in_water | (fraction >= _MISCIBLE_FRACTION)
    listed = _per_row(query, {i: twin.water_miscible == "yes" for i, twin in twins.items() if twin.cas})
    mixes = np.where(in_water & ~np.isnan(listed), listed == 1, mixes)
    query.remarks.doubt.where(
        liquid & mixes, "probably a liquid at this temperature, and miscible with the solvent"
    )
    limit = np.where(np.isnan(mp_c), _MISCIBLE_FRACTION, units.MAX_VOLUME_FRACTION)
    query.remarks.doubt.where(
        eligible & ~(liquid & mixes) & (fraction >= limit),
        "predicted to make up much of the solution: probably miscible if it is a liquid",
    )
