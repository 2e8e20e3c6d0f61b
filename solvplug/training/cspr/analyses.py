"""The CSPR analyses for `evaluate`: tables, pictures and their part of the report."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from solvplug.chem.solvents import resolve_solvent
from solvplug.errors import require_extra
from solvplug.formats.write import open_writer
from solvplug.training.cards import as_text, markdown_table, metrics_table
from solvplug.training.cspr.diagnostics import (
    PRUNING_R2,
    DescriptorTable,
    Folds,
    Weights,
    general_solubility_equation,
    weigh_descriptors,
)
from solvplug.training.cspr.fitted import solvents_of
from solvplug.training.dataset import WATER, Measurements
from solvplug.training.family import Run, Settings
from solvplug.training.metrics import score

SCREE_SHARE = 0.95
FIGURES = ("rmse", "percent_within_0.7", "percent_within_1.0")


def analyse(data: Measurements, settings: Settings, run: Run, folds: Folds, folder: Path) -> str:
    """Write each analysis of the prepared `data` as a TSV and a PNG, and give Markdown that shows them."""
    require_extra("train", "matplotlib")
    every = {smiles: DescriptorTable.of(data, smiles, settings, folds) for smiles in data.solvent_smiles}
    tables = {resolve_solvent(smiles).name: table for smiles, table in every.items() if table.folds}
    sections = [_baseline(data, folds)]
    if tables:
        weights = {
            solvent: weigh_descriptors(table, settings, run.part(number, len(tables)))
            for number, (solvent, table) in enumerate(tables.items())
        }
        sections[:0] = [_correlation(tables, folder), _scree(tables, folder), _weights(weights, folder)]
        _draw(tables, weights, folder)
    return "\n\n".join(sections) + "\n"


def _correlation(tables: Mapping[str, DescriptorTable], folder: Path) -> str:
    pairs = (
        (solvent, table.names[first], table.names[second], table.r2[first, second])
        for solvent, table in tables.items()
        for first, second in zip(*np.triu_indices(len(table.names), 1), strict=True)
    )
    _write(folder / "correlation.tsv", ["solvent", "descriptor", "other_descriptor", "r2"], pairs)
    pruned = [
        (as_text(solvent), as_text(name), as_text(twin), f"{r2:.3f}")
        for solvent, table in tables.items()
        for name, (twin, r2) in table.pruned().items()
    ]
    text = f"No two descriptors have an R² above {PRUNING_R2}."
    if pruned:
        listed = markdown_table(["Solvent", "Pruned", "It repeats", "R²"], pruned)
        text = f"Pruning at R² {PRUNING_R2} keeps the first of each pair. The scores on this page are before"
        text += f" pruning; `--without` leaves descriptors out.\n\n{listed}"
    return f"## Correlation of descriptors\n\n{text}\n\n![Correlation of descriptors](correlation.png)"


def _scree(tables: Mapping[str, DescriptorTable], folder: Path) -> str:
    rows, lines = [], []
    for solvent, table in tables.items():
        shares = table.scree()
        rows += [(solvent, i + 1, share, shares[: i + 1].sum()) for i, share in enumerate(shares)]
        needed = min(np.searchsorted(shares.cumsum(), SCREE_SHARE) + 1, len(shares))
        lines.append(
            f"- {as_text(solvent)}: {needed} of {len(shares)} hold {SCREE_SHARE:.0%} of the variance."
        )
    _write(folder / "scree.tsv", ["solvent", "component", "variance_share", "cumulative_share"], rows)
    return "\n".join(["## Principal components", "", *lines, "", "![Scree plot](scree.png)"])


def _weights(weights: Mapping[str, Weights], folder: Path) -> str:
    importance, left_out, shown = [], [], []
    for solvent, result in weights.items():
        left_out.append((solvent, "", *(result.with_all[figure] for figure in FIGURES)))
        for name in sorted(result.importance, key=result.importance.__getitem__, reverse=True):
            importance.append((solvent, name, result.importance[name]))
            rise = ""
            if scores := result.without.get(name):
                left_out.append((solvent, name, *(scores[figure] for figure in FIGURES)))
                rise = f"{scores['rmse'] - result.with_all['rmse']:+.3f}"
            shown.append((as_text(solvent), as_text(name), f"{result.importance[name]:.3f}", rise))
    _write(folder / "importance.tsv", ["solvent", "descriptor", "importance"], importance)
    _write(folder / "leave_one_out.tsv", ["solvent", "left_out", *FIGURES], left_out)
    return "\n\n".join(
        [
            "## What each descriptor is worth",
            "From ExtraTrees on the same folds, whichever method is being evaluated.",
            markdown_table(["Solvent", "Descriptor", "Importance", "Rise in RMSE without it"], shown),
            "![Importance](importance.png)\n![Leaving one descriptor out](leave_one_out.png)",
        ]
    )


def _baseline(data: Measurements, folds: Folds) -> str:
    held_out = data.take(np.concatenate([test for _, test in folds]))
    rows = held_out.take((solvents_of(held_out.batch) == WATER) & np.isfinite(held_out.batch.mp_c))
    text = "It needs rows in water with a melting point, and no held-out row is one."
    if len(rows):
        text = "log S = 0.5 − 0.01 (melting point − 25) − log P, with Crippen's log P and no training, on the"
        text += " held-out rows in water that have a melting point.\n\n"
        text += metrics_table({"water": score(rows.values, general_solubility_equation(rows.batch))})
    return f"## Baseline: the general solubility equation\n\n{text}"


def _draw(tables: Mapping[str, DescriptorTable], weights: Mapping[str, Weights], folder: Path) -> None:
    from solvplug.training.cspr import pictures

    pictures.save_panels(folder / "correlation.png", pictures.draw_correlation, tables)
    pictures.save_panels(folder / "scree.png", pictures.draw_scree, tables)
    pictures.save_panels(folder / "importance.png", pictures.draw_importance, weights)
    pictures.save_panels(folder / "leave_one_out.png", pictures.draw_leave_one_out, weights)


def _write(path: Path, columns: list[str], rows: Iterable[Sequence[object]]) -> None:
    with open_writer(path, columns, "tsv") as writer:
        writer.write_rows(
            [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows
        )
