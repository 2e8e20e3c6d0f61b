"""Reading a chemprop 2 `.pt` or `.ckpt` into a `Network`, or refusing it by name."""

from pathlib import Path
from typing import Any

import numpy as np

from solvplug.chemprop.activations import read_activation
from solvplug.chemprop.network import (
    Activation,
    Aggregation,
    BatchNorm,
    Encoder,
    Linear,
    Network,
    Scaling,
    Unsupported,
)
from solvplug.chemprop.pickles import Name
from solvplug.chemprop.torchfile import VERSION_1, TorchFile, Weights, open_torch_file
from solvplug.errors import SolvplugError
from solvplug.models.chemprop_features import MODES

MAX_DEPTH = 64
MAX_MOLECULES = 16
BATCH_NORM_EPSILON = 1e-5

KEEP_CHEMPROP = "solvplug does not convert those, so run it with `chemprop predict`"
REACTIONS = f"a model of reactions: {KEEP_CHEMPROP}"
EXTRA_FEATURES = (
    f"a model with extra atom or bond features: {KEEP_CHEMPROP}, or train it again with only"
    " --descriptors-columns"
)
_REACTION_WIDTHS = {(106, 28), (165, 28), (75, 28), (66, 4)}  # of atoms and bonds: v2, v1, organic, RIGR
_TASKS = {"RegressionFFN": "regression", "MveFFN": "mve", "BinaryClassificationFFN": "classification"}
_OTHER_TASKS = {
    "EvidentialFFN": "regression-evidential",
    "QuantileFFN": "regression-quantile",
    "BinaryDirichletFFN": "classification-dirichlet",
    "MulticlassClassificationFFN": "multiclass",
    "MulticlassDirichletFFN": "multiclass-dirichlet",
    "SpectralFFN": "spectral",
}


def read_network(path: Path) -> Network:
    with open_torch_file(path) as file:
        try:
            return _network(file)
        except Unsupported as kind:
            raise SolvplugError(f"{path} is {kind}") from None
        except (ValueError, OverflowError) as error:
            raise SolvplugError(f"{path} is damaged: {error}") from None
        except (LookupError, TypeError, AttributeError):
            raise SolvplugError(f"{path} is damaged: a setting is missing or of the wrong kind") from None


class _State:
    """The file's weights. Each is taken once, so that any that the conversion would ignore is left over."""

    def __init__(self, file: TorchFile, tensors: dict[str, Any]) -> None:
        self._file = file
        self.left = {
            key: tensor
            for key, tensor in tensors.items()
            if not key.startswith(("metrics.", "predictor.criterion.", "bn.num_batches_tracked"))
        }

    def take(self, key: str, *shape: int | None) -> Weights:
        if key not in self.left:
            raise ValueError(f"it lacks the weights {key}")
        weights = self._file.tensor(self.left.pop(key))
        sizes = zip(shape, weights.shape, strict=False)
        if weights.ndim != len(shape) or any(wanted not in (None, size) for wanted, size in sizes):
            raise ValueError(f"{key} does not fit the layers round it")
        if not np.isfinite(weights).all():
            raise ValueError(f"{key} holds NaN or infinity, as after a training run that diverged")
        return weights

    def linear(self, key: str, inputs: int | None = None, outputs: int | None = None) -> Linear:
        weight = self.take(f"{key}.weight", outputs, inputs)
        return Linear(weight.T, self.take(f"{key}.bias", len(weight)) if f"{key}.bias" in self.left else None)

    def scaling(self, key: str, width: int) -> Scaling | None:
        if f"{key}.mean" not in self.left:
            return None
        return Scaling(self.take(f"{key}.mean", 1, width)[0], self.take(f"{key}.scale", 1, width)[0])

    def activation(self, settings: dict[str, Any], key: str, width: int) -> Activation:
        activation = read_activation(settings.get("activation", "relu"))
        if activation.name != "PReLU":
            return activation
        slopes = self.take(f"{key}.weight", None)
        if len(slopes) not in (1, width):
            raise ValueError(f"{key} does not fit the layers round it")
        return Activation("PReLU", {"weight": slopes})


def _network(file: TorchFile) -> Network:
    settings = _model_settings(file.content)
    state = _State(file, file.content["state_dict"])
    task = _task(settings["predictor"])
    encoders = _encoders(settings["message_passing"], state)
    width = sum(encoder.finish.outputs for encoder in encoders)
    layers, activations = _feed_forward(settings["predictor"], state)
    tasks, odd = divmod(layers[-1].outputs, 2 if task == "mve" else 1)
    descriptors = layers[0].inputs - width
    if odd or descriptors < 0:
        raise ValueError("its predictor does not fit the layers round it")
    network = Network(
        encoders=encoders,
        aggregation=_aggregation(settings["agg"], state, encoders),
        batch_norm=_batch_norm(state, width) if "bn.weight" in state.left else None,
        descriptors=descriptors,
        descriptor_scaling=state.scaling("X_d_transform", descriptors),
        layers=layers,
        activations=activations,
        task=task,
        output_scaling=state.scaling("predictor.output_transform", tasks),
        output_columns=[name for name in file.content.get("output_columns") or [] if isinstance(name, str)],
    )
    if state.left:
        raise Unsupported(f"a model with an unknown layer, {min(state.left)[:80]!r}: {KEEP_CHEMPROP}")
    return network


def _model_settings(content: Any) -> dict[str, Any]:
    if isinstance(content, dict) and "args" in content:
        raise Unsupported(VERSION_1)
    settings = content.get("hyper_parameters") if isinstance(content, dict) else None
    if isinstance(settings, dict) and "atom_predictor" in settings:
        raise Unsupported(f"a model of atom or bond targets: {KEEP_CHEMPROP}")
    if not isinstance(settings, dict) or not {"message_passing", "agg", "predictor"} <= settings.keys():
        raise Unsupported("a PyTorch file, but not a whole chemprop 2 model: use a training run's best.pt")
    return settings


def _class_name(settings: dict[str, Any]) -> str:
    name = settings["cls"]
    if not isinstance(name, Name) or not name.module.startswith("chemprop.nn"):
        raise ValueError("a layer has no chemprop class")
    return name.name


def _task(settings: dict[str, Any]) -> str:
    name = _class_name(settings)
    if name not in _TASKS:
        raise Unsupported(
            f"a model of the task type {_OTHER_TASKS.get(name, name)}: {KEEP_CHEMPROP}, or train it again"
            " as regression, regression-mve or classification"
        )
    return _TASKS[name]


def _encoders(settings: dict[str, Any], state: _State) -> list[Encoder]:
    if _class_name(settings) != "MulticomponentMessagePassing":
        return [_encoder(settings, state, "message_passing")]
    blocks, shared = settings["blocks"], settings.get("shared")
    count = settings["n_components"] if shared else len(blocks)
    if not 1 <= count <= MAX_MOLECULES:
        raise ValueError(f"it takes no molecule, or more than {MAX_MOLECULES} in a row")
    encoders = [
        _encoder(blocks[0 if shared else i], state, f"message_passing.blocks.{i}") for i in range(count)
    ]
    if len({encoder.mode for encoder in encoders}) > 1:
        raise Unsupported(f"a model with a different featuriser for each molecule: {KEEP_CHEMPROP}")
    return encoders


def _encoder(settings: dict[str, Any], state: _State, key: str) -> Encoder:
    name, depth = _class_name(settings), settings["depth"]
    if name not in ("BondMessagePassing", "AtomMessagePassing"):
        raise Unsupported(f"a model with {name}: {KEEP_CHEMPROP}")
    if any(left.startswith((f"{key}.W_d.", f"{key}.graph_transform.")) for left in state.left):
        raise Unsupported(EXTRA_FEATURES)
    if type(depth) is not int or not 1 <= depth <= MAX_DEPTH:
        raise ValueError(f"its depth is not between 1 and {MAX_DEPTH}")
    atom_messages = name == "AtomMessagePassing"
    start = state.linear(f"{key}.W_i")
    width = start.outputs
    update = state.linear(f"{key}.W_h", None if atom_messages else width, width)
    finish = state.linear(f"{key}.W_o", start.inputs + width if atom_messages else None, width)
    atom_width = finish.inputs - width
    mode = _mode(atom_width, update.inputs - width if atom_messages else start.inputs - atom_width)
    activation = state.activation(settings, f"{key}.tau", width)
    return Encoder(
        mode, atom_messages, bool(settings["undirected"]), depth, activation, start, update, finish
    )


def _mode(atom_width: int, bond_width: int) -> str:
    for name, mode in MODES.items():
        if (mode.atom_width, mode.bond_width) == (atom_width, bond_width):
            return name
    raise Unsupported(REACTIONS if (atom_width, bond_width) in _REACTION_WIDTHS else EXTRA_FEATURES)


def _aggregation(settings: dict[str, Any], state: _State, encoders: list[Encoder]) -> Aggregation:
    name = _class_name(settings).removesuffix("Aggregation").lower()
    if name not in ("sum", "mean", "norm", "attentive") or settings.get("dim", 0) != 0:
        raise Unsupported(f"a model with {name} aggregation of an unknown kind: {KEEP_CHEMPROP}")
    if name != "attentive":
        return Aggregation(name, float(settings.get("norm", 100.0)) if name == "norm" else 1.0)
    if len({encoder.finish.outputs for encoder in encoders}) > 1:
        raise ValueError("its attention does not fit its encoders")
    return Aggregation(name, attention=state.linear("agg.W", encoders[0].finish.outputs, 1))


def _batch_norm(state: _State, width: int) -> BatchNorm:
    mean, variance, weight, bias = (
        state.take(f"bn.{part}", width) for part in ("running_mean", "running_var", "weight", "bias")
    )
    if variance.min() < 0:
        raise ValueError("its batch norm has a negative variance")
    return BatchNorm(Scaling(mean, np.sqrt(variance + np.float32(BATCH_NORM_EPSILON))), weight, bias)


def _feed_forward(settings: dict[str, Any], state: _State) -> tuple[list[Linear], list[Activation]]:
    layers, activations = [state.linear("predictor.ffn.0.0")], []
    while (key := f"predictor.ffn.{len(layers)}") + ".2.weight" in state.left:
        activations.append(state.activation(settings, f"{key}.0", layers[-1].outputs))
        layers.append(state.linear(f"{key}.2", layers[-1].outputs))
    return layers, activations
