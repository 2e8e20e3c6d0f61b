"""Numbers as output cells. NaN is a blank."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def decimals(values: Floats, places: int = 3) -> list[str]:
    return _format(np.round(values, places), f"%.{places}f").tolist()


def significant(values: Floats, digits: int = 4) -> list[str]:
    """For amounts, which span many powers of ten. Large ones are written out in full."""
    texts, large = _format(values, f"%.{digits}g"), abs(values) >= 10**digits - 1
    texts[large] = _format(values[large], "%.0f")
    return texts.tolist()


def plain(values: Floats) -> list[str]:
    """For conditions such as a temperature: no trailing zeros."""
    return _format(np.round(values, 3), "%g").tolist()


def interval_columns(name: str) -> list[str]:
    return [name, f"{name}_low", f"{name}_high"]


def _format(values: Floats, pattern: str) -> NDArray[np.object_]:
    distinct, index = np.unique(values + 0.0, return_inverse=True)  # adding zero turns -0.0 into 0.0
    # One call for the whole column takes half the time of one per number.
    texts = np.array((f"{pattern} " * len(distinct) % tuple(distinct.tolist())).split(), dtype=object)
    texts[~np.isfinite(distinct)] = ""
    return texts[index]
