"""How good a classifier is, and how sure that is: `evalkit.report`.

`sample` checks the input. `shares`, `draws` and `ranks` find the intervals, `clusters` and `influence` widen
them for rows that belong together, and `findings` gathers them. `cautions` says what the data cannot carry,
`outline` words the rest, and `blocks` writes text or HTML.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from evalkit._checks import Array, Label, require_same_order
from evalkit.reporting.blocks import Block, Shown
from evalkit.reporting.cautions import cautions
from evalkit.reporting.estimate import Estimate, or_nan
from evalkit.reporting.findings import Findings, examine
from evalkit.reporting.frames import frame
from evalkit.reporting.outline import outline
from evalkit.reporting.sample import members_of_groups, read_sample, with_clusters
from evalkit.reporting.wording import Words

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Report(Shown, Mapping[str, Estimate]):
    """`report["recall"]` is (value, low, high). Printed or shown in a notebook, it explains itself."""

    _findings: Findings
    _words: Words

    @property
    def baseline(self) -> dict[str, float]:
        """Each metric of the model that always predicts the largest class."""
        return dict(self._findings.baseline)

    @property
    def matrix(self) -> Array:
        """The confusion matrix, as `confusion_matrix` gives it."""
        return self._findings.matrix.copy()

    @property
    def classes(self) -> dict[Any, dict[str, Estimate]]:
        """With more than two classes, the metrics of each against the rest."""
        return {label: dict(row) for label, row in self._findings.classes.items()}

    @property
    def groups(self) -> dict[Any, "Report"]:
        """The report on each group's examples, by the names in `groups`."""
        return {group: Report(findings, self._words) for group, findings in self._findings.groups.items()}

    @property
    def warnings(self) -> list[str]:
        """Where the data cannot carry a claim."""
        return cautions(self._findings, self._words)

    def __getitem__(self, name: str) -> Estimate:
        if name not in self._findings.metrics:
            raise KeyError(f"{name!r} steht nicht in diesem Bericht. Er enthält {', '.join(self)}.")
        return self._findings.metrics[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._findings.metrics)

    def __len__(self) -> int:
        return len(self._findings.metrics)

    def to_frame(self) -> "DataFrame":
        """A pandas table with a row per metric: value, low, high and baseline. What is undefined is NaN."""
        rows = {
            name: [*or_nan(estimate), self._findings.baseline_or_nan(name)] for name, estimate in self.items()
        }
        return frame(rows, ["value", "low", "high", "baseline"])

    def _blocks(self) -> Iterator[Block]:
        return outline(self._findings, self._words)


def report(
    y_true: ArrayLike,
    y_pred: ArrayLike | None = None,
    *,
    scores: ArrayLike | None = None,
    positive: Label | None = None,
    groups: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    language: str = "de",
) -> Report:
    """The usual metrics, each with its 95 % interval and beside the baseline, and what to beware of.

    `scores` adds AUC and average precision: one score per example, or one column per class, ascending.
    Without `y_pred`, the prediction is `scores >= 0.5`, or the highest column if there are more than two.
    `groups` names a group for each example, and adds a report per group.
    `clusters` names where each example comes from, such as its patient, if several share a source.
    """
    words = Words(language)
    sample = with_clusters(read_sample(y_true, y_pred, scores, positive), clusters)
    require_same_order(y_true=y_true, y_pred=y_pred, scores=scores, groups=groups, clusters=clusters)
    members = {} if groups is None else members_of_groups(groups, sample)
    parts = {group: examine(sample.part(rows), {}) for group, rows in members.items()}
    return Report(examine(sample, parts), words)
