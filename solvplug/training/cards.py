"""Pieces of Markdown for model cards and reports."""

import re
from collections.abc import Iterable, Mapping, Sequence

from solvplug.training.metrics import HEADINGS
from solvplug.zoo.manifest import Domain


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(str(cell) for cell in line) + " |" for line in lines)


def as_text(text: object) -> str:
    """A user's words, such as a file name, so that Markdown shows them as typed."""
    return re.sub(r"[\\`*_\[\]<>|&#!~$]", r"\\\g<0>", " ".join(str(text).split()))


def metrics_table(scores: Mapping[str, Mapping[str, float]], figures: Sequence[str] = tuple(HEADINGS)) -> str:
    """One line for each labelled result of `metrics.score`."""
    shown = [name for name in figures if any(name in score for score in scores.values())]
    rows = [[label, *(format_figure(name, score) for name in shown)] for label, score in scores.items()]
    return markdown_table(["", *(HEADINGS[name] for name in shown)], rows)


def format_figure(name: str, score: Mapping[str, float]) -> str:
    if name not in score:
        return ""
    return format(score[name], "," if name == "rows" else ".1f" if name.startswith("percent") else ".3f")


def domain_text(domain: Domain) -> str:
    """A list of what a model covers, and what becomes of the rest."""
    low, high = domain.temperature_k
    temperatures = f"{low:g} K" if low == high else f"{low:g} to {high:g} K"
    fate = {True: "is `extrapolated`", False: "fails"}
    return "\n".join(
        [
            f"- Elements: {', '.join(domain.elements)}. Any other fails.",
            f"- Solutes of up to {domain.max_heavy_atoms} heavy atoms. A larger one is `extrapolated`.",
            f"- Well-covered solvents: {len(domain.solvents)}, listed in `manifest.json`."
            f" Any other {fate[domain.other_solvents]}.",
            f"- Temperature: {temperatures}. Any other {fate[domain.other_temperatures]}.",
        ]
    )
