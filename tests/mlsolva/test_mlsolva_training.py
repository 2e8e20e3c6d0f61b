import gzip

import numpy as np
import onnx
import pytest
from rdkit import Chem

from solvplug.errors import SolvplugError
from solvplug.models import mlsolva
from solvplug.models.base import Batch
from solvplug.models.mlsolva_atoms import tokens_of
from solvplug.models.mlsolva_embedding import load_embedding
from solvplug.training.dataset import Measurements, domain_of
from solvplug.training.family import Run
from solvplug.training.mlsolva import skipgram, trainer
from solvplug.training.mlsolva.packing import PADDING, SLOTS, pack
from solvplug.zoo.manifest import Manifest

SOLUTES = ["C", "O", *("C" * length + end for length in (1, 2, 3) for end in ("C", "O", "N", "Cl"))]
SOLVENTS = ["O", "CCO"]
TINY = trainer.DEFAULTS | {"width": 8, "layers": 2, "epochs": 60}


def molecules(texts):
    return [Chem.MolFromSmiles(text) for text in texts]


def every_pair(solutes, solvents):
    solute, solvent = np.indices((len(solutes), len(solvents))).reshape(2, -1)
    conditions = np.full(len(solute), 298.15), np.full(len(solute), np.nan)
    return Batch(molecules(solutes), molecules(solvents), solute, solvent, *conditions)


@pytest.fixture(scope="module")
def data():
    values = [
        -0.5 * text.count("C") * (solvent != "O") - 4 * ("O" in text or "N" in text)
        for text in SOLUTES
        for solvent in SOLVENTS
    ]
    return Measurements("dg_solv", every_pair(SOLUTES, SOLVENTS), np.array(values))


@pytest.fixture(scope="module", params=["gcn", "bilm"])
def trained(request, data, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    fitted = trainer.fit(data, TINY | {"encoder": request.param}, Run())
    draft = Manifest("tiny", "1", "mlsolva", "", {"dg_solv": "kcal/mol"}, {"dg_solv": domain_of(data)}, {})
    return fitted, mlsolva.load(folder, fitted.export(folder, draft, 1.5), 1), folder


def test_it_learns(trained, data):
    errors = trained[0].predict(data.batch).value - data.values
    assert np.abs(errors).mean() < 0.3 * data.values.std()


def test_onnx_agrees_with_tensorflow_on_unseen_shapes(trained):
    fitted, model, folder = trained
    batch = every_pair(
        ["N", "CC(=O)Nc1ccc(O)cc1", "OCC(N)CCCCCCCCCCCl", "CCO", "CCN"], ["CS(C)=O", "O", "CO"]
    )
    source, exported = fitted.predict(batch), model.predict("dg_solv", batch)
    assert exported.value == pytest.approx(source.value, abs=1e-3)
    assert exported.high - exported.value == pytest.approx(1.5 * source.spread)
    assert "Loop" not in {node.op_type for node in onnx.load(folder / "solute.onnx").graph.node}


def test_atom_vectors_follow_the_atoms_through_any_spelling(trained):
    first, second = trained[1].encode_solutes(molecules(["NCCCO", "C(CO)CN"]))
    assert second.atoms == pytest.approx(first.atoms[[2, 3, 4, 1, 0]], abs=1e-5)


def test_unseen_kinds_of_atom_are_doubted_or_failed(trained):
    estimate = trained[1].predict("dg_solv", every_pair(["CCO", "C1CC1", "C[Ge](C)(C)C"], ["O", "CCN"]))
    assert sorted(estimate.doubts) == [1, 2, 3]
    assert "no solvent in the training data has (NH2 bonded to 1 heavy atom)" in estimate.doubts[1]
    assert "no solute in the training data has (ring CH2 bonded to 2 heavy atoms)" in estimate.doubts[2]
    assert sorted(estimate.failures) == [4, 5]
    assert "no vector for (Ge bonded to 4 heavy atoms)" in estimate.failures[4]
    assert np.isnan(estimate.value).tolist() == [False] * 4 + [True] * 2


def test_the_seed_decides_the_model(data):
    first, again, other = (
        trainer.fit(data, TINY | {"epochs": 3}, Run(seed)).predict(data.batch).value for seed in (1, 1, 2)
    )
    assert first.tolist() == again.tolist() != other.tolist()


def test_packing_keeps_every_molecule_whole_and_apart():
    mols = molecules(["C" * 17, *SOLUTES, *["C"] * 10])
    embedding = load_embedding("none").covering(token for mol in mols for token in tokens_of(mol))
    lines, places = pack(mols, embedding, "gcn")
    assert (lines.slots != PADDING).sum() == sum(mol.GetNumAtoms() for mol in mols)
    for mol, place in zip(mols, places, strict=True):
        line, slot = divmod(place, SLOTS)
        own = lines.slots[line] == slot
        assert [embedding.tokens[row] for row in lines.tokens[line, own]] == tokens_of(mol)
        assert lines.bonds[line][own].sum() == lines.bonds[line][own][:, own].sum() == 2 * mol.GetNumBonds()


def test_skip_gram_gives_each_kind_of_atom_in_the_corpus_a_vector(tmp_path):
    texts = dict.fromkeys(skipgram.TABLES, "solute,solvent\nCI,O\n[CH3],O\n") | {
        skipgram.ZINC: "CCN\nCCCN\nCCCCN\n"
    }
    for name, text in texts.items():
        (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    corpus = skipgram.read_corpus(tmp_path, 2, seed=0)
    embedding = skipgram.train_embedding(corpus, seed=0)
    assert len(corpus) == 2 + 3
    assert 864666390 in embedding.tokens  # water's oxygen, as the paper gives it
    assert embedding.vectors.shape == (5, 128)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"layers": 0}, "layers must be from 1 to 12"), ({"mol2vec": "joint"}, "has no Mol2vec vectors")],
)
def test_bad_settings_are_refused_before_training(change, message):
    with pytest.raises(SolvplugError, match=message):
        trainer.input_columns(trainer.DEFAULTS | change)


def test_a_molecule_past_the_limit_is_left_out_with_the_reason():
    batch = every_pair(["C" * trainer.MOST_ATOMS, "C" * (trainer.MOST_ATOMS + 1)], ["O"])
    _, unusable = trainer.prepare(Measurements("dg_solv", batch, np.zeros(2)), TINY, Run())
    assert unusable == {1: "MLSolvA trains on molecules of up to 120 heavy atoms"}
