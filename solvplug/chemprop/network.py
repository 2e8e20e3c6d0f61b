"""What a chemprop file describes: its layers, with their weights."""

from dataclasses import dataclass
from typing import Any

from solvplug.chemprop.torchfile import Weights


@dataclass(frozen=True)
class Linear:
    weight: Weights  # [inputs, outputs]
    bias: Weights | None  # [outputs]

    @property
    def inputs(self) -> int:
        return self.weight.shape[0]

    @property
    def outputs(self) -> int:
        return self.weight.shape[1]


@dataclass(frozen=True)
class Scaling:
    """Standardised values are (values - mean) / scale."""

    mean: Weights
    scale: Weights


@dataclass(frozen=True)
class Activation:
    name: str  # of its class in torch.nn
    settings: dict[str, Any]  # its attributes there; for PReLU, `weight` holds the slopes


@dataclass(frozen=True)
class Encoder:
    """The message passing for one molecule of a row."""

    mode: str  # of the featuriser
    atom_messages: bool
    undirected: bool
    depth: int
    activation: Activation
    start: Linear
    update: Linear
    finish: Linear


@dataclass(frozen=True)
class Aggregation:
    name: str  # sum, mean, norm or attentive
    norm: float = 1.0
    attention: Linear | None = None


@dataclass(frozen=True)
class BatchNorm:
    seen: Scaling
    weight: Weights
    bias: Weights


@dataclass(frozen=True)
class Network:
    encoders: list[Encoder]
    aggregation: Aggregation
    batch_norm: BatchNorm | None
    descriptors: int  # how many follow the molecules' vectors
    descriptor_scaling: Scaling | None
    layers: list[Linear]
    activations: list[Activation]  # one before each layer but the first
    task: str  # regression, mve or classification
    output_scaling: Scaling | None
    output_columns: list[str]  # empty in a .ckpt

    @property
    def tasks(self) -> int:
        return self.layers[-1].outputs // (2 if self.task == "mve" else 1)


class Unsupported(Exception):
    """A kind of model that is not converted. The text completes "the file is ..."."""
