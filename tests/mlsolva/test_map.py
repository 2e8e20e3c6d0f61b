import numpy as np
import pytest

import solvplug
from solvplug.tasks import map as map_task

ALKANES = ["CCCCC", "CCCCCC", "CC(C)CC", "CC(C)CCC", "CCC(C)CC"]
POLYOLS = ["OCC(O)CO", "OCC(O)CCO", "OCC(O)C(C)O", "OCC(O)C(O)CO", "OCC(CO)CO"]


def points(result):
    return np.array([result["tsne_x"], result["tsne_y"]]).T


@pytest.mark.parametrize("vectors", ["learned", "mol2vec"])
def test_like_compounds_are_neighbours(vectors):
    places = points(solvplug.map_compounds(ALKANES + POLYOLS, vectors=vectors))
    distances = np.linalg.norm(places[:, None] - places, axis=2) + np.diag([np.inf] * 10)
    assert (distances.argmin(axis=1) < 5).tolist() == [True] * 5 + [False] * 5


def test_order_spelling_repeats_and_bad_rows_do_not_move_the_points():
    clean = points(solvplug.map_compounds(ALKANES + POLYOLS))
    result = solvplug.map_compounds([*(ALKANES + POLYOLS)[::-1], "C(O)(CO)CO", "C1C"])
    assert points(result)[:11].tolist() == [*clean[::-1].tolist(), clean[5].tolist()]
    assert result[-1]["status"] == "failed"
    assert np.isnan(points(result)[-1]).all()


def test_the_command_writes_the_predictions_and_a_picture(solvplug_cli, tmp_path):
    picture = tmp_path / "map.svg"
    outcome = solvplug_cli(
        "map", "-", "--solvent", "ethanol", "--plot", picture, stdin="CCO one\nCCN two\nCCC 3\n"
    )
    expected = solvplug.solvation(["CCO", "CCN", "CCC"], "ethanol")["pred_dg_kcal_mol"]
    assert [float(row["pred_dg_kcal_mol"]) for row in outcome.rows] == expected
    assert all(text in picture.read_text() for text in ("in ethanol", "two"))


@pytest.mark.parametrize(
    ("compounds", "options", "message"),
    [
        (["CCO", "OCC", "CC"], {}, "at least 3 compounds"),
        (ALKANES, {"solvent": "all"}, "one solvent"),
        (ALKANES, {"perplexity": float("nan")}, "perplexity must be"),
        (ALKANES, {"vectors": "morgan"}, "learned or mol2vec"),
    ],
)
def test_refusals(compounds, options, message):
    with pytest.raises(solvplug.SolvplugError, match=message):
        solvplug.map_compounds(compounds, **options)


def test_the_limit_on_rows(monkeypatch):
    monkeypatch.setattr(map_task, "MOST_ROWS", 5)
    assert len(solvplug.map_compounds(ALKANES)) == 5
    with pytest.raises(solvplug.SolvplugError, match="at most 5 rows"):
        solvplug.map_compounds([*ALKANES, "CO"])
