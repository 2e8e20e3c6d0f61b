"""Remembered texts are the ones that formatting each number afresh would give."""

import numpy as np

from solvplug.tasks import cells

ODD = [0.0, -0.0, -1e-9, 0.99996, 9.9996, 1000.0, 9998.7, 1e-8, 1e-30, 1e-320, 65.536, -65.536, 1e9]


def test_decimals():
    random = np.random.default_rng(0)
    for places in (1, 3, 3):
        values = np.array([*random.normal(0, 40, 20_000), *ODD])
        expected = [f"{round(value, places) + 0.0:.{places}f}" for value in values.tolist()]
        assert cells.decimals(values, places) == expected


def test_significant_digits():
    random = np.random.default_rng(0)
    for sign in (1, -1, 1):
        values = sign * np.array([*10 ** random.uniform(-10, 6, 20_000), *ODD]) + 0.0
        expected = [format(value, ".4g" if abs(value) < 9999 else ".0f") for value in values.tolist()]
        assert cells.significant(values) == expected


def test_no_number_is_a_blank():
    for to_text in (cells.decimals, cells.significant, cells.plain):
        assert to_text(np.array([np.nan, np.inf, -np.inf])) == [""] * 3
        assert to_text(np.array([])) == []
