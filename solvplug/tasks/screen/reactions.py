"""Marking the rows whose compound would react with a solvent."""

from collections.abc import Iterable

import numpy as np

from solvplug.chem.reactivity import functional_groups, groups_at_risk, reaction
from solvplug.chem.solvents import Solvent, resolve_solvent
from solvplug.tasks.query import Query
from solvplug.tasks.screen.ranking import Cautions, Severity


def caution_reactions(query: Query, cautions: Cautions) -> None:
    solvents = {
        index: solvent for index, solvent in enumerate(query.solvents) if isinstance(solvent, Solvent)
    }
    groups = _groups_of_solutes(query, solvents.values())
    has_any = np.array(list(map(bool, groups)))[query.solute_index]
    rows = np.flatnonzero(has_any & ~query.remarks.fail.marked)
    pairs = zip(query.solute_index[rows].tolist(), query.solvent_index[rows].tolist(), strict=True)
    reasons = np.full(len(query), "", dtype=object)
    reasons[rows] = [reaction(groups[solute], solvents[solvent]) or "" for solute, solvent in pairs]
    cautions.add(reasons.astype(bool), Severity.UNUSABLE, "reacts", reasons.__getitem__)


def doubt_hydrolysis(query: Query) -> None:
    water = resolve_solvent("water")
    reasons = [reaction(groups, water) or "" for groups in _groups_of_solutes(query, [water])]
    query.remarks.doubt.each(reasons, query.solute_index)


def _groups_of_solutes(query: Query, solvents: Iterable[Solvent]) -> list[frozenset[str]]:
    at_risk = groups_at_risk(solvents)
    return [functional_groups(mol, at_risk) if mol else frozenset() for mol in query.solutes.mols]
