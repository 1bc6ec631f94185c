"""Tasks on chance in the test set."""

import math
from random import Random

import numpy as np

import evalkit
from coursekit.exams.notation import equation, figure, formula, frac, interim, paragraphs, plus, times
from coursekit.exams.stories import STORIES, labels, matrix_table
from coursekit.exams.tasks import (
    SEVERAL_STEPS,
    Question,
    Task,
    choice,
    count,
    earning,
    require,
    share,
    telling,
)

Z = 1.96
LEVEL = 0.05
NOT_WILSON = "Das ist die einfache Näherung mit der Normalverteilung, nicht Wilsons Formel."
TEST_SIZES = (100, 150, 200, 250)


def _centre(x: str, n: str, z_squared: str) -> str:
    return frac(f"{x} + {z_squared}/2", f"{n} + {z_squared}")


def _half_width(x: str, rest: str, n: str, z: str, z_squared: str) -> str:
    return rf"{frac(z, f'{n} + {z_squared}')} \sqrt{{{frac(times(x, rest), n)} + {frac(z_squared, 4)}}}"


def wilson_interval(random: Random) -> Task:
    story, total = random.choice(STORIES), random.choice((200, 300, 400, 500, 600))
    positives, flagged = random.sample((20, 24, 25, 30, 32, 36, 40, 45, 50), 2)
    x = min(positives, flagged) - random.randint(1, 6)
    name, n, other, denominator = random.choice(
        [
            ("den Recall", positives, flagged, "die tatsächlich Positiven"),
            ("die Precision", flagged, positives, "die Meldungen"),
        ]
    )
    require(x / n > 0.55)
    bounds = evalkit.wilson_interval(x, n)
    centre, half = sum(bounds) / 2, (bounds[1] - bounds[0]) / 2
    wald = Z * math.sqrt(x * (n - x) / n**3)
    wrong_n = f"Im Nenner dieser Kennzahl stehen {denominator}."
    questions = [
        count(
            "Welches n gehört in die Formel?",
            n,
            f"{wrong_n} Also ist {formula(f'n = {n}')} und {formula(f'x = {x}')}.",
            {
                f"Das ist die ganze Testmenge. {wrong_n}": total,
                f"Sie haben Recall und Precision verwechselt. {wrong_n}": other,
                f"Das ist x, die Zahl der Erfolge. {wrong_n}": x,
            },
        )
    ]
    questions += _wilson_parts(x, n, centre, half, wald)
    for side, (label, sign) in enumerate([("Untere Grenze", -1), ("Obere Grenze", 1)]):
        operator = "+" if side else "-"
        mistakes = {
            "Das ist die andere Grenze.": bounds[1 - side],
            "Das ist die Mitte m. Es fehlt noch die halbe Breite h.": centre,
            "Sie sind von x / n ausgegangen. Die Mitte m liegt näher bei 0,5.": x / n + sign * half,
            NOT_WILSON: x / n + sign * wald,
            "Vor der Wurzel fehlt der Faktor z.": centre + sign * half / Z,
            f"Sie haben mit n = {total} gerechnet. {wrong_n}": evalkit.wilson_interval(x, total)[side],
            f"Sie haben mit n = {other} gerechnet. {wrong_n}": evalkit.wilson_interval(x, other)[side],
        }
        working = formula(
            rf"m {operator} h \approx {interim(centre)} {operator} {interim(half)} "
            rf"\approx {figure(bounds[side])}"
        )
        questions.append(share(label, bounds[side], working, mistakes, tolerance=SEVERAL_STEPS))
    return Task(
        paragraphs(
            f"{story.opening} Von {total} {story.things} sind {positives} tatsächlich "
            f"{story.positive}. Gemeldet "
            f"werden {flagged}, davon {x} zu Recht. Berechnen Sie das 95-%-Wilson-Intervall für {name}.",
            f"Für $x$ Erfolge in $n$ Versuchen und {formula(f'z = {figure(Z)}')} hat es die Mitte "
            f"{formula('m = ' + _centre('x', 'n', 'z^2'))} und die halbe Breite "
            f"{formula('h = ' + _half_width('x', '(n - x)', 'n', 'z', 'z^2'))}.",
        ),
        questions,
    )


def _wilson_parts(x: int, n: int, centre: float, half: float, wald: float) -> list[Question]:
    """Return the questions for the interval's centre and half width."""
    z, z_squared = figure(Z), figure(Z**2)
    filled_in = [f"x = {x} und n = {n} richtig eingesetzt"]
    return [
        share(
            "Mitte m",
            centre,
            equation("m", _centre(str(x), str(n), z_squared), result=centre),
            {"Das ist x / n. Die Mitte m liegt näher bei 0,5.": x / n},
            filled_in,
        ),
        share(
            "Halbe Breite h",
            half,
            equation("h", _half_width(str(x), str(n - x), str(n), z, z_squared), result=half),
            {
                "Vor der Wurzel fehlt der Faktor z.": half / Z,
                earning(1, "Das ist die ganze Breite."): 2 * half,
                **telling(half, {NOT_WILSON: wald}),
            },
            filled_in,
        ),
    ]


def mcnemar_test(random: Random) -> Task:
    n, disputed, fewer = random.choice(TEST_SIZES), random.randint(7, 14), random.randint(1, 2)
    return _mcnemar_task(random, n, disputed, fewer)


def private_mcnemar_test(random: Random) -> Task:
    """Return the task with a longer sum, since the trainer shows every p-value that the short ones give."""
    fewer = random.randint(3, 4)
    return _mcnemar_task(random, random.choice(TEST_SIZES), random.randint(2 * fewer + 3, 20), fewer)


def _mcnemar_task(random: Random, n: int, disputed: int, fewer: int) -> Task:
    only_a, only_b = random.sample([fewer, disputed - fewer], 2)
    neither = random.randint(5, 20)
    require(neither not in (only_a, only_b))  # or adding the wrong cells would give the right sum
    matrix = np.array([[n - disputed - neither, only_a], [only_b, neither]])
    a_errs, b_errs = labels(matrix)
    p = evalkit.mcnemar(np.zeros(n, dtype=int), a_errs, b_errs)
    ways = [math.comb(disputed, heads) for heads in range(fewer + 1)]
    leader, below = "A" if only_a > only_b else "B", "unter" if p < LEVEL else "nicht unter"
    compared = f"Der p-Wert liegt {below} {figure(LEVEL)}."
    verdicts = {
        f"{leader} ist signifikant besser": compared,
        "ein Unterschied ist nicht nachgewiesen": f"{compared} Das Ergebnis passt "
        f"{'schlecht' if p < LEVEL else 'noch'} zu zwei gleich guten Modellen.",
        "beide sind nachweislich gleich gut": "Gleichheit kann der Test nie nachweisen.",
    }
    questions = [
        count(
            "Zahl der strittigen Beispiele",
            disputed,
            "Strittig ist, was genau ein Modell richtig einordnet: "
            + equation("d", plus([only_a, only_b]), result=disputed),
            {
                "Was beide falsch einordnen, ist nicht strittig.": disputed + neither,
                "Das ist der Vorsprung. Addieren Sie die beiden strittigen Zellen.": abs(only_a - only_b),
                "Es fehlen die Beispiele, die nur B richtig einordnet.": only_a,
                "Es fehlen die Beispiele, die nur A richtig einordnet.": only_b,
                "Bei diesen Beispielen sind sich die Modelle einig.": n - disputed,
            },
        ),
        share(
            "p-Wert",
            p,
            f"Mit {formula(f'u = {fewer}')} ist "
            + equation("p", times(frac(2, f"2^{{{disputed}}}"), f"({plus(ways)})"), result=p),
            {
                earning(2, "Es fehlt der Faktor 2 für die beiden Richtungen."): p / 2,
                earning(1, "Sie haben nur den letzten Summanden genommen. Die Summe beginnt bei i = 0."): (
                    p * ways[-1] / sum(ways)
                ),
                earning(1, "Es fehlt der letzte Summand. Die Summe reicht bis einschließlich u."): (
                    p * sum(ways[:-1]) / sum(ways)
                ),
                earning(1, "Das ist der Anteil der strittigen Beispiele, die an den Verlierer gehen."): fewer
                / disputed,
            },
            steps=[f"u = {fewer} erkannt", f"die Summe der Binomialkoeffizienten, {figure(sum(ways))}"],
        ),
        choice(
            f"Was folgt daraus, wenn p unter {figure(LEVEL)} als signifikant gilt?",
            verdicts,
            list(verdicts)[p >= LEVEL],
        ),
    ]
    return Task(
        paragraphs(
            f"Die Modelle A und B ordnen dieselben {n} Testbeispiele ein. Führen Sie den McNemar-Test durch.",
            matrix_table(matrix, ["richtig", "falsch"], rows="Modell A", columns="Modell B"),
            "Von den $d$ strittigen Beispielen ordnet das schwächere Modell $u$ richtig ein. Dann ist "
            r"$p = \dfrac{2}{2^d} \displaystyle\sum_{i=0}^{u} \binom{d}{i}$.",
        ),
        questions,
        difficulty=fewer,
    )
