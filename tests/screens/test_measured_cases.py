"""The default model's rankings against what chemists have measured."""

import numpy as np
import pytest

import solvplug

PARACETAMOL, BENZOIC_ACID, CAFFEINE = "CC(=O)Nc1ccc(O)cc1", "O=C(O)c1ccccc1", "Cn1cnc2c1c(=O)n(C)c(=O)n2C"

# log10(mol/L) at 25 °C, from the Open Notebook Science solubility data (Bradley et al.), highest first.
MEASURED = {
    PARACETAMOL: {
        **{"DMSO": 0.46, "methanol": 0.30, "ethanol": 0.0, "2-propanol": -0.16, "acetone": -0.27},
        **{"acetonitrile": -0.84, "water": -1.03, "DCM": -2.51, "toluene": -2.84, "cyclohexane": -3.56},
    },
    BENZOIC_ACID: {
        **{"DMSO": 0.77, "THF": 0.55, "methanol": 0.46, "ethanol": 0.43, "butyl acetate": 0.13},
        **{"acetonitrile": -0.11, "toluene": -0.18, "cyclohexane": -1.0, "heptane": -1.09, "water": -1.56},
    },
}


@pytest.mark.parametrize("compound", MEASURED)
def test_solvents_come_in_nearly_the_measured_order(compound):
    names = list(MEASURED[compound])
    result = solvplug.screen_dissolve(compound, names[::-1])
    resolved = solvplug.solubility(compound, names)["solvent_name"]
    ranks = [result["solvent_name"].index(name) for name in resolved]
    assert np.corrcoef(ranks, range(len(names)))[0, 1] >= 0.85  # Spearman's


def test_paracetamol_crystallises_from_water_or_an_alcohol_and_never_from_a_hydrocarbon():
    result = solvplug.screen_crystallise(PARACETAMOL)
    practical = {row["solvent_name"] for row in result if not row["caution"]}
    assert len(practical & {"water", "ethanol", "1-propanol", "2-propanol", "1-butanol"}) >= 2
    assert {"heptane", "cyclohexane", "toluene"} <= set(result["solvent_name"][-6:]) - practical


def test_benzoic_acid_gives_a_better_yield_from_water_than_from_solvents_that_keep_it():
    result = solvplug.screen_crystallise(BENZOIC_ACID, ["water", "methanol", "acetone", "THF"])
    yields = dict(zip(result["solvent_name"], result["yield_percent"], strict=True))
    assert yields["water"] == max(yields.values()) > 75


def test_caffeine_is_extracted_by_dichloromethane_and_not_by_hexane():
    result = solvplug.screen_extract(CAFFEINE, ["hexane", "diethyl ether", "DCM"])
    assert result["solvent_name"] == ["dichloromethane", "diethyl ether", "hexane"]
    assert result["recovery_percent"][0] > 95 and result["recovery_percent"][2] < 30
    assert result["top_layer"] == ["water", "solvent", "solvent"]
