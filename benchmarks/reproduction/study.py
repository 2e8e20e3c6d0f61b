"""What each paper's module is given: the data folder, and a cache of finished experiments."""

import json
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

NOT_RUN = "not run"

log = logging.getLogger(__name__)


@dataclass
class Study:
    data: Path
    cache: Path
    only: list[str]  # patterns of the experiments that may be computed now
    seed: int = 0
    threads: int = 1
    cpu_seconds: dict[str, float] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)

    def result(self, name: str, compute: Callable[[], Any], settings: Any = None) -> Any:
        """What `compute` returns (JSON values), from the cache if it ran with the same seed and `settings`.

        None if it has not run and may not run now. `name` is like `mlsolva/gcn-pair-folds`.
        """
        path = self.cache / f"{name}.json"
        key = json.loads(json.dumps({"seed": self.seed, "settings": settings}))
        stored = json.loads(path.read_bytes()) if path.exists() else None
        if stored is None or stored["key"] != key:
            if not any(fnmatch(name, pattern) for pattern in self.only):
                self.missing.append(name)
                return None
            stored = self._run(name, compute, key, path)
        self.cpu_seconds[name] = stored["cpu_seconds"]
        return stored["result"]

    def _run(self, name: str, compute: Callable[[], Any], key: Any, path: Path) -> Any:
        log.info("running %s", name)
        started = time.process_time()
        result = compute()
        record = {"key": key, "result": result, "cpu_seconds": time.process_time() - started}
        text = json.dumps(record, default=lambda value: value.tolist())
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
        return json.loads(text)


def figure(result: dict[str, float] | None, name: str, digits: int = 2) -> str:
    """A table cell for one figure of a result."""
    return NOT_RUN if result is None else f"{result[name]:.{digits}f}"
