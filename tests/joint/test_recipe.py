"""The whole recipe, tiny, on tables made up here."""

import gzip
import itertools

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem
from rdkit.Chem.Crippen import MolLogP

from solvplug.training.dataset import fold_of
from solvplug.training.joint import recipe, stages
from solvplug.training.joint.intervals import fit_interval
from solvplug.training.joint.network import Shape
from solvplug.training.recipe_options import start_recipe
from solvplug.zoo.manifest import read_manifest
from solvplug.zoo.release import verify

SOLVENTS = ["O", "CCCCCCCCO", "CCCCCC", "CCO", "CC(C)=O", "Cc1ccccc1", "CO"]
ENDS = ["O", "N", "Cl", "C(=O)O", "C#N", "OC", "c1ccccc1", "C(N)=O", "Br", "S"]
SOLUTES = [f"C{'C' * n}(C{a}){b}" for n in range(2) for a, b in itertools.combinations(ENDS, 2)]


def write_tables(folder):
    solutes = pd.DataFrame({"solute": [Chem.CanonSmiles(smiles) for smiles in SOLUTES]})
    solutes["fold"] = solutes.solute.map(fold_of)
    greasiness = solutes.solute.map(lambda smiles: MolLogP(Chem.MolFromSmiles(smiles)))
    solutes.assign(log_p=greasiness).to_csv(folder / "logp.csv")
    solutes.assign(mp_c=100 - 20 * greasiness).to_csv(folder / "melting_point.csv")
    pairs = solutes.assign(greasiness=greasiness).merge(pd.DataFrame({"solvent": SOLVENTS}), how="cross")
    value = -3 + 0.2 * pairs.greasiness * (pairs.solvent.str.len() - 4)
    pairs.assign(dg_solv=-value).to_csv(folder / "solvation.csv")
    pairs.assign(dg_solv=-value, source="cosmo_rs").to_csv(folder / "solvation_computed.csv.gz")
    pairs.assign(log_s=value, temperature_k=298.15).to_csv(folder / "solubility.csv.gz")
    (folder / "zinc.smi.gz").write_bytes(gzip.compress(b"CCCNC(=O)c1ccncc1\nCOc1ccccc1NC(C)=O\n"))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipe")
    write_tables(folder)
    arguments = [folder, "--cache", folder / "cache", "-o", folder / "joint", "--teachers", 1]
    arguments += ["--teacher-steps", 60, "--student-steps", 60]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stages, "ZINC_MOLECULES", 2)
        patch.setattr(stages, "ANALOGUE_ROUNDS", 1)
        patch.setattr(stages, "SHAPE", Shape(width=16, layers=2, head_width=16, solvent_width=8))
        patch.setattr(stages, "TREES", 5)
        work = recipe.start(start_recipe(recipe.parser(), list(map(str, arguments))))
        return work, work.assess(), folder / "cache" / "held-out" / "joint" / "1"


def test_a_tiny_model_learns_and_is_exported_whole(trained):
    _, held_out, folder = trained  # the export itself compares ONNX with TensorFlow
    assert verify(folder) > 0
    assert read_manifest(folder).metrics == held_out.metrics
    assert held_out.metrics["log_p"]["r2"] > 0.3
    assert "has not seen fold 0" in (folder / "card.md").read_text(encoding="utf-8")


def test_nothing_of_the_test_fold_is_trained_on(trained):
    work, held_out, _ = trained
    school = work.school
    taught = school.lessons()
    seen = {school.corpus.solutes[index] for index in (*school.labels.solute, *taught.solute)}
    assert seen - set(map(Chem.CanonSmiles, SOLUTES))
    assert 0 not in set(map(fold_of, seen))
    assert set(held_out.rows.solute.map(fold_of)) == {0}


def test_calibration_finds_how_errors_grow_and_covers_nine_in_ten():
    random = np.random.default_rng(0)
    evidence = np.zeros((8000, 7))
    evidence[:, 0], evidence[:, 2] = 1, random.normal(size=8000)
    errors = random.laplace(size=8000) * np.exp(0.7 * evidence[:, 2])
    weights = fit_interval("mp_c", evidence[:4000], errors[:4000], np.arange(4000))
    covered = (np.abs(errors) <= np.exp(evidence @ weights["mp_c_interval"]))[4000:]
    for half in (evidence[4000:, 2] > 0, evidence[4000:, 2] <= 0):
        assert covered[half].mean() == pytest.approx(0.9, abs=0.025)
    assert np.mean(evidence[4000:, :6] @ weights["mp_c_strangeness"] > 0) == pytest.approx(0.05, abs=0.015)
