"""Run the two papers' experiments and write docs/reproduction.md. Finished ones come from the cache."""

import logging
import textwrap
from collections.abc import Sequence
from importlib import import_module

from benchmarks.reproduction.study import NOT_RUN, Study
from solvplug.training.recipe_options import recipe_parser, start_recipe

PAPERS = ("mlsolva", "cspr")  # modules of this package, each with `section(study) -> Markdown`

INTRODUCTION = """\
# The two papers, reproduced

solvplug's figures beside those of the MLSolvA paper (Lim and Jung 2021) and the CSPR paper (Boobier, Hose,
Blacker and Nguyen 2020), on the papers' own data. A figure that differs from a paper's stands as measured.
This command runs the experiments and writes this page; it needs the `train` extra and the
[data folder](data.md):

```
python -m benchmarks.reproduction DATA_FOLDER --cache CACHE -o docs/reproduction.md
```

Each finished experiment is kept in the cache, so a stopped run goes on where it was. `--only 'cspr/*'` runs
some of them, and `--only none` writes the page from the cache alone.
"""

OUT_OF_SCOPE = """\
## Out of scope

- The CSPR paper's comparisons with commercial tools and on private data.
- Computing its surface descriptors. They are read from the paper's tables.
- The MLSolvA paper's eight repeats of nested cross-validation, which do not fit two cores. The sections above
  state the budget that was run. `solvplug evaluate --trials N` runs one nested cross-validation
  ([training.md](training.md)).
"""


def page(study: Study, papers: Sequence[str] = PAPERS) -> str:
    sections = [import_module(f"{__package__}.{paper}").section(study).strip() + "\n" for paper in papers]
    return "\n".join([INTRODUCTION, *sections, OUT_OF_SCOPE, what_ran(study)])


def what_ran(study: Study) -> str:
    text = f"Experiments finished: {len(study.cpu_seconds)}, with seed {study.seed}."
    if study.missing:
        names = ", ".join(f"`{name}`" for name in dict.fromkeys(study.missing))
        text += f' These have no result, and their cells say "{NOT_RUN}": {names}.'
    return f"## What was run\n\n{textwrap.fill(text, 110, break_on_hyphens=False, break_long_words=False)}\n"


def main() -> None:
    parser = recipe_parser(__doc__, output="the page to write")
    parser.add_argument("--only", action="append", metavar="PATTERN", help="run only these experiments")
    parser.add_argument("--paper", action="append", choices=PAPERS, help="leave the other one off the page")
    options = start_recipe(parser)
    logging.getLogger("benchmarks").setLevel(logging.INFO)
    study = Study(options.data, options.cache, options.only or ["*"], options.seed, options.threads)
    options.output.write_text(page(study, options.paper or PAPERS), encoding="utf-8")


if __name__ == "__main__":
    main()
