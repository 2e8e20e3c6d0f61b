"""Numbers as output cells. NaN is a blank."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Texts = NDArray[np.object_]

_SLOTS = 1 << 17  # rounded numbers whose text is remembered, for each pattern
_SMALLEST_POWER = -8  # of the amounts among them


def decimals(values: Floats, places: int = 3) -> list[str]:
    steps = np.rint(values * 10**places)
    return _format_once(steps / 10**places, steps + _SLOTS // 2, f"%.{places}f").tolist()


def significant(values: Floats, digits: int = 4) -> list[str]:
    """For amounts, which span many powers of ten. Large ones are written out in full."""
    with np.errstate(all="ignore"):  # zero, NaN and the like get no slot
        power = np.floor(np.log10(values))
        step = 10 ** (power + 1 - digits)
        steps = np.rint(values / step)
        rounded = np.where(np.isfinite(steps), steps * step, values)
    texts = _format_once(rounded, (power - _SMALLEST_POWER) * 10**digits + steps, f"%.{digits}g")
    large = abs(values) >= 10**digits - 1
    texts[large] = _format(values[large], "%.0f")
    return texts.tolist()


def plain(values: Floats) -> list[str]:
    """For conditions such as a temperature: no trailing zeros."""
    return _format(np.round(values, 3), "%g").tolist()


def interval_columns(name: str) -> list[str]:
    return [name, f"{name}_low", f"{name}_high"]


@cache
def _memory(pattern: str) -> tuple[NDArray[np.bool_], Texts]:
    return np.zeros(_SLOTS, dtype=bool), np.empty(_SLOTS, dtype=object)


def _format_once(rounded: Floats, slots: Floats, pattern: str) -> Texts:
    """A long run meets the same rounded numbers again and again. Each has a slot of its own, if in range."""
    filled, remembered = _memory(pattern)
    index = np.where((slots > 0) & (slots < _SLOTS), slots, 0).astype(np.intp)
    new = np.flatnonzero(~filled[index])
    texts = remembered[index]
    remembered[index[new]] = texts[new] = _format(rounded[new], pattern)
    filled[index[new]] = index[new] > 0
    return texts


def _format(values: Floats, pattern: str) -> Texts:
    distinct, index = np.unique(values + 0.0, return_inverse=True)  # adding zero turns -0.0 into 0.0
    # One call for the whole column takes half the time of one per number.
    texts = np.array((f"{pattern} " * len(distinct) % tuple(distinct.tolist())).split(), dtype=object)
    texts[~np.isfinite(distinct)] = ""
    return texts[index]
