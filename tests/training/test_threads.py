from pathlib import Path

import scipy.linalg  # noqa: F401 (its BLAS is counted too)
from threadpoolctl import threadpool_info, threadpool_limits

import solvplug

TABLE = Path(__file__).parents[2] / "examples" / "made_up_log_s.csv"


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_training_from_python_uses_one_blas_thread_and_restores_the_callers(tmp_path):
    seen = set()
    with threadpool_limits(2, user_api="blas"):
        solvplug.train(TABLE, "joint", tmp_path / "tuned", progress=lambda *_: seen.update(blas_threads()))
        assert (seen, blas_threads()) == ({1}, {2})
