"""Crystallisation yields against measured solubility curves.

    python -m benchmarks.screens DATA_FOLDER [--model MODEL]

Prints the spread of measured slopes in folds 1 to 4, which sets the interval of a yield, and the error
and coverage of `screen crystallise` on fold 0. The latter are fair only for a model that left fold 0 out.
"""

import argparse
from pathlib import Path

import pandas as pd
from rdkit import Chem

import solvplug
from solvplug.chem import units
from solvplug.tasks.screen.balances import yield_percent

HOT_C, COLD_C = 50, 10  # the widest span that many series cover


def measured_series(data: Path) -> pd.DataFrame:
    table = pd.read_csv(data / "solubility.csv.gz")
    table = table[table.source.str.startswith("bigsol")]
    return table.groupby(["fold", "solute", "solvent", "temperature_k"], as_index=False).log_s.median()


def slope_factors(series: pd.DataFrame) -> pd.Series:
    """Each series' van 't Hoff slope over at least 30 K, as a multiple of its solvent's median."""
    pairs = series.groupby(["solute", "solvent"])
    cold, hot = pairs.first(), pairs.last()
    slopes = (hot.log_s - cold.log_s) / (1 / cold.temperature_k - 1 / hot.temperature_k)
    slopes = slopes[hot.temperature_k - cold.temperature_k >= 30]
    return slopes / slopes.groupby("solvent").transform("median")


def compare_yields(series: pd.DataFrame, model: str) -> pd.DataFrame:
    celsius = (series.temperature_k - units.ZERO_CELSIUS_K).round()
    ends = series.pivot_table("log_s", ["solute", "solvent"], celsius)[[HOT_C, COLD_C]].dropna().reset_index()
    mass, volume = zip(*(units.composition(Chem.MolFromSmiles(s))[:2] for s in ends.solute), strict=True)
    hot, cold = (units.mg_per_ml_solvent(ends[end].to_numpy(), mass, volume) for end in (HOT_C, COLD_C))
    pairs = ends[["solute", "solvent"]].assign(measured=yield_percent(hot, cold))
    found = solvplug.screen_crystallise(pairs, hot_c=HOT_C, cold_c=COLD_C, model=model).to_dataframe()
    return found[(found.hot_c == HOT_C) & (found.cold_c == COLD_C) & (found.status != "failed")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="joint")
    arguments = parser.parse_args()
    series = measured_series(arguments.data)
    factors = slope_factors(series[series.fold != 0])
    print(f"{len(factors):,} slopes: 90% within {factors.quantile(0.05):.2f} to {factors.quantile(0.95):.2f}")
    found = compare_yields(series[series.fold == 0], arguments.model)
    error = found.yield_percent - found.measured
    covered = found.measured.between(found.yield_percent_low, found.yield_percent_high)
    print(
        f"{len(found):,} yields, {HOT_C} to {COLD_C} °C: MAE {error.abs().mean():.1f} points,"
        f" bias {error.mean():+.1f}, {covered.mean():.0%} within the interval"
    )


if __name__ == "__main__":
    main()
