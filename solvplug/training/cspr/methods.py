"""The paper's eight regression methods."""

import warnings
from typing import Any

import numpy as np

from solvplug.models.base import Floats
from solvplug.training.family import Settings

SINGLE_METHODS = ("mlr", "pls", "ann", "svm", "gp", "rf", "extratrees", "bagging")
CONSENSUS_METHODS = ("mean", "median")
CONSENSUS_MEMBERS = ("ann", "svm", "gp", "extratrees")
# Trees take the descriptors unscaled: scaling gains them nothing, and its rounding moves rows across splits.
FORESTS = ("rf", "extratrees", "bagging")


def members_of(method: str) -> tuple[str, ...]:
    return CONSENSUS_MEMBERS if method in CONSENSUS_METHODS else (method,)


class GaussianProcess:
    """GPy's regression with an RBF kernel, at the greatest marginal likelihood."""

    def __init__(self, length_per_descriptor: bool) -> None:
        self.length_per_descriptor = length_per_descriptor

    def fit(self, x: Floats, y: Floats) -> "GaussianProcess":
        import GPy

        self.offset = y.mean()
        width, variance = x.shape[1], max(y.var(), 1e-4)
        kernel = GPy.kern.RBF(width, variance, np.sqrt(width), ARD=self.length_per_descriptor)
        self.process = GPy.models.GPRegression(x, (y - self.offset)[:, None], kernel, noise_var=variance / 4)
        # Noise-free data would otherwise make the kernel matrix singular.
        self.process.likelihood.variance.constrain_bounded(variance / 1000, variance * 2, warning=False)
        self.process.optimize(max_iters=60, bfgs_factor=1e10)
        return self

    def predict(self, x: Floats) -> Floats:
        return self.process.predict(x)[0][:, 0] + self.offset

    def deviation(self, x: Floats) -> Floats:
        """The standard deviation of a new measurement, noise included."""
        return np.sqrt(self.process.predict(x)[1][:, 0])


def fit_method(method: str, x: Floats, y: Floats, settings: Settings, seed: int) -> Any:
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # `epochs` is a budget
        return _estimator(method, settings, seed, x.shape).fit(x, y)


def _estimator(method: str, settings: Settings, seed: int, shape: tuple[int, ...]) -> Any:
    from sklearn import cross_decomposition, ensemble, linear_model, neural_network, svm, tree

    trees = {"n_estimators": settings["trees"], "random_state": seed}
    splits = {"min_samples_leaf": settings["leaf_size"], "max_features": float(settings["split_share"])}
    return {
        "mlr": linear_model.LinearRegression(),
        "pls": cross_decomposition.PLSRegression(min(settings["components"], shape[0] - 1, shape[1])),
        "ann": neural_network.MLPRegressor(
            hidden_layer_sizes=[settings["hidden"]],
            alpha=settings["weight_decay"],
            max_iter=settings["epochs"],
            random_state=seed,
        ),
        "svm": svm.SVR(C=settings["svm_c"], epsilon=settings["svm_epsilon"], gamma=settings["svm_gamma"]),
        "gp": GaussianProcess(settings["gp_ard"]),
        "rf": ensemble.RandomForestRegressor(**trees, **splits),
        "extratrees": ensemble.ExtraTreesRegressor(**trees, **splits),
        "bagging": ensemble.BaggingRegressor(
            tree.DecisionTreeRegressor(min_samples_leaf=settings["leaf_size"]), **trees
        ),
    }[method]
