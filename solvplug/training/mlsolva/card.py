"""The card of an MLSolvA zoo model."""

from solvplug.training.cards import domain_text, metrics_table
from solvplug.training.credits import credits_table
from solvplug.training.mlsolva.experiments import TABLE, Experiments
from solvplug.training.mlsolva.skipgram import SKIP_GRAM
from solvplug.zoo.manifest import Manifest

DESCRIPTIONS = {
    "gcn": "The MLSolvA paper's solvation free energy, from graph convolutions",
    "bilm": "The MLSolvA paper's solvation free energy, from forward and backward LSTMs",
}
PAPER_MAE = {"gcn": 0.22, "bilm": 0.19}
_ENCODERS = {
    "gcn": "{layers} skip-connected graph convolutions of width {width}. Symmetric atoms get equal vectors",
    "bilm": "a forward and a backward stack of {layers} LSTMs of width {width}. They read atoms in the"
    " order of the canonical SMILES, so every spelling gives one number. They see no bonds, so symmetric"
    " atoms get unequal vectors: prefer a graph model for `explain`",
}
_ROWS = {
    "unseen_solutes": "Unseen solutes",
    "unseen_solutes_in_water": "… in water",
    "unseen_solutes_in_other_solvents": "… in other solvents",
    "pair_folds": "Unseen pairs (the paper's test)",
}
_FIGURES = ("rows", "mae", "rmse", "r2", "percent_within_1.0", "percent_in_interval")


def card_text(manifest: Manifest, experiments: Experiments) -> str:
    settings, data = manifest.recipe["settings"], experiments.table
    encoder = settings["encoder"]
    scores = metrics_table({label: manifest.metrics[key] for key, label in _ROWS.items()}, _FIGURES)
    return f"""# {manifest.label}

{manifest.description} (Lim and Jung 2021).
It predicts kcal/mol at 25 °C, from 1 M gas to 1 M solution. Its training solutes are small, so prefer `joint`
for drug-like compounds.

## Accuracy

Five-fold cross-validation on `{TABLE}`, one run, in kcal/mol.

{scores}

**Expect the error on unseen solutes** (the table's `fold`), and more for a compound that is larger or more
polar than FreeSolv's. In the paper's test (`pair_fold`), most rows' solutes are also in the training rows, in
other solvents; the paper's MAE is {PAPER_MAE[encoder]}. The settings were chosen on pairs of `solvation.csv`
that are not in the paper's table, and so in no fold.

The 90% interval is calibrated on the errors for unseen solutes, in water and in other solvents apart. It
widens with the number of atoms, and more for kinds of atom that few training solutes have. A fold's coverage
above uses the other folds' calibration.

## Domain

{domain_text(manifest.domain["dg_solv"])}
- A kind of atom is an element with its numbers of neighbours and hydrogens, its charge and whether it is in a
  ring. One that no training solute (or, in a solvent, no training solvent) has is `extrapolated`. One that is
  not among the {len(manifest.featuriser["tokens"])} with a Mol2vec vector fails.
- Stereoisomers get the same number.

## Method

- Each heavy atom is one token, its Morgan identifier of radius 0, with a Mol2vec vector of 128 dimensions.
  gensim trained these (skip-gram, window {SKIP_GRAM["window"]}, {SKIP_GRAM["epochs"]} epochs) on sentences of
  radius 0 and 1 from a seeded sample of {experiments.zinc_molecules:,} ZINC molecules and the structures,
  without their values, of the other tables below. `mol2vec.npz` holds them for `train` and `map`.
- Solute and solvent each have an encoder: {_ENCODERS[encoder].format(**settings)}.
- An atom's vector is a learned weighted sum of the layers. The free energy is minus the sum of the inner
  products of all solute atoms with all solvent atoms.
- Trained in TensorFlow for {settings["epochs"]:,} epochs on the {len(data):,} rows that have no radical:
  {len(data.batch.solutes)} solutes in {len(data.batch.solvents)} solvents.

It differs from the paper in its corpus (10 million molecules there); in centring and half whitening the
Mol2vec vectors; in AdamW on a smooth absolute error, in place of RMSprop on the squared error with an L2
penalty; and in a few trials of settings, in place of a Bayesian search.

## Recipe

```
{manifest.recipe["command"]}
```

## Data

{credits_table(manifest.training_data)}
"""
