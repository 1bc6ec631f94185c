"""Judge classifiers: metrics, curves, cross-validation and confidence intervals, in plain NumPy.

Drawing and Keras load only when asked for: `from evalkit import plots`, `from evalkit.training import keras`.
"""

from evalkit import datasets
from evalkit.calibration import brier_score, log_loss
from evalkit.comparing.folds import compare_folds
from evalkit.comparing.holdout import compare
from evalkit.correction import corrected_share
from evalkit.curves import auc, average_precision, pr_curve, roc_auc, roc_curve
from evalkit.metrics import (
    accuracy,
    balanced_accuracy,
    cohen_kappa,
    confusion_matrix,
    counts,
    f1,
    fbeta,
    mcc,
    precision,
    recall,
    specificity,
)
from evalkit.reporting import report
from evalkit.splits import cross_validate, kfold, leave_one_out, stratified_kfold
from evalkit.uncertainty import bootstrap_interval, mcnemar, wilson_interval

__version__ = "1.0.0"

__all__ = [
    "accuracy",
    "auc",
    "average_precision",
    "balanced_accuracy",
    "bootstrap_interval",
    "brier_score",
    "cohen_kappa",
    "compare",
    "compare_folds",
    "confusion_matrix",
    "corrected_share",
    "counts",
    "cross_validate",
    "datasets",
    "f1",
    "fbeta",
    "kfold",
    "leave_one_out",
    "log_loss",
    "mcc",
    "mcnemar",
    "pr_curve",
    "precision",
    "recall",
    "report",
    "roc_auc",
    "roc_curve",
    "specificity",
    "stratified_kfold",
    "wilson_interval",
]
