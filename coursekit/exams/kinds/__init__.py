"""The kinds of task, in the order of the book."""

from coursekit.exams.kinds import (
    claims,
    classes,
    folds,
    leaks,
    learning,
    matrices,
    metrics,
    scores,
    uncertainty,
)
from coursekit.exams.tasks import Kind, Section

KINDS = (
    Kind(matrices.matrix_from_story, "Vom Text zur Matrix", Section("03-", "aufbau-der-matrix")),
    Kind(metrics.metrics_from_matrix, "Kennzahlen aus der Matrix", Section("04-", "recall")),
    Kind(metrics.transposed_matrix, "Eine Matrix aus fremder Quelle", Section("03-", "typische-lesefehler")),
    Kind(matrices.matrix_from_metrics, "Von den Kennzahlen zur Matrix", Section("04-", "precision")),
    Kind(metrics.precision_from_prevalence, "Precision und Prävalenz", Section("04-", "prävalenz")),
    Kind(classes.folded_matrix, "Eine Klasse gegen den Rest", Section("06-", "eine-klasse-gegen-den-rest")),
    Kind(classes.class_means, "Makro-Mittel und gewichtetes Mittel", Section("06-", "makro-mittel")),
    Kind(folds.fold_sizes, "Folds und Trainingsläufe", Section("08-", "fünf-folds-fünf-runden")),
    Kind(scores.roc_and_auc, "ROC-Punkte und AUC", Section("09-", "die-roc-kurve")),
    Kind(scores.cheapest_threshold, "Die billigste Schwelle", Section("10-", "fehler-haben-einen-preis")),
    Kind(scores.brier_score, "Der Brier-Score", Section("11-", "der-brier-score")),
    Kind(uncertainty.wilson_interval, "Das Wilson-Intervall", Section("12-", "das-wilson-intervall")),
    Kind(
        uncertainty.mcnemar_test,
        "Zwei Modelle vergleichen",
        Section("12-", "der-mcnemar-test"),
        uncertainty.private_mcnemar_test,
    ),
    Kind(leaks.find_the_leak, "Das Datenleck finden", Section("13-")),
    Kind(learning.learning_curve, "Eine Lernkurve lesen", Section("14-", "die-lernkurve")),
    Kind(metrics.rare_class, "Kennzahlen für seltene Klassen", Section("15-", "balanced-accuracy")),
    Kind(
        claims.lead_in_folds,
        "Ein Vorsprung in der Kreuzvalidierung",
        Section("18-", "folds-sind-nicht-unabhängig"),
    ),
    Kind(claims.corrected_share, "Einen Anteil korrigieren", Section("19-", "den-anteil-korrigieren")),
)
