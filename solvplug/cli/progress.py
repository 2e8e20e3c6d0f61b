"""Progress on standard error, once work has gone on long enough to want it."""

import sys
import time
from typing import Any

_SECONDS_BEFORE_BAR = 1.5
_SECONDS_BETWEEN_LINES = 60


class Progress:
    """A bar on a terminal; in a log, a line each minute."""

    def __init__(self, writes_to_stdout: bool = False) -> None:
        # Rows that scroll past on the same terminal would tear the bar.
        self._draws = sys.stderr.isatty() and not (writes_to_stdout and sys.stdout.isatty())
        self._last = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def update(self, rows: int, fraction: float | None) -> None:
        self.show(f"{rows:,} rows", fraction)

    def show(self, text: str, fraction: float | None) -> None:
        waited = time.monotonic() - self._last
        if self._draws and waited >= _SECONDS_BEFORE_BAR:
            self._bar = self._bar or _start_bar()
            total = None if fraction is None else 1
            self._bar.update(0, description=text, total=total, completed=fraction or 0, refresh=True)
        elif waited >= _SECONDS_BETWEEN_LINES:
            self._last += waited
            print(text + ("" if fraction is None else f": {fraction:.0%} done"), file=sys.stderr)


def _start_bar() -> Any:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=None)
    bar.start()
    return bar
