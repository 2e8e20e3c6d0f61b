"""The MLSolvA half of docs/reproduction.md."""

from typing import Any

import numpy as np

import solvplug
from benchmarks.reproduction.mlsolva_experiments import (
    CHEMPROP_EPOCHS,
    CHEMPROP_FOLDS,
    CHEMPROP_PYTHON,
    CLUSTER_EPOCHS,
    MOL2VEC_FOLDS,
    Paper,
)
from benchmarks.reproduction.study import NOT_RUN, Study
from solvplug.models.base import Floats
from solvplug.training.cards import markdown_table
from solvplug.training.mlsolva.card import PAPER_MAE
from solvplug.training.mlsolva.experiments import ZINC_MOLECULES, zoo_settings

ENCODERS = {"bilm": "BiLM", "gcn": "GCN"}
PAPER_CHEMPROP_MAE = 0.19
PAPER_GAIN = {"bilm": "about 20%", "gcn": "about 30%"}
SIX_ATOMS = {
    "n-hexane": "CCCCCC",
    "1-chloropentane": "CCCCCCl",
    "pentanal": "CCCCC=O",
    "1-aminopentane": "CCCCCN",
    "benzene": "c1ccccc1",
}


def section(study: Study) -> str:
    paper = Paper(study)
    epochs = _epochs({key: zoo_settings(key)["epochs"] for key in ENCODERS})
    return f"""## MLSolvA

Errors are mean absolute errors in kcal/mol over the held-out rows of `mlsolva_paper.csv`
({len(paper.table):,} of its rows; the rest are radicals). Unless a section states a smaller budget, a figure
is one five-fold cross-validation by the code of `solvplug evaluate`, with the zoo models' settings
({epochs}) and no search inside the folds.
The paper averages eight nested ones. Mol2vec saw {ZINC_MOLECULES:,} ZINC molecules, against the paper's
10 million. The models' cards list the other differences. With `--cache CACHE/mlsolva`, their recipe shares
these runs.

### Random pairs

{_pair_folds(paper)}

chemprop 2.3.1 has its default settings and {CHEMPROP_EPOCHS} epochs (its default is 50), and keeps some
training solutes aside to choose the epoch. It never trains on those, while ours do, so this is not its best
and does not show that MLSolvA is the better model. Its budget is
{len(CHEMPROP_FOLDS)} of the 5 folds. It runs if `{CHEMPROP_PYTHON}` names the interpreter of an environment
that has it. Most held-out rows have their solute in the training rows, in another solvent: the cards give the
larger error on unseen solutes.

### FreeSolv, with and without Solv@TUM

The {paper.in_freesolv.sum()} hydration free energies, on the same folds.

{_transfer(paper)}

### Cluster splits

Each fold holds out one K-means cluster of MACCS keys. The paper gives about 0.60 for its cluster splits,
with the solvents' the worse, much of it from water.
The budget here is {_epochs(CLUSTER_EPOCHS)}.

{_clusters(paper)}

### With and without Mol2vec

The budget here is {len(MOL2VEC_FOLDS)} of the 5 pair folds.
Without Mol2vec, each kind of atom gets a fixed random vector. The paper finds that Mol2vec makes runs more
alike, with no sure gain in accuracy; one run cannot show the former.

{_mol2vec(paper)}

### Five solutes of six atoms

`solvplug explain` in water with the zoo's models: each atom's contribution, in the order of the SMILES. The
paper finds that the polar group dominates, and that the BiLM, which sees no bonds, gives benzene's atoms
unequal shares.

{_six_atoms()}
"""


def _epochs(by_encoder: dict[str, int]) -> str:
    return " and ".join(f"{by_encoder[key]} epochs for the {name}" for key, name in ENCODERS.items())


def _mae(paper: Paper, predicted: Floats | None, rows: Any = slice(None)) -> str:
    return NOT_RUN if predicted is None else f"{np.abs(predicted - paper.table.values)[rows].mean():.3f}"


def _pair_folds(paper: Paper) -> str:
    chemprop = paper.chemprop()
    ran = np.isfinite(chemprop)
    results = [(name, paper.on_pair_folds(key), PAPER_MAE[key]) for key, name in ENCODERS.items()]
    headings = ["Model", "Paper", "Here"]
    rows = [[name, theirs, _mae(paper, ours)] for name, ours, theirs in results]
    rows.append(["chemprop's D-MPNN", PAPER_CHEMPROP_MAE, _mae(paper, chemprop if ran.all() else None)])
    if ran.any() and not ran.all():
        headings.append(f"Here, on pair fold {', '.join(map(str, np.unique(paper.pair_folds[ran])))} only")
        for row, predicted in zip(rows, [*(ours for _, ours, _ in results), chemprop], strict=True):
            row.append(_mae(paper, predicted, ran))
    return markdown_table(headings, rows)


def _transfer(paper: Paper) -> str:
    measured, rows = paper.table.values[paper.in_freesolv], []
    for key, name in ENCODERS.items():
        alone, both = paper.on_freesolv_alone(key), paper.on_pair_folds(key)
        ours = [NOT_RUN] * 3
        if alone is not None and both is not None:
            before, after = (np.abs(values - measured).mean() for values in (alone, both[paper.in_freesolv]))
            ours = [f"{before:.3f}", f"{after:.3f}", f"{1 - after / before:.0%}"]
        rows.append([name, *ours, PAPER_GAIN[key]])
    return markdown_table(["Model", "FreeSolv alone", "With Solv@TUM", "Gain", "Paper's gain"], rows)


def _clusters(paper: Paper) -> str:
    rows = []
    for key, name in ENCODERS.items():
        solutes, solvents = (paper.on_clusters(key, split) for split in ("solute-cluster", "solvent-cluster"))
        by_solvent = [
            _mae(paper, solvents, part) for part in (slice(None), paper.in_freesolv, ~paper.in_freesolv)
        ]
        rows.append([name, _mae(paper, solutes), *by_solvent])
    return markdown_table(
        ["Model", "Solute clusters", "Solvent clusters", "… in water", "… in the others"], rows
    )


def _mol2vec(paper: Paper) -> str:
    scored = np.isin(paper.pair_folds, MOL2VEC_FOLDS)
    rows = [
        [name, _mae(paper, paper.on_pair_folds(key), scored), _mae(paper, paper.without_mol2vec(key), scored)]
        for key, name in ENCODERS.items()
    ]
    return markdown_table(["Model", "With", "Without"], rows)


def _six_atoms() -> str:
    rows = []
    for solute, smiles in SIX_ATOMS.items():
        for key, name in ENCODERS.items():
            result = solvplug.explain(smiles, "water", model=f"mlsolva-{key}")
            numbers = [*result["contribution_kcal_mol"], result[0]["pred_dg_kcal_mol"]]
            rows.append([solute, f"`{smiles}`", name, *(f"{number:.2f}" for number in numbers)])
    return markdown_table(["Solute", "SMILES", "Model", *"123456", "Sum"], rows)
