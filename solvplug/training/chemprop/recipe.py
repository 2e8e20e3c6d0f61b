"""`chemprop-dmpnn`: chemprop's default solute and solvent model on solvation.csv, through the importer."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from solvplug.chemprop.importer import Request, convert, seal_import
from solvplug.training.calibration import cross_factors, interval_factor
from solvplug.training.cards import domain_text, metrics_table
from solvplug.training.chemprop.runner import VALIDATION_SHARE, predict_with, train_default_model
from solvplug.training.credits import credits_table
from solvplug.training.dataset import FOLDS, file_hashes, read_measurements
from solvplug.training.metrics import score
from solvplug.training.recipe_options import recipe_parser, recipe_record, start_recipe
from solvplug.zoo.manifest import Manifest
from solvplug.zoo.packing import new_folder

DESCRIPTION = "chemprop's default D-MPNN for solvation free energy: a baseline"


def main(argv: Sequence[str] | None = None) -> None:
    parser = recipe_parser(__doc__)
    parser.add_argument("--python", type=Path, required=True, help="of an environment with chemprop 2.3.1")
    parser.add_argument("--epochs", type=int, default=30)
    options = start_recipe(parser, argv)
    table = options.data / "solvation.csv"
    data = read_measurements(table, "dg_solv")
    unseen = data.numbers("fold") == 0
    training, test = data.take(~unseen), data.take(unseen)
    with new_folder(options.output) as folder:
        run = train_default_model(
            options.python, training, options.cache, options.epochs, options.seed, options.threads
        )
        predicted = predict_with(run, test)
        errors = predicted - test.values
        margins = cross_factors(errors, np.ones(len(test)), test.groups, test.groups % FOLDS)
        manifest = replace(
            convert(Request([run], "chemprop-dmpnn"), folder)[0],
            description=DESCRIPTION,
            calibration={"dg_solv": {"half_width": round(interval_factor(errors, 1.0, test.groups), 3)}},
            metrics={
                "unseen solutes": score(test.values, predicted, predicted - margins, predicted + margins)
            },
            training_data=file_hashes([table]),
            recipe=recipe_record("chemprop", options, {"epochs": options.epochs, "rows": len(training)}),
        )
        seal_import(folder, manifest, _card(manifest, test.solute_count))


def _card(manifest: Manifest, test_solutes: int) -> str:
    settings, half_width = manifest.recipe["settings"], manifest.calibration["dg_solv"]["half_width"]
    return f"""\
# {manifest.label}

Solvation free energy at 25 °C in kcal/mol, from chemprop's default directed message-passing network (D-MPNN).
It is the baseline that the MLSolvA paper compares with, and an example of an imported model. For your own
compounds use `joint`, which has learned from far more data.

## Model

An encoder each for the solute and the solvent (bond messages, width 300, depth 3), and a hidden layer of 300.
chemprop 2.3.1 trained it for {settings["epochs"]} epochs (its default is 50) on folds 1 to 4 of
`solvation.csv`, {settings["rows"]:,} rows, keeping {VALIDATION_SHARE:.0%} of those solutes to choose the
epoch. Fold 0 is not in this model, so the figures below are its own.

## Accuracy

On the {test_solutes} solutes of fold 0, in kcal/mol:

{metrics_table(manifest.metrics, ("rows", "mae", "rmse", "r2", "percent_in_interval"))}

The 90% interval is ±{half_width:.2f} kcal/mol for every row, calibrated on the same fold.
Its coverage is measured on each fifth of those solutes, with the width taken from the other four.
They are mostly small molecules: for drug-like ones, expect larger errors and an interval that is too narrow.

## Domain

{domain_text(manifest.domain["dg_solv"])}

## Recipe

```sh
{manifest.recipe["command"]}
```

`PYTHON` is the interpreter of an environment with chemprop (docs/chemprop.md).

## Data

{credits_table(manifest.training_data)}
"""


if __name__ == "__main__":
    main()
