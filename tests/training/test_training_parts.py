from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from rdkit import Chem

from solvplug.errors import SolvplugError
from solvplug.training import credits
from solvplug.training.calibration import cross_factors, interval_factor
from solvplug.training.dataset import domain_of, fold_of, read_measurements
from solvplug.training.family import Prediction, Run
from solvplug.training.metrics import score
from solvplug.training.onnx_export import require_agreement
from solvplug.training.outliers import functional_groups
from solvplug.training.splits import assign_folds
from solvplug.training.validation import Search, count_fits, cross_validate

SOLVENTS = ["O", "CO", "CCO", "c1ccccc1", "Cc1ccccc1", "ClCCl"]


@pytest.fixture
def pairs(series, save):
    solutes = [row["smiles"] for row in series[:20]] + ["C[C@H](O)CC", "C[C@@H](O)CC", "OCCC"]
    rows = [{"solute": s, "solvent": v, "dg_solv": -len(s)} for s in solutes for v in SOLVENTS]
    return read_measurements(save([*rows, {"solute": "C1C", "solvent": "CS", "dg_solv": 0}]), "dg_solv")


def test_spellings_merge_and_a_subset_keeps_only_its_own_molecules(pairs):
    assert (len(pairs), len(pairs.batch.solutes), pairs.solute_count) == (138, 22, 21)
    part = pairs.take(np.array([137, 6]))
    assert [part.solute_smiles[i] for i in part.batch.solute_index] == ["CCCO", "CCCN"]
    assert [part.solvent_smiles[i] for i in part.batch.solvent_index] == ["ClCCl", "O"]
    assert domain_of(part, min_solutes=1).elements == ["C", "Cl", "H", "N", "O"]
    assert domain_of(part).solvents == [] and len(domain_of(pairs).solvents) == 6


def test_fold_is_that_of_the_public_tables():
    assert [fold_of(s) for s in ("COc1ccc(C(=O)N(C)C)cc1", "CCC1(c2ccccc2)NC(=O)N(C)C1=O")] == [2, 0]


@pytest.mark.parametrize(
    ("split", "solutes_apart", "solvents_apart"),
    [("solute", 1, 0), ("solute-cluster", 1, 0), ("solvent-cluster", 0, 1), ("random", 0, 0)],
)
def test_splits_keep_apart_what_they_say(pairs, split, solutes_apart, solvents_apart):
    folds = assign_folds(pairs, split, 3, seed=1)

    def apart(index):
        return all(len(set(folds[index == one])) == 1 for one in set(index))

    assert set(folds) == {0, 1, 2}
    assert (apart(pairs.groups), apart(pairs.batch.solvent_index)) == (solutes_apart, solvents_apart)
    assert (folds == assign_folds(pairs, split, 3, seed=1)).all()


def test_more_folds_than_solvents_is_refused(pairs):
    with pytest.raises(SolvplugError, match="7 folds need at least 7 solvents"):
        assign_folds(pairs, "solvent-cluster", 7)


def test_figures_of_a_worked_example():
    measured, predicted = np.array([0.0, 1, 2, 3]), np.array([0.0, 1.5, 2.8, 5])
    figures = score(measured, predicted, predicted - 0.6, predicted + 0.6)
    assert figures.pop("pearson_r2") == 0.986
    assert list(figures.values()) == [4, 0.825, 1.106, 0.022, 50, 75, 50]


def test_a_factor_from_few_solutes_still_covers_nine_in_ten():
    errors = np.random.default_rng(0).laplace(size=(2000, 20))
    covered = [abs(row[-1]) <= interval_factor(row[:-1]) for row in errors]
    assert np.mean(covered) == pytest.approx(0.9, abs=0.02)
    with pytest.raises(SolvplugError, match="at least 9 held-out solutes"):
        interval_factor(errors[0], groups=np.arange(20) % 8)


def test_a_fold_is_not_calibrated_on_itself():
    folds = np.arange(40) % 2
    factors = cross_factors(1.0 + 9 * folds, np.ones(40), np.arange(40), folds)
    assert factors[:2].tolist() == [10, 1]


def test_the_search_never_sees_held_out_solutes_and_keeps_what_the_user_chose(pairs):
    seen = []

    def fit(data, settings, run):
        seen.append(set(data.solute_smiles))
        return SimpleNamespace(
            predict=lambda batch: Prediction(np.full(len(batch), settings["level"]), np.ones(len(batch)))
        )

    def suggest(trial, settings):
        return {"level": trial.suggest_float("level", -12, 0), "mine": trial.suggest_int("mine", 5, 9)}

    folds, search = assign_folds(pairs, "solute", 2), Search(8, fixed=["mine"])
    trainer = SimpleNamespace(fit=fit, suggest=suggest)
    held_out = cross_validate(trainer, pairs, {"level": 3.0, "mine": 1}, Run(), folds, search)
    assert len(seen) == count_fits(2, search)
    assert not set().union(*seen[: len(seen) // 2]) & set(pairs.take(folds == 0).solute_smiles)
    assert [settings["mine"] for settings in held_out.settings] == [1, 1]
    assert abs(held_out.value - pairs.values.mean()).max() < 2


@pytest.mark.parametrize("exported", [[1.0, 2.01], [1.0, np.nan], [[1.0], [2.0]]])
def test_a_wrong_export_is_stopped(exported):
    with pytest.raises(SolvplugError, match="ONNX export"):
        require_agreement([1.0, 2.0], exported)


@pytest.mark.parametrize(
    ("smiles", "groups"),
    [
        ("CC(=O)Nc1ccc(O)cc1", ["phenol", "amide or urea"]),
        ("Nc1ccc([N+](=O)[O-])cc1", ["aromatic amine", "nitro"]),
        ("NCCCCCCC(=O)O", ["carboxylic acid", "aliphatic amine", "long chain"]),
        ("CC(=O)c1ccc2ccccc2c1", ["aldehyde or ketone", "fused aromatic rings"]),
    ],
)
def test_functional_groups(smiles, groups):
    assert functional_groups(Chem.MolFromSmiles(smiles)) == groups


def test_the_data_page_has_the_credits_that_cards_have():
    page = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8")
    assert credits.credits_table(credits.SOURCES) in page
