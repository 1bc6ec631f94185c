"""`evalkit.compare_folds`: several models in one cross-validation."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from evalkit._checks import Array, as_numbers, require_same_length, require_same_order
from evalkit.comparing.pairs import (
    ByPair,
    Difference,
    many_intervals,
    named_columns,
    require_two_models,
    written_difference,
)
from evalkit.reporting.blocks import Block, Paragraph, Table
from evalkit.reporting.frames import frame
from evalkit.reporting.student_t import t_quantile
from evalkit.reporting.wording import Words
from evalkit.splits import checked_splits

if TYPE_CHECKING:
    from pandas import DataFrame

REPEATED = 1.5  # times that an example is tested, on average


class FoldDifference(Difference):
    """(difference, low, high): the first model's mean minus the second's."""

    _title: str
    _has_interval: bool

    def to_frame(self) -> "DataFrame":
        """A pandas table of one row: difference, low and high. An undefined interval is NaN."""
        return frame({self._title: self._row()}, Difference._fields)

    def _row(self) -> list[float]:
        return list(self) if self._has_interval else [self.difference, math.nan, math.nan]


@dataclass(frozen=True, eq=False, repr=False)
class FoldComparison(ByPair[FoldDifference]):
    """`comparison["a", "b"]` is (difference, low, high). Printed, it explains itself."""

    _names: list[Any]
    _results: dict[Any, Array]
    _test_per_train: float  # the ratio of the parts' sizes
    _words: Words

    def to_frame(self) -> "DataFrame":
        """A pandas table with a row per model: mean and std over the folds, and the model minus the first.

        That difference and its interval are minus_first, minus_first_low and minus_first_high.
        """
        first, rows = self._names[0], {}
        for name, values in self._results.items():
            difference = [math.nan] * 3 if name == first else self[name, first]._row()
            rows[name] = [values.mean(), values.std(ddof=1), *difference]
        return frame(rows, ["mean", "std", "minus_first", "minus_first_low", "minus_first_high"])

    def _entry(self, first: Any, second: Any) -> FoldDifference:
        found = FoldDifference(*self._difference(first, second))
        found._title, found._has_interval = f"{first} minus {second}", not self._has_no_spread(first, second)
        return found

    def _difference(self, first: Any, second: Any) -> Difference:
        gaps = self._results[first] - self._results[second]
        mean, k = float(gaps.mean()), len(gaps)
        if self._has_no_spread(first, second):  # which says nothing of the spread on other data
            both = np.append(self._results[first], self._results[second])
            limit = 1.0 if both.min() >= 0 and both.max() <= 1 else math.inf
            return Difference(mean, -limit, limit)
        # The plain t-test has 1 / k alone. The second term allows for the training data that folds share.
        margin = t_quantile(k - 1) * math.sqrt((1 / k + self._test_per_train) * gaps.var(ddof=1))
        return Difference(mean, mean - margin, mean + margin)

    def _has_no_spread(self, first: Any, second: Any) -> bool:
        one, other = self._results[first], self._results[second]
        return bool(np.ptp(one - other) <= 1e-6 * np.abs([one, other]).max())  # as for float32

    def _blocks(self) -> Iterator[Block]:
        say, k = self._words, len(self._results[self._names[0]])
        yield Table(
            say(f"Ergebnisse aus {k} Folds", f"Results of {k} folds"),
            [
                say("Modell", "Model"),
                say("Mittelwert", "Mean"),
                say("Standardabweichung", "Standard deviation"),
            ],
            [
                [say.plain(name), say.number(values.mean(), 4), say.number(values.std(ddof=1), 4)]
                for name, values in self._results.items()
            ],
        )
        rows = []
        for found in self.values():
            value, interval = written_difference(found, 1, 4, say)
            interval = interval if found._has_interval else say.undefined
            rows.append([say.plain(found._title), value, interval])
        head = [say("Paar", "Pair"), say("Differenz", "Difference"), say.interval]
        yield Table(say("Differenzen", "Differences"), head, rows)
        yield from (Paragraph(self._claim(*pair)) for pair in self)
        if len(self) > 1:
            yield Paragraph(many_intervals(len(self), say))
        if k * self._test_per_train / (1 + self._test_per_train) > REPEATED:
            yield Paragraph(
                say(
                    "Die Folds testen Beispiele mehrfach. Bei instabilen Modellen ist das Intervall dann zu "
                    "schmal; stützen Sie einen knappen Befund auf eine einfache Kreuzvalidierung.",
                    "The folds test examples more than once. With unstable models the interval is then too "
                    "narrow; base a close finding on a plain cross-validation.",
                )
            )
        yield Paragraph(
            say(
                "Verfahren: korrigierter t-Test für überlappende Trainingsdaten (Nadeau und Bengio 2003).",
                "Method: corrected resampled t-test for overlapping training sets (Nadeau and Bengio 2003).",
            )
        )

    def _claim(self, first: Any, second: Any) -> str:
        """Says "higher", not "better", since the results may be losses."""
        say, found = self._words, self[first, second]
        a, b = map(say.quoted, (first, second) if found.difference >= 0 else (second, first))
        if not found._has_interval:
            return say(
                f"{a} und {b} haben in jedem Fold dieselbe Differenz; wie sicher sie ist, lässt sich daraus "
                "nicht schätzen.",
                f"{a} and {b} are the same distance apart in every fold, so its uncertainty is unknown.",
            )
        if found.low > 0 or found.high < 0:
            return say(
                f"Die Daten belegen, dass {a} im Mittel höhere Werte erreicht als {b}.",
                f"The data show that {a} reaches higher values than {b} on average.",
            )
        return say(
            f"Die Daten belegen keinen Unterschied zwischen {a} und {b}, aber auch keine Gleichheit.",
            f"The data show no difference between {a} and {b}, nor that they are equal.",
        )


def compare_folds(
    results: Mapping[Any, ArrayLike], folds: Iterable[tuple[ArrayLike, ArrayLike]], *, language: str = "de"
) -> FoldComparison:
    """Each pair's mean difference in a cross-validation, with the 95 % interval of Nadeau and Bengio (2003).

    `results` is {name: a value per fold}, as `cross_validate` gives them, all from the same `folds`.
    """
    words, named = Words(language), named_columns(results, "results")
    require_two_models(list(named))
    titled = {f"results[{name!r}]": column for name, column in named.items()}
    values = {title: as_numbers(column, title).astype(np.float64) for title, column in titled.items()}
    sizes = [(len(train), len(test)) for train, test in checked_splits(folds)]
    require_same_length(folds=sizes, **values)
    require_same_order(**titled)
    if len(sizes) < 2:
        raise ValueError("Ein einzelner Fold hat keine Streuung. Für eine Testmenge gibt es evalkit.compare.")
    train, test = np.sum(sizes, axis=0)
    return FoldComparison(list(named), dict(zip(named, values.values(), strict=True)), test / train, words)
