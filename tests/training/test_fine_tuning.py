"""The "measurements" are the base's own predictions with a known change, so any release of it will do."""

import numpy as np
import pandas as pd
import pytest

import solvplug
from solvplug.chem.structure import standardise
from solvplug.zoo.catalog import load_model
from solvplug.zoo.release import verify

SOLUTES = [
    f"{left}c1ccc({right})cc1"
    for left in ("NC(=O)", "CC(=O)N", "OC(=O)", "NS(=O)(=O)", "c1ccccc1")
    for right in ("Cl", "Br", "C#N", "OC", "C(F)(F)F", "[N+](=O)[O-]", "C(C)=O", "O")
]
NEW = ["NC(=O)c1cccc(Cl)c1", "CC(=O)Nc1ccc(F)cc1", "OC(=O)c1ccc(C)cc1"]
NOISE = np.random.default_rng(0).normal(0, 0.05, 2 * len(SOLUTES))


def numbers(function, solvent, model):
    """[rows, 3]: the command's first prediction, with its interval."""
    frame = function(NEW, solvent, model=model).to_dataframe()
    return frame.filter(like="pred_").to_numpy()[:, :3]


@pytest.fixture(scope="module")
def solubility_model(tmp_path_factory):
    base = solvplug.solubility(SOLUTES, ["ethanol", "toluene"]).to_dataframe()
    table = base[["smiles", "solvent_name"]].assign(log_s=base.pred_log_s - 0.8 + NOISE)
    table.loc[len(table)] = ["C[Se]C", "ethanol", -1.0]
    return solvplug.train(table, "joint", tmp_path_factory.mktemp("zoo") / "assay", folds=2)


def test_an_assays_offset_is_learned_and_shown_before_and_after(solubility_model):
    figures = solubility_model.evaluation.metrics
    assert figures["before fine-tuning"]["mae"] == pytest.approx(0.8, abs=0.03)
    assert figures["cross-validation"]["mae"] < 0.2
    assert "Se" in solubility_model.evaluation.predictions["note"][-1]
    after, before = (numbers(solvplug.solubility, "ethanol", model) for model in (solubility_model, "joint"))
    assert after[:, 0] == pytest.approx(before[:, 0] - 0.8, abs=0.25)
    assert (after[:, 0] - after[:, 1] < 0.7 * (before[:, 0] - before[:, 1])).all()
    assert "before fine-tuning" in (solubility_model.folder / "card.md").read_text(encoding="utf-8")


def test_what_the_table_lacks_stays_as_it_was(solubility_model):
    for function, solvent in (
        (solvplug.solvation, "ethanol"),
        (solvplug.partition, None),
        (solvplug.solubility, "water"),
    ):
        assert numbers(function, solvent, solubility_model) == pytest.approx(
            numbers(function, solvent, "joint"), abs=0.002
        )


def test_free_energies_are_tuned_on_top_and_atoms_still_add_up(solubility_model, tmp_path):
    model, original = solubility_model, numbers(solvplug.solvation, "water", "joint")[:, 0]
    for step in (1, 2):
        energies = 1.1**step * np.array(solvplug.solvation(SOLUTES)["pred_dg_kcal_mol"])
        table = pd.DataFrame({"smiles": SOLUTES, "dG": energies + NOISE[: len(SOLUTES)]})
        model = solvplug.train(table, "joint", tmp_path / f"v{step}", settings={"base": model}, folds=2)
        tuned = numbers(solvplug.solvation, "water", model)[:, 0]
        assert tuned == pytest.approx(1.1**step * original, abs=0.4)
    for function, solvent in ((solvplug.solubility, ["ethanol", "water"]), (solvplug.partition, "toluene")):
        assert (numbers(function, solvent, model) == numbers(function, solvent, solubility_model)).all()
    assert numbers(solvplug.solvation, "hexane", model) == pytest.approx(
        numbers(solvplug.solvation, "hexane", "joint"), abs=0.4
    )
    loaded = load_model(model)
    (solute,) = loaded.encode_solutes([standardise(NEW[0]).mol])
    (water,) = loaded.encode_solvents([standardise("O").mol])
    assert -(solute.atoms @ water.atoms.T).sum() == pytest.approx(tuned[0], abs=0.002)
    assert verify(model.folder) > 0 and model.manifest.recipe["settings"]["base"] == "v1@1"


def test_mlsolva_trains_through_the_command(solvplug_cli, save, tmp_path):
    table = save([{"smiles": smiles, "dG": -len(smiles) / 3} for smiles in SOLUTES])
    quick = "--epochs", 2, "--folds", 2, "--set", "width=8", "--set", "layers=1", "--set", "mol2vec=none"
    trained = solvplug_cli(
        "train", table, "--family", "mlsolva-gcn", *quick, "--packed", tmp_path / "tiny.dat"
    )
    assert trained.exit_code == 0 and trained.rows[0]["rows"] == "40"
    (row,) = solvplug_cli("solvation", "--smiles", NEW[0], "--model", tmp_path / "tiny.dat").rows
    assert row["model"] == "tiny@1" and float(row["pred_dg_kcal_mol_low"]) < float(row["pred_dg_kcal_mol"])
