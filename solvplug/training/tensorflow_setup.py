"""A quiet, seeded TensorFlow on a bounded number of threads."""

import logging
import os
from contextlib import suppress
from typing import Any

from solvplug.errors import require_extra


def start_tensorflow(seed: int, threads: int = 1) -> Any:
    """Import TensorFlow and seed it, with Python and NumPy. Call it before building each model."""
    require_extra("train", "tensorflow", "tf2onnx")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # its sums depend on the processor
    import tensorflow as tf

    for name in ("tensorflow", "tf2onnx"):
        logging.getLogger(name).setLevel(logging.ERROR)
    with suppress(RuntimeError):  # the thread pools are fixed once TensorFlow has run anything
        tf.config.threading.set_intra_op_parallelism_threads(threads)
        tf.config.threading.set_inter_op_parallelism_threads(1)
    tf.keras.utils.set_random_seed(seed)
    tf.config.experimental.enable_op_determinism()
    return tf
