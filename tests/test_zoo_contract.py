"""What every released model promises. A model joins these tests by being in the zoo."""

import re
from dataclasses import replace
from functools import cache
from itertools import groupby

import numpy as np
import pytest
from rdkit import Chem

from solvplug.chem.structure import standardise
from solvplug.zoo import graphs, reference, release
from solvplug.zoo.catalog import built_in_zoo, installed_models, label_of, load_model
from solvplug.zoo.manifest import CARD_FILE, MANIFEST_FILE, read_manifest

MODELS = installed_models([built_in_zoo()])
RESPELLINGS = {
    "CC(=O)Nc1ccc(O)cc1": "[H]OC1=CC=C(N([H])[C:7]([CH3:2])=O)C=C1",
    "CC(C)Cc1ccc([C@H](C)C(=O)O)cc1": "OC(=O)[C@@H](C)C1=CC=C(CC(C)C)C=C1",
    "O=[N+]([O-])c1ccc(Cl)cc1": "Clc1ccc(cc1)N(=O)=O",
    "CS(C)=O": "C[S+](C)[O-]",
    "O": "[H]O[H]",
}

every_model = pytest.mark.parametrize("folder", MODELS, ids=label_of)
loaded = cache(load_model)


def by_target(folder):
    """A few of the reference cases of each target: some models take a tenth of a second for one."""
    cases = [case for case in reference.read_cases(folder) if case.solute in RESPELLINGS]
    groups = [(target, list(group)) for target, group in groupby(cases, lambda case: case.target)]
    assert {target for target, _ in groups} == read_manifest(folder).targets.keys()
    return groups


def assert_as_stored(estimate, cases):
    stored = [[case.value, case.low, case.high] for case in cases]
    found = np.column_stack([estimate.value, estimate.low, estimate.high])
    np.testing.assert_allclose(found, stored, rtol=0, atol=0.001)


def shuffled(molecules):
    random = np.random.default_rng(0)
    return [
        standardise(Chem.RenumberAtoms(mol, random.permutation(mol.GetNumAtoms()).tolist())).mol
        for mol in molecules
    ]


def test_the_zoo_fits_the_wheel_and_holds_only_models():
    files = [path for path in built_in_zoo().rglob("*") if path.is_file() and path.name[0] != "."]
    listed = [folder / name for folder in MODELS for name in (MANIFEST_FILE, *read_manifest(folder).files)]
    assert MODELS
    assert sorted(files) == sorted(listed)
    assert sum(path.stat().st_size for path in files) <= 60_000_000


@every_model
def test_files_operators_and_reference_cases_verify(folder):
    assert release.verify(folder) >= 8 * len(read_manifest(folder).targets)


@every_model
def test_the_manifest_describes_the_model(folder):
    manifest = read_manifest(folder)
    assert manifest.label == label_of(folder)
    assert manifest.targets and manifest.metrics and manifest.description and manifest.featuriser
    assert manifest.recipe["command"].startswith("python -m solvplug.training.") and "seed" in manifest.recipe
    assert manifest.training_data and all(
        re.fullmatch("[0-9a-f]{64}", h) for h in manifest.training_data.values()
    )
    assert manifest.name in (folder / CARD_FILE).read_text(encoding="utf-8")
    assert manifest.tensors == {
        path.name: graphs.describe_tensors(graphs.read_graph(path)) for path in folder.glob("*.onnx")
    }


@every_model
def test_no_file_is_a_pickle(folder):
    for path in folder.iterdir():
        assert path.suffix in (".onnx", ".json", ".md", ".png", ".npy", ".npz", ".txt")
        if path.suffix in (".npy", ".npz"):
            arrays = np.load(path, allow_pickle=False)
            assert all(array.size for array in (arrays.values() if path.suffix == ".npz" else [arrays]))


@every_model
def test_every_value_lies_inside_its_interval(folder):
    assert all(
        case.low <= case.value <= case.high and case.low < case.high for case in reference.read_cases(folder)
    )


@every_model
def test_spelling_does_not_matter(folder):
    for target, cases in by_target(folder):
        respelled = [
            replace(
                case,
                solute=RESPELLINGS[case.solute],
                solvent=Chem.MolToSmiles(Chem.AddHs(Chem.MolFromSmiles(case.solvent)), kekuleSmiles=True),
            )
            for case in cases
        ]
        assert_as_stored(loaded(folder).predict(target, reference.make_batch(respelled)), cases)


@every_model
def test_atom_order_does_not_matter(folder):
    for target, cases in by_target(folder):
        batch = reference.make_batch(cases)
        batch = replace(batch, solutes=shuffled(batch.solutes), solvents=shuffled(batch.solvents))
        assert_as_stored(loaded(folder).predict(target, batch), cases)


@every_model
def test_a_row_alone_is_as_in_a_batch(folder):
    for target, cases in by_target(folder):
        for case in cases:
            assert_as_stored(loaded(folder).predict(target, reference.make_batch([case])), [case])


@every_model
def test_a_large_batch_on_several_threads_is_as_a_small_one_on_one(folder):
    model = load_model(folder, threads=3)
    for target, cases in by_target(folder):
        # Small batches stay on one thread. A molecule of its own for each row costs an xTB run.
        runs_xtb = model.manifest.family == "cspr" and not model.manifest.input_columns
        cases = cases[::-1] * (1 if runs_xtb else 40)
        assert_as_stored(model.predict(target, reference.make_batch(cases)), cases)
