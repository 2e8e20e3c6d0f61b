"""PyTorch's activation functions, as they act at prediction time, in ONNX operators."""

import math
from collections.abc import Callable
from inspect import signature
from typing import Any

from solvplug.chemprop.builder import Builder, Tensor
from solvplug.chemprop.network import Activation, Unsupported
from solvplug.chemprop.pickles import Call

# chemprop's Python interface also takes these words, which stand for its own settings.
_WORDS = {
    "relu": Activation("ReLU", {}),
    "leakyrelu": Activation("LeakyReLU", {"negative_slope": 0.1}),
    "prelu": Activation("PReLU", {}),
    "tanh": Activation("Tanh", {}),
    "elu": Activation("ELU", {"alpha": 1.0}),
    "selu": Activation("SELU", {}),
}


def _gelu(g: Builder, x: Tensor, approximate: str) -> Tensor:
    if approximate == "tanh":
        inner = g("Add", x, g("Mul", g("Mul", x, g("Mul", x, x)), 0.044715))
        curve = g("Tanh", g("Mul", inner, math.sqrt(2 / math.pi)))
    else:
        curve = g("Erf", g("Mul", x, math.sqrt(0.5)))
    return g("Mul", g("Mul", x, 0.5), g("Add", curve, 1.0))


def _softplus(g: Builder, x: Tensor, beta: float, threshold: float) -> Tensor:
    scaled = g("Mul", x, beta)
    return g("Where", g("Greater", scaled, threshold), x, g("Div", g("Softplus", scaled), beta))


# The parameters after the first two are attributes of the class in torch.nn.
FORMULAS: dict[str, Callable[..., Tensor]] = {
    "CELU": lambda g, x, alpha: g("Celu", x, alpha=alpha),
    "ELU": lambda g, x, alpha: g("Elu", x, alpha=alpha),
    "GELU": _gelu,
    "Hardshrink": lambda g, x, lambd: g("Shrink", x, lambd=lambd),
    "Hardsigmoid": lambda g, x: g("HardSigmoid", x, alpha=1 / 6),
    "Hardswish": lambda g, x: g("Mul", x, g("HardSigmoid", x, alpha=1 / 6)),
    "Hardtanh": lambda g, x, min_val, max_val: g("Clip", x, min_val, max_val),
    "LeakyReLU": lambda g, x, negative_slope: g("LeakyRelu", x, alpha=negative_slope),
    "LogSigmoid": lambda g, x: g("Neg", g("Softplus", g("Neg", x))),
    "LogSoftmax": lambda g, x: g("LogSoftmax", x),
    "Mish": lambda g, x: g("Mul", x, g("Tanh", g("Softplus", x))),
    "PReLU": lambda g, x, weight: g("PRelu", x, weight),
    "RReLU": lambda g, x, lower, upper: g("LeakyRelu", x, alpha=(lower + upper) / 2),
    "ReLU": lambda g, x: g("Relu", x),
    "ReLU6": lambda g, x: g("Clip", x, 0.0, 6.0),
    "SELU": lambda g, x: g("Selu", x),
    "SiLU": lambda g, x: g("Mul", x, g("Sigmoid", x)),
    "Sigmoid": lambda g, x: g("Sigmoid", x),
    "Softmax": lambda g, x: g("Softmax", x),
    "Softmin": lambda g, x: g("Softmax", g("Neg", x)),
    "Softplus": _softplus,
    "Softshrink": lambda g, x, lambd: g("Shrink", x, lambd=lambd, bias=lambd),
    "Softsign": lambda g, x: g("Softsign", x),
    "Tanh": lambda g, x: g("Tanh", x),
    "Tanhshrink": lambda g, x: g("Sub", x, g("Tanh", x)),
    "Threshold": lambda g, x, threshold, value: g("Where", g("Greater", x, threshold), x, value),
}


def read_activation(value: Any) -> Activation:
    """From a word, a member of chemprop's enumeration, or a pickled PyTorch module."""
    if isinstance(value, Call) and value.of.name in ("Activation", "getattr"):
        value = value.arguments[-1]
    if isinstance(value, str) and value.lower() in _WORDS:
        return _WORDS[value.lower()]
    name = value.of.name if isinstance(value, Call) else str.lower(value)
    from_torch = isinstance(value, Call) and value.of.module == "torch.nn.modules.activation"
    # A softmax over any other dimension would mix the molecules of a batch.
    if not from_torch or name not in FORMULAS or value.state.get("dim") not in (None, 1, -1):
        raise Unsupported(f"a model with the activation {name[:80]!r} in a form that only chemprop can run")
    settings: dict[str, Any] = {"inplace": value.state.get("inplace") is True}
    for parameter in _parameters(name):
        if parameter == "approximate":
            settings[parameter] = "tanh" if value.state.get(parameter) == "tanh" else "none"
        elif parameter != "weight":
            settings[parameter] = float(value.state[parameter])
    return Activation(name, settings)


def activate(g: Builder, x: Tensor, activation: Activation) -> Tensor:
    settings = [activation.settings[parameter] for parameter in _parameters(activation.name)]
    return FORMULAS[activation.name](g, x, *settings)


def _parameters(name: str) -> list[str]:
    return list(signature(FORMULAS[name]).parameters)[2:]
