"""Mol2vec: a skip-gram model of Morgan identifiers, of which MLSolvA keeps those of single atoms."""

import csv
import gzip
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TextIO

import numpy as np
from rdkit import rdBase

from solvplug.chem.structure import standardise
from solvplug.errors import RowError, require_extra
from solvplug.models.mlsolva_atoms import tokens_of
from solvplug.models.mlsolva_embedding import DIMENSIONS, Embedding

ZINC = "zinc.smi.gz"
# ZINC has no small molecules, phosphorus or iodine. Only the structures of these tables are read.
TABLES = ("mlsolva_paper.csv", "solvation.csv", "solubility.csv.gz", "logp.csv", "melting_point.csv")
SKIP_GRAM = {"window": 10, "negative": 5, "epochs": 2}


def read_corpus(data: Path, zinc_molecules: int, seed: int) -> list[str]:
    """SMILES of a random sample of ZINC and of the tables' solutes and solvents, shuffled."""
    random = np.random.default_rng(seed)
    with _open(data / ZINC) as file:
        zinc = file.read().split()
    corpus = {zinc[line] for line in random.permutation(len(zinc))[:zinc_molecules]}
    for name in TABLES:
        with _open(data / name) as file:
            corpus.update(
                row[key] for row in csv.DictReader(file) for key in row.keys() & {"solute", "solvent"}
            )
    ordered = sorted(corpus)
    return [ordered[line] for line in random.permutation(len(ordered))]


def train_embedding(corpus: Iterable[str], seed: int) -> Embedding:
    require_extra("train", "gensim", "mol2vec")
    from gensim.models import Word2Vec
    from mol2vec.features import mol2alt_sentence

    sentences, atom_tokens = [], set()
    for smiles in corpus:
        with suppress(RowError), rdBase.BlockLogs():
            mol = standardise(smiles).mol
            sentences.append(mol2alt_sentence(mol, 1))
            atom_tokens.update(tokens_of(mol))
    # More than one worker would make the vectors differ from run to run.
    model = Word2Vec(sentences, vector_size=DIMENSIONS, sg=1, min_count=1, workers=1, seed=seed, **SKIP_GRAM)
    tokens = sorted(atom_tokens)
    return Embedding.of_unit_length(tokens, model.wv[[str(token) for token in tokens]])


def _open(path: Path) -> TextIO:
    return gzip.open(path, "rt", encoding="utf-8") if path.suffix == ".gz" else path.open(encoding="utf-8")
