"""A t-SNE map of the compounds' vectors, with the solvation free energy of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from rdkit import Chem

from solvplug.chem.structure import Compound
from solvplug.errors import RowError, SolvplugError, require_extra
from solvplug.formats.table import Row, Table
from solvplug.models.base import Floats
from solvplug.models.mlsolva_atoms import tokens_of
from solvplug.models.mlsolva_embedding import DEFAULT_EMBEDDING, load_embedding
from solvplug.tasks import cells
from solvplug.tasks.explain import as_numbers, label_of, require_atomwise
from solvplug.tasks.inputs import Column
from solvplug.tasks.predict import DEFAULT_MODEL, ModelChoice
from solvplug.tasks.properties import Solvation
from solvplug.tasks.results import Results
from solvplug.tasks.workers import in_chunks

VECTORS = {"learned": "learned solute vectors", "mol2vec": "Mol2vec vectors"}
PERPLEXITY = 30.0
MOST_ROWS, FEWEST_COMPOUNDS, MOST_LABELLED = 50_000, 3, 30
_FEWEST_FOR_FFT = 2000  # Barnes-Hut is the faster below this, and far slower above


@dataclass(frozen=True)
class Chart:
    """The rows that have a result."""

    points: Floats  # [rows, 2]
    values: Floats  # [rows], kcal/mol
    extrapolated: list[bool]
    labels: list[str]  # empty if there are too many to show
    solvents: list[str]
    title: str


class Map(Solvation):
    """Each point depends on all the others, so the input is one chunk. `Results.extra` is a `Chart`."""

    own_columns = ["tsne_x", "tsne_y", *Solvation.own_columns]  # noqa: RUF012

    def __init__(
        self,
        table: Table,
        solvent: object = None,
        vectors: str = "learned",
        perplexity: float = PERPLEXITY,
        seed: int = 0,
        model: ModelChoice = DEFAULT_MODEL,
        solvent_column: Column = None,
    ) -> None:
        require_extra("plot", "openTSNE")
        super().__init__(table, solvent, model, solvent_column)
        if vectors not in VECTORS:
            raise SolvplugError(f"the vectors are {' or '.join(VECTORS)}, not {vectors!r}")
        if not (1 <= perplexity <= 500 and 0 <= seed < 2**32):
            raise SolvplugError(f"the perplexity must be from 1 to 500, and the seed from 0 to {2**32 - 1}")
        if len(self.grid.solvents) > 1:
            raise SolvplugError("a map is coloured by one solvent: give --solvent once")
        if vectors == "learned":
            require_atomwise(self.predictor)
        rows = list(islice(table.rows, MOST_ROWS + 1))
        if len(rows) > MOST_ROWS:
            raise SolvplugError(f"a map takes at most {MOST_ROWS:,} rows, and {table.name} has more")
        table.rows = iter(rows)
        self.vectors, self.perplexity, self.seed, self._input_columns = (
            vectors,
            perplexity,
            seed,
            table.columns,
        )
        self.number_columns = list(self.own_columns)

    @property
    def chunk_rows(self) -> int:
        return MOST_ROWS + 1

    def __call__(self, rows: Sequence[Row], compounds: Sequence[Compound | RowError]) -> Results:
        source, query = self.grid.expand(rows, compounds)
        predictions = self.own_cells(query)
        good = np.flatnonzero(~query.remarks.fail.marked)
        solutes = [query.solutes.mols[index] for index in query.solute_index[good]]
        points = np.full((len(query), 2), np.nan)
        if solutes:
            points[good] = self._place(solutes)
        names, label = query.solvent_cells("name"), self.predictor.manifest.label
        numbers = [*map(cells.decimals, points.T), *predictions]
        results = Results.closed(
            source, [names, query.solvent_cells("smiles"), *numbers], query.remarks, label
        )
        labelled = zip(good.tolist(), solutes, strict=True) if len(good) <= MOST_LABELLED else ()
        results.extra = Chart(
            points[good],
            as_numbers(predictions)[0, good],
            query.remarks.doubt.marked[good].tolist(),
            [label_of(rows[row], self._input_columns, mol) for row, mol in labelled],
            sorted({names[row] for row in good}),
            f"t-SNE of the {VECTORS[self.vectors]} ({label})",
        )
        return results

    def _place(self, solutes: Sequence[Chem.Mol]) -> Floats:
        """t-SNE magnifies rounding errors, so its input must not depend on the rows' spelling or order."""
        spellings = np.array([Chem.MolToSmiles(mol, isomericSmiles=False) for mol in solutes], dtype=object)
        distinct, index = np.unique(spellings, return_inverse=True)
        chunks = in_chunks(map(Chem.MolFromSmiles, distinct), 1000)
        encode = self._learned_vectors if self.vectors == "learned" else self._mol2vec_vectors
        vectors, same = np.unique(
            np.concatenate([encode(chunk) for chunk in chunks]), axis=0, return_inverse=True
        )
        if len(vectors) < FEWEST_COMPOUNDS:
            raise SolvplugError(
                f"a map needs at least {FEWEST_COMPOUNDS} compounds with a prediction and different vectors,"
                f" and the input has {len(vectors)}"
            )
        return tsne(vectors, self.perplexity, self.seed)[same.ravel()][index]

    def _learned_vectors(self, molecules: Sequence[Chem.Mol]) -> Floats:
        encodings = require_atomwise(self.predictor).encode_solutes(molecules)
        return np.array([encoding.atoms.sum(axis=0) for encoding in encodings])

    def _mol2vec_vectors(self, molecules: Sequence[Chem.Mol]) -> Floats:
        embedding = load_embedding(DEFAULT_EMBEDDING)
        sentences = [sorted(tokens_of(mol)) for mol in molecules]
        embedding = embedding.covering(token for sentence in sentences for token in sentence)
        vector_of = dict(zip(embedding.tokens, embedding.vectors.astype(np.float64), strict=True))
        return np.array([sum(vector_of[token] for token in sentence) for sentence in sentences])


def tsne(vectors: Floats, perplexity: float, seed: int) -> Floats:
    """[points, 2]. One thread gives the same map on every run."""
    from openTSNE import TSNE
    from threadpoolctl import threadpool_limits

    method = TSNE(
        perplexity=min(perplexity, (len(vectors) - 1) / 3),
        n_iter=250,  # half of the default: later ones only draw the clusters further apart
        neighbors="exact",
        negative_gradient_method="fft" if len(vectors) >= _FEWEST_FOR_FFT else "bh",
        random_state=seed,
    )
    with threadpool_limits(1):
        return np.array(method.fit(vectors.astype(np.float64)))
