"""The task on cross-validation's arithmetic."""

from random import Random

import evalkit
from coursekit.exams.notation import equation, figure, minus, plus, times
from coursekit.exams.tasks import Task, count, earning, require


def fold_sizes(random: Random) -> Task:
    n, k = random.randint(83, 640), random.choice((4, 5, 6, 8, 10))
    held_out, rates, widths = random.choice((50, 80, 100, 150)), random.randint(2, 5), random.randint(3, 4)
    require(n % k and held_out < n / 2)
    folds = evalkit.kfold(n, k)
    sizes = [len(validation) for _, validation in folds]
    largest, smallest, candidates = max(sizes), min(sizes), rates * widths
    large_folds, training = sizes.count(largest), min(len(train) for train, _ in folds)
    runs, single_runs = candidates * len(folds) + 1, len(evalkit.leave_one_out(n))
    with_test_data = max(len(validation) for _, validation in evalkit.kfold(n + held_out, k))
    test_data = "Sie haben die Testdaten mitgezählt. Diese nehmen an der Kreuzvalidierung nicht teil."
    questions = [
        count(
            "Wie viele Beispiele enthält der größte Fold?",
            largest,
            equation(plus([times(k, smallest), large_folds]), result=n)
            + f". Der Rest wird einzeln verteilt, die Folds enthalten also {smallest} oder "
            f"{largest} Beispiele.",
            {
                "So groß ist der kleinste Fold. Auch der Rest der Division muss unterkommen.": smallest,
                test_data: with_test_data,
                "So viele Beispiele bleiben für das Training. Ein Fold ist nur einer der Teile.": training,
            }
            | (
                {"Der Rest kommt nicht in einen einzigen Fold.": smallest + large_folds}
                if large_folds > 1
                else {}
            ),
        ),
        count(
            "Mit wie vielen Beispielen wird trainiert, wenn dieser Fold zur Validierung dient?",
            training,
            "Mit allen anderen Folds: " + equation(minus(n, largest), result=training),
            {
                "Das ist der Fold selbst. Trainiert wird mit allen anderen.": largest,
                "Sie haben den kleinsten Fold abgezogen.": n - smallest,
                "Ziehen Sie noch den Fold ab, der zur Validierung dient.": n,
                test_data: n + held_out - with_test_data,
                "Sie haben nur den Fold abgezogen, nicht die Testdaten.": training + held_out,
            },
        ),
        count(
            "Wie oft wird insgesamt trainiert, das endgültige Modell eingeschlossen?",
            runs,
            "Jede Kombination einmal pro Fold, dann der Sieger: "
            + equation(plus([times(rates, widths, k), 1]), result=runs),
            {
                earning(1, "Es fehlt das letzte Training des Siegers mit allen Folds."): runs - 1,
                "Jede Kombination wird in jeder Runde neu trainiert, nicht nur einmal.": candidates + 1,
                "Jede Lernrate wird mit jeder Größe kombiniert: Multiplizieren Sie, statt zu addieren.": (
                    (rates + widths) * k + 1
                ),
                "Es gibt so viele Runden wie Folds, nicht eine weniger.": candidates * (k - 1) + 1,
                earning(
                    1, "Zum Schluss wird nur der Sieger neu trainiert, nicht jede Kombination."
                ): candidates * (k + 1),
            },
            steps=[f"{candidates} Kombinationen in je {k} Runden"],
        ),
        count(
            "Wie viele Trainingsläufe bräuchte Leave-one-out für eine einzige Kombination, ohne das "
            "endgültige Modell?",
            single_runs,
            f"Jedes der {n} Beispiele ist ein eigener Fold, also sind es {single_runs} Läufe.",
            {
                "Mit so vielen Beispielen wird in jeder Runde trainiert. Runden gibt es eine mehr.": n - 1,
                "Das endgültige Modell sollte hier nicht mitzählen.": n + 1,
                test_data: n + held_out,
                "Das gilt für alle Kombinationen zusammen.": n * candidates,
            },
        ),
    ]
    return Task(
        f"Von {figure(n + held_out)} Beispielen legen Sie {held_out} als Testdaten beiseite. Den Rest teilen "
        f"Sie für eine Kreuzvalidierung in {k} möglichst gleich große Folds. Sie vergleichen alle "
        "Kombinationen "
        f"aus {rates} Lernraten und {widths} Netzgrößen. Mit der besten trainieren Sie das "
        "endgültige Modell.",
        questions,
        f"Für die Kreuzvalidierung bleiben {equation(minus(n + held_out, held_out), result=n)} Beispiele.",
    )
