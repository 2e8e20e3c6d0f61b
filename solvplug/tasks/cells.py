"""Numbers as output cells. NaN is a blank."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def decimals(values: Floats, places: int = 3) -> list[str]:
    return _format(np.round(values, places) + 0.0, f"{{:.{places}f}}".format)  # adding zero turns -0.0 to 0.0


def significant(values: Floats, digits: int = 4) -> list[str]:
    """For amounts, which span many powers of ten."""
    pattern = f".{digits}g"
    return _format(values, lambda value: format(value, pattern if abs(value) < 10**digits - 1 else ".0f"))


def plain(values: Floats) -> list[str]:
    """For conditions such as a temperature: no trailing zeros."""
    return _format(np.round(values, 3) + 0.0, "{:g}".format)


def interval_columns(name: str) -> list[str]:
    return [name, f"{name}_low", f"{name}_high"]


def _format(values: Floats, to_text: Callable[[float], str]) -> list[str]:
    distinct, index = np.unique(values, return_inverse=True)
    texts = np.array(list(map(to_text, distinct.tolist())), dtype=object)
    texts[~np.isfinite(distinct)] = ""
    return texts[index].tolist()
