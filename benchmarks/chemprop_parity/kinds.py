"""The kinds of chemprop model that are compared, as chemprop's own flags."""

from dataclasses import dataclass

from solvplug.chemprop.activations import FORMULAS


@dataclass(frozen=True)
class Kind:
    train: str | None  # None for a model that `python_models.py` makes
    predict: str = ""
    shared: str = ""  # flags of both commands
    files: str = "model_0/best.pt"  # inside the training folder
    in_tests: bool = False


PAIR = "-s solute solvent"
_ARGUMENTS = {
    "Hardshrink": "0.1",
    "Softshrink": "0.1",
    "Threshold": "0.1 0.05",
    "Softmax": "dim=1",
    "Softmin": "dim=-1",
}

KINDS = {
    "default": Kind("--aggregation-norm 4", in_tests=True),
    "checkpoint": Kind("--aggregation sum", files="model_0/checkpoints/last.ckpt", in_tests=True),
    "pair": Kind("--target-columns dg_solv --aggregation sum --depth 4 2", shared=PAIR, in_tests=True),
    "shared-with-temperature": Kind(
        "--target-columns log_s --mpn-shared --batch-norm --aggregation mean --activation elu",
        shared="-s solvent solute --descriptors-columns pressure temperature_k",
        in_tests=True,
    ),
    "three-molecules": Kind("--message-hidden-dim 8 6 4 --aggregation sum", shared=f"{PAIR} cosolvent"),
    "unscaled-descriptors": Kind("--no-descriptor-scaling", shared="--descriptors-columns pressure"),
    "atom-messages": Kind(
        "--atom-messages --message-bias --aggregation mean --activation prelu --ffn-num-layers 2",
        shared="--multi-hot-atom-featurizer-mode organic --add-h",
        in_tests=True,
    ),
    "undirected-atom-messages": Kind("--atom-messages --undirected --aggregation sum"),
    "undirected": Kind("--undirected --message-bias --aggregation-norm 7 --dropout 0.2"),
    "depth-1-no-hidden-layer": Kind("--depth 1 --ffn-num-layers 0 --aggregation sum"),
    "wide": Kind("--message-hidden-dim 300 --ffn-hidden-dim 300 --max-lr 0.002", shared=PAIR),
    "v1": Kind("--aggregation sum", shared="--multi-hot-atom-featurizer-mode v1 --keep-h", in_tests=True),
    "no-stereo": Kind("--aggregation sum", shared="--ignore-stereo --reorder-atoms"),
    "classifier": Kind(
        "-t classification --target-columns greasy large --aggregation sum --activation gelu",
        shared="--multi-hot-atom-featurizer-mode rigr",
        in_tests=True,
    ),
    "multitask-ensemble": Kind(
        "--target-columns y log_s --ensemble-size 3 --aggregation sum",
        "--uncertainty-method ensemble",
        files="model_0/best.pt model_1/best.pt model_2/best.pt",
        in_tests=True,
    ),
    "mve": Kind("-t regression-mve --aggregation sum"),
    "mve-ensemble": Kind(
        "-t regression-mve --target-columns y log_s --num-replicates 2 --aggregation mean",
        "--uncertainty-method mve",
        files="replicate_0/model_0/best.pt replicate_1/model_0/best.pt",
        in_tests=True,
    ),
    "no-header": Kind("--aggregation sum", "--no-header-row -i headless.csv"),
    "attentive": Kind(None, in_tests=True),
    **{f"word-{word}": Kind(None) for word in ("relu", "leakyrelu", "prelu", "tanh", "elu", "selu", "enum")},
    **{
        name.lower(): Kind(
            f"--aggregation sum --activation {name}"
            + (f" --activation-args {_ARGUMENTS[name]}" if name in _ARGUMENTS else "")
        )
        for name in FORMULAS
        if name != "SELU"  # only chemprop's Python interface has it
    },
    "gelu-tanh": Kind("--aggregation sum --activation gelu --activation-args approximate=tanh"),
    "softplus-beta": Kind("--aggregation mean --activation softplus --activation-args beta=3 threshold=2"),
    "relu-in-place": Kind("--aggregation sum --activation-args inplace=true"),
}

# The flags of a model that must be refused, and the words that name why.
REFUSED = {
    "reaction": ("-r reaction", "reactions"),
    "multiclass": ("-t multiclass --target-columns greasy", "multiclass"),
    "evidential": ("-t regression-evidential", "regression-evidential"),
    "atom-features": ("--atom-features-path atoms.npz", "extra atom or bond features"),
    "atom-descriptors": ("--atom-descriptors-path atoms.npz", "extra atom or bond features"),
    "atom-targets": ("--atom-target-columns by_atom --split-sizes 0.6 0.2 0.2", "atom or bond targets"),
}
