"""One method, or the consensus of four, fitted to one solvent's rows."""

import numpy as np

from solvplug.models.base import Floats
from solvplug.training.cspr.methods import FORESTS, fit_method, members_of
from solvplug.training.family import Prediction, Settings

SMALLEST_SPREAD = 1e-3


class Regressor:
    """From a table of `descriptors` to log S."""

    def __init__(self, descriptors: list[str], x: Floats, y: Floats, settings: Settings, seed: int) -> None:
        from sklearn.preprocessing import StandardScaler

        x, y = _merge_repeats(x, y)
        self.descriptors, self.training_table = descriptors, x
        self.method = settings["method"]
        self.scaler = StandardScaler().fit(x)
        self.members = {
            name: fit_method(name, self._input_of(name, x), y, settings, seed)
            for name in members_of(self.method)
        }
        # One factor calibrates all of a model's solvents, so the spread must say which of them are hard.
        self.constant_spread = None if "gp" in self.members else _out_of_bag_error(x, y, seed)

    def predict(self, x: Floats) -> Prediction:
        values = [member.predict(self._input_of(name, x)).ravel() for name, member in self.members.items()]
        value = (np.median if self.method == "median" else np.mean)(values, axis=0)
        if self.constant_spread is None:
            return Prediction(value, self.members["gp"].deviation(self.scaler.transform(x)))
        return Prediction(value, np.full(len(x), self.constant_spread))

    def _input_of(self, method: str, x: Floats) -> Floats:
        return x if method in FORESTS else self.scaler.transform(x)


def _merge_repeats(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """One row for each compound, with its median, as in the paper.

    A Gaussian process would take the close agreement of repeats for its own accuracy.
    """
    _, first, compound = np.unique(x, axis=0, return_index=True, return_inverse=True)
    rows = np.sort(first)
    return x[rows], np.array([np.median(y[compound == compound[row]]) for row in rows])


def _out_of_bag_error(x: Floats, y: Floats, seed: int) -> float:
    from sklearn.ensemble import ExtraTreesRegressor

    forest = ExtraTreesRegressor(40, bootstrap=True, oob_score=True, random_state=seed).fit(x, y)
    return max(float(np.sqrt(np.mean((forest.oob_prediction_ - y) ** 2))), SMALLEST_SPREAD)
