"""Errors whose text is written for the user."""

from importlib.util import find_spec


class SolvplugError(Exception):
    """A bad file, option or model. It ends the run, and its text names the cause."""


class RowError(SolvplugError):
    """A bad structure, solvent or condition. It fails one row, and its text becomes the row's note."""


class MissingExtra(SolvplugError):
    """An optional library is not installed."""


def require_extra(extra: str, *modules: str) -> None:
    """Say what to install if any of the optional top-level `modules` is missing."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise MissingExtra(
            f"this needs {', '.join(missing)}: in the solvplug folder, run pip install '.[{extra}]'"
            f" (with uv: uv run --extra {extra} solvplug ...)"
        )
