"""Numbers as people type them into cells."""

import math
import re
import unicodedata

from solvplug.errors import RowError

_NO_VALUE = {"", "-", "--", "?", "na", "n/a", "n.a.", "nd", "n.d.", "nan", "none", "null", "#n/a", "unknown"}
_DASHES = str.maketrans("−‐‑‒–—", "------")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_RANGE = re.compile(r"(-?[\d.,]+) ?(?:-|to) ?(-?[\d.,]+)")
_LONGEST = 60


def parse_number(text: str, what: str, *, unit: str = "", largest: float = math.inf) -> float | None:
    """The finite number in a cell, or None if the cell says that there is none.

    `what` names the quantity in a `RowError`. `unit` ("°C", "K") may follow the number. `1,234` is
    refused as ambiguous unless 1234 is past `largest`, the greatest magnitude that makes sense.
    """
    cleaned = _clean(text, unit)
    return None if cleaned in _NO_VALUE else _to_float(cleaned, text, what, unit, largest)


def parse_midpoint(text: str, what: str, *, unit: str = "", largest: float = math.inf) -> float | None:
    """`parse_number` that also takes a range, as melting points are given: `168-170` is 169."""
    if ends := range_ends(text, unit):
        low, high = (_to_float(end, text, what, unit, largest) for end in ends)
        if low > high:
            raise RowError(f"the {what} {text.strip()!r} is not a range from low to high")
        return (low + high) / 2
    return parse_number(text, what, unit=unit, largest=largest)


def is_blank(text: str) -> bool:
    """Whether the cell says that there is no value."""
    return _clean(text, "") in _NO_VALUE


def range_ends(text: str, unit: str = "") -> tuple[str, ...]:
    """The two numbers of a range such as `10-20`, as text; none for any other cell."""
    return ends.groups() if (ends := _RANGE.fullmatch(_clean(text, unit))) else ()


def _clean(text: str, unit: str) -> str:
    if not text.isascii():
        if any(unicodedata.category(character) == "No" for character in text):
            return text  # normalising would read 10² as 102
        text = unicodedata.normalize("NFKC", text.replace("º", "°")).translate(_DASHES)
    text = text.strip().removeprefix("'").lower()  # the apostrophe marks text in a spreadsheet
    if unit and text not in _NO_VALUE:
        return text.removesuffix(unit.lower().lstrip("°")).rstrip(" °") or text
    return text


def _to_float(cleaned: str, typed: str, what: str, unit: str, largest: float) -> float:
    if len(cleaned) > _LONGEST or not _NUMBER.fullmatch(cleaned):
        raise RowError(f"the {what} {typed.strip()[:_LONGEST]!r} is not a number" + (unit and f" in {unit}"))
    decimal = cleaned.replace(",", ".")
    if _MAYBE_THOUSANDS.fullmatch(cleaned) and abs(float(whole := cleaned.replace(",", ""))) <= largest:
        raise RowError(f"the {what} {typed.strip()!r} is ambiguous: write {decimal} or {whole}")
    if not math.isfinite(value := float(decimal)):
        raise RowError(f"the {what} {typed.strip()!r} is too large")
    return value
