"""The `status` and `note` of many rows, set a whole array at a time."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Texts = NDArray[np.object_]
Index = NDArray[np.intp]

OK, EXTRAPOLATED, FAILED = "ok", "extrapolated", "failed"
_STATUSES = np.array([OK, EXTRAPOLATED, FAILED], dtype=object)
_SEPARATOR = "; "


class _Kind:
    """One kind of remark: for each row, whether it has any, and their text."""

    def __init__(self, rows: int, first_only: bool = False) -> None:
        self.marked: Mask = np.zeros(rows, dtype=bool)
        self.texts: Texts = np.full(rows, "", dtype=object)
        self._first_only = first_only

    def where(self, mask: Mask, text: str) -> None:
        self._add(np.flatnonzero(mask), np.array([text], dtype=object))

    def each(self, texts: Sequence[str], index: Index, mask: Mask | None = None) -> None:
        """Give row i `texts[index[i]]`: one text per solute, say, spread over its rows. Blank is none."""
        if any(texts):
            lookup = np.array(texts, dtype=object)
            chosen = lookup.astype(bool)[index]
            rows = np.flatnonzero(chosen if mask is None else chosen & mask)
            self._add(rows, lookup[index[rows]])

    def at(self, texts: Mapping[int, str]) -> None:
        self._add(np.fromiter(texts, np.intp), np.array(list(texts.values()), dtype=object))

    def _add(self, rows: Index, texts: Texts) -> None:
        texts, taken = np.broadcast_to(texts, rows.shape), self.marked[rows]
        self.texts[rows[~taken]] = texts[~taken]
        if not self._first_only:
            self.texts[rows[taken]] += _SEPARATOR + texts[taken]
        self.marked[rows] = True


class Remarks:
    """Use as `remarks.doubt.where(mask, text)`. A failed row keeps only its first reason."""

    def __init__(self, rows: int) -> None:
        self.fail = _Kind(rows, first_only=True)
        self.doubt = _Kind(rows)
        self.note = _Kind(rows)

    def columns(self) -> tuple[list[str], list[str]]:
        """The cells of `status` and of `note`, which gives doubts before plain notes."""
        failed, doubted = self.fail.marked, self.doubt.marked
        notes = np.where(failed, self.fail.texts, np.where(doubted, self.doubt.texts, self.note.texts))
        both = doubted & self.note.marked & ~failed
        notes[both] += _SEPARATOR + self.note.texts[both]
        return _STATUSES[np.where(failed, 2, doubted)].tolist(), notes.tolist()


def joined(texts: Sequence[str]) -> str:
    return _SEPARATOR.join(texts)
