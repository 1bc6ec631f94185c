"""The task on reading a learning curve."""

from random import Random

from coursekit.exams.chart import Axis, Line, chart
from coursekit.exams.notation import equation, figure, minus, paragraphs, percent
from coursekit.exams.stories import STORIES
from coursekit.exams.tasks import Task, choice, share

# From the largest training set back to the smallest: by how many points each curve lies off its end.
FLAT = ((0,), (0,), (1,), (2, 3, 4), (5, 6, 7), (9, 10, 11))  # one of each is drawn
FALLING = (0, 3, 6, 9, 13, 17)
STEPS = {
    "Underfitting": "ein Modell mit mehr Kapazität",
    "Overfitting": "mehr Trainingsdaten",
    "weder noch": "nichts ändern und einmal an den Testdaten messen",
}
SIGNS = {
    "Underfitting": "schon der Trainingsfehler über dem Ziel liegt und beide Kurven flach auslaufen",
    "Overfitting": "zwischen den Kurven eine große Lücke bleibt und der Validierungsfehler noch fällt",
    "weder noch": "der Validierungsfehler das Ziel erreicht und die Lücke klein ist",
}

EFFECTS = {
    "Underfitting": "Mehr Daten senken den Trainingsfehler nicht. Das kann nur ein stärkeres Modell.",
    "Overfitting": "Der Validierungsfehler fällt noch, mit mehr Daten wird die Lücke also wohl kleiner.",
    "weder noch": "Das Ziel ist erreicht. Es fehlt nur die Messung an unberührten Daten.",
}


def learning_curve(random: Random) -> Task:
    story, state = random.choice(STORIES), random.choice(list(STEPS))
    first = random.choice((50, 100, 125, 200, 250))
    sizes = [first * 2**step for step in range(len(FLAT))]
    goal, training, validation = _curves(random, state)
    at = random.randrange(1, 4)
    low, high = training[at] / 100, validation[at] / 100
    seen = f"Hier sehen Sie, dass {SIGNS[state]}."
    remedies = random.sample(list(STEPS), len(STEPS))
    questions = [
        share(
            f"Accuracy auf den Validierungsdaten bei {figure(sizes[at])} Trainingsbeispielen",
            1 - high,
            "Die Accuracy ist das Gegenstück zur Fehlerrate: " + equation(minus(1, high), result=1 - high),
            {
                "Das ist die Fehlerrate. Die Accuracy ist 1 − Fehlerrate.": high,
                "Sie haben an der Kurve der Trainingsdaten abgelesen.": 1 - low,
                "Sie haben am rechten Rand abgelesen.": 1 - validation[-1] / 100,
            },
        ),
        choice(
            "Woran leidet das Modell bei der größten Datenmenge?",
            {name: seen if name == state else f"Das trifft zu, wenn {SIGNS[name]}." for name in STEPS},
            state,
            points=2,
        ),
        choice(
            "Was ist der aussichtsreichste nächste Schritt?",
            {
                STEPS[name]: EFFECTS[name]
                if name == state
                else f"Das ist der passende Schritt, wenn {SIGNS[name]}."
                for name in remedies
            },
            STEPS[state],
            points=2,
        ),
    ]
    return Task(
        paragraphs(
            f"{story.model} prüft {story.things}. Verlangt ist eine Fehlerrate von höchstens "
            f"{percent(goal / 100)}. Die Lernkurve sieht so aus:",
            _chart(sizes, training, validation),
        ),
        questions,
    )


def _curves(random: Random, state: str) -> tuple[int, list[int], list[int]]:
    """The goal, the training errors and the validation errors, in per cent."""
    if state == "Overfitting":
        goal, end = random.randint(4, 7), random.randint(11, 16)
        return goal, sorted(random.choices((1, 2, 3), k=len(FALLING))), [end + up for up in FALLING[::-1]]
    end = random.randint(14, 22) if state == "Underfitting" else random.randint(5, 8)
    goal = random.randint(4, 8) if state == "Underfitting" else end + random.randint(1, 3)
    offsets = [random.choice(possible) for possible in reversed(FLAT)]
    return goal, [max(1, end - 1 - up // 2) for up in offsets], [end + up for up in offsets]


def _chart(sizes: list[int], training: list[int], validation: list[int]) -> str:
    curves = {"Validierung": validation, "Training": training}
    values = "; ".join(f"{name}: {', '.join(map(str, errors))}" for name, errors in curves.items())
    margins = {-0.4: "", len(sizes) - 0.6: ""}
    return chart(
        Axis("Trainingsbeispiele", {**margins, **dict(enumerate(map(figure, sizes)))}),
        Axis("Fehlerrate in %", {-4: "", **{tick: str(tick) for tick in range(0, 36, 5)}}),
        [Line(name, list(enumerate(errors)), list(map(str, errors))) for name, errors in curves.items()],
        f"Fehlerraten in Prozent bei {', '.join(map(figure, sizes))} Trainingsbeispielen. {values}",
    )
