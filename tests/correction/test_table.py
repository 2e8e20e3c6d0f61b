"""Reading the measurements, and matching them to the input."""

import pandas as pd
import pytest
from pytest import approx
from rdkit import Chem

import solvplug
from solvplug import SolvplugError
from solvplug.tasks.correction.logbook import MAX_BOUNDS_PER_COMPOUND, MAX_PER_COMPOUND
from solvplug.tasks.correction.reading import read_logbook
from tests.correction.bench import LikeModel, above, shift, solubility, table
from tests.screens.listed_model import BENZOIC_ACID, PHENOL
from tests.toy_model import ToyModel

R_MANDELIC, S_MANDELIC, MANDELIC = (f"O=C(O)[C{mark}H](O)c1ccccc1" for mark in ("@", "@@", ""))


def read(source):
    logbook = read_logbook(source, LikeModel().manifest)
    return [point for own in logbook.entries.values() for point in own], logbook


# 2 mol/L of benzoic acid is 244.2 mg and 0.205 mL in each mL, which leaves 0.795 mL of solvent.
@pytest.mark.parametrize(
    ("unit", "value"),
    [("log_s", 0.301), ("mg_ml", 244.2), ("mg_ml_solvent", 307.2), ("Solubility (g/L)", "244,2")],
)
def test_units(unit, value):
    (point,), _ = read(table(("ethanol", value), unit=unit))
    assert (point.log_s, point.bound) == (approx(0.301, abs=0.001), "")


@pytest.mark.parametrize(
    ("cell", "bounds"),
    [
        (">100", ">"),
        ("> 100 mg/mL", ">"),
        (">=100", ">"),
        ("≥100", ">"),
        ("≤ 100", "<"),
        ("100 to 200", "><"),
    ],
)
def test_a_bound_is_never_a_value(cell, bounds):
    points, _ = read(table(("ethanol", cell), unit="mg_ml"))
    assert "".join(point.bound for point in points) == bounds
    assert points[0].log_s == approx(-0.087, abs=0.001)


def test_a_sign_in_its_own_column():
    points, _ = read(table(*[("ethanol", -1)] * 3).assign(qualifier=[">", "=", "<"]))
    assert [point.bound for point in points] == [">", "", "<"]


def test_a_file_with_kelvin_and_a_unit_for_each_row(tmp_path):
    path = tmp_path / "lab.csv"
    path.write_text(f"SMILES;Solvent;T (K);log S;mg/mL\n{PHENOL};EtOH;313,15;-1;\n{PHENOL};CO;298,15;;9,41\n")
    points, _ = read(path)
    assert [(p.solvent.name, p.temperature_k, round(p.log_s, 3), p.line) for p in points] == [
        ("ethanol", 313.15, -1, 2),
        ("methanol", 298.15, -1, 3),
    ]


def test_a_missing_temperature_is_25_and_said_so():
    (point,), logbook = read(table(("ethanol", -1)).drop(columns="temperature_c"))
    assert point.temperature_k == 298.15
    assert "25 °C is assumed" in logbook.notices()[-1]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"mg_ml": "soluble"}, "is not a number"),
        ({"mg_ml": "0"}, "has no logarithm"),
        ({"mg_ml": ""}, "no measured value"),
        ({"mg_ml": "1,250"}, "ambiguous"),
        ({"mg_ml": "5 mM"}, "not a number in mg/mL"),
        ({"mg_ml": "5000"}, "more concentrated than the pure compound"),
        ({"log_s": "-2"}, "columns give different solubilities"),
        ({"solvent": "EtOH/water"}, "only pure solvents"),
        ({"temperature_c": "298"}, "is it in kelvin"),
        ({"smiles": "O=C([O-])c1ccccc1.[Na+]"}, "a salt"),
        ({"smiles": PHENOL}, "matches no compound of the input"),
    ],
)
def test_a_row_that_is_not_used_is_reported_and_changes_nothing(change, reason):
    good = {"smiles": BENZOIC_ACID, "solvent": "ethanol", "temperature_c": "25", "mg_ml": "0.1", "log_s": ""}
    measured = pd.DataFrame([good, good | change])
    with pytest.warns(UserWarning, match=f"row 2 not used: .*{reason}"):
        assert solubility(measured) == solubility(measured[:1])
    with pytest.raises(SolvplugError, match=reason):
        solubility(measured, strict=True)


@pytest.mark.parametrize(
    ("measured", "cause"),
    [
        (table(("ethanol", 1), unit="solubility"), "name it for its unit"),
        (table(("ethanol", -1)).drop(columns="solvent"), "solvents"),
        (table(("ethanol", -1)).drop(columns="smiles"), "structures"),
        (table(("ethanol", -1)).rename(columns={"temperature_c": "T"}), "temperature_c or temperature_k$"),
        (table(("ethanol", "n.d.")), "no row can be used"),
        (table(), "has no rows"),
        (table(*[("ethanol", -1)] * (MAX_PER_COMPOUND + 1)), "over 1,000 measurements"),
        (table(*[("ethanol", ">-1")] * (MAX_BOUNDS_PER_COMPOUND + 1)), "over 200 bounds"),
        ("no-such-file.csv", "no-such-file.csv"),
        ([("ethanol", -1)], "a path or a DataFrame"),
    ],
)
def test_a_table_that_cannot_be_used_ends_the_run(measured, cause):
    with pytest.raises(SolvplugError, match=cause):
        solubility(measured)


def test_a_model_without_solubilities_is_refused():
    with pytest.raises(SolvplugError, match="not solubilit"):
        solvplug.screen_extract(PHENOL, measured=table(("ethanol", -1)), model=ToyModel(["log_p"]))


@pytest.mark.parametrize(
    ("measured_as", "asked_as"),
    [
        ("c1ccccc1C([O-])=O", BENZOIC_ACID),
        (Chem.MolToInchi(Chem.MolFromSmiles(BENZOIC_ACID)), BENZOIC_ACID),
        ("Oc1ccccn1", "O=c1cccc[nH]1"),
        (R_MANDELIC, S_MANDELIC),
    ],
)
@pytest.mark.filterwarnings("ignore:.*drawn as an ion")
def test_spellings_tautomers_and_mirror_images_match(measured_as, asked_as):
    rows = solubility(table(("ethanol", -2.5), smiles=measured_as), asked_as)
    assert rows["ethanol"]["pred_log_s"] == approx(-2.5, abs=0.02)


def test_an_enantiomer_does_not_correct_the_racemate():
    with pytest.warns(UserWarning, match="only with other stereochemistry"):
        row = solubility(table(("ethanol", -2), smiles=R_MANDELIC), MANDELIC)["ethanol"]
    assert row["pred_log_s"] == solubility(compound=MANDELIC)["ethanol"]["pred_log_s"]
    assert "not corrected" in row["note"]


def test_only_the_measured_compound_changes():
    before, after = (
        solvplug.solubility([PHENOL, "C1CC", BENZOIC_ACID], "acetone", measured=given, model=LikeModel())
        for given in (None, table(above("ethanol", 0.6)))
    )
    assert after[0] == before[0] | {"measure_next": "yes"}
    assert after["status"] == ["ok", "failed", "ok"]
    assert shift(after[2]) > 0.2
