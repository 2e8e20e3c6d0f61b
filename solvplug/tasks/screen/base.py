"""What the screens share: choosing solvents, setting some aside, and ranking the rest."""

from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
from rdkit import Chem

from solvplug.chem.solvents import Solvent, resolve_solvent
from solvplug.chem.structure import Compound
from solvplug.errors import RowError, SolvplugError
from solvplug.formats.columns import NAME
from solvplug.formats.table import Row, Table
from solvplug.models.base import Floats, Indices, Target
from solvplug.tasks import cells
from solvplug.tasks.conditions import as_list
from solvplug.tasks.correction.advice import measure_next
from solvplug.tasks.correction.reading import read_logbook
from solvplug.tasks.domain import require_target, solvent_refusal
from solvplug.tasks.grid import Grid
from solvplug.tasks.inputs import Column, Source
from solvplug.tasks.predict import DEFAULT_MODEL, ModelChoice, Predictor
from solvplug.tasks.query import Query, same_compound
from solvplug.tasks.results import CLOSING_COLUMNS, Results
from solvplug.tasks.screen.chart import Candidate, Quantity, Ranking
from solvplug.tasks.screen.ranking import Cautions, Findings, Severity, best_first, ranks
from solvplug.tasks.screen.reactions import caution_reactions
from solvplug.tasks.screen.shortlist import SolventFilter

# With a solvent column, a compound's rows may lie anywhere, so the table is ranked as one chunk.
MOST_ROWS_WITH_SOLVENT_COLUMN = 50_000
_WORD_COLUMNS = ("meets_target", "top_layer", "measure_next")


class Screen:
    """A task whose subclasses say what to compute, in `find`, and how to show it."""

    target: Target = "log_s"
    usual_solvents: Sequence[str]
    own_columns: Sequence[str]
    title: str
    quantities: Sequence[Quantity]
    curve_span_c = (0.0, 80.0)  # of the picture against temperature

    def __init__(
        self,
        table: Table,
        solvent: object = None,
        model: ModelChoice = DEFAULT_MODEL,
        solvent_column: Column = None,
        min_bp_c: float | None = None,
        max_bp_c: float | None = None,
        min_ich_class: int | None = None,
        worst_chem21: str | None = None,
        top: int | None = None,
        measured: Source = None,
    ) -> None:
        if top is not None and top < 1:
            raise SolvplugError(f"--top must be at least 1, not {top}")
        self.predictor, self.top = Predictor(model), top
        self.filter = SolventFilter(min_bp_c, max_bp_c, min_ich_class, worst_chem21)
        self.grid = self._choose_solvents(table, as_list(solvent), solvent_column)
        if measured is not None:
            self.predictor.correct_by(read_logbook(measured, self.predictor.manifest))
        self.keeps_rankings = False  # set by a picture, which finds them in `Results.extra`
        named = [(rank, i) for i, name in enumerate(table.columns) if (rank := NAME.rank(name)) is not None]
        self._name_columns = [i for _, i in sorted(named)]

    def find(self, query: Query, cautions: Cautions) -> Findings:
        raise NotImplementedError

    def count_as_input(self, impurity: Compound) -> None:
        """Its measurements are used, so they must not be reported as matching nothing."""
        if logbook := self.predictor.logbook:
            logbook.matched |= logbook.keys_among([impurity])

    def suits(self, solvent: Solvent) -> bool:
        """Whether `--solvent all` includes it."""
        return True

    @property
    def columns(self) -> list[str]:
        facts = ["bp_c", "ich_class", "chem21", "caution"]
        return ["rank", "solvent_name", "solvent_smiles", *self.own_columns, *facts, *CLOSING_COLUMNS]

    @property
    def number_columns(self) -> list[str]:
        return ["rank", *(name for name in self.own_columns if name not in _WORD_COLUMNS), "bp_c"]

    @property
    def chunk_rows(self) -> int:
        if self.grid.solvent_column is not None:
            return MOST_ROWS_WITH_SOLVENT_COLUMN + 1
        return self.predictor.chunk_rows(self.grid.outputs_per_row)

    def __call__(self, rows: Sequence[Row], compounds: Sequence[Compound | RowError]) -> Results:
        if len(rows) > MOST_ROWS_WITH_SOLVENT_COLUMN:
            raise SolvplugError(
                f"a screen ranks at most {MOST_ROWS_WITH_SOLVENT_COLUMN:,} rows by their solvent column:"
                " give --solvent, or --solvent usual"
            )
        source, query = self.grid.expand(rows, compounds)
        cautions = Cautions(query.remarks)
        findings = self.find(query, cautions)
        caution_reactions(query, cautions)
        group = source if self.grid.solvent_column is None else same_compound(compounds)[source]
        order, rank = self._rank(query, group, findings, cautions)
        if "measure_next" in self.own_columns:
            shown = np.isin(np.arange(len(query)), order)
            choices = [
                shown & (cautions.severity < limit) for limit in (Severity.IMPRACTICAL, Severity.UNUSABLE)
            ]
            findings.words["measure_next"] = measure_next(self.predictor.model, query, group, choices)
        positions = order.tolist()
        columns = [[column[row] for row in positions] for column in self._cells(query, findings, cautions)]
        rank_cells = cells.plain(np.where(query.remarks.fail.marked[order], np.nan, rank))
        results = Results(source[order], [rank_cells, *columns])
        if self.keeps_rankings:
            failed = query.remarks.fail.marked
            groups = (
                [r for r in members if not failed[r]] for _, members in groupby(order, group.__getitem__)
            )
            results.extra = [
                self._ranking(rows[source[g[0]]], g, query, findings, cautions) if g else None for g in groups
            ]
        return results

    def _choose_solvents(self, table: Table, names: list[object], column: Column) -> Grid:
        manifest = self.predictor.manifest
        require_target(manifest, self.target)
        usual = [
            n for n in self.usual_solvents if not solvent_refusal(manifest, self.target, resolve_solvent(n))
        ]
        words = [str(name).strip().lower() for name in names]
        names = [
            n for name, word in zip(names, words, strict=True) for n in (usual if word == "usual" else [name])
        ]
        grid = Grid.of(table, manifest, self.target, names, column, usual)
        grid.solvents = [
            s for s in grid.solvents if self.filter.allows(s) and ("all" not in words or self.suits(s))
        ]
        if grid.solvent_column is None and not grid.solvents:
            raise SolvplugError(
                "no solvent is left: loosen the limits on boiling point, ICH class or CHEM21 rank"
            )
        return grid

    def _rank(
        self, query: Query, group: Indices, findings: Findings, cautions: Cautions
    ) -> tuple[Indices, Indices]:
        order = best_first(group, findings.score, cautions, query.remarks.fail.marked)
        allowed = np.array([isinstance(s, RowError) or self.filter.allows(s) for s in query.solvents])
        order = order[allowed[query.solvent_index[order]]]
        rank = ranks(group[order])
        kept = rank <= (self.top or len(rank))
        return order[kept], rank[kept]

    def _cells(self, query: Query, findings: Findings, cautions: Cautions) -> list[list[str]]:
        own = findings.words | {
            name: _number_cells(name, values) for name, values in findings.numbers.items()
        }
        return [
            query.solvent_cells("name"),
            query.solvent_cells("smiles"),
            *(own[name] for name in self.own_columns),
            cells.plain(solvent_constant(query, "bp_c")),
            query.solvent_cells("ich_class"),
            query.solvent_cells("chem21"),
            cautions.labels.tolist(),
            *query.remarks.columns(),
            [self.predictor.manifest.label] * len(query),
        ]

    def _ranking(
        self, row: Row, members: list[int], query: Query, findings: Findings, cautions: Cautions
    ) -> Ranking:
        compound = query.solutes.items[query.solute_index[members[0]]]
        assert isinstance(compound, Compound)  # its rows did not fail
        shown = [
            name for name in findings.numbers if name.startswith(tuple(q.column for q in self.quantities))
        ]
        candidates = [
            Candidate(
                solvent_of(query, member),
                {name: float(findings.numbers[name][member]) for name in shown},
                cautions.labels[member],
                bool(query.remarks.doubt.marked[member]),
            )
            for member in members
        ]
        name = next((row.cells[i] for i in self._name_columns if row.cells[i].strip()), None)
        return Ranking(name or Chem.MolToSmiles(compound.mol), compound, query.mp_c[members[0]], candidates)


def solvent_of(query: Query, row: int) -> Solvent:
    solvent = query.solvents[query.solvent_index[row]]
    assert isinstance(solvent, Solvent)  # a row whose solvent is unknown has failed
    return solvent


def solvent_constant(query: Query, name: str) -> Floats:
    """Per row; NaN for a solvent that is not in the table."""
    return np.array([getattr(solvent, name, None) for solvent in query.solvents], float)[query.solvent_index]


def where_solvent(query: Query, test: Callable[[Solvent], bool]) -> np.ndarray:
    return np.array([isinstance(s, Solvent) and test(s) for s in query.solvents])[query.solvent_index]


def _number_cells(column: str, values: Floats) -> list[str]:
    if "_percent" in column:
        return cells.decimals(values, 1)
    if "log_" in column:
        return cells.decimals(values)
    return cells.plain(values) if column.endswith("_c") else cells.significant(values)
