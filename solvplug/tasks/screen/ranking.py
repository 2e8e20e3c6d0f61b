"""The order of a solute's solvents."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from solvplug.models.base import Floats, Indices
from solvplug.tasks.remarks import Mask, Remarks


class Severity(IntEnum):
    """How far down a caution sends a solvent."""

    IMPURE = 1
    IMPRACTICAL = 2
    UNUSABLE = 3


class Cautions:
    """Why rows go to the end, whatever their score."""

    def __init__(self, remarks: Remarks) -> None:
        self._remarks = remarks
        rows = len(remarks.fail.marked)
        self.severity = np.zeros(rows, dtype=int)
        self.excess = np.zeros(rows)
        self.labels = np.full(rows, "", dtype=object)  # the gravest caution, in a word or two

    def add(
        self,
        mask: Mask,
        severity: Severity,
        label: str,
        reason: str | Callable[[int], str],
        excess: Floats | None = None,
    ) -> None:
        """`reason`, or `reason(row)`, goes to the note. `excess` is the factor by which a limit is missed."""
        mask = mask & ~self._remarks.fail.marked
        if isinstance(reason, str):
            self._remarks.note.where(mask, reason)
        else:
            self._remarks.note.at({row: reason(row) for row in np.flatnonzero(mask).tolist()})
        self.labels[mask & (self.severity < severity)] = label
        self.severity[mask] = np.maximum(self.severity[mask], severity)
        if excess is not None:
            self.excess[mask] += np.log(excess[mask])


@dataclass
class Findings:
    """What a screen finds for each row, by output column."""

    score: Floats  # higher is better
    numbers: dict[str, Floats]
    words: dict[str, list[str]] = field(default_factory=dict)


def best_first(group: Indices, score: Floats, cautions: Cautions, failed: Mask) -> Indices:
    """All rows, group by group: the best scores, then the near misses, the unusable and the failed."""
    return np.lexsort((-score, cautions.excess, cautions.severity, failed, group))


def ranks(sorted_groups: Indices) -> Indices:
    """1, 2, 3, ... within each group."""
    return np.arange(len(sorted_groups)) - np.searchsorted(sorted_groups, sorted_groups) + 1
