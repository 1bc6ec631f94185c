"""Hypothesis strategies for every kind of label that evalkit takes, in every kind of container."""

import numpy as np
import pandas as pd
from hypothesis import assume, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, max_examples=80, deadline=None, database=None)

# Each kind: the labels to draw from, and the NumPy and the pandas type that hold them.
KINDS = [
    ([0, 1, 2, 3, 4], np.int64, "Int64"),
    ([-128, -1, 0, 1, 127], np.int8, "Int8"),
    ([0, 1, 16, 200, 255], np.uint8, "UInt8"),
    ([-(2**63), -7, 1, 2**62 + 1, 2**63 - 1], np.int64, "Int64"),
    ([0, 1, 2**53, 2**53 + 1, 2**62], np.uint64, "UInt64"),
    ([False, True], bool, "boolean"),
    ([-1.0, 0.0, 1.0, 3.0, 1e6], np.float32, "Float64"),
    (["Spam", "ham", "Übung", "1", "kein Spam"], str, "string"),
]


def containers(numpy_type, pandas_type):
    return st.sampled_from(
        [
            list,
            tuple,
            lambda labels: np.array(labels, dtype=numpy_type),
            lambda labels: np.array(labels, dtype=numpy_type).reshape(-1, 1),
            lambda labels: np.array(labels, dtype=object),
            lambda labels: [[label] for label in labels],
            lambda labels: pd.Series(labels, index=range(len(labels), 0, -1)),
            lambda labels: pd.Series(labels, dtype=pandas_type),
            lambda labels: pd.Series(labels, dtype="category"),
            lambda labels: pd.DataFrame({"label": labels}),
        ]
    )


@st.composite
def label_pairs(draw, max_classes=5):
    """(classes, plain lists for scikit-learn, the same in any container). Some classes may never occur."""
    pool, *types = draw(st.sampled_from(KINDS))
    classes = draw(st.lists(st.sampled_from(pool), min_size=2, max_size=max_classes, unique=True))
    pairs = draw(st.lists(st.tuples(*[st.sampled_from(classes)] * 2), min_size=1, max_size=40))
    plain = [list(labels) for labels in zip(*pairs, strict=True)]
    actual, predicted = map(set, plain)
    # If each column has a class of its own, they may be refused as coded differently.
    assume(len(actual) == 1 or actual <= predicted or predicted <= actual)
    return classes, plain, [draw(containers(*types))(labels) for labels in plain]


@st.composite
def scored_labels(draw):
    """(labels in any container, the positive class, which examples have it, probabilities rich in ties)."""
    classes, (labels, _), (packed, _) = draw(label_pairs(max_classes=2))
    score = st.sampled_from([0.0, 0.25, 0.5, 1.0]) | st.floats(0, 1, width=32)
    scores = draw(st.lists(score, min_size=len(labels), max_size=len(labels)))
    scores = np.array(scores, dtype=draw(st.sampled_from([np.float32, np.float64])))
    return packed, classes[0], np.array([label == classes[0] for label in labels]), scores
