"""The commands `explain` and `map` in Python. Shared arguments are as in `solvplug.api`."""

from functools import partial
from typing import Any

from rdkit.Chem import Mol

from solvplug.api import Solvents
from solvplug.formats.destination import PathLike
from solvplug.plots.canvas import open_canvas, require_different_files
from solvplug.tasks.collected import Result, collect
from solvplug.tasks.explain import Explain
from solvplug.tasks.inputs import Column, Source, is_file
from solvplug.tasks.map import PERPLEXITY, Map
from solvplug.tasks.pictures import draw_map, explain_pictures
from solvplug.tasks.predict import DEFAULT_MODEL, ModelChoice
from solvplug.tasks.runner import Options


def explain(
    compounds: Source,
    solvent: Solvents = None,
    against: str | Mol | None = None,
    *,
    model: ModelChoice = DEFAULT_MODEL,
    solvent_column: Column = None,
    plot: PathLike | None = None,
    interaction_plot: PathLike | None = None,
    plot_format: str | None = None,
    **options: Any,
) -> Result:
    """Each heavy atom's share, in kcal/mol, of the free energy in `solvent` (less that in `against`)."""
    require_different_files(plot, interaction_plot)
    plan = partial(Explain, solvent=solvent, against=against, model=model, solvent_column=solvent_column)
    with explain_pictures(plot, interaction_plot, plot_format, [compounds] * is_file(compounds)) as pictures:
        result = collect(compounds, plan, Options(**options), pictures.watch)
        pictures.draw()
    return result


def map_compounds(
    compounds: Source,
    solvent: str | Mol | None = None,
    *,
    vectors: str = "learned",
    perplexity: float = PERPLEXITY,
    seed: int = 0,
    model: ModelChoice = DEFAULT_MODEL,
    solvent_column: Column = None,
    plot: PathLike | None = None,
    plot_format: str | None = None,
    **options: Any,
) -> Result:
    """Each compound's place on a t-SNE map of the `learned` or `mol2vec` vectors, with its free energy."""
    settings: dict[str, Any] = {"vectors": vectors, "perplexity": perplexity, "seed": seed}
    plan = partial(Map, solvent=solvent, model=model, solvent_column=solvent_column, **settings)
    with open_canvas(plot, plot_format, [compounds] * is_file(compounds)) as canvas:
        return collect(compounds, plan, Options(**options), partial(draw_map, canvas))
