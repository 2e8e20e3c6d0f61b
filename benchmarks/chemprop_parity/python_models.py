"""Runs in chemprop's environment, and makes the models that its command line cannot. They are not trained."""

from pathlib import Path

import torch
from chemprop import models, nn
from chemprop.models.utils import save_model
from chemprop.nn.utils import Activation


def save(kind, aggregation, activation):
    torch.manual_seed(0)
    encoder = nn.BondMessagePassing(d_h=8, activation=activation)
    model = models.MPNN(encoder, aggregation, nn.RegressionFFN(1, 8, 8, activation=activation))
    with torch.no_grad():
        for weights in model.parameters():
            weights *= 3  # so that the predictions differ much between molecules
    Path(kind, "model_0").mkdir(parents=True, exist_ok=True)
    save_model(Path(kind, "model_0", "best.pt"), model, ["y"])


torch.manual_seed(1)
save("attentive", nn.AttentiveAggregation(output_size=8), "leakyrelu")
save("word-enum", nn.MeanAggregation(), Activation.TANH)
for word in ("relu", "leakyrelu", "prelu", "tanh", "elu", "selu"):
    save(f"word-{word}", nn.MeanAggregation(), word)
