"""Training of the MLSolvA models (Lim and Jung 2021)."""
