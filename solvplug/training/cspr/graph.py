"""A fitted regressor as one ONNX graph, in float64.

The graph is written from the weights: GPy has no converter, a Gaussian process loses its variance in
float32, and ONNX's own tree operator takes several times the space of the three arrays here.
"""

from pathlib import Path
from typing import Any

import numpy as np

from solvplug.errors import SolvplugError
from solvplug.models.base import Floats
from solvplug.training import onnx_export
from solvplug.training.cspr.graph_builder import GraphBuilder, Tensor
from solvplug.training.cspr.methods import FORESTS
from solvplug.training.cspr.regressor import Regressor
from solvplug.zoo.sessions import open_session

INPUT = "descriptors"
GATE_ROWS = 300


def export_regressor(regressor: Regressor, path: Path) -> float:
    """Write the graph, and give its largest difference from the regressor on known and new rows."""
    try:
        return _export(regressor, path, np.float32)
    except SolvplugError:  # on nearly linear data, a Gaussian process's variance needs every digit
        return _export(regressor, path, np.float64)


def _export(regressor: Regressor, path: Path, storage: type) -> float:
    onnx_export.save(_build(regressor, storage), path)
    known = regressor.training_table[:GATE_ROWS]
    noise = np.random.default_rng(0).normal(size=known.shape) * regressor.scaler.scale_ / 2
    table = np.concatenate([known, known + noise])
    expected = regressor.predict(table)
    exported = open_session(path).run(["log_s", "spread"], {INPUT: table})
    return onnx_export.require_agreement([expected.value, expected.spread], exported, tolerance=1e-4)


def _build(regressor: Regressor, storage: type) -> Any:
    op = GraphBuilder()
    scaled = op("Div", op("Sub", INPUT, regressor.scaler.mean_), regressor.scaler.scale_)
    values, spread = [], None
    for name, member in regressor.members.items():
        if name == "gp":
            mean, spread = _gaussian_process(op, member, scaled, storage)
            values.append(mean)
        elif name in FORESTS:
            values.append(_forest(op, member))
        else:
            values.append({"ann": _network, "svm": _support_vectors}.get(name, _linear)(op, member, scaled))
    value = _consensus(op, values, regressor.method)
    spread = spread or op("Expand", regressor.constant_spread, op("Shape", value))
    outputs = {
        "log_s": (value, "log10(mol/L)"),
        "spread": (spread, "the 90% interval is log_s ± spread × this graph's calibration factor"),
    }
    return op.finish(INPUT, regressor.descriptors, outputs)


def _consensus(op: GraphBuilder, values: list[Tensor], method: str) -> Tensor:
    total = op("Sum", *values)
    if method == "median":  # of four: the mean of the middle two
        return op("Div", op("Sub", total, op("Add", op("Min", *values), op("Max", *values))), 2.0)
    return op("Div", total, float(len(values)))


def _weighted_sum(op: GraphBuilder, table: Tensor, weights: Floats, bias: Any) -> Tensor:
    column = op("MatMul", table, weights.reshape(-1, 1))
    return op("Add", op("Squeeze", column, [1]), np.ravel(bias))


def _linear(op: GraphBuilder, model: Any, x: Tensor) -> Tensor:
    return _weighted_sum(op, x, model.coef_, model.predict(np.zeros((1, model.n_features_in_))))


def _network(op: GraphBuilder, network: Any, x: Tensor) -> Tensor:
    hidden = op("Relu", op("Add", op("MatMul", x, network.coefs_[0]), network.intercepts_[0]))
    return _weighted_sum(op, hidden, network.coefs_[1], network.intercepts_[1])


def _rbf(op: GraphBuilder, x: Tensor, centres: Floats, scale: Any) -> Tensor:
    """[rows, centres]: exp(-|(x - centre) × scale|²)."""
    x, centres = op("Mul", x, scale), centres * scale
    lengths = op("Add", op("ReduceSum", op("Mul", x, x), [1]), (centres**2).sum(axis=1))
    return op("Exp", op("Sub", op("MatMul", x, 2 * centres.T), lengths))


def _support_vectors(op: GraphBuilder, machine: Any, x: Tensor) -> Tensor:
    # With no support vectors the model is its intercept, and an empty tensor would not load.
    centres = np.vstack([machine.support_vectors_, np.zeros(machine.n_features_in_)])
    kernel = _rbf(op, x, centres, np.sqrt(machine.gamma))
    return _weighted_sum(op, kernel, np.append(machine.dual_coef_, 0.0), machine.intercept_)


def _gaussian_process(op: GraphBuilder, model: Any, x: Tensor, storage: type) -> tuple[Tensor, Tensor]:
    """The mean, and the standard deviation of a new measurement."""
    process = model.process
    signal, noise = float(process.kern.variance[0]), float(process.likelihood.variance[0])
    kernel = _rbf(op, x, np.asarray(process.X), np.sqrt(0.5) / np.asarray(process.kern.lengthscale))
    mean = _weighted_sum(op, kernel, signal * np.asarray(process.posterior.woodbury_vector), model.offset)
    whitening = signal * np.linalg.inv(process.posterior.woodbury_chol)
    projected = op("Gemm", kernel, _lower_triangle(op, whitening.astype(storage)), transB=1)
    explained = op("ReduceSum", op("Mul", projected, projected), [1], keepdims=0)
    return mean, op("Sqrt", op("Max", op("Sub", signal + noise, explained), noise))


def _lower_triangle(op: GraphBuilder, matrix: Floats) -> Tensor:
    """In float64, from a file that holds only the triangle. onnxruntime unpacks it once, on loading."""
    steps = np.arange(len(matrix), dtype=np.int64)
    positions = op("Add", np.cumsum(steps)[:, None], steps)
    packed = op.cast(matrix[np.tril_indices_from(matrix)], np.float64)
    return op("Trilu", op("Gather", packed, positions), upper=0)


def _forest(op: GraphBuilder, forest: Any) -> Tensor:
    """Walk all trees at once, a level at a time. A row that has reached a leaf stays there."""
    trees = [estimator.tree_ for estimator in forest.estimators_]
    columns = getattr(forest, "estimators_features_", [np.arange(forest.n_features_in_)] * len(trees))
    arrays = zip(*map(_tree_arrays, trees, columns), strict=True)
    column_of, number_of, right_step_of = (np.concatenate(parts) for parts in arrays)
    column, right_step = (
        op.cast(indices.astype(np.min_scalar_type(indices.max())), np.int64)
        for indices in (column_of, right_step_of)
    )
    number, left_step = op.constant(number_of), op("Min", right_step, np.int64(1))
    x = op.cast(INPUT, np.float32)  # as scikit-learn does
    roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]], dtype=np.int64)
    node = op("Expand", roots, op("Concat", op("Shape", x, end=1), [len(trees)], axis=0))
    for _ in range(max(tree.max_depth for tree in trees)):
        tested = op("GatherElements", x, op("Gather", column, node), axis=1)
        goes_left = op("LessOrEqual", tested, op("Gather", number, node))
        step = op("Where", goes_left, op("Gather", left_step, node), op("Gather", right_step, node))
        node = op("Add", node, step)
    return op("ReduceMean", op.cast(op("Gather", number, node), np.float64), axes=[1], keepdims=0)


def _tree_arrays(tree: Any, columns: Any) -> tuple[Any, Any, Any]:
    """Per node: the column tested, the threshold or a leaf's value, and the distance to the right child.

    Nodes are in depth-first order, so the left child is the next one.
    """
    leaf = tree.children_right < 0
    # Rounded down, a threshold splits float32 values exactly as it did in float64.
    rounded = tree.threshold.astype(np.float32)
    threshold = np.where(rounded > tree.threshold, np.nextafter(rounded, np.float32(-np.inf)), rounded)
    return (
        columns[np.where(leaf, 0, tree.feature)],
        np.where(leaf, tree.value.ravel().astype(np.float32), threshold),
        np.where(leaf, 0, tree.children_right - np.arange(tree.node_count)),
    )
