"""Where the data cannot carry a claim, in plain German. Each rule looks at the findings alone."""

from collections.abc import Iterator

from evalkit import _undefined as undefined
from evalkit.german import number
from evalkit.reporting.estimate import is_defined
from evalkit.reporting.findings import Findings
from evalkit.reporting.sample import THRESHOLD
from evalkit.reporting.wording import figure, listed

FEW = 30  # a share of fewer examples can be off by more than 17 points
MANY_GROUPS = 5
WHY_UNDEFINED = {
    "recall": undefined.RECALL,
    "precision": undefined.PRECISION,
    "specificity": undefined.SPECIFICITY,
    "roc_auc": "AUC und Average Precision sind nicht definiert: Alle Beispiele gehören zur selben Klasse",
}


def cautions(findings: Findings) -> list[str]:
    few = _small_classes if findings.positive is None else _few_examples
    rules = (_odd_scores, few, _undefined_metrics, _not_above_the_baseline, _poor_ranking, _weak_groups)
    return [caution for rule in rules for caution in rule(findings)]


def _odd_scores(f: Findings) -> Iterator[str]:
    if f.has_hard_scores:
        yield (
            "Die Scores sind alle 0 oder 1, also wohl Vorhersagen. AUC und Average Precision brauchen "
            "abgestufte Werte, etwa aus predict_proba."
        )
    if f.positive is not None and f.score_range and (f.score_range[0] < 0 or f.score_range[1] > 1):
        yield (
            f"Die Scores sind keine Wahrscheinlichkeiten, die Schwelle {number(THRESHOLD, 1)} passt also "
            "vermutlich nicht. Übergeben Sie Ihre Vorhersagen als y_pred."
        )


def _few_examples(f: Findings) -> Iterator[str]:
    assert f.positive is not None
    positives, negatives = f.sizes[f.positive], f.sizes[1 - f.positive]
    flagged = f.matrix[:, f.positive].sum()
    if 0 < positives < FEW:
        yield (
            f"Zu wenige positive Beispiele (nur {positives}): Der Recall und alles, was von ihm abhängt, "
            "ist nur grob bekannt. Nennen Sie die Werte nie ohne ihr Intervall."
        )
    if 0 < negatives < FEW:
        yield f"Zu wenige negative Beispiele (nur {negatives}): Die Spezifität ist nur grob bekannt."
    if 0 < flagged < FEW:
        yield f"Zu wenige positive Vorhersagen (nur {flagged}): Die Precision ist nur grob bekannt."


def _small_classes(f: Findings) -> Iterator[str]:
    totals = list(zip(f.labels, f.sizes, f.matrix.sum(axis=0), strict=True))
    if small := [label for label, size, _ in totals if 0 < size < FEW]:
        yield (
            f"Zu wenige Beispiele (unter {FEW}) in {_named('Klasse', small)}: Die Werte dort sind nur "
            "grob bekannt, zählen im Makro-Mittel aber voll mit."
        )
    if absent := [label for label, size, _ in totals if size == 0]:
        yield (
            f"In {_named('Klasse', absent)} gibt es Vorhersagen, aber kein Beispiel. Der Recall ist dort "
            "nicht definiert und zählt im Makro-Mittel als 0. Sind die Labels gleich geschrieben?"
        )
    if ignored := [label for label, _, predicted in totals if predicted == 0]:
        yield (
            f"Keine Vorhersage liegt in {_named('Klasse', ignored)}. Die Precision ist dort nicht "
            "definiert und zählt im Makro-Mittel als 0."
        )


def _undefined_metrics(f: Findings) -> Iterator[str]:
    for name, cause in WHY_UNDEFINED.items():
        if name in f.metrics and not is_defined(f.metrics[name]):
            yield f"{cause}."


def _not_above_the_baseline(f: Findings) -> Iterator[str]:
    accuracy, mcc, baseline = f.metrics["accuracy"], f.metrics["mcc"], f.baseline["accuracy"]
    if (f.sizes > 0).sum() < 2:
        yield "Alle Beispiele gehören zur selben Klasse. Ob das Modell Klassen unterscheidet, bleibt offen."
    elif not is_defined(mcc):
        yield "Das Modell ist nicht besser als die Baseline: Es sagt immer dieselbe Klasse vorher."
    elif mcc.high < 0:
        yield (
            "Das Modell ist nicht besser als die Baseline und sogar schlechter als Raten: Der MCC liegt "
            "unter 0. Prüfen Sie, ob die Klassen vertauscht sind."
        )
    elif mcc.low <= 0:
        yield (
            "Das Modell ist womöglich nicht besser als die Baseline: Das Intervall des MCC enthält die 0. "
            "Ein solches Ergebnis kann auch durch Raten entstehen."
        )
    elif accuracy.low <= baseline:
        verdict = "nicht" if accuracy.value <= baseline else "womöglich nicht"
        yield (
            f"Die Accuracy ist {verdict} besser als die der Baseline ({figure('accuracy', baseline)}). "
            "Laut MCC leistet das Modell trotzdem mehr als Raten. Ob es nützt, hängt von den Kosten der "
            "Fehler ab."
        )


def _poor_ranking(f: Findings) -> Iterator[str]:
    if (auc := f.metrics.get("roc_auc")) is None or not is_defined(auc):
        return
    if auc.high < 0.5:
        yield "Die AUC liegt unter 0,5. Prüfen Sie, ob die Scores zur richtigen Klasse gehören."
    elif auc.low <= 0.5:
        yield "Die Scores ordnen womöglich nicht besser als der Zufall: Das Intervall der AUC enthält 0,5."


def _weak_groups(f: Findings) -> Iterator[str]:
    def is_small(group: Findings) -> bool:
        return len(group.labels) < len(f.labels) or group.sizes.min() < FEW

    if small := [name for name, group in f.groups.items() if is_small(group)]:
        yield (
            f"Zu wenige Beispiele (unter {FEW} in einer Klasse) in {_named('Gruppe', small)}: "
            "Unterschiede zu anderen Gruppen können Zufall sein."
        )
    mccs = {name: group.metrics["mcc"] for name, group in f.groups.items() if name not in small}
    if failing := [name for name, mcc in mccs.items() if mcc.value <= 0]:
        yield f"In {_named('Gruppe', failing)} ist das Modell nicht besser als die Baseline."
    if guessing := [name for name, mcc in mccs.items() if mcc.low <= 0 < mcc.value]:
        yield f"In {_named('Gruppe', guessing)} ist das Modell womöglich nicht besser als die Baseline."
    if len(f.groups) >= MANY_GROUPS:
        yield (
            f"Unter {number(len(f.groups))} Gruppen sieht die schlechteste schon durch Zufall schlecht aus. "
            "Prüfen Sie einen Verdacht an neuen Daten."
        )


def _named(noun: str, names: list[object]) -> str:
    return f"der {noun} {listed(names)}" if len(names) == 1 else f"den {noun}n {listed(names)}"
