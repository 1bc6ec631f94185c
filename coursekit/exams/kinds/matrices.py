"""Tasks that ask for the four counts of a confusion matrix."""

from collections.abc import Mapping
from random import Random

import evalkit
from coursekit.exams.notation import equation, figure, frac, is_exact, minus, paragraphs, percent, times
from coursekit.exams.stories import STORIES, binary_matrix, labels, matrix_table
from coursekit.exams.tasks import Mistakes, Question, Task, count, earning, require
from evalkit.metrics import Counts

NAMES = {"TP": "richtig positiv", "FN": "falsch negativ", "FP": "falsch positiv", "TN": "richtig negativ"}


def outcome_questions(
    c: Counts,
    workings: Mapping[str, str],
    own_mistakes: Mapping[str, Mistakes],
    steps: Mapping[str, str] | None = None,
) -> list[Question]:
    """A question for each outcome, in the order of `workings`, which is the order of solving."""
    positives = {"Das ist TP + FN, also alles, was tatsächlich positiv ist.": c.tp + c.fn}
    flagged = {"Das ist TP + FP, also alles, was als positiv gemeldet wird.": c.tp + c.fp}
    found_flagged = {earning(1, why): wrong for why, wrong in flagged.items()}  # the first step to FP
    errors = {"Das sind alle Fehler zusammen, FP + FN.": c.fp + c.fn}
    correct = {"Das sind alle richtigen Entscheidungen zusammen, TP + TN.": c.tp + c.tn}
    mistakes = {
        "TP": {"Das ist TN. Prüfen Sie, welche Klasse die positive ist.": c.tn}
        | positives
        | flagged
        | correct,
        "FN": {"Das ist FP. FN sind die Positiven, die übersehen werden.": c.fp} | positives | errors,
        "FP": {"Das ist FN. FP sind die Fehlalarme: gemeldet, aber negativ.": c.fn} | found_flagged | errors,
        "TN": correct
        | {
            "Das ist TP. Prüfen Sie, welche Klasse die positive ist.": c.tp,
            "Das sind alle tatsächlich Negativen. Die Fehlalarme müssen Sie noch abziehen.": c.tn + c.fp,
            "Das ist alles, was nicht gemeldet wird. Darin stecken noch die FN.": c.tn + c.fn,
            "Sie haben alle Positiven und alle Meldungen abgezogen, TP also zweimal.": c.tn - c.tp,
        },
    }
    return [
        count(
            f"{name} ({NAMES[name]})",
            getattr(c, name.lower()),
            working,
            {**own_mistakes.get(name, {}), **mistakes[name]},
            [steps[name]] if steps else [],
        )
        for name, working in workings.items()
    ]


def matrix_from_story(random: Random) -> Task:
    story, matrix = random.choice(STORIES), binary_matrix(random)
    c = evalkit.counts(*labels(matrix))
    n, positives, flagged = sum(c), c.tp + c.fn, c.tp + c.fp
    rest = {"TN": "Der Rest: " + _rest(c)}
    alarms = f"Von den {flagged} Meldungen sind {c.tp} richtig: " + equation(
        "FP", minus(flagged, c.tp), result=c.fp
    )
    misses = f"Von den {positives} Positiven werden {c.tp} gefunden: " + equation(
        "FN", minus(positives, c.tp), result=c.fn
    )
    tellings = [
        (
            f"Von {n} {story.things} sind {positives} tatsächlich {story.positive}. Gemeldet werden "
            f"{flagged}, davon {c.fp} zu Unrecht.",
            {
                "TP": "Die Meldungen ohne die Fehlalarme: "
                + equation("TP", minus(flagged, c.fp), result=c.tp),
                "FP": f"Die {c.fp} unberechtigten Meldungen sind die Fehlalarme.",
                "FN": misses,
            },
        ),
        (
            f"Von {n} {story.things} sind {n - positives} tatsächlich {story.negative}. Gemeldet werden "
            f"{flagged}. Weitere {c.fn} sind {story.positive}, bleiben aber unentdeckt.",
            {
                "TP": "Alle ohne die Negativen und die Unentdeckten: "
                + equation("TP", minus(n, n - positives, c.fn), result=c.tp),
                "FP": alarms,
                "FN": f"Die {c.fn} Unentdeckten sind positiv, werden aber nicht gemeldet.",
            },
        ),
        (
            f"Von {n} {story.things} werden {n - flagged} als „{story.negative}“ durchgelassen, davon {c.fn} "
            f"zu Unrecht. Insgesamt sind {positives} tatsächlich {story.positive}.",
            {
                "TP": "Die Positiven ohne die zu Unrecht Durchgelassenen: "
                + equation("TP", minus(positives, c.fn), result=c.tp),
                "FP": "Alle ohne die Durchgelassenen und die richtig Gemeldeten: "
                + equation("FP", minus(n, n - flagged, c.tp), result=c.fp),
                "FN": f"Die {c.fn} zu Unrecht Durchgelassenen sind positiv, werden aber nicht gemeldet.",
            },
        ),
    ]
    telling = random.randrange(len(tellings))
    facts, workings = tellings[telling]
    return Task(
        f"{story.opening} {facts} Bestimmen Sie die vier Einträge der Konfusionsmatrix.",
        outcome_questions(c, workings | rest, {}),
        paragraphs(
            "So sieht die fertige Matrix aus:", matrix_table(matrix, [story.negative, story.positive])
        ),
        difficulty=telling,
    )


def matrix_from_metrics(random: Random) -> Task:
    story, matrix = random.choice(STORIES), binary_matrix(random)
    y = labels(matrix)
    c, recall, precision = evalkit.counts(*y), evalkit.recall(*y), evalkit.precision(*y)
    require(is_exact(recall / 10) and is_exact(precision / 10))  # at most one decimal in per cent
    n, positives = sum(c), c.tp + c.fn
    workings = {
        "TP": "Der Recall ist der gefundene Anteil der Positiven: "
        + equation("TP", times(recall, positives), result=c.tp),
        "FN": "Die übrigen Positiven: " + equation("FN", minus(positives, c.tp), result=c.fn),
        "FP": "TP geteilt durch die Precision ergibt alle Meldungen. Davon gehen die richtigen ab: "
        + equation("FP", minus(frac(c.tp, precision), c.tp), result=c.fp),
        "TN": "Der Rest: " + _rest(c),
    }
    of_positives = "Die Precision ist ein Anteil der Meldungen, Sie haben sie auf die Positiven bezogen."
    of_all = "Der Recall ist ein Anteil der Positiven, Sie haben ihn auf alle Beispiele bezogen."
    as_specificity = "Die Precision ist ein Anteil der Meldungen, Sie haben sie auf die Negativen bezogen."
    mistakes = {
        "TP": {of_positives: precision * positives, of_all: recall * n},
        "FN": {of_positives: (1 - precision) * positives, of_all: (1 - recall) * n},
        "FP": {
            of_positives: (1 - precision) * positives,
            as_specificity: (1 - precision) * (n - positives),
            "Die Precision ist ein Anteil aller Meldungen, Sie haben sie auf TP bezogen.": (1 - precision)
            * c.tp,
        },
        "TN": {as_specificity: precision * (n - positives)},
    }
    steps = {
        "TP": f"den Recall auf die {positives} Positiven bezogen",
        "FN": "FN als Rest der Positiven angesetzt",
        "FP": f"aus der Precision die {c.tp + c.fp} Meldungen bestimmt",
        "TN": "TN als Rest angesetzt",
    }
    return Task(
        f"{story.opening} Von {figure(n)} {story.things} sind {positives} tatsächlich {story.positive}. Der "
        f"Bericht nennt einen Recall von {percent(recall)} und eine Precision von {percent(precision)}. "
        "Rekonstruieren Sie die Konfusionsmatrix.",
        outcome_questions(c, workings, mistakes, steps),
    )


def _rest(c: Counts) -> str:
    return equation("TN", minus(sum(c), c.tp, c.fp, c.fn), result=c.tn)
