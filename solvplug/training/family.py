"""What `train` and `evaluate` ask of a family, whose `trainer` module is a `Trainer`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

from solvplug.models.base import Batch, Floats, Target
from solvplug.training.dataset import Measurements
from solvplug.zoo.manifest import Manifest

Settings = dict[str, Any]  # JSON values: the trainer's DEFAULTS, with the user's and the search's on top


def _no_progress(done: int, total: int) -> None:
    return None


@dataclass(frozen=True)
class Run:
    seed: int = 0
    threads: int = 1
    progress: Callable[[int, int], None] = _no_progress  # (done, total) of this step: epochs, compounds

    def part(self, number: int, count: int) -> "Run":
        """The run for step `number` (from 0) of `count`, whose progress adds up to that of this one."""

        def progress(done: int, total: int) -> None:
            self.progress(1000 * number + 1000 * done // max(total, 1), 1000 * count)

        progress(0, 1)
        return replace(self, progress=progress)


@dataclass(frozen=True)
class Prediction:
    value: Floats  # [rows]
    spread: Floats  # [rows], positive, on any scale; the interval is value ± factor × spread


class Fitted(Protocol):
    """It may have `card_notes` too: a section of Markdown for the model's card."""

    def predict(self, batch: Batch) -> Prediction:
        """A finite number for every row of a prepared batch."""
        ...

    def export(self, folder: Path, draft: Manifest, factor: float) -> Manifest:
        """Write the graphs into the empty `folder`, gated on agreement with this model.

        `draft` describes the user's table. Return it with `featuriser`, `calibration` (from `factor`),
        `input_columns` and any change to `domain`. The caller writes the card and seals the folder.
        """
        ...


class Trainer(Protocol):
    """Import TensorFlow and the like inside `fit`, so that a refusal comes at once."""

    TARGETS: tuple[Target, ...]
    MIN_SOLUTES: int  # fewer usable solutes are refused
    # A module with several families may add FAMILY_DEFAULTS, from a family's name to its own defaults.
    DEFAULTS: Settings  # every setting; the user's text is read as the type of its default

    def input_columns(self, settings: Settings) -> list[str]:
        """The columns of the user's table that go into `batch.features`. Refuse bad settings here."""
        ...

    def prepare(
        self, data: Measurements, settings: Settings, run: Run
    ) -> tuple[Measurements, dict[int, str]]:
        """Work done once for all folds and trials, such as descriptors, which go in `batch.features`.

        Return every row, and row -> reason for those that the family cannot use.
        """
        ...

    def suggest(self, trial: Any, settings: Settings) -> Settings:
        """The settings that an Optuna trial changes; none if there is nothing to search."""
        ...

    def fit(self, data: Measurements, settings: Settings, run: Run) -> Fitted:
        """Train on all of the prepared rows. The same seed gives the same model."""
        ...
