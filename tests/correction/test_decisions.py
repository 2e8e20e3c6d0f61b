"""Measurements in the screens, and the solvent to measure next."""

import pandas as pd
import pytest
from pytest import approx

from solvplug import screen_crystallise, screen_dissolve, screen_extract
from tests.correction.bench import SOLVENTS, LikeModel, above, solubility, table
from tests.screens.listed_model import BENZOIC_ACID, PHENOL

ALCOHOLS = ("methanol", "ethanol", "1-propanol", "2-propanol")
pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # no measurement may go unused


def marked(rows):
    return [row["solvent_name"] for row in rows if row["measure_next"] == "yes"]


def screen(kind, solvents, measured=None, compound=BENZOIC_ACID, **options):
    return kind(compound, solvents, measured=measured, model=LikeModel(), **options)


def test_next_is_typical_of_many_and_then_unlike_those_measured():
    solvents = (*ALCOHOLS, "heptane")
    (first,) = marked(screen(screen_dissolve, solvents))
    assert first in ALCOHOLS
    assert marked(solubility(table(above(first, 0)), solvents=solvents).values()) == ["heptane"]


def test_a_bound_leaves_its_solvent_open_and_a_value_does_not():
    for sign, expected in ((">", ["water"]), ("", [])):
        measured = table(above("ethanol", 0), above("water", 0, sign=sign))
        assert marked(solubility(measured, solvents=["ethanol", "water"]).values()) == expected


def test_each_compound_has_one_mark_among_the_rows_shown():
    rows = screen(screen_dissolve, SOLVENTS, compound=[BENZOIC_ACID, PHENOL], top=2)
    assert len(marked(rows[:2])) == len(marked(rows[2:])) == 1


def test_a_solvent_that_reacts_is_never_next():
    measured = table(("ethanol", -4), smiles="NCc1ccccc1")
    assert marked(screen(screen_dissolve, ["ethanol", "acetone"], measured, "NCc1ccccc1")) == []


def test_dissolve_ranks_and_judges_by_the_corrected_values():
    before, after = (
        screen(screen_dissolve, ["toluene", "ethanol"], measured, target_mg_ml=0.1)
        for measured in (None, table(("ethanol", 0.2), ("toluene", 0.05), unit="mg_ml"))
    )
    assert before["solvent_name"] == after["solvent_name"][::-1] == ["toluene", "ethanol"]
    assert (before["meets_target"], after["meets_target"]) == (["probably not"] * 2, ["yes", "no"])


def test_crystallise_gives_the_yield_of_the_measured_solubilities():
    measured = table(("water", 0.2, 80), ("water", 0.02, 5), unit="mg_ml_solvent")
    (before,), (after,) = (screen(screen_crystallise, "water", given) for given in (None, measured))
    assert after["yield_percent"] == approx(90, abs=0.5) and before["yield_percent"] < 85
    assert after["volumes_ml_g"] == approx(5000, rel=0.03)
    assert before["yield_percent_low"] < 80 < after["yield_percent_low"]


def test_the_impurity_is_corrected_by_its_own_measurements():
    measured = table(("ethanol", 0.05, 5), unit="mg_ml_solvent", smiles=PHENOL)
    (row,) = screen(screen_crystallise, "ethanol", measured, impurity=PHENOL)
    assert row["pred_impurity_mg_ml_solvent"] == approx(0.05, rel=0.03)
    assert row["note"].count("corrected") == row["note"].count("impurity: corrected") == 1


def test_extract_weighs_the_ratio_of_two_solubilities_against_the_model():
    measured = table(("water", -3.8), ("toluene", -3.3), ("heptane", ">-3.5"), ("octanol", -3.2))
    best, *rest = screen(screen_extract, ["heptane", "DCM", "octanol", "toluene"], measured)
    # The model says 0 with a variance of 0.092, and the ratio 0.5 with one of 0.25 + 0.01.
    assert (best["solvent_name"], best["pred_log_p"]) == ("toluene", approx(0.131, abs=0.005))
    assert best["pred_log_p_high"] - best["pred_log_p"] == approx(0.43, abs=0.005)
    assert "corrected by 4 measurements" in best["note"]
    assert [(row["pred_log_p"], "not corrected" in row["note"]) for row in rest] == [(0, True)] * 3


def test_a_ratio_far_from_the_model_widens_the_interval_of_log_p():
    (row,) = screen(screen_extract, "toluene", table(("water", -4.5), ("toluene", -2.5)))
    assert row["pred_log_p_high"] - row["pred_log_p"] > 1


def test_selectivity_uses_the_measurements_of_both_compounds():
    measured = [
        table(("water", -3.8), ("toluene", -3.3)),
        table(("water", -3.3), ("toluene", -3.8), smiles=PHENOL),
    ]
    (row,) = screen(screen_extract, "toluene", pd.concat(measured), impurity=PHENOL)
    assert row["log_selectivity"] == approx(2 * 0.131, abs=0.015)
