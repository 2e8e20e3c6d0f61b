"""The figures that the CSPR paper prints (Boobier, Hose, Blacker and Nguyen 2020)."""

# Table 2. Set -> figure -> MLR, PLS, ANN, SVM, GP, RF, ExtraTrees, Bagging.
TABLE_2 = {
    "water-wide": {
        "pearson_r2": (0.80, 0.80, 0.90, 0.89, 0.88, 0.90, 0.93, 0.90),
        "rmse": (1.15, 1.16, 0.84, 0.85, 0.89, 0.83, 0.71, 0.82),
        "percent_within_0.7": (50.5, 51.6, 58.9, 71.6, 68.4, 60.0, 66.3, 58.9),
        "percent_within_1.0": (65.2, 66.3, 78.9, 78.9, 74.7, 75.8, 84.2, 76.8),
    },
    "water-narrow": {
        "pearson_r2": (0.68, 0.68, 0.74, 0.76, 0.76, 0.72, 0.75, 0.72),
        "rmse": (0.82, 0.83, 0.74, 0.71, 0.71, 0.76, 0.73, 0.77),
        "percent_within_0.7": (61.7, 61.7, 68.7, 65.2, 73.0, 60.9, 66.1, 60.9),
        "percent_within_1.0": (80.0, 80.0, 84.3, 81.7, 81.7, 82.6, 80.9, 81.7),
    },
    "ethanol": {
        "pearson_r2": (0.29, 0.29, 0.49, 0.51, 0.51, 0.53, 0.50, 0.52),
        "rmse": (0.98, 0.99, 0.88, 0.81, 0.80, 0.79, 0.81, 0.80),
        "percent_within_0.7": (50.7, 51.4, 64.1, 64.1, 66.2, 64.8, 62.7, 65.5),
        "percent_within_1.0": (72.5, 71.8, 76.8, 78.9, 77.5, 82.4, 78.9, 79.6),
    },
    "benzene": {
        "pearson_r2": (0.64, 0.64, 0.67, 0.71, 0.70, 0.72, 0.75, 0.72),
        "rmse": (0.66, 0.66, 0.63, 0.58, 0.58, 0.57, 0.54, 0.57),
        "percent_within_0.7": (75.5, 74.5, 77.7, 76.6, 79.8, 76.6, 76.6, 75.5),
        "percent_within_1.0": (86.2, 85.1, 88.3, 89.4, 90.4, 90.4, 90.4, 89.4),
    },
    "acetone": {
        "pearson_r2": (0.36, 0.35, 0.42, 0.42, 0.42, 0.40, 0.40, 0.41),
        "rmse": (0.87, 0.87, 0.87, 0.83, 0.83, 0.84, 0.84, 0.83),
        "percent_within_0.7": (60.9, 62.0, 67.4, 72.8, 68.5, 62.0, 63.0, 62.0),
        "percent_within_1.0": (78.3, 80.4, 79.3, 81.5, 84.8, 80.4, 78.2, 80.4),
    },
}

# Table 2's brackets. Set -> % of the GP's predictions whose error bar reaches within 0.7 and within 1.0.
ERROR_BARS = {
    "water-wide": (91.6, 94.7),
    "water-narrow": (98.3, 98.3),
    "ethanol": (93.7, 95.1),
    "benzene": (98.9, 100.0),
    "acetone": (91.3, 93.5),
}

# Table 3. Set and method -> % within 0.7, its gain over DFT, % within 1.0, its gain.
TABLE_3 = {
    ("water-wide", "ann"): (68.4, 9.5, 84.2, 5.3),
    ("water-wide", "svm"): (72.6, 1.1, 83.2, 4.2),
    ("water-wide", "extratrees"): (69.5, 3.2, 84.2, 0.0),
    ("water-wide", "gp"): (70.5, 2.1, 82.1, 8.4),
    ("water-narrow", "ann"): (70.4, 1.7, 82.6, -1.7),
    ("water-narrow", "svm"): (68.7, 3.5, 85.2, 3.5),
    ("water-narrow", "extratrees"): (67.0, 0.9, 81.7, 0.9),
    ("water-narrow", "gp"): (73.9, 0.9, 81.7, 0.0),
}
