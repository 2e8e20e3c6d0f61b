import math

import pytest
from pytest import approx

from solvplug import SolvplugError, screen_extract
from tests.screens.listed_model import BENZOIC_ACID, PHENOL, ListedModel


def screen(values=None, solvents=None, phenol=None, compound=BENZOIC_ACID, **options):
    return screen_extract(
        compound, solvents or list(values or ()), model=ListedModel(values, phenol), **options
    )


@pytest.mark.parametrize(
    ("p", "washes", "ratio", "expected"),
    [
        (1, 3, 1, 87.5),  # half is left each time: 1 - 1/8
        (4, 1, 1, 80.0),  # 4 parts of 5
        (4, 2, 0.5, 88.9),  # the same solvent in two halves: 1 - 1/9
        (0.1, 1, 2, 16.7),  # 0.2 parts of 1.2
    ],
)
def test_recovery(p, washes, ratio, expected):
    result = screen({"toluene": math.log10(p)}, washes=washes, volume_ratio=ratio)
    assert result["recovery_percent"] == [expected]


def test_the_interval_of_log_p_carries_through():
    (row,) = screen({"toluene": 0.5}, washes=1)  # P from 1 to 10
    assert (row["recovery_percent_low"], row["recovery_percent_high"]) == (50, 90.9)
    assert "neutral form" in row["note"]


def test_layers_and_solvents_that_form_none():
    result = screen({"ethanol": 9, "DCM": 3, "anisole": 2, "ethyl acetate": 1, "MEK": 9})
    assert result["top_layer"] == ["water", "too close to say", "solvent", "", ""]
    assert result["status"] == ["ok"] * 3 + ["failed"] * 2
    assert all("no clean second layer" in note for note in result["note"][3:])


@pytest.mark.parametrize("solvents", [None, "all"])
def test_default_solvents_all_form_a_layer(solvents):
    assert set(screen(solvents=solvents)["status"]) == {"ok"}


def test_with_an_impurity_selectivity_ranks_so_long_as_the_product_is_recovered():
    values, phenol = {"DCM": 3, "toluene": 1, "heptane": -2}, {"DCM": 2.5, "toluene": -1, "heptane": -6}
    result = screen(values, phenol=phenol, impurity=PHENOL, washes=1)
    assert result["solvent_name"] == ["toluene", "dichloromethane", "heptane"]
    assert result["log_selectivity"] == [2, 0.5, 4]
    assert result["caution"] == ["", "", "low recovery"]
    assert result[0]["impurity_recovery_percent"] == 9.1  # 0.1 parts of 1.1
    assert result[0]["log_selectivity_low"] == approx(2 - 0.707)


def test_a_compound_that_water_destroys_is_doubted():
    (row,) = screen({"toluene": 2}, compound="O=C(Cl)c1ccccc1")
    assert (row["status"], "reacts with water" in row["note"]) == ("extrapolated", True)


def test_a_row_at_another_temperature_is_doubted(tmp_path):
    path = tmp_path / "warm.csv"
    path.write_text(f"smiles,temperature_c\n{BENZOIC_ACID},25\n{BENZOIC_ACID},60\n")
    room, warm = screen({"toluene": 2}, compound=path)
    assert (room["status"], warm["status"]) == ("ok", "extrapolated")
    assert "for 25 °C, not for this row's temperature" in warm["note"]


@pytest.mark.parametrize("options", [{"washes": 0}, {"washes": 1.5}, {"volume_ratio": 0}])
def test_a_bad_option_ends_the_run(options):
    with pytest.raises(SolvplugError, match="must be"):
        screen(**options)
