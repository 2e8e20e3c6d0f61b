"""The cards of cspr-xtb and cspr-dft."""
# ruff: noqa: E501 (Markdown tables)

from collections.abc import Sequence
from statistics import mean

from solvplug.training.cards import domain_text, metrics_table
from solvplug.training.credits import credits_table
from solvplug.zoo.manifest import Manifest

WITH_MP, WITHOUT_MP = "with_melting_point", "without_melting_point"
FIGURES = (
    "rows",
    "rmse",
    "mae",
    "pearson_r2",
    "percent_within_0.7",
    "percent_within_1.0",
    "percent_in_interval",
)

XTB_INPUTS = """\
The descriptors are computed from the structure, as `solvplug descriptors` does; this needs the `xtb` extra.
They took {seconds:.2f} s of process CPU time per compound and solvent on one core, on average over the
{pairs:,} pairs of the four sets, geometry and gas phase included. They carry the paper's names, but are not
its numbers:

| | The paper | Here |
|---|---|---|
| Method | B3LYP/6-31+G(d), IEFPCM solvent | GFN2-xTB, ALPB solvent |
| Geometry | optimised in the gas phase and again in each solvent | one seeded ETKDG conformer, relaxed with MMFF94 (else UFF), for all phases |
| `G_solv` | Gibbs energy of all electrons, with zero-point and thermal terms | single-point energy of the valence electrons plus the solvation free energy, with no such terms |
| `DeltaG_sol` | difference of two optimised Gibbs energies | difference of two single points, with ALPB's cavity and hydrogen-bond terms |
| `Volume`, `SASA` | from Gaussian and PyMOL | RDKit's van der Waals volume, and its surface for a 1.4 Å probe |

One conformer stands for a flexible molecule, so stereoisomers, even mirror images, get slightly different
numbers. A compound whose geometry or calculation fails gets no number, and the other rows go on."""

DFT_INPUTS = """\
The input table supplies the descriptors in these columns: {columns}.
They must be computed as the paper's were, with B3LYP/6-31+G(d) and IEFPCM for the row's solvent, and be in the
units of its tables: energies and orbital gaps in hartree, the dipole in debye, the volume in cm³/mol and the
surface in Å². The output of `solvplug descriptors` has the same column names but is from xTB: such rows fail,
as does a row with an empty descriptor."""

CARD = """\
# {manifest.name}

{manifest.description}.

```
solvplug solubility INPUT --model {manifest.name} --solvent ethanol
```

The prediction is the mean of a neural network, a support vector machine and extremely randomised trees
(scikit-learn) and a Gaussian process (GPy), on the 14 descriptors of Boobier, Hose, Blacker and Nguyen (2020).
Each solvent has two such models: one for rows with a measured melting point (a column `mp_c`), and one without.

## Inputs

{inputs}

## Accuracy

In log S (mol/L). The test rows are the paper's. No model was trained on them or on their stereoisomers, and no
setting was chosen on them.

{test}

With about 100 rows, a test figure is uncertain by about a tenth. Five-fold cross-validation by solute on the
training rows gives the steadier estimate:

{cross_validation}

The 90% interval is the Gaussian process's standard deviation times a factor, which is set for each of the eight
models on these cross-validation errors. In this table, a fold's factor comes from the other four.

## Domain

{domain}
- A descriptor that lies outside the range of the training rows, by over a tenth of it, makes a row `extrapolated`.
- The measurements were made at 14 to 30 °C, and the temperature is not an input.

## Data

{credits}

## Recipe

```
{command}
```

The settings are in `manifest.json`. They differ from the paper's in having 100 trees for its 500, a length scale
for each descriptor in the Gaussian process, and the support vector machine's C, epsilon and gamma. The last
two changes were chosen by cross-validation on the training rows, with xTB descriptors.
"""


def card_text(manifest: Manifest, xtb_seconds: Sequence[float]) -> str:
    if manifest.input_columns:
        inputs = DFT_INPUTS.format(columns=", ".join(f"`{name}`" for name in manifest.input_columns))
    else:
        inputs = XTB_INPUTS.format(seconds=mean(xtb_seconds), pairs=len(xtb_seconds))
    return CARD.format(
        manifest=manifest,
        inputs=inputs,
        test=_scores(manifest, "test"),
        cross_validation=_scores(manifest, "cross_validation"),
        domain=domain_text(manifest.domain["log_s"]),
        credits=credits_table(manifest.training_data),
        command=manifest.recipe["command"],
    )


def _scores(manifest: Manifest, rows: str) -> str:
    scores = {
        f"{title}, {variant.replace('_', ' ')}": variants[variant][rows]
        for variant in (WITH_MP, WITHOUT_MP)
        for title, variants in manifest.metrics.items()
    }
    return metrics_table(scores, FIGURES)
