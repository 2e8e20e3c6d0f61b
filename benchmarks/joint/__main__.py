"""The figures of `joint` on unseen solutes, beside its peers, with parity and calibration plots.

It reads the predictions that the recipe left in the same cache.
"""

from argparse import Namespace
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.joint import peers, pictures
from solvplug.plots.canvas import open_canvas
from solvplug.training.cards import markdown_table
from solvplug.training.dataset import read_measurements
from solvplug.training.joint import card
from solvplug.training.joint.assessment import rows_table, solvent_order, summarise
from solvplug.training.joint.corpus import MEASURED_FILES
from solvplug.training.joint.stages import HELD_OUT_ROWS, TEST_FOLD
from solvplug.training.metrics import score
from solvplug.training.recipe_options import recipe_parser, start_recipe

COMPARED = {"dg_solv": "mae", "log_s_organic": "rmse", "log_s_water": "rmse", "log_p": "rmse", "mp_c": "rmse"}


def peer_rows(options: Namespace, peer: str) -> pd.DataFrame:
    if peer == "LightGBM":
        predict, targets = (
            partial(peers.trees, seed=options.seed, threads=options.threads),
            list(MEASURED_FILES),
        )
    else:
        predict = partial(peers.chemprop, python=options.chemprop, epochs=options.chemprop_epochs)
        targets = ["dg_solv", "log_s"]
    tables = []
    for target in targets:
        data = read_measurements(options.data / MEASURED_FILES[target], target)
        held_out = data.numbers("fold") == TEST_FOLD
        training, test = data.take(~held_out), data.take(held_out)
        tables.append(rows_table(target, test).assign(predicted=predict(training, test, options.cache)))
    return pd.concat(tables)


def comparison(models: dict[str, pd.DataFrame]) -> str:
    def cell(rows: pd.DataFrame, line: str) -> str:
        own = rows[rows.line == line]
        if own.empty:
            return ""
        return card.figure(line, score(own.measured.to_numpy(), own.predicted.to_numpy())[COMPARED[line]])

    lines = [
        [f"{card.LINES[line]}: {error.upper()}", *(cell(rows, line) for rows in models.values())]
        for line, error in COMPARED.items()
    ]
    orders = (solvent_order(rows[rows.set == "log_s"])["spearman"] for rows in models.values())
    return markdown_table(["", *models], [*lines, ["Order of solvents: Spearman", *orders]])


def main() -> None:
    parser = recipe_parser(__doc__, output="the folder for the pictures")
    parser.add_argument("--chemprop", type=Path, help="the Python of an environment with chemprop")
    parser.add_argument("--chemprop-epochs", type=int, default=8, help="for solubility")
    options = start_recipe(parser)
    if not (options.cache / HELD_OUT_ROWS).exists():
        parser.error("run joint's recipe with this --cache first")
    rows = pd.read_csv(options.cache / HELD_OUT_ROWS, keep_default_na=False)
    options.output.mkdir(parents=True, exist_ok=True)
    for draw in (pictures.parity, pictures.calibration):
        with open_canvas(options.output / f"joint-{draw.__name__}.png", None, []) as canvas:
            canvas.draw(partial(draw, rows))
    metrics = summarise(rows)
    print(card.accuracy_table(metrics), card.interval_table(metrics), sep="\n\n", flush=True)
    names = ["LightGBM", "chemprop"] if options.chemprop else ["LightGBM"]
    print("\n" + comparison({"joint": rows} | {name: peer_rows(options, name) for name in names}))


if __name__ == "__main__":
    main()
