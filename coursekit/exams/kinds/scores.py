"""Tasks on scores and thresholds."""

from random import Random

import numpy as np
from numpy.typing import NDArray

import evalkit
from coursekit.exams.chart import Axis, Line, chart
from coursekit.exams.notation import equation, euros, figure, frac, paragraphs, plus, table, times
from coursekit.exams.stories import STORIES, Integers
from coursekit.exams.tasks import Question, Task, count, earning, require, share, telling

Scores = NDArray[np.float64]
RULE = "Als positiv gilt, was die Schwelle erreicht oder überschreitet."


def roc_and_auc(random: Random) -> Task:
    positives = random.choice((3, 4, 4, 5))
    y = np.array(random.sample([1] * positives + [0] * (8 - positives), 8))
    scores = np.array(random.sample(range(1, 20), 8)) / 20
    if random.random() < 0.4:
        scores[y.argmin()] = scores[y.argmax()]
    area = evalkit.roc_auc(y, scores)
    require(0.55 < area < 0.95)
    fpr, tpr, thresholds = evalkit.roc_curve(y, scores)
    high, low = sorted(random.sample(thresholds[2:-1].tolist(), 2), reverse=True)
    between = y[(scores >= low) & (scores < high)]
    require(0 < between.sum() < len(between))  # so the two points differ in both rates
    margins = np.subtract.outer(np.sort(scores[y == 1])[::-1], scores[y == 0])
    wins, ties, pairs = (margins > 0).sum(axis=1), int((margins == 0).sum()), margins.size
    auc_mistakes = {
        earning(
            1, "Das ist die Fläche über der Kurve. Zählen Sie die Paare, in denen das Positive vorn liegt."
        ): 1 - area,
        earning(1, "Ein Gleichstand zählt zur Hälfte, Sie haben ihn weggelassen."): wins.sum() / pairs,
        earning(1, "Ein Gleichstand zählt nur zur Hälfte, Sie haben ihn ganz gezählt."): (wins.sum() + ties)
        / pairs,
        earning(
            1,
            "Sie haben durch alle 28 Paare geteilt. Es zählen nur die "
            "aus einem Positiven und einem Negativen.",
        ): (area * pairs / 28),
        "Das ist die Accuracy bei der Schwelle 0,5. Die AUC betrachtet alle Schwellen.": (
            evalkit.accuracy(y, scores >= 0.5)
        ),
    }
    auc = share(
        "AUC",
        area,
        "Zählen Sie für jedes positive Beispiel die negativen mit kleinerem Score"
        + (", den Gleichstand zur Hälfte" if ties else "")
        + ", und teilen Sie durch die Zahl der Paare: "
        + equation(frac(plus([*wins, *[0.5] * ties]), times(*margins.shape)), result=area),
        telling(area, auc_mistakes),
        steps=[
            f"der Ansatz: die {pairs} Paare vergleichen, oder die Fläche unter der Kurve",
            f"{figure(area * pairs)} richtig geordnete Paare, oder die richtige Kurve",
        ],
    )
    return Task(
        paragraphs(
            f"Ein Modell gibt acht Beispielen diese Scores. Das Label 1 ist die positive Klasse. {RULE} "
            "Bestimmen Sie zwei Punkte der ROC-Kurve und die AUC.",
            table(["Score", *scores], ["Label", *y]),
        ),
        [*_roc_point(y, scores, high), *_roc_point(y, scores, low), auc],
        paragraphs(
            "Sortieren Sie nach dem Score und senken Sie die Schwelle Schritt für Schritt. Ein positives "
            "Beispiel führt die Kurve nach oben, ein negatives nach rechts."
            + (" Beim Gleichstand geschieht beides zugleich, die Kurve läuft schräg." if ties else ""),
            _roc_chart(fpr, tpr, positives),
        ),
        difficulty=ties,
    )


def _roc_point(y: Integers, scores: Scores, threshold: float) -> list[Question]:
    c, strict = evalkit.counts(y, scores >= threshold), evalkit.counts(y, scores > threshold)
    tpr, fpr = evalkit.recall(y, scores >= threshold), 1 - evalkit.specificity(y, scores >= threshold)
    precision = evalkit.precision(y, scores >= threshold)
    rates = [
        ("TPR", tpr, "Positiven", c.tp, strict.tp, c.tp + c.fn, precision, {"Das ist die FPR.": fpr}),
        ("FPR", fpr, "Negativen", c.fp, strict.fp, c.fp + c.tn, 1 - precision, {"Das ist die TPR.": tpr}),
    ]
    questions = []
    for name, rate, group, reached, above, size, of_flagged, other in rates:
        mistakes = {
            "Ein Score, der genau auf der Schwelle liegt, gilt schon als positiv.": above / size,
            f"Das ist der Anteil der {group} unterhalb der Schwelle.": 1 - rate,
            f"Sie haben durch alle Meldungen geteilt statt durch alle {group}.": of_flagged,
            f"Sie haben durch alle acht Beispiele geteilt statt durch alle {group}.": reached / len(y),
        }
        working = (
            f"Von den {size} {group} {'erreicht' if reached == 1 else 'erreichen'} {reached} die Schwelle: "
        )
        questions.append(
            share(
                f"{name} bei der Schwelle {figure(threshold)}",
                rate,
                working + equation(frac(reached, size), result=rate),
                telling(rate, mistakes | other),
            )
        )
    return questions


def _roc_chart(fpr: Scores, tpr: Scores, positives: int) -> str:
    def axis(title: str, size: int) -> Axis:
        return Axis(title, {0: "0", **{step / size: f"{step}/{size}" for step in range(1, size)}, 1: "1"})

    points = list(zip(fpr, tpr, strict=True))
    listed = ", ".join(f"({figure(x)}; {figure(y)})" for x, y in points)
    return chart(
        axis("FPR", 8 - positives),
        axis("TPR", positives),
        [Line("ROC-Kurve", points)],
        f"ROC-Kurve durch die Punkte {listed}",
    )


def cheapest_threshold(random: Random) -> Task:
    story = random.choice(STORIES)
    thresholds = [tenths / 10 for tenths in sorted(random.sample(range(1, 10), 4))]
    fp_price, fn_price = random.sample((1, 2, 3, 5, 8, 10), 2)
    positives, negatives = random.choice((40, 50, 60)), random.choice((140, 200, 250))
    # How many examples score below all thresholds, and how many reach just the first, the second, ...
    of_positives = np.diff([0, *sorted(random.sample(range(1, positives * 2 // 3), 4)), positives])
    of_negatives = -np.diff([negatives, *sorted(random.sample(range(1, 60), 4), reverse=True), 0])
    y = np.repeat([1, 0], [positives, negatives])
    scores = np.repeat([0, *thresholds] * 2, [*of_positives, *of_negatives])
    tp, fp, _, fn = np.transpose([evalkit.counts(y, scores >= threshold) for threshold in thresholds])
    costs, swapped_costs = fp_price * fp + fn_price * fn, fn_price * fp + fp_price * fn
    best, fewest_errors = int(costs.argmin()), int((fp + fn).argmin())
    require(len(set(costs)) == len(set(fp + fn)) == len(set(swapped_costs)) == 4)
    require(best in (1, 2) or random.random() < 0.2)  # mostly a valley, but the ends must not be ruled out
    asked = random.choice([index for index in range(4) if index != best])

    def cost_question(label: str, at: int, *steps: str) -> Question:
        mistakes = {
            earning(1, "Sie haben die beiden Preise vertauscht."): swapped_costs[at],
            "Sie haben mit TP gerechnet. Übersehen werden die übrigen Positiven, FN.": (
                fp_price * fp[at] + fn_price * tp[at]
            ),
            "Das ist die Zahl der Fehler. Es fehlen die Preise.": fp[at] + fn[at],
            "Das sind nur die Kosten der Fehlalarme.": fp_price * fp[at],
            earning(1, "Das sind nur die Kosten der übersehenen Fälle."): fn_price * fn[at],
        }
        mistakes |= {
            earning(1, f"Das sind die Kosten bei der Schwelle {figure(thresholds[other])}."): costs[other]
            for other in range(4)
            if other != at
        }
        working = equation(plus([times(fp_price, fp[at]), times(fn_price, fn[at])]), result=costs[at])
        return count(label, costs[at], working, mistakes, steps)

    dearer = {
        f"Die Schwelle {figure(threshold)} kostet {euros(cost)}. Es geht billiger.": threshold
        for threshold, cost in zip(thresholds, costs, strict=True)
        if cost != costs[best]
    }
    cheapest = share(
        "Die billigste der vier Schwellen",
        thresholds[best],
        f"Die Kosten sind bei der Schwelle {figure(thresholds[best])} am kleinsten.",
        {
            "Dort gibt es die wenigsten Fehler, aber sie sind nicht gleich teuer.": thresholds[fewest_errors],
            "Diese Schwelle gewinnt, wenn man die beiden Preise vertauscht.": thresholds[
                swapped_costs.argmin()
            ],
        }
        | dearer,
    )
    return Task(
        paragraphs(
            f"{story.opening} Ein Fehlalarm kostet {euros(fp_price)}, ein übersehener Fall "
            f"{euros(fn_price)}. Die Validierungsdaten enthalten {positives} Positive und {negatives} "
            "Negative.",
            table(["Schwelle", *thresholds], ["TP", *tp], ["FP", *fp]),
        ),
        [
            cost_question(f"Kosten bei der Schwelle {figure(thresholds[asked])}, in Euro", asked),
            cheapest,
            cost_question(
                "Kosten bei der billigsten Schwelle, in Euro",
                best,
                "FN für jede Schwelle",
                "die Kosten für jede Schwelle",
            ),
        ],
        paragraphs(
            f"Für jede Schwelle ist FN = {positives} − TP. Die Kosten sind "
            f"{euros(fp_price)} · FP + {euros(fn_price)} · FN.",
            table(["Schwelle", *thresholds], ["FP", *fp], ["FN", *fn], ["Kosten in €", *costs]),
        ),
    )


def brier_score(random: Random) -> Task:
    scores = np.array(random.sample(range(1, 10), 5)) / 10
    y = np.array([int(random.random() < score) for score in scores])
    require(0 < y.sum() < len(y))
    prevalence, n = float(y.mean()), len(y)
    brier, baseline = evalkit.brier_score(y, scores), evalkit.brier_score(y, np.full(n, prevalence))
    distances = np.abs(scores - y)
    not_squared, not_divided = (
        earning(1, "Sie haben die Abstände nicht quadriert."),
        earning(2, f"Teilen Sie die Summe noch durch {n}."),
    )
    questions = [
        share(
            "Brier-Score des Modells",
            brier,
            "Das Mittel der quadrierten Abstände zwischen Score und Label: "
            + equation(frac(plus(distances**2), n), result=brier),
            {
                not_squared: distances.mean(),
                not_divided: n * brier,
                earning(2, "Der Brier-Score kommt ohne Wurzel aus."): brier**0.5,
                "Sie haben die Labels 0 und 1 vertauscht.": evalkit.brier_score(1 - y, scores),
                "Das ist die Fehlerrate bei der Schwelle 0,5. Rechnen Sie mit den Scores selbst.": (
                    1 - evalkit.accuracy(y, scores >= 0.5)
                ),
            },
            steps=["die Abstände zwischen Score und Label", f"die Summe ihrer Quadrate, {figure(n * brier)}"],
        ),
        share(
            "Brier-Score einer Baseline, die jedem Beispiel den Anteil der Positiven als Score gibt",
            baseline,
            f"Jeder Score ist {figure(prevalence)}: "
            + equation(
                frac(plus([times(y.sum(), (1 - prevalence) ** 2), times(n - y.sum(), prevalence**2)]), n),
                result=baseline,
            ),
            {
                earning(1, "Das ist der Score der Baseline, nicht ihr Brier-Score."): prevalence,
                "Das gilt für den Score 0,5, nicht für den Anteil der Positiven.": (
                    evalkit.brier_score(y, np.full(n, 0.5))
                ),
                not_squared: np.abs(prevalence - y).mean(),
                not_divided: n * baseline,
            },
            steps=[f"{figure(prevalence)} als Score jedes Beispiels"],
        ),
    ]
    return Task(
        paragraphs(
            "Ein Modell schätzt für fünf Beispiele die Wahrscheinlichkeit, dass sie das Label 1 haben.",
            table(["Score", *scores], ["Label", *y]),
        ),
        questions,
    )
