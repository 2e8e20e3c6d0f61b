import math

import pytest
from pytest import approx

from solvplug import SolvplugError, screen_crystallise
from tests.screens.listed_model import BENZOIC_ACID, PHENOL, ListedModel


def screen(values=None, solvents=None, compound=BENZOIC_ACID, phenol=None, mp_c=200.0, **options):
    return screen_crystallise(
        compound, solvents or list(values), model=ListedModel(values, phenol, mp_c), **options
    )


def test_the_mass_balance_is_on_the_solvent_not_the_solution():
    # Benzoic acid has 122.12 g/mol and takes 102.5 mL/mol.
    # Hot, 1 mol/L: 122.12 g in 897.5 mL of solvent is 136.1 mg/mL, so a gram needs 7.349 mL.
    # Cold, 0.1 mol/L: 12.212 g in 989.75 mL is 12.34 mg/mL, so 90.7 mg stay and 90.9% crystallise.
    (row,) = screen({"ethanol": (-1, 0)})
    assert row["pred_hot_mg_ml_solvent"] == approx(136.1, abs=0.1)
    assert row["pred_cold_mg_ml_solvent"] == approx(12.34, abs=0.01)
    assert row["volumes_ml_g"] == approx(7.349, abs=0.002)
    assert row["yield_percent"] == 90.9
    # A drop of 0.34 in log S leaves 58.57 mg/mL, and one of 1.9 leaves 1.539.
    assert (row["yield_percent_low"], row["yield_percent_high"]) == (57.0, 98.9)
    # At 3.162 mol/L, 386.2 g are in 675.9 mL; at 0.3162 mol/L, 38.62 g are in 967.6 mL.
    assert (row["volumes_ml_g_low"], row["volumes_ml_g_high"]) == approx((1.750, 25.05), rel=0.001)
    assert (row["rank"], row["status"], row["caution"], row["note"]) == (1, "ok", "", "")


def test_well_known_solubilities_narrow_the_yield():
    model = ListedModel({"ethanol": (-1, 0)})
    model.spread = 0.05  # 13.86 of 119.8 mg/mL stay at worst, and 10.98 of 154.8 at best
    (row,) = screen_crystallise(BENZOIC_ACID, "ethanol", model=model)
    assert (row["yield_percent_low"], row["yield_percent_high"]) == (88.4, 92.9)


def test_an_impurity_stays_dissolved_as_far_as_the_cold_liquor_holds_it():
    # 5% of the crude is 52.63 mg per gram of product. Phenol at 0.01 mol/L is 0.9419 mg per mL of solvent,
    # so 7.349 mL hold 6.92 mg, or 13.2%. At 0.1 mol/L they hold all of it.
    values, phenol = {"ethanol": (-2, 0), "methanol": (-1, 0)}, {"ethanol": (-2, 1), "methanol": (-1, 1)}
    clean, impure = screen(values, phenol=phenol, impurity=PHENOL)
    assert (clean["solvent_name"], clean["impurity_dissolved_percent"]) == ("methanol", 100)
    assert (impure["impurity_dissolved_percent"], impure["caution"]) == (13.2, "impure")
    assert impure["pred_impurity_mg_ml_solvent"] == approx(0.9419, abs=0.0002)
    assert (
        screen(values, phenol=phenol, impurity=PHENOL, impurity_percent=0.5)[0]["solvent_name"] == "ethanol"
    )


def test_practical_choices_come_first_then_near_misses_then_the_unusable():
    values = {
        "benzene": (-3, 0),
        "pyridine": (-2, 0),
        "heptane": (-6, -3),
        "water": (-4, -1),
        "DMF": (-2, 0.6),
        "methanol": (-0.1, 0),
        "ethanol": (-0.7, 0),
        "toluene": (-1.5, -0.3),
    }
    result = screen(values)
    assert list(zip(result["solvent_name"], result["caution"], strict=True)) == [
        ("toluene", ""),
        ("ethanol", ""),
        ("water", "too dilute"),
        ("methanol", "low yield"),
        ("N,N-dimethylformamide", "too soluble"),
        ("heptane", "too dilute"),
        ("benzene", "ICH class 1"),
        ("pyridine", "reacts"),
    ]
    assert result["rank"] == list(range(1, 9))
    assert [bool(note) for note in result["note"]] == [False] * 2 + [True] * 6
    assert screen(values, max_volumes=100)[0]["solvent_name"] == "water"


def test_a_compound_that_is_more_soluble_cold_yields_nothing():
    assert screen({"ethanol": (0, -0.2)})["yield_percent"] == [0]


@pytest.mark.parametrize(
    ("solvent", "options", "expected"),
    [
        ("toluene", {}, (80, 5)),
        ("ethanol", {}, (68, 5)),
        ("acetic acid", {}, (80, 19)),
        ("toluene", {"mp_c": 70.0}, (60, 5)),
        ("toluene", {"hot_c": 100, "cold_c": -10}, (100, -10)),
        ("ethanol", {"hot_c": 100}, (78, 5)),
        ("water", {"cold_c": -10}, (80, 2)),
    ],
)
def test_temperatures_keep_the_solvent_liquid_and_the_compound_solid(solvent, options, expected):
    (row,) = screen(solvents=solvent, **options)
    assert (row["hot_c"], row["cold_c"], row["status"]) == (*expected, "ok")


def test_a_measured_melting_point_wins_and_a_liquid_fails(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text(f"smiles,mp_c\n{BENZOIC_ACID},75-77\n{BENZOIC_ACID},\nCCCCCCO,-47\n")
    measured, predicted, liquid = screen(solvents="toluene", compound=path, mp_c=50.0)
    assert (measured["hot_c"], predicted["hot_c"]) == (66, 40)
    assert "predicted to melt at 50" in predicted["note"]
    assert (liquid["status"], "melts at -47" in liquid["note"]) == ("failed", True)
    assert math.isnan(liquid["rank"]) and math.isnan(liquid["yield_percent"])


def test_heating_past_the_melting_point_is_set_aside():
    assert screen(solvents="toluene", mp_c=70.0, hot_c=100)["caution"] == ["melts"]


def test_a_doubt_about_the_cold_end_is_kept_and_said_once():
    (row,) = screen(solvents="CCCCCCCCCCCCCO", cold_c=-40)
    assert row["status"] == "extrapolated"
    assert row["note"].count("little or no data") == 1
    assert "boiling and freezing points are not known" in row["note"]
    assert screen(solvents="ethanol", cold_c=-40)["status"] == ["extrapolated"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hot_c": 0}, "must be above --cold-c"),
        ({"hot_c": 353}, "kelvin"),
        ({"min_volumes": 60}, "--min-volumes"),
        ({"impurity": "C1CC"}, "the impurity: "),
        ({"impurity": "CCI"}, "the impurity: .* contains I"),
        ({"impurity": PHENOL, "impurity_percent": 100}, "--impurity-percent"),
        ({"max_volumes": math.nan}, "--max-volumes"),
    ],
)
def test_a_bad_option_ends_the_run(options, message):
    with pytest.raises(SolvplugError, match=message):
        screen(solvents=["ethanol", "water"], **options)
