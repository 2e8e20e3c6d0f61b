import numpy as np
import pytest
from matplotlib.colors import to_hex

import solvplug
from solvplug.chem.solvents import resolve_solvent
from solvplug.plots.canvas import Canvas
from solvplug.plots.screen_style import GREENNESS
from solvplug.tasks import predict
from solvplug.tasks.correction.logbook import Measurement
from solvplug.tasks.screen import picture
from tests.screens.listed_model import BENZOIC_ACID, PHENOL, ListedModel

VALUES = {"water": -2, "ethanol": 0, "DCM": -1}


@pytest.fixture
def figures(monkeypatch):
    """The figures that would be saved; leaving out the rendering saves most of the time."""
    drawn = []
    monkeypatch.setattr(Canvas, "draw", lambda _, make_figure: drawn.append(make_figure()))
    return drawn


@pytest.fixture
def screen_cli(solvplug_cli, monkeypatch):
    monkeypatch.setattr(predict, "find_model", lambda choice: choice)
    monkeypatch.setattr(predict, "load_model", lambda *_: ListedModel())
    return lambda *arguments: solvplug_cli("screen", *arguments)


def test_bars_show_the_table_in_the_colours_of_greenness(figures, tmp_path):
    result = solvplug.screen_dissolve(
        BENZOIC_ACID, list(VALUES), model=ListedModel(VALUES), plot=tmp_path / "a.png"
    )
    (axes,) = figures[0].axes
    assert [label.get_text() for label in axes.get_yticklabels()] == result["solvent_name"]
    assert [bar.get_x() + bar.get_width() for bar in axes.patches] == pytest.approx(
        result["pred_mg_ml"], rel=1e-3
    )
    assert [to_hex(bar.get_facecolor()) for bar in axes.patches] == [
        GREENNESS[rank] for rank in result["chem21"]
    ]
    ends = np.array(axes.collections[0].get_segments())[:, :, 0].T
    assert ends == pytest.approx(np.array([result["pred_mg_ml_low"], result["pred_mg_ml_high"]]), rel=1e-3)


def test_the_temperature_picture_shows_the_users_measurements(figures, tmp_path):
    model = ListedModel(VALUES)
    model.measured_points = lambda mol: [Measurement(resolve_solvent("toluene"), 363.15, 0.0, ">")]
    solvplug.screen_dissolve(BENZOIC_ACID, list(VALUES), model=model, plot=tmp_path / "a.png")
    axes = figures[0].axes[-1]
    (point,) = (line for line in axes.lines if line.get_marker() == "^")
    assert point.get_xydata()[0] == pytest.approx([90, 136.07], rel=1e-3)
    # Ethanol and dichloromethane end where they boil, and toluene reaches its measurement.
    assert [line.get_xdata()[-1] for line in axes.lines if line is not point] == pytest.approx(
        [78, 90, 40, 80]
    )


def test_a_library_gets_a_heat_map_that_says_what_it_leaves_out(figures, tmp_path, monkeypatch):
    monkeypatch.setattr(picture, "MOST_COMPOUNDS", 7)
    compounds = [PHENOL, "C1CC", *[BENZOIC_ACID] * 8]
    model = ListedModel({"DCM": 1, "toluene": 2}, {"DCM": 0.5, "toluene": -1})
    solvplug.screen_extract(compounds, ["DCM", "toluene"], model=model, plot=tmp_path / "a.png")
    assert figures[0].axes[1].images[0].get_array().tolist() == [[-1, 0.5], *[[2, 1]] * 6]
    assert figures[0].get_suptitle().startswith("The first 7 of 9 compounds (1 more gave no result)")


@pytest.mark.parametrize(
    ("screen", "ending", "kind", "signature"),
    [
        ("crystallise", "png", "auto", b"\x89PNG"),
        ("dissolve", "svg", "temperature", b"<?xml"),
        ("extract", "pdf", "heatmap", b"%PDF"),
    ],
)
def test_each_command_writes_its_table_and_picture(screen_cli, tmp_path, screen, ending, kind, signature):
    source, plot = tmp_path / "in.smi", tmp_path / f"plot.{ending}"
    source.write_text(f"{BENZOIC_ACID} $\\frac$ <b> 风 {'long name ' * 30}\n{PHENOL}\n", encoding="utf-8")
    outcome = screen_cli(screen, source, "--top", 2, "--plot", plot, "--plot-kind", kind)
    assert (outcome.exit_code, outcome.stderr) == (0, "4 rows: 4 ok\n")
    assert [row["rank"] for row in outcome.rows] == ["1", "2", "1", "2"]
    assert plot.read_bytes().startswith(signature)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--plot", "a.jpg"], "--plot-format"),
        (["--plot", "no/a.png"], "cannot write"),
        (["--plot", "in.csv", "--plot-format", "png"], "also an input"),
        (["--plot", "a.png", "-o", "a.png", "--output-format", "csv"], "two outputs"),
        (["--plot", "a.png", "--plot-kind", "temperature"], "no picture against temperature"),
        (["--plot", "a.png", "--solvent", "ethanol"], "mixes with water"),
    ],
)
def test_a_run_that_fails_leaves_no_picture(screen_cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(f"smiles\n{PHENOL}\n")
    outcome = screen_cli("extract", "in.csv", *arguments)
    assert (outcome.exit_code, outcome.stdout, message in outcome.stderr) == (1, "", True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("in.csv", f"smiles\n{PHENOL}\n")
    ]
