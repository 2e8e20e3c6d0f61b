"""The model card of `joint`, from its manifest alone."""

from collections.abc import Mapping
from typing import Any

from solvplug.training.cards import markdown_table
from solvplug.training.credits import credits_table
from solvplug.zoo.manifest import Manifest

LINES = {
    "dg_solv": "Solvation free energy, kcal/mol",
    "log_s_organic": "log S, organic solvents",
    "log_s_water": "log S, water",
    "log_s_with_mp_organic": "log S, organic, given the melting point",
    "log_s_with_mp_water": "log S, water, given the melting point",
    "log_p": "log P, octanol/water",
    "log_p_from_energies": "log P, dry solvents, from free energies",
    "log_p_from_solubilities": "log P, dry solvents, from solubilities",
    "mp_c": "Melting point, °C",
}
THIRDS = ("small", "medium", "large")
_TARGETS = {"dg_solv": "Free energy", "log_s": "Solubility", "log_p": "log P", "mp_c": "Melting point"}


def card_text(manifest: Manifest) -> str:
    metrics, settings = manifest.metrics, manifest.recipe["settings"]
    order, fold = metrics["solvent_order"], metrics["held_out_fold"]
    left_out = " and ".join(map(str, settings["folds_left_out"]))
    trained_on = (
        f"This model has not seen fold {left_out}."
        if left_out
        else "This model is the same recipe run again on all five folds, with that model's calibration."
    )
    return f"""# {manifest.label}

{manifest.description}, each with a 90% interval.
Values are for the neutral compound in a pure solvent.
docs/joint.md has the method and a comparison with other models.

## Accuracy on unseen solutes

These figures are from a model trained with no solute of fold {fold} in any table. {trained_on}

{accuracy_table(metrics)}

The mean Spearman correlation for the order of solvents is {order["spearman"]:.3f}, over the
{order["solutes"]} solutes measured in six or more near 25 °C. Only some solutes have a measured melting point
to give. The dry log P values are differences between two measurements of one solute: of free energies, or of
solubilities under 0.1 mol/L.

## Intervals and status

Each fifth of those solutes is scored with a calibration from the other four.
Thirds are by the solute's heavy atoms.

{interval_table(metrics)}

## Domain

Elements: {", ".join(manifest.domain["log_s"].elements)}. Any other fails.
Past these limits a row is `extrapolated`:

{_domain_table(manifest)}

So is a solute that is stranger than {manifest.calibration["familiar_share"]:.0%} of the held-out ones,
or that has an atom of a rare kind. `manifest.json` lists the solvents.

## Limits

- Stereoisomers, *cis* and *trans* included, get one value, and so do polymorphs.
  Tautomers are predicted as drawn.
- Measured free energies are mostly of small molecules.
  For a large, flexible drug the interval is extrapolated from them, and wide.
- There is no pH, and no solvent mixture.
  The aqueous data mix intrinsic solubilities with those in unbuffered water.
- Computed free energies and the teachers' model-labelled molecules bring their own errors.

## Recipe

```sh
{manifest.recipe["command"]}
```

## Data

{credits_table(manifest.training_data)}
"""


def accuracy_table(metrics: Mapping[str, Any]) -> str:
    rows = []
    for line, label in LINES.items():
        found = metrics[line]
        errors = [figure(line, found[name]) for name in ("mae", "rmse")]
        rows.append([label, f"{found['rows']:,.0f}", *errors, f"{found['r2']:.3f}"])
    return markdown_table(["", "Rows", "MAE", "RMSE", "R²"], rows)


def interval_table(metrics: Mapping[str, Any]) -> str:
    rows = []
    for line, label in LINES.items():
        found = metrics[line]
        thirds = ", ".join(f"{found[f'percent_in_interval_{third}']:.1f}" for third in THIRDS)
        rmse = [figure(line, found.get(f"{status}_rmse")) for status in ("ok", "extrapolated")]
        doubted = 100 * found.get("extrapolated_rows", 0) / found["rows"]
        width = figure(line, found["median_half_width"])
        rows.append(
            [label, f"±{width}", f"{found['percent_in_interval']:.1f}", thirds, f"{doubted:.1f}", *rmse]
        )
    headings = ["Median width", "% covered", "% by third", "% extrapolated", "RMSE, ok", "RMSE, extrapolated"]
    return markdown_table(["", *headings], rows)


def figure(line: str, value: float | None) -> str:
    return "" if value is None else format(value, ".1f" if line == "mp_c" else ".3f")


def _domain_table(manifest: Manifest) -> str:
    rows = []
    for target, label in _TARGETS.items():
        domain = manifest.domain[target]
        kelvin = " to ".join(dict.fromkeys(f"{end:g}" for end in domain.temperature_k))
        conditions = ["", ""] if target == "mp_c" else [len(domain.solvents), kelvin]
        rows.append([label, domain.max_heavy_atoms, *conditions])
    return markdown_table(["", "Heavy atoms", "Well-covered solvents", "Temperature, K"], rows)
