"""What all screens share, through `dissolve`."""

import math

import pytest
from rdkit import Chem

import solvplug
from solvplug import SolvplugError, screen_dissolve
from solvplug.chem.reactivity import functional_groups, groups_at_risk, reaction
from solvplug.chem.solvents import resolve_solvent
from solvplug.tasks import workers
from solvplug.tasks.screen import base
from tests.screens.listed_model import BENZOIC_ACID, PHENOL, ListedModel

VALUES = {"water": -2, "ethanol": 0.4, "toluene": -0.2, "heptane": -1, "1-propanol": 0.3, "octane": -1.1}
MODEL = ListedModel(VALUES, {"water": 0, "ethanol": -1})


def test_each_compound_has_its_own_ranking_in_input_order():
    result = screen_dissolve([BENZOIC_ACID, "C1CC", PHENOL], ["water", "ethanol"], model=MODEL)
    assert result["smiles"] == [BENZOIC_ACID] * 2 + ["C1CC"] * 2 + [PHENOL] * 2
    assert result["solvent_name"] == ["ethanol", "water", "water", "ethanol", "water", "ethanol"]
    assert [0 if math.isnan(rank) else rank for rank in result["rank"]] == [1, 2, 0, 0, 1, 2]
    assert (result[0]["bp_c"], result[0]["ich_class"], result[0]["chem21"]) == (78, "3", "recommended")


def test_the_numbers_are_those_of_solubility():
    (screened,) = screen_dissolve(BENZOIC_ACID, "toluene", temperature_c=40, model=MODEL)
    (predicted,) = solvplug.solubility(BENZOIC_ACID, "toluene", 40, model=MODEL)
    shared = screened.keys() & predicted.keys()
    assert {"pred_mg_ml_high", "pred_mg_ml_solvent", "pred_log_s", "temperature_c"} <= shared
    assert {key: screened[key] for key in shared} == {key: predicted[key] for key in shared}


def test_a_target_is_judged_against_the_interval():
    # 307, 77, 12 and 1.2 mg/mL, each within a factor of 3.16
    result = screen_dissolve(BENZOIC_ACID, list(VALUES)[:4], target_mg_ml=30, model=MODEL)
    assert result["meets_target"] == ["yes", "probably", "probably not", "no"]


def test_a_boiling_solvent_goes_to_the_end():
    result = screen_dissolve(BENZOIC_ACID, ["ethanol", "water"], temperature_c=90, model=MODEL)
    assert (result["solvent_name"], result["caution"]) == (["water", "ethanol"], ["", "boils"])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_ich_class": 3}, "ethanol 1-propanol heptane water"),
        ({"min_ich_class": 2}, "ethanol 1-propanol toluene heptane water"),
        ({"worst_chem21": "recommended"}, "ethanol water"),
        ({"worst_chem21": "hazardous"}, "ethanol toluene heptane water"),
        ({"min_bp_c": 98, "max_bp_c": 111}, "toluene heptane water"),
        ({"top": 2}, "ethanol 1-propanol"),
    ],
)
def test_filters_never_count_the_unclassified_as_safe(options, expected):
    result = screen_dissolve(BENZOIC_ACID, [*VALUES, "CCCCCCCCCCCCCO"], model=MODEL, **options)
    assert result["solvent_name"] == expected.split()
    assert result["rank"] == list(range(1, len(result) + 1))


def test_filters_that_leave_nothing_say_so():
    with pytest.raises(SolvplugError, match="no solvent is left"):
        screen_dissolve(BENZOIC_ACID, max_bp_c=0, model=MODEL)


@pytest.mark.parametrize("screen", ["dissolve", "crystallise", "extract"])
def test_the_default_solvents_are_a_shortlist(screen):
    result = getattr(solvplug, f"screen_{screen}")(BENZOIC_ACID, model=ListedModel())
    assert 12 <= len(result) <= 30
    assert "ethyl acetate" in result["solvent_name"]
    assert "1" not in result["ich_class"]


def test_a_solvent_column_is_ranked_within_each_compound(tmp_path, monkeypatch):
    path = tmp_path / "in.csv"
    path.write_text(
        f"id,smiles,solvent\na,{BENZOIC_ACID},water\nb,{PHENOL},water\nc,c1ccccc1C(O)=O,EtOH\nd,{PHENOL},brine\n"
    )
    result = screen_dissolve(path, model=MODEL)
    assert (result["id"], result["rank"][:3], result["status"][3]) == (list("cabd"), [1, 2, 1], "failed")
    assert len(screen_dissolve(path, "usual", model=MODEL)) == 4 * 25
    monkeypatch.setattr(base, "MOST_ROWS_WITH_SOLVENT_COLUMN", 3)
    with pytest.raises(SolvplugError, match="at most 3 rows"):
        screen_dissolve(path, model=MODEL)


def test_chunks_and_workers_change_nothing(monkeypatch, tmp_path):
    compounds = [BENZOIC_ACID, PHENOL, "NCc1ccccc1", "C1CC"] * 3
    alone = solvplug.screen_crystallise(compounds, model=MODEL, jobs=1)
    monkeypatch.setattr(base.Screen, "chunk_rows", 2)
    monkeypatch.setattr(workers, "SECONDS_ALONE", 0)
    assert repr(list(solvplug.screen_crystallise(compounds, model=MODEL, jobs=2))) == repr(list(alone))


def test_a_reaction_sends_the_best_solvent_to_the_end():
    result = screen_dissolve(
        "NCc1ccccc1", ["acetone", "water"], model=ListedModel({"acetone": 0, "water": -2})
    )
    assert (result["solvent_name"], result["caution"]) == (["water", "acetone"], ["", "reacts"])
    assert "imine" in result[1]["note"]


@pytest.mark.parametrize(
    ("smiles", "reacting", "inert"),
    [
        ("NCc1ccccc1", "acetone;acetic acid;ethyl formate;CS2", "ethanol;DMF;toluene"),
        ("Nc1ccccc1", "MIBK;formic acid", "ethanol;ethyl acetate"),
        ("CCN(CC)Cc1ccccc1", "acetic acid", "acetone"),
        ("CC(=O)Nc1ccc(O)cc1", "", "acetone;acetic acid;water;pyridine"),
        ("NS(=O)(=O)c1ccccc1[N+](=O)[O-]", "", "acetone;acetic acid"),
        ("Cn1cnc2c1c(=O)n(C)c(=O)n2C", "", "acetone;acetic acid"),
        ("O=C(Cl)c1ccccc1", "water;ethanol;DMSO;DMF;pyridine", "DCM;toluene;ethyl acetate;THF"),
        ("Cc1ccc(cc1)S(Cl)(=O)=O", "methanol", "hexane"),
        ("O=C1OC(=O)c2ccccc12", "water;2-propanol", "toluene"),
        (BENZOIC_ACID, "triethylamine;pyridine", "ethanol;acetone;acetic acid"),
        ("BrCc1ccccc1", "pyridine", "toluene"),
        ("Brc1ccccc1", "", "pyridine"),
    ],
)
def test_obvious_reactions_and_no_others(smiles, reacting, inert):
    def reacts(solvent):
        return reaction(functional_groups(Chem.MolFromSmiles(smiles), groups_at_risk([solvent])), solvent)

    names = [name for name in f"{reacting};{inert}".split(";") if name]
    assert ";".join(name for name in names if reacts(resolve_solvent(name))) == reacting


def test_a_temperature_column_with_no_unit_can_be_chosen_as_the_error_says(solvplug_cli):
    command, table = ("screen", "dissolve", "-", "--solvent", "water"), f"smiles,T\n{BENZOIC_ACID},50\n"
    assert "--temperature-c-column" in solvplug_cli(*command, stdin=table).stderr
    (row,) = solvplug_cli(*command, "--temperature-c-column", "T", stdin=table).rows
    assert row["temperature_c"] == "50"
    both = solvplug_cli(*command, "--temperature-c-column", "T", "--temperature-c", "25", stdin=table)
    assert "not both" in both.stderr
