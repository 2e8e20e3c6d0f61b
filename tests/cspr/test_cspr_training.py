from dataclasses import replace

import numpy as np
import optuna
import pytest

from solvplug.errors import SolvplugError
from solvplug.training.cspr import descriptor_sets, graph, trainer
from solvplug.training.cspr.methods import CONSENSUS_METHODS, SINGLE_METHODS
from solvplug.training.dataset import domain_of
from solvplug.training.family import Run
from solvplug.zoo.catalog import load_model
from solvplug.zoo.manifest import Manifest
from solvplug.zoo.release import seal

TINY = trainer.DEFAULTS | {"descriptors": "a,b,c", "trees": 15, "epochs": 150, "hidden": 100}


def released(data, settings, folder):
    fitted = trainer.fit(data, settings, Run())
    draft = Manifest("tiny", "1", "cspr", "", {"log_s": ""}, {"log_s": domain_of(data)}, {})
    seal(folder, fitted.export(folder, draft, factor=2.0), "card", data.batch.features[:3].tolist())
    return fitted, load_model(folder)


@pytest.mark.parametrize("method", SINGLE_METHODS + CONSENSUS_METHODS)
def test_each_method_learns_and_its_export_agrees_on_new_rows(method, made_up, tmp_path):
    fitted, model = released(made_up(), TINY | {"method": method}, tmp_path)
    new = made_up(seed=1)
    assert np.std(fitted.predict(new.batch).value - new.values) < 0.6 * np.std(new.values)
    new.batch.mp_c[::3] = np.nan
    for rows in (1, 2, 37):
        batch = new.take(np.arange(rows)).batch
        source, exported = fitted.predict(batch), model.predict("log_s", batch)
        np.testing.assert_allclose(exported.value, source.value, atol=1e-5)
        np.testing.assert_allclose(exported.high - exported.low, 4 * source.spread, atol=1e-4)


def test_a_wrong_export_is_refused(made_up, tmp_path, monkeypatch):
    monkeypatch.setattr(graph, "_consensus", lambda op, values, method: values[0])
    with pytest.raises(SolvplugError, match="differs from its source"):
        released(made_up(), TINY, tmp_path)


def test_xtb_model_from_structures_alone(made_up, tmp_path):
    data = made_up(["CS(C)=O"]).take(np.arange(32))
    settings = TINY | {"descriptors": "xtb"}
    data, unusable = trainer.prepare(data, settings, Run(threads=2))
    fitted, model = released(data.take(np.arange(25)), settings, tmp_path)
    new = data.take(np.arange(25, 32)).batch
    assert not unusable and not model.manifest.input_columns
    exported = model.predict("log_s", replace(new, features=None))
    np.testing.assert_allclose(exported.value, fitted.predict(new).value, atol=1e-5)


def test_solvents_and_melting_points_get_their_own_models(made_up, tmp_path):
    _, model = released(made_up(["O", "CC(C)O"]), TINY | {"method": "gp"}, tmp_path)
    new = made_up(["O", "CC(C)O"], seed=1)
    known = model.predict("log_s", new.batch)
    unknown = model.predict("log_s", replace(new.batch, mp_c=new.batch.mp_c * np.nan))
    assert np.abs(known.value - new.values).mean() < 0.2 < np.abs(unknown.value - new.values).mean()
    assert (unknown.high - unknown.low).mean() > 3 * (known.high - known.low).mean()


def test_blank_descriptors_fail_and_far_ones_are_doubted(made_up, tmp_path):
    _, model = released(made_up(), TINY | {"method": "rf"}, tmp_path)
    batch = made_up().take(np.arange(3)).batch
    batch.features[0, 1], batch.features[1, 0] = np.nan, 27_000
    estimate = model.predict("log_s", batch)
    assert estimate.failures == {0: "no number for the descriptor b"}
    assert list(estimate.doubts) == [1] and "a is 2.7e+04" in estimate.doubts[1]
    assert np.isnan(estimate.value).tolist() == [True, False, False]


def test_the_seed_decides_the_model(made_up):
    data = made_up()
    first, again, other = (trainer.fit(data, TINY, Run(seed)).predict(data.batch).value for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()


def test_repeated_measurements_count_once_by_their_median(made_up):
    data, settings = made_up(), TINY | {"method": "gp"}
    repeated = data.take(np.tile(np.arange(len(data)), 3))
    repeated.values[:] += np.repeat([-0.01, 0, 3], len(data))
    once, thrice = (trainer.fit(rows, settings, Run()).predict(data.batch) for rows in (data, repeated))
    np.testing.assert_allclose(thrice.value, once.value)


def test_unusable_rows_are_reported(made_up):
    data = made_up(["O", "CCO"]).take(np.arange(60))
    data.batch.temperature_k[0], data.batch.features[1, 2] = 330, np.nan
    _, unusable = trainer.prepare(data, TINY, Run())
    assert sorted(unusable) == [0, 1, *range(48, 60)]
    assert "one temperature" in unusable[0] and "descriptor c" in unusable[1] and "has 12" in unusable[48]
    _, unusable = trainer.prepare(made_up(["CC(C)O"]), trainer.DEFAULTS, Run())
    assert len(unusable) == 48 and "xTB has no parameters" in unusable[0]


def test_too_many_rows_for_a_gaussian_process_are_refused_before_xtb(made_up):
    data = made_up().take(np.arange(trainer.MAX_GP_ROWS + 1) % 48)
    with pytest.raises(SolvplugError, match="at most 5,000"):
        trainer.prepare(data, trainer.DEFAULTS, Run())


def test_a_solvent_that_was_not_trained_on_is_refused(made_up):
    fitted = trainer.fit(made_up(), TINY | {"method": "mlr"}, Run())
    with pytest.raises(SolvplugError, match="covers only the solvents"):
        fitted.predict(made_up(["CCO"]).batch)


@pytest.mark.parametrize(
    ("chosen", "count", "has", "lacks"),
    [
        ({"descriptors": "dft"}, 14, "MP", "HOMO"),
        ({"descriptors": "PM6"}, 14, "PM6_SASA", "SASA"),
        ({"descriptors": "hf"}, 14, "HF_DeltaG_sol", "G_solv"),
        ({"descriptors": "surface"}, 27, "Big_std", "HOMO"),
        ({"descriptors": "dft-all"}, 22, "HOMO", "Area1"),
        ({"descriptors": "dft", "without": "mp_c"}, 13, "MW", "MP"),
    ],
)
def test_descriptor_sets(chosen, count, has, lacks):
    names = descriptor_sets.descriptor_names(trainer.DEFAULTS | chosen)
    assert len(names) == count and has in names and lacks not in names


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"method": "xgboost"}, "unknown method"),
        ({"descriptors": "pm7"}, "unknown descriptor set"),
        ({"without": "colour"}, "cannot leave out 'colour'"),
        ({"descriptors": "a,MP", "without": "a"}, "at least one descriptor"),
        ({"trees": 0}, "trees is 0"),
        ({"split_share": 1.5}, "at most 1"),
    ],
)
def test_bad_settings_are_refused(chosen, message):
    with pytest.raises(SolvplugError, match=message):
        trainer.input_columns(trainer.DEFAULTS | chosen)


@pytest.mark.parametrize("method", ["pls", "ann", "svm", "gp", "rf", "bagging"])
def test_a_trial_changes_the_model(method, made_up):
    data, settings = made_up(), TINY | {"method": method}
    point = {"components": 1, "hidden": 20, "weight_decay": 1.0, "gp_ard": True, "leaf_size": 4}
    point |= {"svm_c": 1.0, "svm_epsilon": 0.2, "svm_gamma": 0.1, "split_share": 0.5}
    changes = trainer.suggest(optuna.trial.FixedTrial(point), settings)
    before, after = (trainer.fit(data, s, Run()).predict(data.batch) for s in (settings, settings | changes))
    assert not np.allclose(before.value, after.value)
