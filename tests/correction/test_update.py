"""What measurements do to the numbers."""

import numpy as np
import pytest
from pytest import approx

from solvplug.tasks.correction.prior import Constants, Sites, Z, level_covariance
from solvplug.tasks.correction.process import Process, Residuals
from tests.correction.bench import HALF_WIDTH, above, plain, shift, solubility, table, width

AT_ODDS, FAR_OUT = "at odds with other values", "check the value and its unit"


def test_one_value_is_met_and_moves_similar_solvents_most():
    rows = solubility(table(above("ethanol", 0.6)))
    assert shift(rows["ethanol"]) == approx(0.6, abs=0.01)
    assert 0.6 > shift(rows["methanol"]) > shift(rows["heptane"]) > 0.15
    assert width(rows["ethanol"]) < width(rows["methanol"]) < width(rows["heptane"]) < 2 * HALF_WIDTH
    assert rows["ethanol"]["note"] == "corrected by 1 measurement, 1 in this solvent"
    assert rows["heptane"]["note"] == "corrected by 1 measurement"


def test_several_values_correct_the_trend_across_solvents():
    rows = solubility(table(above("ethanol", 0.5), above("hexane", -0.5)))
    assert shift(rows["methanol"]) > 0.25 and shift(rows["heptane"]) < -0.25


def test_two_temperatures_correct_the_slope_in_every_solvent():
    measured = table(above("ethanol", 0, 5), above("ethanol", 0.4, 55))  # 0.9 in 50 degrees, not 0.5
    cold, hot = (solubility(measured, celsius=celsius) for celsius in (5, 55))
    rise = {name: hot[name]["pred_log_s"] - cold[name]["pred_log_s"] for name in cold}
    assert rise["ethanol"] == approx(0.9, abs=0.04)
    assert 0.6 < rise["toluene"] < rise["ethanol"]


def test_the_interval_widens_away_from_the_measured_temperature():
    near, far = (solubility(table(above("ethanol", 0.3)), celsius=c)["ethanol"] for c in (25, 70))
    assert width(far) > 2 * width(near)


def test_a_fall_with_temperature_is_flagged_and_stays_within_the_interval():
    measured = table(("ethanol", -3.5, 5), ("ethanol", -4.0, 65))
    cold, hot = (solubility(measured, celsius=celsius)["ethanol"] for celsius in (5, 65))
    assert hot["pred_log_s"] > cold["pred_log_s"] and AT_ODDS in hot["note"]
    assert cold["pred_log_s_high"] >= -3.5 and hot["pred_log_s_low"] <= -4.0


@pytest.mark.parametrize(("sign", "side", "end"), [(">", 1, "pred_log_s_low"), ("<", -1, "pred_log_s_high")])
def test_a_bound_pushes_the_prediction_past_it(sign, side, end):
    rows = solubility(table(above("ethanol", 0.5 * side, sign=sign)))
    # The mean of a normal of deviation 0.608, cut at 0.5, is 0.84.
    assert side * shift(rows["ethanol"]) == approx(0.84, abs=0.02)
    assert rows["ethanol"][end] == approx(plain("ethanol") + 0.5 * side, abs=0.002)
    assert side * shift(rows["toluene"]) > 0.2


def test_a_bound_that_is_easily_met_changes_nothing():
    for row in solubility(table(above("ethanol", -3, sign=">"))).values():
        assert (shift(row), width(row)) == approx((0, 2 * HALF_WIDTH), abs=0.02)


def test_a_range_is_two_bounds():
    row = solubility(table(("ethanol", "0.05-0.2"), unit="mg_ml"))["ethanol"]
    assert 0.05 <= row["pred_mg_ml_low"] < 0.06 and 0.18 < row["pred_mg_ml_high"] <= 0.2
    assert "corrected by 1 measurement" in row["note"]


def test_repeats_narrow_the_interval_and_a_conflict_widens_it():
    one, agreed, split = (
        solubility(table(*(above("ethanol", by) for by in shifts)))["ethanol"]
        for shifts in ([0.5], [0.48, 0.52], [-0.5, 0.5])
    )
    assert width(agreed) < width(one) < width(split) / 3
    assert shift(split) == approx(0, abs=0.05)
    assert f"rows 1, 2: {AT_ODDS}" in split["note"] and AT_ODDS not in agreed["note"]


def test_the_odd_one_out_is_outvoted_and_named():
    row = solubility(table(*(above("ethanol", by) for by in (0.5, -0.7, 0.52))))["ethanol"]
    assert shift(row) == approx(0.5, abs=0.03)
    assert f"row 2: {AT_ODDS}" in row["note"]


def test_bounds_that_exclude_each_other_are_flagged():
    row = solubility(table(above("ethanol", 0.5, sign=">"), above("ethanol", -0.5, sign="<")))["ethanol"]
    assert AT_ODDS in row["note"] and width(row) > 0.8


def test_a_slip_of_unit_keeps_its_value_is_named_and_spares_other_solvents():
    good = [above(name, 0.2) for name in ("methanol", "2-propanol", "water")]
    with_slip, without = solubility(table(above("ethanol", -3), *good)), solubility(table(*good))
    assert shift(with_slip["ethanol"]) == approx(-3, abs=0.03)
    assert "row 1: far from" in with_slip["acetone"]["note"] and FAR_OUT not in without["acetone"]["note"]
    assert with_slip["acetone"]["pred_log_s"] == approx(without["acetone"]["pred_log_s"], abs=0.1)


def test_no_correction_passes_the_pure_compound():
    rows = solubility(table(("ethanol", ">5000"), ("acetone", 9000), unit="mg_ml_solvent"), celsius=50)
    pure_mg_ml = 1191  # 122.12 g/mol over 102.5 mL/mol
    assert all(rows[name]["pred_mg_ml"] > 900 for name in ("ethanol", "acetone"))
    assert max(row["pred_mg_ml_high"] for row in rows.values()) <= pure_mg_ml + 1


def test_a_row_does_not_depend_on_its_neighbours_or_on_the_order_of_measurements():
    rows = [above("ethanol", 0.5), above("water", -0.2, 40), above("toluene", 0.3, sign=">")]
    among = solubility(table(*rows))["acetone"]
    alone = solubility(table(*rows[::-1]), solvents="acetone")["acetone"]
    assert (alone["pred_log_s"], width(alone)) == approx((among["pred_log_s"], width(among)), abs=0.002)


def test_intervals_cover_errors_drawn_from_the_prior():
    random, constants = np.random.default_rng(0), Constants()
    sites = Sites(random.normal(size=12), np.full(12, 1 / Z), random.normal(size=(12, 3)) / 5)
    truths = random.multivariate_normal(np.zeros(12), level_covariance(sites, constants), 200)
    covered = []
    for truth in truths + random.normal(0, constants.noise, truths.shape):
        seen = Residuals(np.arange(3), np.zeros(3), truth[:3], np.zeros(3))
        _, low, high = Process(sites, seen, constants).lines().at(np.arange(3, 12), np.zeros(9))
        covered += [(low < truth[3:]) & (truth[3:] < high)]
    assert np.mean(covered) == approx(0.9, abs=0.03)
