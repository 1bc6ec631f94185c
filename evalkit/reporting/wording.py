"""Metrics, classes and numbers as a report writes them, in German or in English."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from evalkit._language import Language
from evalkit.reporting.estimate import Estimate, is_defined

TITLES = {
    "accuracy": ("Accuracy", "Accuracy"),
    "recall": ("Recall", "Recall"),
    "precision": ("Precision", "Precision"),
    "specificity": ("Spezifität", "Specificity"),
    "f1": ("F1-Wert", "F1 score"),
    "mcc": ("MCC", "MCC"),
    "roc_auc": ("AUC", "AUC"),
    "average_precision": ("Average Precision", "Average precision"),
}
IN_PERCENT = ("accuracy", "recall", "precision", "specificity")
NO_VALUE = "–"
MAX_LISTED = 6


class Written(NamedTuple):
    value: str
    interval: str
    short_interval: str  # to stand under the value


@dataclass(frozen=True)
class Words(Language):
    @property
    def interval(self) -> str:
        return self("95-%-Intervall", "95% interval")

    @property
    def undefined(self) -> str:
        return self("nicht definiert", "undefined")

    def title(self, name: str) -> str:
        return self(*TITLES[name])

    def span(self, low: str, high: str) -> str:
        return f"{low} {self('bis', 'to')} {high}"

    def written(self, name: str, estimate: Estimate, extra: int) -> Written:
        if not is_defined(estimate):
            return Written(NO_VALUE, self.undefined, "")
        value, low, high = (self.figure(name, x, extra) for x in estimate)
        bare_low, bare_high = (end.rstrip("\N{NO-BREAK SPACE}%") for end in (low, high))
        return Written(value, self.span(bare_low, high), f"{bare_low}–{bare_high}")

    def figure(self, name: str, x: float, extra: int = 0) -> str:
        return self.percent(x, 1 + extra) if name in IN_PERCENT else self.number(x, 2 + extra)

    def extra_digits(self, name: str, estimate: Estimate) -> int:
        """So many more than usual that the ends differ from the value, and 99,97 % is not perfect."""
        distinct = {*estimate, *(end for end in (0.0, 1.0) if end not in (estimate.low, estimate.high))}
        for extra in range(5):
            texts = {x: self.figure(name, x, extra) for x in distinct}
            if list(texts.values()).count(texts[estimate.value]) == 1:
                return extra
        return 5

    def plain(self, label: Any) -> str:
        """A class, a group or a model, on one line."""
        if label is None:
            return self("andere", "other")
        return " ".join(str(label).split()) or self("(leer)", "(empty)")

    def quoted(self, label: Any) -> str:
        return self(f"„{self.plain(label)}“", f"“{self.plain(label)}”")

    def listed(self, labels: Iterable[Any]) -> str:
        names = [self.quoted(label) for label in labels]
        if len(names) > MAX_LISTED:
            names[MAX_LISTED - 1 :] = [
                f"{self.number(len(names) - MAX_LISTED + 1)} {self('weiteren', 'more')}"
            ]
        return self.joined(names)

    def joined(self, names: list[str]) -> str:
        return self(" und ", " and ").join(filter(None, [", ".join(names[:-1]), names[-1]]))

    def counted(self, count: int, one: str, many: str) -> str:
        return f"{self.number(count)} {one if count == 1 else many}"

    def examples(self, count: int) -> str:
        return self.counted(count, self("Beispiel", "example"), self("Beispiele", "examples"))
