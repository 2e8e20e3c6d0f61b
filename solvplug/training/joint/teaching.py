"""The teachers' blended opinion on many molecules, as model-labelled rows for the student."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from solvplug.models.base import ROOM_TEMPERATURE_K, Floats, Indices
from solvplug.training.joint.batches import OCTANOL_INDEX, WATER_INDEX

TAUGHT = "taught_"


def questions(molecules: Indices, labels: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Rows to label: every property of every molecule, in solvents and at temperatures like the data's."""
    random = np.random.default_rng(seed)

    def solvents(task: str) -> np.ndarray:
        solutes = labels[labels.task == task].groupby("solvent").solute.nunique()
        chance = solutes.to_numpy() ** 0.8  # thinly covered solvents get a little more than their share
        return random.choice(solutes.index, len(molecules), p=chance / chance.sum())

    def warm() -> np.ndarray:
        return random.uniform(273.15, 343.15, len(molecules))

    room = ROOM_TEMPERATURE_K
    asked = [
        ("dg_solv", "dg_solv", WATER_INDEX, room),
        *(("dg_solv", "dg_solv", solvents("dg_solv"), room) for _ in range(2)),
        *(
            ("log_s_organic", "log_s", solvents("log_s_organic"), kelvin)
            for kelvin in (room, room, warm(), warm())
        ),
        ("log_s_water", "log_s", WATER_INDEX, room),
        ("log_s_water", "log_s", WATER_INDEX, warm()),
        ("log_p", "log_p", OCTANOL_INDEX, room),
        ("mp_c", "mp_c", OCTANOL_INDEX, room),
    ]
    columns = ("task", "target", "solvent", "temperature_k")
    tables = [pd.DataFrame({"solute": molecules, **dict(zip(columns, row, strict=True))}) for row in asked]
    return pd.concat(tables, ignore_index=True)


def lessons(rows: pd.DataFrame, opinions: Sequence[tuple[float, Floats]]) -> pd.DataFrame:
    """One task's rows with the teachers' weighted mean, and a row per solute for their spread."""
    weights, values = (np.array(part) for part in zip(*opinions, strict=True))
    mean = np.average(values, axis=0, weights=weights)
    variance = pd.Series(np.average((values - mean) ** 2, axis=0, weights=weights), index=rows.index)
    spread = np.sqrt(variance.groupby(rows.solute).mean())
    task = rows.task.iloc[0]
    spreads = rows.drop_duplicates("solute").assign(task=f"{TAUGHT}spread", target=f"spread_{task}")
    spreads["value"] = np.log(0.2 + 0.8 * spread / (spread.median() or 1))[spreads.solute].to_numpy()
    return pd.concat([rows.assign(task=TAUGHT + task, value=mean), spreads])
