"""The CSPR section of the page."""

import textwrap

from benchmarks.reproduction.cspr_experiments import Result, analyses, equation, scores
from benchmarks.reproduction.cspr_paper import ERROR_BARS, TABLE_2, TABLE_3
from benchmarks.reproduction.study import NOT_RUN, Study, figure
from solvplug.training.cards import markdown_table
from solvplug.training.cspr.methods import SINGLE_METHODS
from solvplug.training.cspr.paper_sets import PAPER_SETS
from solvplug.training.metrics import HEADINGS

METHODS = dict(
    zip(SINGLE_METHODS, ("MLR", "PLS", "ANN", "SVM", "GP", "RF", "ExtraTrees", "Bagging"), strict=True)
)
TITLES = {name: paper_set.title for name, paper_set in PAPER_SETS.items()}
WITHIN = ("percent_within_0.7", "percent_within_1.0")
RMSE_TOLERANCE = 0.05

INTRODUCTION = """\
## CSPR

Each model is trained once on the paper's training rows and scored on its test rows, with no search. The
settings are the paper's, which are the defaults of `--family cspr`. The descriptors are the 14 DFT ones from
its tables unless the text says otherwise. The split is used as published, though in some sets it puts a few
solutes' stereoisomers or tautomers on both sides. A cell is what a command like this gives:

```
solvplug evaluate DATA_FOLDER/cspr/benzene_set.csv --family cspr --solvent benzene --target-columns LogS \\
    --splits-column Train_test --descriptors dft --method extratrees
```"""


def section(study: Study) -> str:
    parts = (_table_2, _table_3, _consensus, _error_bars, _melting_point, _descriptor_sets)
    return "\n\n".join([INTRODUCTION, *(part(study) for part in parts)])


def _part(heading: str, text: str, headings: list[str], rows: list[list[str]]) -> str:
    wrapped = textwrap.fill(text, 110, break_on_hyphens=False)
    return f"### {heading}\n\n{wrapped}\n\n{markdown_table(headings, rows)}"


def _digits(name: str) -> int:
    return 1 if name.startswith("percent") else 2


def _cell(result: Result, name: str) -> str:
    return figure(result, name, _digits(name))


def _table_2(study: Study) -> str:
    rows, gaps = [], {}
    for name, published in TABLE_2.items():
        results = [scores(study, name, method) for method in METHODS]
        for metric, theirs in published.items():
            pairs = zip(results, theirs, strict=True)
            cells = [f"{_cell(ours, metric)} ({value:.{_digits(metric)}f})" for ours, value in pairs]
            rows.append([TITLES[name], HEADINGS[metric], *cells])
        for method, ours, value in list(zip(METHODS.values(), results, published["rmse"], strict=True))[2:]:
            if ours:
                gaps[f"{method} on {TITLES[name]}"] = round(ours["rmse"] - value, 3)
    apart = [f"{label} ({gap:+.3f})" for label, gap in gaps.items() if abs(gap) > RMSE_TOLERANCE]
    text = f"The paper's figures are in brackets. Of {len(gaps)} non-linear models, {len(gaps) - len(apart)}"
    text += f" have an RMSE within {RMSE_TOLERANCE} of the paper's."
    text += f" Further off: {'; '.join(apart)}." if apart else ""
    return _part("Table 2: eight methods on five sets", text, ["Set", "Figure", *METHODS.values()], rows)


def _table_3(study: Study) -> str:
    rows = []
    for (name, method), published in TABLE_3.items():
        hf, dft = scores(study, name, method, "hf"), scores(study, name, method)
        row = [TITLES[name], METHODS[method]]
        for metric, theirs, gain in zip(WITHIN, published[::2], published[1::2], strict=True):
            ours = f"{hf[metric]:.1f} ({hf[metric] - dft[metric]:+.1f})" if hf and dft else NOT_RUN
            row += [ours, f"{theirs:.1f} ({gain:+.1f})"]
        rows.append(row)
    text = (
        "`G_solv` and `DeltaG_sol` come from HF/SMD (`--descriptors hf`). The gain over DFT is in brackets."
    )
    headings = ["Set", "Method", "% within 0.7", "Paper", "% within 1.0", "Paper"]
    return _part("Table 3: HF/SMD solvation energies", text, headings, rows)


def _consensus(study: Study) -> str:
    rows = []
    for name, title in TITLES.items():
        results = [scores(study, name, method) for method in ("extratrees", "mean", "median")]
        rows.append([title, *(" / ".join(_cell(one, key) for key in ("rmse", *WITHIN)) for one in results)])
    text = (
        "Of ANN, SVM, GP and ExtraTrees; each cell is RMSE / % within 0.7 / % within 1.0. The paper finds the"
        " consensus better than ExtraTrees on the four narrow sets, the mean slightly better than the median,"
        " and at best 82.0% within 0.7 and 90.4% within 1.0."
    )
    return _part("Consensus", text, ["Set", "ExtraTrees", "Mean", "Median"], rows)


def _error_bars(study: Study) -> str:
    rows = []
    for name, published in ERROR_BARS.items():
        result = scores(study, name, "gp")
        row = [TITLES[name], figure(result, "mean_deviation"), figure(result, "bar_within_0.0", 1)]
        reach = zip(("bar_within_0.7", "bar_within_1.0"), published, strict=True)
        rows.append(row + [f"{figure(result, key, 1)} ({theirs:.1f})" for key, theirs in reach])
    text = (
        "A bar is one standard deviation each way, so it should hold 68% of the measurements. The last two"
        " columns count the rows whose bar comes that near to the measurement, with the paper's in brackets."
    )
    headings = ["Set", "Mean deviation", "% inside the bar", "% within 0.7", "% within 1.0"]
    return _part("The Gaussian process's error bars", text, headings, rows)


def _melting_point(study: Study) -> str:
    rows = []
    for name, title in TITLES.items():
        if (result := analyses(study, name)) is None:
            rows.append([title, *[NOT_RUN] * 5])
            continue
        importance = result["importance"]
        rank = sorted(importance, key=importance.get, reverse=True).index("MP") + 1
        errors = (figure(one, "rmse") for one in (result["with_all"], result["without"]["MP"]))
        rows.append([title, f"{importance['MP']:.2f}", str(rank), *errors, ", ".join(result["pruned"])])
    text = (
        "From `--analyses` (ExtraTrees, 100 trees). The paper finds the melting point of little weight in"
        " water, and of great weight in the organic solvents, most in benzene. The last column is what"
        " pruning at R² 0.9 takes from all 22 descriptors; the paper removed N_atoms, E0_gas, E0_solv,"
        " DeltaE0_sol, G_gas, gas_dip, HOMO and LUMO."
    )
    headings = ["Set", "Importance", "Rank of 14", "RMSE", "RMSE without it", "Pruned"]
    return _part("The melting point's weight, and pruning", text, headings, rows)


def _descriptor_sets(study: Study) -> str:
    rows = []
    for name, title in TITLES.items():
        results = [scores(study, name, "extratrees", chosen) for chosen in ("dft", "pm6", "surface")]
        baseline = figure(equation(study, name), "rmse") if name.startswith("water") else ""
        rows.append([title, *(figure(result, "rmse") for result in results), baseline])
    text = (
        "RMSE of ExtraTrees. The paper finds PM6 descriptors about as good as DFT ones, and little gain"
        " from the surface descriptors. The general solubility equation is for water, and uses Crippen's"
        " log P here. The figures for xTB descriptors are in the card of `cspr-xtb`."
    )
    headings = ["Set", "DFT", "PM6", "DFT and surface", "General solubility equation"]
    return _part("Other descriptor sets", text, headings, rows)
