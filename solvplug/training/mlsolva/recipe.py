"""Train `mlsolva-gcn` or `mlsolva-bilm` on the MLSolvA paper's table, from the skip-gram model onwards."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from solvplug.training.calibration import cross_factors, interval_factor
from solvplug.training.dataset import UNITS, WATER, domain_of, file_hashes
from solvplug.training.family import Run, Settings
from solvplug.training.metrics import score
from solvplug.training.mlsolva import skipgram, trainer
from solvplug.training.mlsolva.card import DESCRIPTIONS, card_text
from solvplug.training.mlsolva.experiments import TABLE, ZINC_MOLECULES, Experiments, zoo_settings
from solvplug.training.recipe_options import recipe_parser, recipe_record, start_recipe
from solvplug.zoo.manifest import Manifest
from solvplug.zoo.release import seal

log = logging.getLogger(__name__)


def main(argv: Sequence[str] | None = None) -> None:
    parser = recipe_parser(__doc__)
    parser.add_argument("--encoder", choices=list(DESCRIPTIONS), default="gcn")
    parser.add_argument("--zinc-molecules", type=int, default=ZINC_MOLECULES, metavar="N")
    parser.add_argument("--epochs", type=int, metavar="N", help="fewer than the zoo model's, for a trial")
    options = start_recipe(parser, argv)
    if options.output.exists() and any(options.output.iterdir()):
        parser.error(f"{options.output} is not empty")
    sources = file_hashes(options.data / name for name in (*skipgram.TABLES, skipgram.ZINC))
    run = Run(options.seed, options.threads)
    experiments = Experiments(options.data, options.cache, run, options.zinc_molecules)
    settings = zoo_settings(options.encoder) | ({"epochs": options.epochs} if options.epochs else {})
    metrics, calibration = assess(experiments, settings)
    log.info("%s", metrics)
    draft = Manifest(
        name=f"mlsolva-{options.encoder}",
        version="1",
        family="mlsolva",
        description=DESCRIPTIONS[options.encoder],
        targets={"dg_solv": UNITS["dg_solv"]},
        domain={"dg_solv": domain_of(experiments.table)},
        featuriser={},
        metrics=metrics,
        training_data=sources,
        recipe=recipe_record("mlsolva", options, settings),
    )
    log.info("training on all of %s", TABLE)
    fitted = trainer.fit(experiments.table, experiments.with_vectors(settings), run)
    options.output.mkdir(parents=True, exist_ok=True)
    manifest = replace(fitted.export(options.output, draft, calibration["factor"]), calibration=calibration)
    seal(options.output, manifest, card_text(manifest, experiments))


def assess(experiments: Experiments, settings: Settings) -> tuple[dict[str, Any], dict[str, float]]:
    """The card's figures, and the interval's factors from the errors on unseen solutes."""
    data, folds = experiments.table, experiments.folds("fold")
    pairs = experiments.validate(data, settings, experiments.folds("pair_fold"))
    unseen = experiments.validate(data, settings, folds)
    in_water = np.array(data.solvent_smiles)[data.batch.solvent_index] == WATER
    calibration, half_width = {}, np.empty(len(data))
    # Water has the largest errors and a tenth of the rows, so one factor for all would cover too few of them.
    for name, rows in (("factor", ~in_water), ("factor_in_water", in_water)):
        evidence = (unseen.value - data.values)[rows], unseen.spread[rows], data.groups[rows]
        calibration[name] = interval_factor(*evidence)
        half_width[rows] = unseen.spread[rows] * cross_factors(*evidence, folds[rows])
    columns = np.array([data.values, unseen.value, unseen.value - half_width, unseen.value + half_width])
    metrics = {
        "pair_folds": score(data.values, pairs.value),
        "unseen_solutes": score(*columns),
        "unseen_solutes_in_water": score(*columns[:, in_water]),
        "unseen_solutes_in_other_solvents": score(*columns[:, ~in_water]),
    }
    return metrics, calibration


if __name__ == "__main__":
    main()
