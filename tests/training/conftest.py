import csv

import numpy as np
import pytest

ENDS = ["O", "N", "C(=O)O", "C#N", "Cl", "C(N)=O", "c1ccccc1", "OC"]


@pytest.fixture
def series():
    """64 compounds whose log S is a noisy straight line in the columns a and b."""
    random = np.random.default_rng(0)
    return [
        {
            "smiles": "C" * length + end,
            "a": length,
            "b": kind,
            "log_s": round(-0.5 * length + 0.2 * kind + random.normal(0, 0.1), 3),
        }
        for length in range(3, 11)
        for kind, end in enumerate(ENDS)
    ]


@pytest.fixture
def save(tmp_path):
    def write(records, name="table.csv"):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(records[0]))
            writer.writeheader()
            writer.writerows(records)
        return tmp_path / name

    return write
