"""Build `joint`: once without fold 0, to score it and calibrate its intervals, then on every fold."""

import argparse
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from solvplug.training.recipe_options import recipe_parser, start_recipe
from solvplug.training.tensorflow_setup import start_tensorflow

if TYPE_CHECKING:
    from solvplug.training.joint.stages import Stages

_ONEDNN_FLAGS = (
    "--xla_cpu_prefer_vector_width=512 --xla_cpu_use_onednn=true"
    " --xla_cpu_experimental_onednn_custom_call=true --xla_cpu_experimental_ynn_fusion_type="
)


def parser(description: str | None = __doc__) -> argparse.ArgumentParser:
    options = recipe_parser(description)
    options.add_argument("--teachers", type=int, default=3, help="how many networks teach")
    options.add_argument("--teacher-steps", type=int, default=7000)
    options.add_argument("--student-steps", type=int, default=12_000)
    options.add_argument("--bfloat16", action="store_true", help="faster on processors with AVX-512 BF16")
    options.add_argument(
        "--develop",
        action="store_true",
        help="for choosing settings: leave out folds 0 and 1, and score on 1",
    )
    return options


def start(options: argparse.Namespace) -> "Stages":
    if options.bfloat16:  # read when TensorFlow is imported
        os.environ |= {"TF_ENABLE_ONEDNN_OPTS": "1", "XLA_FLAGS": _ONEDNN_FLAGS}
    start_tensorflow(options.seed, options.threads)
    from solvplug.training.joint.stages import Stages

    return Stages(options)


def main(argv: Sequence[str] | None = None) -> None:
    options = start_recipe(parser(), argv)
    stages = start(options)
    held_out = stages.assess()
    if not options.develop:
        stages.release(held_out)


if __name__ == "__main__":
    main()
