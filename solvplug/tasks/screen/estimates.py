"""Predictions as the screens use them: rows of value, low and high."""

from dataclasses import replace

import numpy as np
from rdkit.Chem import Mol

from solvplug.chem.structure import Compound, Salts, standardise
from solvplug.errors import RowError, SolvplugError
from solvplug.models.base import Estimate, Floats, Model
from solvplug.tasks import saturation
from solvplug.tasks.cells import interval_columns
from solvplug.tasks.query import Query, Solutes


class Solubilities:
    """Every solubility in a screen or its picture is one of these. Arrays are [3, rows]."""

    def __init__(self, model: Model, query: Query) -> None:
        self.log_s = with_interval(saturation.predict_solubility(model, query)[0])
        self.mg_ml, self.mg_ml_solvent = saturation.amounts(query, self.log_s)


def with_interval(estimate: Estimate) -> Floats:
    return np.array([estimate.value, estimate.low, estimate.high])


def named(column: str, values: Floats) -> dict[str, Floats]:
    return dict(zip(interval_columns(column), values, strict=True))


def read_impurity(structure: str | Mol | None, salts: Salts = "refuse") -> Compound | None:
    try:
        return None if structure is None else standardise(structure, salts)
    except RowError as error:
        raise SolvplugError(f"the impurity: {error}") from None


def impurity_query(impurity: Compound, query: Query) -> Query:
    """The same solvents and temperatures, for the impurity."""
    first, no_mp = np.zeros_like(query.solute_index), np.full(len(query), np.nan)
    return replace(query, solutes=Solutes([impurity]), solute_index=first, mp_c=no_mp)


def carry_impurity_remarks(impurity: Query, query: Query) -> None:
    """The product keeps its numbers where the impurity has none, unless the impurity has none at all."""
    fail, rows = impurity.remarks.fail, np.flatnonzero(~query.remarks.fail.marked).tolist()
    if rows and fail.marked.all() and len(query.solvents) > 1:
        raise SolvplugError(f"the impurity: {fail.texts[rows[0]]}")
    for kind in (fail, impurity.remarks.doubt):
        own = query.remarks.doubt.texts
        query.remarks.doubt.at(
            {row: f"impurity: {kind.texts[row]}" for row in rows if kind.texts[row] not in own[row]}
        )
    said = query.remarks.note.texts
    texts = impurity.remarks.note.texts
    query.remarks.note.at({row: f"impurity: {texts[row]}" for row in rows if texts[row] not in said[row]})
