"""The screens, in Python. `compounds`, `solvent` and the general options are as in `solvplug.api`.

Every screen also takes the options of its command as keywords: `model`, `solvent_column`, `min_bp_c`,
`max_bp_c`, `min_ich_class`, `worst_chem21`, `top`, `plot`, `plot_format`, `plot_kind` and
`measured`, a path or a DataFrame of your own solubilities.
"""

import os
from dataclasses import fields
from pathlib import Path
from typing import Any

from rdkit.Chem import Mol

from solvplug.api import Solvents
from solvplug.tasks.collected import Result, collect
from solvplug.tasks.inputs import Source, is_file
from solvplug.tasks.runner import Options
from solvplug.tasks.screen import crystallise, dissolve, extract
from solvplug.tasks.screen.base import Screen
from solvplug.tasks.screen.estimates import read_impurity
from solvplug.tasks.screen.picture import open_picture


def screen_dissolve(
    compounds: Source,
    solvent: Solvents = None,
    *,
    temperature_c: float | None = None,
    target_mg_ml: float | None = None,
    **options: Any,
) -> Result:
    """Solvents ranked by mg per mL of solution, by default at 25 °C."""
    return _run(
        dissolve.Dissolve,
        compounds,
        solvent=solvent,
        temperature_c=temperature_c,
        target_mg_ml=target_mg_ml,
        **options,
    )


def screen_crystallise(
    compounds: Source,
    solvent: Solvents = None,
    *,
    hot_c: float | None = None,
    cold_c: float = crystallise.COLD_C,
    min_volumes: float = crystallise.MIN_VOLUMES,
    max_volumes: float = crystallise.MAX_VOLUMES,
    impurity: str | Mol | None = None,
    impurity_percent: float = crystallise.IMPURITY_PERCENT,
    **options: Any,
) -> Result:
    """Solvents ranked by the theoretical yield on cooling, those that need a practical mL/g first."""
    options |= {"hot_c": hot_c, "cold_c": cold_c, "min_volumes": min_volumes, "max_volumes": max_volumes}
    options |= {"impurity": impurity, "impurity_percent": impurity_percent}
    return _run(crystallise.Crystallise, compounds, solvent=solvent, **options)


def screen_extract(
    compounds: Source,
    solvent: Solvents = None,
    *,
    washes: int = extract.WASHES,
    volume_ratio: float = extract.VOLUME_RATIO,
    impurity: str | Mol | None = None,
    **options: Any,
) -> Result:
    """Solvents ranked by recovery of the neutral form from water, or by selectivity over `impurity`."""
    options |= {"washes": washes, "volume_ratio": volume_ratio, "impurity": impurity}
    return _run(extract.Extract, compounds, solvent=solvent, **options)


def _run(screen: type[Screen], compounds: Source, **arguments: Any) -> Result:
    options = Options(**{f.name: arguments.pop(f.name) for f in fields(Options) if f.name in arguments})
    if "impurity" in arguments:
        arguments["impurity"] = read_impurity(arguments["impurity"], options.salts)
    plot = arguments.pop("plot", None), arguments.pop("plot_format", None), arguments.pop("plot_kind", "auto")
    inputs = [compounds] if is_file(compounds) else []
    if isinstance(measured := arguments.get("measured"), str | os.PathLike):
        inputs.append(Path(measured))
    with open_picture(*plot, inputs=inputs) as picture:
        result = collect(
            compounds, lambda table: picture.attach(screen(table, **arguments)), options, picture.watch
        )
        picture.draw()
    return result
