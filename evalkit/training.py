"""Keras, set up so that a notebook prints the same on every run: `from evalkit.training import keras`.

Seed it with `keras.utils.set_random_seed(0)` before building a model.
"""

import logging
import os
from importlib.util import find_spec

# TensorFlow reads these once, while it is being imported.
os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"  # oneDNN's rounding depends on the processor
os.environ["CUDA_VISIBLE_DEVICES"] = "-1"
# The course's networks are so small that threads cost more than they bring.
os.environ.setdefault("TF_NUM_INTEROP_THREADS", "1")
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")

if not (find_spec("tensorflow") and find_spec("keras")):
    raise ModuleNotFoundError(
        "Zum Trainieren brauchen Sie TensorFlow und Keras. Unter „Erste Schritte“ steht, wie Sie beide "
        "installieren. Lesen können Sie das Kapitel auch so: Alle Ausgaben stehen schon darin.",
        name="tensorflow",
    )

import keras
import tensorflow as tf

__all__ = ["keras"]

tf.get_logger().setLevel(logging.ERROR)  # or a fresh model per fold draws a warning about retracing
tf.config.experimental.enable_op_determinism()
