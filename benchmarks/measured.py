"""How much `--measured` helps on solutes that a model has not seen, and the fit of its constants.

    python -m benchmarks.measured DATA_FOLDER --model M --fold N [--fit]

The model must have been trained without fold N. Fit on one fold, and report another.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from solvplug import screen_extract
from solvplug.chem.solvents import resolve_solvent
from solvplug.chem.units import GAS_CONSTANT_KCAL
from solvplug.models.base import ROOM_TEMPERATURE_K, Floats, Indices, Model, Target
from solvplug.tasks.correction.advice import best_row
from solvplug.tasks.correction.logbook import Logbook, Measurement, identity
from solvplug.tasks.correction.model import CorrectedModel
from solvplug.tasks.correction.prior import Constants
from solvplug.tasks.correction.process import Process
from solvplug.tasks.remarks import Mask
from solvplug.training.cards import markdown_table
from solvplug.training.dataset import OCTANOL, WATER, Measurements, read_measurements
from solvplug.zoo.catalog import load_model

COUNTS, ADVISED_COUNTS = (0, 1, 2, 3, 5), (1, 2, 3)
LEAST_SOLVENTS = 6
_KCAL_PER_LOG_UNIT = GAS_CONSTANT_KCAL * ROOM_TEMPERATURE_K * np.log(10)
FITTED = ("crystal", "profile_length", "level_length", "shared_slope", "own_slope", "fading")


class Trial:
    """A fold's solutes that were measured in several solvents. Some rows are given, the rest predicted."""

    def __init__(self, data: Measurements, model: Model, constants: Constants) -> None:
        # Spellings that the correction takes for one compound are one here too, so that no value leaks.
        keys = [identity(mol) for mol in data.batch.solutes]
        _, first, same = np.unique(keys, return_index=True, return_inverse=True)
        data = replace(data, batch=replace(data.batch, solute_index=first[same][data.batch.solute_index]))
        solute = data.batch.solute_index
        counts = np.bincount(np.unique([solute, data.batch.solvent_index], axis=1)[0])
        self.data, self.model, self.constants = data.take(counts[solute] >= LEAST_SOLVENTS), model, constants
        self.batch = self.data.batch
        self.solvents = [resolve_solvent(smiles) for smiles in self.data.solvent_smiles]
        self.pair = self.batch.solute_index * len(self.solvents) + self.batch.solvent_index
        self.plain = model.predict("log_s", self.batch)

    def draw(self, random: np.random.Generator) -> list[Indices]:
        """For each solute, one random row in each of its solvents, which come in a random order."""
        shuffled = random.permutation(len(self.data))
        rows = random.permutation(shuffled[np.unique(self.pair[shuffled], return_index=True)[1]])
        return [rows[self.batch.solute_index[rows] == i] for i in range(len(self.batch.solutes))]

    def corrected(self, given: list[Indices]) -> CorrectedModel:
        logbook, batch = Logbook(), self.batch
        for mol, rows in zip(batch.solutes, given, strict=True):
            cells = zip(batch.solvent_index[rows], batch.temperature_k[rows], rows, strict=True)
            if len(rows):
                logbook.add(mol, [Measurement(self.solvents[s], t, self.data.values[r]) for s, t, r in cells])
        return CorrectedModel(self.model, logbook, self.constants)

    def scores(self, given: list[Indices]) -> dict[str, Floats]:
        """For each kind of row that was not given: [rows, 4] of both errors, whether covered, and width."""
        found, truth = self.corrected(given).predict("log_s", self.batch), self.data.values
        inside = (found.low <= truth) & (truth <= found.high)
        table = np.column_stack(
            [self.plain.value - truth, found.value - truth, inside, found.high - found.low]
        )
        rows = np.concatenate(given)
        same: Mask = np.isin(self.pair, self.pair[rows])
        new = ~np.isin(np.arange(len(truth)), rows)
        return {"other": table[~same], "same": table[same & new]}

    def advised(self, given: list[Indices], drawn: list[Indices]) -> list[Indices]:
        """`given`, and for each solute the drawn row in the solvent that `measure_next` marks."""
        cases = self.corrected(given).cases(self.batch, np.concatenate(drawn), self.batch.solute_index)
        best = [best_row(case, np.ones(len(case.rows), dtype=bool), self.constants) for case in cases]
        return [np.append(rows, [row]).astype(np.intp) for rows, row in zip(given, best, strict=True)]


def report(trial: Trial, draws: int, seed: int) -> str:
    random = np.random.default_rng(seed)
    by_chance: dict[int, list[dict[str, Floats]]] = {count: [] for count in COUNTS}
    by_advice: dict[int, list[dict[str, Floats]]] = {count: [] for count in ADVISED_COUNTS}
    for number in range(draws):
        drawn = trial.draw(random)
        for count in COUNTS:
            by_chance[count].append(trial.scores([rows[:count] for rows in drawn]))
        given = [rows[:0] for rows in drawn]
        for count in ADVISED_COUNTS if number % 4 == 0 else ():  # only the temperatures are random here
            given = trial.advised(given, drawn)
            by_advice[count].append(trial.scores(given))
    heads = ["Values given", "RMSE without", "RMSE with", "Fall", "90% interval covers", "Its width"]
    errors = pd.Series(trial.plain.value - trial.data.values)
    unshared = errors - errors.groupby(trial.batch.solute_index).transform("mean")
    before, after = _rmse(np.column_stack([errors, unshared]))
    parts = [
        f"{len(trial.batch.solutes)} solutes, {len(trial.data):,} rows, {draws} draws.",
        "In the solvents not measured:",
        markdown_table(heads, [_summary(n, _pooled(by_chance[n], "other")) for n in COUNTS]),
        "In the measured solvents, at other temperatures or from other laboratories:",
        markdown_table(heads, [_summary(n, _pooled(by_chance[n], "same")) for n in (1, 5)]),
        "In the solvents not measured, after measuring those that `measure_next` marks:",
        markdown_table(heads, [_summary(n, _pooled(by_advice[n], "other")) for n in ADVISED_COUNTS]),
        f"Knowing each solute's mean error exactly would lower the RMSE by {1 - after / before:.0%}.",
    ]
    return "\n\n".join(part.strip() for part in parts)


def _pooled(scores: list[dict[str, Floats]], kind: str) -> Floats:
    return np.concatenate([score[kind] for score in scores])


def _rmse(table: Floats) -> Floats:
    return np.sqrt(np.square(table[:, :2]).mean(0))


def _summary(count: int, table: Floats) -> list[str]:
    (before, after), (covered, width) = _rmse(table), table[:, 2:].mean(0)
    return [
        str(count),
        f"{before:.2f}",
        f"{after:.2f}",
        f"{1 - after / before:.0%}",
        f"{covered:.0%}",
        f"{width:.2f}",
    ]


def against_log_p(solubility: Measurements, energies: Measurements, log_p: Measurements, model: Model) -> str:
    """How well the model, the ratio of two measured solubilities, and both together give a measured log P."""
    near_room = solubility.take(abs(solubility.batch.temperature_k - ROOM_TEMPERATURE_K) < 5.5)
    log_s, dg = (_medians(table).unstack() for table in (near_room, energies))
    ratio = log_s.sub(log_s[WATER], axis=0).drop(columns=WATER).stack()
    dry = dg.rsub(dg[WATER], axis=0).drop(columns=[WATER, OCTANOL]).stack() / _KCAL_PER_LOG_UNIT
    wet = pd.Series(log_p.values, [log_p.columns["solute"], [OCTANOL] * len(log_p)])
    measured, rows = log_s.stack().dropna().rename("log_s"), []
    for phase, truth in (("dry solvents", dry), ("wet octanol", wet.rename_axis(["solute", "solvent"]))):
        both = pd.DataFrame({"ratio": ratio}).join(truth.rename("truth"), how="inner").dropna().reset_index()
        given = measured.reset_index().assign(temperature_c=25).merge(both[["solute"]].drop_duplicates())
        plain, found = (
            screen_extract(both, model=model, measured=table).to_dataframe().query("status != 'failed'")
            for table in (None, given)
        )
        errors = [plain.pred_log_p - plain.truth, found.ratio - found.truth, found.pred_log_p - found.truth]
        covered = found.truth.between(found.pred_log_p_low, found.pred_log_p_high).mean()
        scores = [f"{np.sqrt(np.square(error).mean()):.2f}" for error in errors]
        rows.append([phase, f"{len(found)} of {found.solute.nunique()} solutes", *scores, f"{covered:.0%}"])
    heads = ["log P", "Values", "RMSE without", "RMSE of the ratio", "RMSE with", "90% interval covers"]
    return markdown_table(heads, rows)


def _medians(table: Measurements) -> pd.Series:
    pairs = [pd.Index(table.columns[name], name=name) for name in ("solute", "solvent")]
    return pd.Series(table.values).groupby(pairs).median()


def fit(trial: Trial, seed: int) -> Constants:
    """The constants under which the fold's residuals are most likely, with two rows for each solvent."""
    from scipy.optimize import minimize

    random = np.random.default_rng(seed)
    given = [np.union1d(*rows) for rows in zip(trial.draw(random), trial.draw(random), strict=True)]
    first = np.array([rows[0] for rows in given])
    cases = list(trial.corrected(given).cases(trial.batch, first, trial.batch.solute_index))

    def constants(logs: Floats) -> Constants:
        return replace(trial.constants, **dict(zip(FITTED, np.exp(logs).tolist(), strict=True)))

    def cost(logs: Floats) -> float:
        return sum(Process(case.sites, case.seen, constants(logs), rounds=0).misfit() for case in cases)

    start = np.log([getattr(trial.constants, name) for name in FITTED])
    return constants(minimize(cost, start, method="L-BFGS-B", options={"ftol": 1e-4}).x)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--fold", type=int, required=True)
    parser.add_argument("--fit", action="store_true", help="fit the constants, print them, and use them")
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    model = load_model(options.model)
    files: dict[str, Target] = {"solubility.csv.gz": "log_s", "solvation.csv": "dg_solv", "logp.csv": "log_p"}
    tables = [read_measurements(options.data / name, target) for name, target in files.items()]
    solubility, energies, log_p = (table.take(table.numbers("fold") == options.fold) for table in tables)
    trial = Trial(solubility, model, Constants())
    if options.fit:
        trial.constants = fit(trial, options.seed)
        print(trial.constants, end="\n\n")
    print(report(trial, options.draws, options.seed), end="\n\n")
    print(against_log_p(solubility, energies, log_p, model))


if __name__ == "__main__":
    main()
