"""An evaluation in words: the report of `evaluate`, and the card of a model that `train` made."""

import numpy as np
from rdkit import Chem

from solvplug.tasks.domain import TARGET_NAMES
from solvplug.training.cards import as_text, domain_text, markdown_table, metrics_table
from solvplug.training.dataset import UNITS
from solvplug.training.evaluation import BEFORE, Evaluation
from solvplug.training.family import Settings
from solvplug.training.outliers import Traits, compare_solutes
from solvplug.zoo.manifest import Manifest

_WORST_SHOWN = 10


def report(evaluation: Evaluation) -> str:
    sections = [f"# Evaluation of {as_text(evaluation.model)}", _figures(evaluation), _outliers(evaluation)]
    if any(settings != evaluation.fold_settings[0] for settings in evaluation.fold_settings):
        sections += ["## What the search chose in each fold", _searched(evaluation.fold_settings)]
    return "\n\n".join(filter(None, [*sections, evaluation.analyses.strip()])) + "\n"


def card(manifest: Manifest, evaluation: Evaluation, family_notes: str) -> str:
    """It names no structure of the user's table, so that a model can be handed on."""
    recipe, target = manifest.recipe, evaluation.table.target
    settings = markdown_table(
        ["Setting", "Value"], [[*map(as_text, pair)] for pair in recipe["settings"].items()]
    )
    search = f", after a search of {recipe['trials']} trials" * bool(recipe["trials"])
    sections = [
        f"# {as_text(manifest.label)}",
        as_text(manifest.description),
        _figures(evaluation),
        "## Intervals",
        "The 90% interval is scaled so that it covers 90% of the cross-validation errors, which are on"
        " solutes that each fold's model had not seen. It holds for compounds like those in the table.",
        f"## Domain of {TARGET_NAMES[target]}",
        domain_text(manifest.domain[target]),
        family_notes,
        "## Training",
        f"Made by `solvplug train --family {recipe['family']}` with seed {recipe['seed']}{search}."
        " `manifest.json` has the table's SHA-256.",
        settings,
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def verdict(evaluation: Evaluation) -> str:
    """Whether fine-tuning paid, or that a model is of no use; else blank."""
    if BEFORE not in evaluation.metrics:
        useless = evaluation.metrics[evaluation.headline].get("r2", 1) <= 0
        return "The predictions are no better than the mean of the measurements." if useless else ""
    before, after = (evaluation.metrics[label]["rmse"] for label in (BEFORE, evaluation.headline))
    advice = "" if after < before else " The predictions are no better than the base's."
    return f"Fine-tuning took the held-out RMSE from {before:.3f} to {after:.3f}.{advice}"


def _figures(evaluation: Evaluation) -> str:
    table, used = evaluation.table, np.isfinite(evaluation.compared.value).sum()
    text = (
        f"Measured: {as_text(table.describe())}. {used:,} of the table's {len(table.rows):,} rows were used."
        f" {evaluation.method} Errors are over rows, in {UNITS[table.target]}. {verdict(evaluation)}"
    )
    scores = {as_text(label): figures for label, figures in evaluation.metrics.items()}
    return f"## Accuracy\n\n{text.strip()}\n\n{metrics_table(scores)}"


def _outliers(evaluation: Evaluation) -> str:
    rows, got, limit = evaluation.outlier_rows, evaluation.compared, evaluation.outlier_error
    parts = ["## Outliers", f"{len(rows):,} of {evaluation.scored.sum():,} rows err by more than {limit:g}."]
    if not len(rows):
        return "\n\n".join(parts)
    others = np.setdiff1d(np.flatnonzero(evaluation.scored), rows)
    smiles: list[str] = []
    traits: dict[str, Traits] = {}
    for mol in evaluation.solutes(np.concatenate([rows, others])):
        smiles.append(text := Chem.MolToSmiles(mol))
        if text not in traits:
            traits[text] = Traits.of(mol)
    worst = [
        [f"`{text}`", as_text(got.solvent[row]), f"{got.measured[row]:.3f}", f"{got.value[row]:.3f}"]
        for row, text in zip(rows[:_WORST_SHOWN], smiles, strict=False)
    ]
    parts.append(markdown_table(["The worst", "Solvent", "Measured", "Predicted"], worst))
    outlying = [traits.pop(text) for text in dict.fromkeys(smiles[: len(rows)])]
    if traits:
        parts.append(compare_solutes(outlying, list(traits.values())))
    return "\n\n".join(parts)


def _searched(folds: list[Settings]) -> str:
    varied = [key for key in folds[0] if any(settings[key] != folds[0][key] for settings in folds)]
    shown = [
        [f"{one[key]:.3g}" if isinstance(one[key], float) else one[key] for key in varied] for one in folds
    ]
    return markdown_table(varied, shown)
