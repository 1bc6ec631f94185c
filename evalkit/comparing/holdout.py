"""`evalkit.compare`: several models on one test set."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from math import nan
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from evalkit._checks import Label
from evalkit.comparing.differences import Model, differences, widest
from evalkit.comparing.models import read_models
from evalkit.comparing.pairs import ByPair, Difference, Pair, many_intervals, written_difference
from evalkit.reporting.blocks import Block, Paragraph, Shown, Table
from evalkit.reporting.cautions import on_the_data, on_the_model
from evalkit.reporting.estimate import UNDEFINED, is_defined, or_nan
from evalkit.reporting.findings import Findings, examine
from evalkit.reporting.frames import frame
from evalkit.reporting.outline import flagged, introduction, methods, scope, stacked_caption, stacked_cells
from evalkit.reporting.wording import IN_PERCENT, NO_VALUE, TITLES, Words

if TYPE_CHECKING:
    from pandas import DataFrame

GUESSING = {"mcc": 0.0, "roc_auc": 0.5}


@dataclass(frozen=True, eq=False, repr=False)
class Differences(Shown, Mapping[str, Difference]):
    """`differences["recall"]` is (difference, low, high): the first model minus the second."""

    _pair: Pair
    _found: dict[str, Difference]
    _upside_down: list[Any]  # those of the two models whose classes seem to be swapped
    _words: Words

    def __getitem__(self, name: str) -> Difference:
        if name not in self._found:
            raise KeyError(f"{name!r} steht nicht in diesem Vergleich. Er enthält {', '.join(self)}.")
        return self._found[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)

    def to_frame(self) -> "DataFrame":
        """A pandas table with a row per metric: difference, low and high. What is undefined is NaN."""
        rows = {name: found if self._is_defined(name) else [nan] * 3 for name, found in self.items()}
        return frame(rows, Difference._fields)

    def _is_defined(self, name: str) -> bool:
        return self[name][1:] != (-widest(name), widest(name))

    def _blocks(self) -> Iterator[Block]:
        say = self._words
        rows = []
        for name, found in self.items():
            title, scale, digits = say.title(name), 1, 3
            if name in IN_PERCENT:
                title, scale, digits = f"{title} ({say('Prozentpunkte', 'points')})", 100, 1
            cells = written_difference(found, scale, digits, say)
            rows.append([title, *(cells if self._is_defined(name) else [NO_VALUE, say.undefined])])
        head = [say("Kennzahl", "Metric"), say("Differenz", "Difference"), say.interval]
        yield Table(" minus ".join(map(say.quoted, self._pair)), head, rows)
        yield Paragraph(self._claim())

    def _claim(self) -> str:
        say = self._words
        if self._upside_down:
            models = say.listed(self._upside_down)
            return say(
                f"Ein Vorsprung lässt sich hier nicht ablesen: Die Ergebnisse von {models} sind schlechter "
                "als Raten. Prüfen Sie, ob Scores und Vorhersagen zur richtigen Klasse gehören.",
                f"No lead can be read from this: the results of {models} are worse than guessing. "
                "Check whether the scores and predictions belong to the right class.",
            )
        first, second = map(say.quoted, self._pair)
        leads = {
            first: [say.title(name) for name, found in self.items() if found.low > 0],
            second: [say.title(name) for name, found in self.items() if found.high < 0],
        }
        parts = [
            say(f"von {model} bei {say.joined(titles)}", f"for {model} in {say.joined(titles)}")
            for model, titles in leads.items()
            if titles
        ]
        if not parts:
            return say(
                f"Die Daten belegen bei keiner Kennzahl einen Unterschied zwischen {first} und {second}, "
                "aber auch nicht, dass beide gleich gut sind.",
                f"The data show no difference between {first} and {second} in any metric, "
                "nor that the two are equally good.",
            )
        claim = say("Die Daten belegen einen Vorsprung ", "The data show a lead ")
        claim += say(" sowie ", ", and ").join(parts)
        if sum(map(len, leads.values())) < len(self):
            claim += say("; sonst bleibt offen, wer vorn liegt", "; otherwise it remains open which is ahead")
        return f"{claim}."


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(ByPair[Differences]):
    """`comparison["a", "b"]["recall"]` is (difference, low, high). Printed, it explains itself."""

    _names: list[Any]
    _findings: dict[Any, Findings]
    _differences: dict[Pair, dict[str, Difference]]
    _words: Words

    def to_frame(self) -> "DataFrame":
        """A pandas table with a row per model, and for each metric columns like f1, f1_low and f1_high."""
        rows = {
            model: [x for name in self._metrics for x in or_nan(findings.metrics.get(name, UNDEFINED))]
            for model, findings in self._findings.items()
        }
        return frame(rows, [name + end for name in self._metrics for end in ("", "_low", "_high")])

    @property
    def warnings(self) -> list[str]:
        """The warnings of the models' reports, each once, with the models that it is about."""
        say = self._words
        concerned: dict[str, list[str]] = {}
        for model, findings in self._findings.items():
            for caution in on_the_model(findings, say):
                concerned.setdefault(caution, []).append(say.quoted(model))
        shared = on_the_data(self._findings[self._names[0]], say)
        return [*shared, *(f"{say.joined(models)}: {caution}" for caution, models in concerned.items())]

    @property
    def _metrics(self) -> list[str]:
        return [name for name in TITLES if any(name in f.metrics for f in self._findings.values())]

    def _entry(self, first: Any, second: Any) -> Differences:
        if (first, second) in self._differences:
            found = self._differences[first, second]
        else:
            found = {name: other.reversed() for name, other in self._differences[second, first].items()}
        upside_down = _upside_down({model: self._findings[model] for model in (first, second)})
        return Differences((first, second), found, upside_down, self._words)

    def _blocks(self) -> Iterator[Block]:
        say = self._words
        fullest = max(self._findings.values(), key=lambda findings: len(findings.metrics))
        opening = say(
            f"Vergleich von {len(self._names)} Modellen über", f"{len(self._names)} models compared on"
        )
        yield Paragraph(" ".join(introduction(opening, fullest, say)))
        yield from flagged(self.warnings, say)
        metrics = [findings.metrics for findings in self._findings.values()]
        yield Table(
            stacked_caption(say("Modell", "Model"), say),
            [say("Kennzahl", "Metric"), *map(say.plain, self._names)],
            [[say.title(name), *stacked_cells(name, metrics, say)] for name in self._metrics],
        )
        for pair in self.values():
            yield from pair._blocks()
        yield Paragraph(" ".join([many_intervals(sum(map(len, self.values())), say), *scope(fullest, say)]))
        yield Paragraph(_methods(fullest, say))


def compare(
    y_true: ArrayLike,
    predictions: Mapping[Any, ArrayLike] | None = None,
    *,
    scores: Mapping[Any, ArrayLike] | None = None,
    positive: Label | None = None,
    clusters: ArrayLike | None = None,
    language: str = "de",
) -> Comparison:
    """The report's metrics for several models, and each pair's differences with their 95 % intervals.

    `predictions` and `scores` are {name: column}, all for the same examples. The rest is as in `report`.
    Scores alone are cut at 0.5. For another threshold, pass both.
    """
    words = Words(language)
    samples = read_models(y_true, predictions, scores, positive, clusters)
    findings = {name: examine(sample, {}) for name, sample in samples.items()}
    models = {name: Model(sample, findings[name].metrics) for name, sample in samples.items()}
    found = {(a, b): differences(models[a], models[b]) for a, b in combinations(models, 2)}
    return Comparison(list(models), findings, found, words)


def _upside_down(pair: dict[Any, Findings]) -> list[Any]:
    """The models that are evidently worse than guessing, or both if both seem so.

    Swapped classes turn the better model into the worse, and a small sample can prove the difference before
    it proves the swap.
    """
    evident = set()
    for name, chance in GUESSING.items():
        estimates = {model: f.metrics[name] for model, f in pair.items() if name in f.metrics}
        below = [model for model, found in estimates.items() if is_defined(found) and found.value < chance]
        evident |= {model for model in below if len(below) == len(pair) or estimates[model].high < chance}
    return [model for model in pair if model in evident]


def _methods(f: Findings, say: Words) -> str:
    has_auc = "roc_auc" in f.metrics
    delong = say(", für die AUC DeLong et al. (1988)", ", for the AUC DeLong et al. (1988)") * has_auc
    return say(
        "Verfahren: gepaarte Differenzen der Accuracy, bei zwei Klassen auch von Recall und Spezifität, "
        f"nach Bonett und Price (2012); sonst die Delta-Methode{delong}, von evalkit für kleine Stichproben "
        f"verbreitert. Einzelne Werte: {methods(f, say)}.",
        "Methods: paired differences of accuracy, with two classes also of recall and specificity, "
        f"after Bonett and Price (2012); otherwise the delta method{delong}, widened by evalkit for small "
        f"samples. Single values: {methods(f, say)}.",
    )
