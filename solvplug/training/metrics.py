"""How far predictions are from measurements."""

import numpy as np

from solvplug.models.base import Floats

HEADINGS = {
    "rows": "Rows",
    "mae": "MAE",
    "rmse": "RMSE",
    "r2": "R²",
    "pearson_r2": "Pearson r²",
    "percent_within_0.7": "% within 0.7",
    "percent_within_1.0": "% within 1.0",
    "percent_in_interval": "% in the 90% interval",
}


def score(
    measured: Floats, predicted: Floats, low: Floats | None = None, high: Floats | None = None
) -> dict[str, float]:
    """The figures in `HEADINGS`, over rows, rounded and ready for JSON. Undefined ones are left out.

    `r2` is the coefficient of determination; the CSPR paper's R² is `pearson_r2`.
    """
    error = np.abs(predicted - measured)
    if not np.isfinite(error).all():
        raise ValueError("rows with no number must be taken out before scoring")
    figures = {"mae": error.mean(), "rmse": np.sqrt(np.mean(error**2))}
    if np.ptp(measured) > 0:
        figures["r2"] = 1 - np.mean(error**2) / measured.var()
        if np.ptp(predicted) > 0:
            figures["pearson_r2"] = np.corrcoef(measured, predicted)[0, 1] ** 2
    shares = {"percent_within_0.7": error <= 0.7, "percent_within_1.0": error <= 1.0}
    if low is not None and high is not None and np.isfinite(high - low).all():
        shares["percent_in_interval"] = (low <= measured) & (measured <= high)
    return {
        "rows": len(error),
        **{name: round(float(value), 3) for name, value in figures.items()},
        **{name: round(100 * float(hits.mean()), 1) for name, hits in shares.items()},
    }
