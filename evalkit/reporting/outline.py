"""What a report says, and in which order."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from evalkit.reporting.blocks import Block, Caution, Paragraph, Table
from evalkit.reporting.cautions import cautions
from evalkit.reporting.findings import Findings, Metrics, largest_class
from evalkit.reporting.sample import THRESHOLD
from evalkit.reporting.wording import NO_VALUE, Words

MAX_CLASSES_IN_MATRIX = 20
TOP_CONFUSIONS = 10


def outline(f: Findings, say: Words) -> Iterator[Block]:
    yield Paragraph(" ".join(introduction(say("Bericht über", "Report on"), f, say)))
    yield from flagged(cautions(f, say), say)
    yield _metrics(f, say)
    yield Paragraph(" ".join([*_baseline(f, say), *scope(f, say)]))
    yield _matrix(f, say) if len(f.labels) <= MAX_CLASSES_IN_MATRIX else _top_confusions(f, say)
    if f.classes:
        rows = [(label, say.number(n), f.classes[label]) for label, n in zip(f.labels, f.sizes, strict=True)]
        yield _breakdown(say("Klasse", "Class"), rows, ["recall", "precision", "f1"], say)
    if f.groups:
        rows = [(name, _size_of_group(group, say), group.metrics) for name, group in f.groups.items()]
        last = "f1" if f.positive is None else "specificity"
        yield _breakdown(say("Gruppe", "Group"), rows, ["accuracy", "recall", "precision", last], say)
    yield Paragraph(f"{say('Verfahren', 'Methods')}: {methods(f, say)}.")


def flagged(texts: Iterable[str], say: Words) -> Iterator[Caution]:
    return (Caution(say("Achtung", "Caution"), text) for text in texts)


def introduction(opening: str, f: Findings, say: Words) -> Iterator[str]:
    n = f.sizes.sum()
    opening = f"{opening} {say.examples(n)}"
    if f.clusters is not None:
        clusters = say.counted(f.clusters, say("Cluster", "cluster"), say("Clustern", "clusters"))
        opening += f" {say('aus', 'from')} {clusters}"
    if f.positive is None:
        yield f"{opening} in {say.counted(len(f.labels), say('Klasse', 'class'), say('Klassen', 'classes'))}."
        if f.score_range:
            yield say(
                "Vorhergesagt ist die Klasse mit dem höchsten Score.",
                "The class with the highest score is predicted.",
            )
        return
    count, share = say.number(f.sizes[f.positive]), say.percent(f.sizes[f.positive] / n)
    if f.clusters is None:
        yield say(
            f"{opening}, davon {count} positiv ({share}).", f"{opening}, {count} of them positive ({share})."
        )
    else:  # "of them" could mean the clusters
        yield f"{opening}. {say('Positive Beispiele', 'Positive examples')}: {count} ({share})."
    yield f"{say('Die positive Klasse ist', 'The positive class is')} {say.quoted(f.labels[f.positive])}."
    if f.score_range:
        threshold = say.number(THRESHOLD, 1)
        yield say(
            f"Als positiv vorhergesagt gilt ein Score ab {threshold}. Für eine andere Schwelle übergeben Sie "
            "neben den Scores die Vorhersagen.",
            f"A score of {threshold} or more counts as a positive prediction. For another threshold, pass "
            "the predictions beside the scores.",
        )


def scope(f: Findings, say: Words) -> Iterator[str]:
    """What the values are, and for which data the intervals hold."""
    if f.positive is None:
        yield say(
            "Außer Accuracy und MCC sind die Werte Makro-Mittel über die Klassen.",
            "Except for accuracy and MCC, the values are macro means over the classes.",
        )
    units = say("Beispiele", "examples") if f.clusters is None else say("Cluster", "clusters")
    yield say(
        f"Die Intervalle erfassen nur den Zufall der Testmenge. Sie gelten für unabhängige {units}, "
        "an denen nichts trainiert oder ausgewählt wurde.",
        f"The intervals cover only the randomness of the test set. They hold for independent {units} "
        "on which nothing was trained or chosen.",
    )


def methods(f: Findings, say: Words) -> str:
    """The intervals by the names under which one can cite them."""
    drawn = "MCC" if f.positive is not None else say("MCC und Makro-Mittel", "MCC and macro means")
    parts = [
        say(
            "Anteile und F1-Wert nach Wilson (1927), bei kleinen Anzahlen verbreitert",
            "shares and F1 score after Wilson (1927), widened for small counts",
        ),
        say(
            f"{drawn} mit dem Bayes-Bootstrap (Rubin 1981) samt Pseudobeobachtungen",
            f"{drawn} by the Bayesian bootstrap (Rubin 1981) with pseudo-observations",
        ),
    ]
    if "roc_auc" in f.metrics:
        parts += [
            say(
                "AUC nach Newcombe (2006), angepasst an die Varianz nach DeLong et al. (1988)",
                "AUC after Newcombe (2006), scaled to the variance of DeLong et al. (1988)",
            ),
            say(
                "Average Precision als angepasstes Wilson-Intervall (vgl. Boyd et al. 2013)",
                "average precision as an adjusted Wilson interval (cf. Boyd et al. 2013)",
            ),
        ]
    if f.clusters is not None:
        parts.append(
            say(
                "Cluster über den effektiven Stichprobenumfang (Kish 1965; Korn und Graubard 1998), den "
                "evalkit vorsichtiger ansetzt, wenn nur wenige Cluster Fehler enthalten",
                "clusters by the effective sample size (Kish 1965; Korn and Graubard 1998), which "
                "evalkit sets more cautiously if only a few clusters hold errors",
            )
        )
    return "; ".join(parts)


def stacked_cells(name: str, columns: list[Metrics], say: Words) -> list[str]:
    """One metric of several classes, groups or models, with equally many digits: value above interval."""
    extra = max(say.extra_digits(name, metrics[name]) for metrics in columns if name in metrics)
    texts = [say.written(name, metrics[name], extra) if name in metrics else None for metrics in columns]
    return [f"{text.value}\n{text.short_interval}".strip() if text else NO_VALUE for text in texts]


def stacked_caption(unit: str, say: Words) -> str:
    return say(
        f"Je {unit} (unter jedem Wert sein 95-%-Intervall)",
        f"By {unit.lower()} (below each value, its 95% interval)",
    )


def _metrics(f: Findings, say: Words) -> Table:
    rows = []
    for name, estimate in f.metrics.items():
        extra = say.extra_digits(name, estimate)
        text, trivial = say.written(name, estimate, extra), f.baseline_or_nan(name)
        baseline = NO_VALUE if np.isnan(trivial) else say.figure(name, trivial, extra)
        rows.append([say.title(name), text.value, text.interval, baseline])
    head = [say("Kennzahl", "Metric"), say("Wert", "Value"), say.interval, "Baseline"]
    return Table(say("Kennzahlen", "Metrics"), head, rows)


def _baseline(f: Findings, say: Words) -> Iterator[str]:
    largest = largest_class(f.sizes, f.positive)
    yield say(
        f"Die Baseline sagt immer {say.quoted(f.labels[largest])} vorher, die häufigste Klasse.",
        f"The baseline always predicts {say.quoted(f.labels[largest])}, the commonest class.",
    )
    if f.positive is not None and largest != f.positive and f.sizes[f.positive]:
        prevalence, label = f.sizes[f.positive] / f.sizes.sum(), say.quoted(f.labels[f.positive])
        precision, f1 = say.percent(prevalence), say.figure("f1", 2 * prevalence / (1 + prevalence))
        yield say(
            f"Wer stattdessen immer {label} sagt, erreicht eine Precision von {precision} und einen "
            f"F1-Wert von {f1}.",
            f"Always saying {label} instead gives a precision of {precision} and an F1 score of {f1}.",
        )


def _matrix(f: Findings, say: Words) -> Table:
    def cell(row: int, column: int) -> str:
        outcome = f" {'T' if row == column else 'F'}{'P' if column == f.positive else 'N'}"
        return say.number(f.matrix[row, column]) + ("" if f.positive is None else outcome)

    names = [say.plain(label) for label in f.labels]
    rows = [[name, *(cell(row, column) for column in range(len(names)))] for row, name in enumerate(names)]
    caption = say(
        "Konfusionsmatrix (Zeilen: tatsächlich, Spalten: vorhergesagt)",
        "Confusion matrix (rows: actual, columns: predicted)",
    )
    return Table(caption, [say("Klasse", "Class"), *names], rows)


def _top_confusions(f: Findings, say: Words) -> Table:
    actual, predicted = np.nonzero(f.matrix)
    wrong = actual != predicted
    actual, predicted = actual[wrong], predicted[wrong]
    top = np.argsort(-f.matrix[actual, predicted], kind="stable")[:TOP_CONFUSIONS]
    rows = [
        [say.plain(f.labels[row]), say.plain(f.labels[column]), say.number(f.matrix[row, column])]
        for row, column in zip(actual[top], predicted[top], strict=True)
    ]
    caption = say(
        "Häufigste Verwechslungen (die ganze Konfusionsmatrix steht in .matrix)",
        "Commonest confusions (the whole confusion matrix is in .matrix)",
    )
    head = [say("Tatsächlich", "Actual"), say("Vorhergesagt", "Predicted"), say("Beispiele", "Examples")]
    return Table(caption, head, rows)


def _size_of_group(group: Findings, say: Words) -> str:
    size = say.number(group.sizes.sum())
    if group.positive is None:
        return size
    return f"{size}\n{say.number(group.sizes[group.positive])} {say('positiv', 'positive')}"


def _breakdown(unit: str, rows: list[tuple[Any, str, Metrics]], names: list[str], say: Words) -> Table:
    names = [name for name in [*names, "roc_auc"] if name in rows[0][2]]
    columns = [stacked_cells(name, [metrics for *_, metrics in rows], say) for name in names]
    return Table(
        stacked_caption(unit, say),
        [unit, say("Beispiele", "Examples"), *map(say.title, names)],
        [[say.plain(label), size, *cells] for (label, size, _), *cells in zip(rows, *columns, strict=True)],
    )
