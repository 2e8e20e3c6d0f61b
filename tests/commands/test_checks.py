"""Statuses and notes: the domain, conditions, and solubilities that make no sense."""

import math

import numpy as np
import pandas as pd
import pytest

import solvplug
from solvplug import SolvplugError
from tests.toy_model import ToyModel

SOLID = "COc1ccccc1C=O"  # the toy model melts it at 80 °C


def solubility(smiles, solvent="ethanol", model=None, **columns):
    frame = pd.DataFrame([{"smiles": smiles, "solvent": solvent, **columns}])
    return solvplug.solubility(frame, model=model or ToyModel())[0]


@pytest.mark.parametrize(
    ("smiles", "solvent", "columns", "status", "note"),
    [
        (SOLID, "ethanol", {}, "ok", ""),
        ("Brc1ccccc1CCCC", "ethanol", {}, "failed", "contains Br"),
        (SOLID, "BrCCBr", {}, "failed", "solvent contains Br"),
        (SOLID, "anisole", {}, "extrapolated", "little or no data for anisole"),
        ("C" * 30, "ethanol", {}, "ok", ""),
        ("C" * 31, "ethanol", {}, "extrapolated", "30 heavy atoms"),
        ("C[N+](C)(C)CC(=O)[O-]", "ethanol", {}, "extrapolated", "betaine"),
        (SOLID, "ethanol", {"temperature_k": 25}, "failed", "Celsius"),
        (SOLID, "ethanol", {"temperature_c": 298}, "failed", "kelvin"),
        (SOLID, "ethanol", {"temperature_c": "warm"}, "failed", "not a number"),
        (SOLID, "ethanol", {"temperature_c": None}, "ok", "25 °C is assumed"),
        (SOLID, "methanol", {"temperature_c": 70}, "extrapolated", "methanol boils at 64 °C"),
        (SOLID, "DMSO", {"temperature_c": 5}, "extrapolated", "freezes at 18 °C"),
        (SOLID, "ethanol", {"temperature_c": -30}, "extrapolated", "has data for -10 to 120 °C"),
        (SOLID, "ethanol", {"mp_c": ">300"}, "ok", "not used"),
        (SOLID, "ethanol", {"mp_c": 10}, "extrapolated", "miscible"),
        ("OC(=O)c1ccccc1C", "water", {}, "ok", "neutral form, and pH"),
        ("OC(=O)c1ccccc1C", "ethanol", {}, "ok", ""),
        ("OCC", "EtOH", {}, "failed", "the solvent itself"),
        ("ClCCCCl", "C(CCl)CCl", {}, "failed", "the solvent itself"),
        ("COC", "ethanol", {}, "extrapolated", "a gas"),
        ("CCOCC", "water", {"temperature_c": 50}, "extrapolated", "a gas"),
        ("CC(C)=O", "water", {}, "extrapolated", "miscible"),
        ("CCCCCCCC", "toluene", {}, "extrapolated", "miscible"),
        ("CCCCCCCC", "water", {}, "ok", ""),
    ],
)
def test_status_and_note(smiles, solvent, columns, status, note):
    row = solubility(smiles, solvent, **columns)
    assert row["status"] == status
    assert note in row["note"] if note else row["note"] == ""
    assert all(math.isnan(row[name]) == (status == "failed") for name in row if name.startswith("pred_"))


def test_amounts_worked_by_hand():
    # Naphthalene: 128.17 g/mol and a McGowan volume of 108.54 mL/mol, so 119.4 mL in a litre at 1 mol/L.
    row = solubility("c1ccc2ccccc2c1", model=ToyModel(shift=2.5))
    assert (row["pred_log_s"], row["pred_mg_ml"], row["pred_mg_ml_solvent"]) == (0, 128.2, 145.6)
    assert (row["pred_mg_ml_low"], row["pred_mg_ml_high"]) == (40.53, 405.3)
    assert (row["pred_mp_c"], row["pred_mp_c_low"], row["pred_mp_c_high"]) == (82.5, 82, 83)


def test_amounts_past_the_pure_compound_are_capped_and_doubted():
    row = solubility("c1ccc2ccccc2c1", model=ToyModel(targets=["log_s"], shift=5))
    assert (row["pred_mg_ml"], row["pred_mg_ml_solvent"]) == (1074, 9662)
    assert row["status"] == "extrapolated"
    assert "cut off" in row["note"]
    assert math.isnan(row["pred_mp_c"])


def test_a_melting_range_reaches_the_model_as_its_middle():
    assert solubility(SOLID, mp_c="99-101")["pred_log_s"] == -2.6


def test_a_narrow_model_refuses_other_conditions():
    limits = {"other_solvents": False, "other_temperatures": False, "temperature_k": (298.15, 298.15)}
    model = ToyModel(targets=["log_s"], solvents=["O", "CCO"], **limits)
    assert solvplug.solubility(SOLID, "all", model=model)["solvent_name"] == ["water", "ethanol"]
    assert solubility(SOLID, model=model, temperature_k=298)["status"] == "ok"
    assert solubility(SOLID, "toluene", model)["note"] == "toy does not cover toluene, only water, ethanol"
    assert solubility(SOLID, model=model, temperature_c=40)["status"] == "failed"
    with pytest.raises(SolvplugError, match="does not cover toluene"):
        solvplug.solubility(SOLID, "toluene", model=model)
    with pytest.raises(SolvplugError, match="covers only 25 °C"):
        solvplug.solubility(SOLID, temperature_c=40, model=model)
    with pytest.raises(SolvplugError, match="predicts solubility, not solvation"):
        solvplug.solvation(SOLID, model=model)


def test_a_models_own_columns_are_read():
    model = ToyModel(input_columns=["volume", "dipole"])
    frame = pd.DataFrame({"smiles": ["CCO"] * 3, "Dipole": ["1,5", "x", "1"], "volume": [10, 10, None]})
    result = solvplug.solvation(frame, model=model)
    assert result["status"] == ["ok", "failed", "failed"]
    assert model.batches[0][1].features.tolist() == [[10, 1.5]]
    with pytest.raises(SolvplugError, match="lacks: volume, dipole"):
        solvplug.solvation("CCO", model=model)


def test_a_models_failures_and_doubts_land_on_the_right_rows():
    class Fussy(ToyModel):
        def predict(self, target, batch):
            estimate = super().predict(target, batch)
            estimate.failures, estimate.doubts = {0: "no convergence"}, {1: "unfamiliar"}
            estimate.value[2] = np.inf
            return estimate

    result = solvplug.solvation(["C1", "CC", "[13CH4]", "CCC", "CCCC"], model=Fussy())
    assert result["status"] == ["failed", "failed", "extrapolated", "failed", "ok"]
    assert result["note"][1] == "no convergence"
    assert result["note"][2].startswith("unfamiliar; isotope")


def test_solvation_is_for_room_temperature_and_allows_the_solvent_itself():
    frame = pd.DataFrame({"smiles": ["O", "O"], "temperature_c": [25, 60]})
    assert solvplug.solvation(frame, model=ToyModel())["status"] == ["ok", "extrapolated"]


def test_partition_says_which_phases_are_dry():
    result = solvplug.partition(SOLID, ["octanol", "toluene", "ethanol"], model=ToyModel())
    assert result["pred_log_p"] == [0.8, 0.6, 0.2]
    assert result["note"][0] == ""
    assert "dry toluene" in result["note"][1]
    assert "mixes with water" in result["note"][2]
    others = solvplug.partition(SOLID, "all", against="hexane", model=ToyModel())
    assert len(others) == 95
    assert set(others["against_name"]) == {"hexane"}
