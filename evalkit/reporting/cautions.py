"""Where the data cannot carry a claim, in plain words. Each rule looks at the findings alone."""

from collections.abc import Iterator

from evalkit import _undefined as undefined
from evalkit.reporting.estimate import is_defined
from evalkit.reporting.findings import Findings
from evalkit.reporting.sample import THRESHOLD
from evalkit.reporting.wording import Words

FEW = 30  # a share of fewer examples can be off by more than 17 points
MANY_GROUPS = 5
WHY_UNDEFINED = {
    "recall": (undefined.RECALL, "The recall is undefined: no example is actually positive"),
    "precision": (undefined.PRECISION, "The precision is undefined: no prediction is positive"),
    "specificity": (undefined.SPECIFICITY, "The specificity is undefined: all examples are positive"),
    "roc_auc": (
        "AUC und Average Precision sind nicht definiert: Alle Beispiele gehören zur selben Klasse",
        "AUC and average precision are undefined: all examples are of the same class",
    ),
}


def cautions(findings: Findings, say: Words) -> list[str]:
    return [*on_the_data(findings, say), *on_the_model(findings, say), *_weak_groups(findings, say)]


def on_the_data(findings: Findings, say: Words) -> Iterator[str]:
    """The cautions that hold for every model on these examples."""
    yield from (_small_classes if findings.positive is None else _few_examples)(findings, say)
    yield from _few_clusters(findings, say)


def on_the_model(findings: Findings, say: Words) -> Iterator[str]:
    """The cautions that depend on what the model says."""
    few = _ignored_classes if findings.positive is None else _few_alarms
    for rule in (_odd_scores, few, _undefined_metrics, _not_above_the_baseline, _poor_ranking):
        yield from rule(findings, say)


def _odd_scores(f: Findings, say: Words) -> Iterator[str]:
    if f.has_hard_scores:
        yield say(
            "Die Scores sind alle 0 oder 1, also wohl Vorhersagen. AUC und Average Precision brauchen "
            "abgestufte Werte, etwa aus predict_proba.",
            "The scores are all 0 or 1, so they are probably predictions. AUC and average precision need "
            "graded values, such as those of predict_proba.",
        )
    if f.positive is not None and f.score_range and (f.score_range[0] < 0 or f.score_range[1] > 1):
        threshold = say.number(THRESHOLD, 1)
        yield say(
            f"Die Scores sind keine Wahrscheinlichkeiten, die Schwelle {threshold} passt also vermutlich "
            "nicht. Übergeben Sie auch Ihre Vorhersagen.",
            f"The scores are not probabilities, so the threshold {threshold} is unlikely to fit. "
            "Pass your predictions too.",
        )


def _few_clusters(f: Findings, say: Words) -> Iterator[str]:
    if f.clusters is not None and f.clusters < FEW:
        yield say(
            f"Zu wenige Cluster (nur {f.clusters}): Die Intervalle sind nur grobe Näherungen.",
            f"Too few clusters (only {f.clusters}): the intervals are only rough approximations.",
        )


def _few_examples(f: Findings, say: Words) -> Iterator[str]:
    assert f.positive is not None
    positives, negatives = f.sizes[f.positive], f.sizes[1 - f.positive]
    if 0 < positives < FEW:
        yield say(
            f"Zu wenige positive Beispiele (nur {positives}): Der Recall und alles, was von ihm abhängt, "
            "ist nur grob bekannt. Nennen Sie die Werte nie ohne ihr Intervall.",
            f"Too few positive examples (only {positives}): the recall and all that depends on it is only "
            "roughly known. Never state the values without their intervals.",
        )
    if 0 < negatives < FEW:
        yield say(
            f"Zu wenige negative Beispiele (nur {negatives}): Die Spezifität ist nur grob bekannt.",
            f"Too few negative examples (only {negatives}): the specificity is only roughly known.",
        )


def _few_alarms(f: Findings, say: Words) -> Iterator[str]:
    flagged = f.matrix[:, f.positive].sum()
    if 0 < flagged < FEW:
        yield say(
            f"Zu wenige positive Vorhersagen (nur {flagged}): Die Precision ist nur grob bekannt.",
            f"Too few positive predictions (only {flagged}): the precision is only roughly known.",
        )


def _small_classes(f: Findings, say: Words) -> Iterator[str]:
    if small := [label for label, size in zip(f.labels, f.sizes, strict=True) if 0 < size < FEW]:
        yield say(
            f"Zu wenige Beispiele (unter {FEW}) in {_classes(small, say)}: Die Werte dort sind nur "
            "grob bekannt, zählen im Makro-Mittel aber voll mit.",
            f"Too few examples (under {FEW}) in {_classes(small, say)}: the values there are only roughly "
            "known, but count fully in the macro mean.",
        )
    if absent := [label for label, size in zip(f.labels, f.sizes, strict=True) if size == 0]:
        yield say(
            f"Aus {_classes(absent, say)} stammt kein Beispiel, obwohl Vorhersagen so lauten. Der Recall ist "
            "dort nicht definiert und zählt im Makro-Mittel als 0. Sind die Labels gleich geschrieben?",
            f"There are predictions in {_classes(absent, say)}, but no example. The recall is undefined "
            "there and counts as 0 in the macro mean. Are the labels spelt alike?",
        )


def _ignored_classes(f: Findings, say: Words) -> Iterator[str]:
    if ignored := [label for label, count in zip(f.labels, f.matrix.sum(axis=0), strict=True) if count == 0]:
        yield say(
            f"Das Modell ordnet {_classes(ignored, say)} kein Beispiel zu. Die Precision ist dort nicht "
            "definiert und zählt im Makro-Mittel als 0.",
            f"The model assigns no example to {_classes(ignored, say)}. The precision is undefined there and "
            "counts as 0 in the macro mean.",
        )


def _undefined_metrics(f: Findings, say: Words) -> Iterator[str]:
    for name, cause in WHY_UNDEFINED.items():
        if name in f.metrics and not is_defined(f.metrics[name]):
            yield f"{say(*cause)}."


def _not_above_the_baseline(f: Findings, say: Words) -> Iterator[str]:
    accuracy, mcc, baseline = f.metrics["accuracy"], f.metrics["mcc"], f.baseline["accuracy"]
    if (f.sizes > 0).sum() < 2:
        yield say(
            "Alle Beispiele gehören zur selben Klasse. Ob das Modell Klassen unterscheidet, bleibt offen.",
            "All examples are of the same class. Whether the model tells classes apart remains open.",
        )
    elif not is_defined(mcc):
        yield say(
            "Das Modell ist nicht besser als die Baseline: Es sagt immer dieselbe Klasse vorher.",
            "The model is no better than the baseline: it always predicts the same class.",
        )
    elif mcc.high < 0:
        yield say(
            "Das Modell ist nicht besser als die Baseline und sogar schlechter als Raten: Der MCC liegt "
            "unter 0. Prüfen Sie, ob die Klassen vertauscht sind.",
            "The model is no better than the baseline, and even worse than guessing: the MCC is below 0. "
            "Check whether the classes are swapped.",
        )
    elif mcc.low <= 0:
        yield say(
            "Das Modell ist womöglich nicht besser als die Baseline: Das Intervall des MCC enthält die 0. "
            "Ein solches Ergebnis kann auch durch Raten entstehen.",
            "The model may be no better than the baseline: the MCC's interval contains 0. "
            "Guessing can give such a result too.",
        )
    elif accuracy.low <= baseline:
        verdict = say("nicht", "is no") if accuracy.value <= baseline else say("womöglich nicht", "may be no")
        figure = say.figure("accuracy", baseline)
        yield say(
            f"Die Accuracy ist {verdict} besser als die der Baseline ({figure}). Laut MCC leistet das Modell "
            "trotzdem mehr als Raten. Ob es nützt, hängt von den Kosten der Fehler ab.",
            f"The accuracy {verdict} better than the baseline's ({figure}). By the MCC, the model still does "
            "more than guess. Whether it is useful depends on what the errors cost.",
        )


def _poor_ranking(f: Findings, say: Words) -> Iterator[str]:
    if (auc := f.metrics.get("roc_auc")) is None or not is_defined(auc):
        return
    if auc.high < 0.5:
        caution = say(
            "Die AUC liegt unter 0,5. Prüfen Sie, ob die Scores zur richtigen Klasse gehören.",
            "The AUC is below 0.5. Check whether the scores belong to the right class.",
        )
        if f.positive is not None:
            label, column = say.quoted(f.labels[f.positive]), f"predict_proba(x)[:, {f.positive}]"
            caution += say(f" Zu {label} gehört {column}.", f" Those of {label} are {column}.")
        yield caution
    elif auc.low <= 0.5:
        yield say(
            "Die Scores ordnen womöglich nicht besser als der Zufall: Das Intervall der AUC enthält 0,5.",
            "The scores may rank no better than chance: the AUC's interval contains 0.5.",
        )


def _weak_groups(f: Findings, say: Words) -> Iterator[str]:
    def is_small(group: Findings) -> bool:
        return len(group.labels) < len(f.labels) or group.sizes.min() < FEW

    if small := [name for name, group in f.groups.items() if is_small(group)]:
        yield say(
            f"Zu wenige Beispiele (unter {FEW} in einer Klasse) in {_groups(small, say)}: "
            "Unterschiede zu anderen Gruppen können Zufall sein.",
            f"Too few examples (under {FEW} in a class) in {_groups(small, say)}: "
            "differences from other groups may be chance.",
        )
    mccs = {name: group.metrics["mcc"] for name, group in f.groups.items() if name not in small}
    if failing := [name for name, mcc in mccs.items() if mcc.value <= 0]:
        yield say(
            f"In {_groups(failing, say)} ist das Modell nicht besser als die Baseline.",
            f"In {_groups(failing, say)}, the model is no better than the baseline.",
        )
    if guessing := [name for name, mcc in mccs.items() if mcc.low <= 0 < mcc.value]:
        yield say(
            f"In {_groups(guessing, say)} ist das Modell womöglich nicht besser als die Baseline.",
            f"In {_groups(guessing, say)}, the model may be no better than the baseline.",
        )
    if len(f.groups) >= MANY_GROUPS:
        yield say(
            f"Unter {say.number(len(f.groups))} Gruppen sieht die schlechteste schon durch Zufall schlecht "
            "aus. Prüfen Sie einen Verdacht an neuen Daten.",
            f"Among {say.number(len(f.groups))} groups, the worst looks bad by chance alone. "
            "Test a suspicion on new data.",
        )


def _classes(names: list[object], say: Words) -> str:
    noun = say("der Klasse", "class") if len(names) == 1 else say("den Klassen", "classes")
    return f"{noun} {say.listed(names)}"


def _groups(names: list[object], say: Words) -> str:
    noun = say("der Gruppe", "group") if len(names) == 1 else say("den Gruppen", "groups")
    return f"{noun} {say.listed(names)}"
