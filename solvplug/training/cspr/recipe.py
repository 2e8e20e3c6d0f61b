"""Train cspr-xtb, or with --descriptors dft cspr-dft, on the training rows of the paper's sets."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from solvplug.chem.xtb_descriptors import MELTING_POINT
from solvplug.training.assessment import assess, choose_folds
from solvplug.training.cspr import paper_sets
from solvplug.training.cspr.card import WITH_MP, WITHOUT_MP, card_text
from solvplug.training.cspr.fitted import FittedCspr, Part, export_parts
from solvplug.training.dataset import UNITS, Measurements, domain_of, file_hashes
from solvplug.training.family import Run
from solvplug.training.learner import Learner
from solvplug.training.metrics import score
from solvplug.training.recipe_options import recipe_parser, recipe_record, start_recipe
from solvplug.zoo.manifest import Domain, Manifest
from solvplug.zoo.release import seal

SETS = [paper_sets.PAPER_SETS[name] for name in ("water-wide", "ethanol", "benzene", "acetone")]
# The best of a few by cross-validation on the training rows with xTB descriptors. The paper's 500 trees
# would not fit the zoo.
SETTINGS = {"svm_c": 10.0, "svm_epsilon": 0.3, "svm_gamma": 0.02, "gp_ard": True, "trees": 100}
ROOM_TEMPERATURES_K = (293.15, 298.15)
SOURCES = {
    "xtb": "descriptors computed with GFN2-xTB",
    "dft": "DFT descriptors read from the input's columns",
}

log = logging.getLogger(__name__)


def train_part(data: Measurements, learner: Learner) -> tuple[Part, float, dict[str, Any]]:
    """One regressor, its interval factor, and its scores on the test rows and in cross-validation."""
    test = paper_sets.is_test(data)
    folds = choose_folds(data, learner, test)
    result, final = assess(data, learner, folds, Run(learner.seed), keep_model=True)
    assert final is not None
    arrays = data.values, result.value, result.value - result.half_width, result.value + result.half_width
    scores = {
        label: score(*(array[rows] for array in arrays))
        for label, rows in (("test", test), ("cross_validation", ~test))
    }
    solvent = data.solvent_smiles[0]
    return (solvent, cast(FittedCspr, final.fitted).regressor(solvent, True)), final.factor, scores


def joint_domain(tables: Sequence[Measurements]) -> Domain:
    domains = [domain_of(data.take(~paper_sets.is_test(data))) for data in tables]
    return replace(
        domains[0],
        elements=sorted({element for domain in domains for element in domain.elements}),
        max_heavy_atoms=max(domain.max_heavy_atoms for domain in domains),
        temperature_k=ROOM_TEMPERATURES_K,
    )


def main(argv: Sequence[str] | None = None) -> None:
    parser = recipe_parser(__doc__)
    parser.add_argument("--descriptors", choices=list(SOURCES), default="xtb")
    options = start_recipe(parser, argv)
    if options.output.exists() and any(options.output.iterdir()):
        parser.error(f"{options.output} is not empty")
    learner = Learner("cspr", SETTINGS | {"descriptors": options.descriptors}, seed=options.seed)
    learners = {
        WITH_MP: learner,
        WITHOUT_MP: replace(learner, chosen={**learner.chosen, "without": MELTING_POINT}),
    }
    cache = paper_sets.DescriptorCache(options.cache)
    tables, factors = [], {}
    metrics: dict[str, Any] = {}
    for paper_set in SETS:
        data = paper_sets.without_test_solutes(paper_sets.read_paper_set(options.data, paper_set))
        tables.append(paper_sets.with_descriptors(data, learner.settings, cache))
        for variant, variant_learner in learners.items():
            part, factor, scores = train_part(tables[-1], variant_learner)
            factors[part] = factor
            metrics.setdefault(paper_set.title, {})[variant] = scores
            log.info("%s, %s: %s", paper_set.title, variant, scores)
    draft = Manifest(
        name=f"cspr-{options.descriptors}",
        version="1",
        family="cspr",
        description="Solubility in water, ethanol, benzene and acetone at room temperature: the CSPR"
        f" consensus on {SOURCES[options.descriptors]}",
        targets={"log_s": UNITS["log_s"]},
        domain={"log_s": joint_domain(tables)},
        featuriser={},
        metrics=metrics,
        training_data=file_hashes(options.data / "cspr" / paper_set.file for paper_set in SETS),
        recipe=recipe_record("cspr", options, learner.settings),
    )
    options.output.mkdir(parents=True, exist_ok=True)
    manifest = export_parts(options.output, draft, learner.settings, factors)
    # Of the larger training compounds, whose energies are possible for every reference structure.
    features = cast(np.ndarray, tables[0].batch.features)
    typical = features[features[:, 0] > np.median(features[:, 0])][:12].round(3)
    seal(options.output, manifest, card_text(manifest, cache.cpu_seconds), typical.tolist())


if __name__ == "__main__":
    main()
