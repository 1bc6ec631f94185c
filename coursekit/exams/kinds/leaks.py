"""The task on finding the leak in an experiment: at most one of five steps is done wrongly."""

from dataclasses import dataclass
from random import Random

from coursekit.exams.notation import figure, paragraphs
from coursekit.exams.tasks import Section, Task, choice

NO_LEAK = "in keinem"
PREPROCESSING = Section("13-", "vorverarbeitung-vor-dem-aufteilen")
SELECTION = Section("13-", "auswahl-auf-den-testdaten")


@dataclass(frozen=True)
class Step:
    sound: str
    why_sound: str
    leaky: str
    why_leaky: str
    section: Section


def find_the_leak(random: Random) -> Task:
    opening, split = random.choice(_studies(random))
    steps = [split, *(random.choice(ways) for ways in _later_steps(random))]
    leak = random.choice([*steps, split, None])
    reasons = {
        f"in Schritt {place}": step.why_leaky
        if step is leak
        else f"Schritt {place} ist sauber: {step.why_sound}"
        for place, step in enumerate(steps, start=1)
    }
    reasons[NO_LEAK] = (
        "Es gibt ein Leck. Fragen Sie bei jedem Schritt, ob er etwas über die Testdaten verrät."
        if leak
        else "Alles, was gelernt oder gewählt wird, kommt ohne die Testdaten aus, und die "
        "Aufteilung entspricht "
        "dem Einsatz."
    )
    right = f"in Schritt {steps.index(leak) + 1}" if leak else NO_LEAK
    listed = (f"{place}. {step.leaky if step is leak else step.sound}" for place, step in enumerate(steps, 1))
    return Task(
        paragraphs(
            f"{opening} Ein Team geht so vor und berichtet am Ende den Recall im Test:", "\n".join(listed)
        ),
        [choice("In welchem Schritt steckt ein Datenleck?", reasons, right, points=4)],
        section=leak.section if leak else None,
    )


def _studies(random: Random) -> list[tuple[str, Step]]:
    """Each with the step that splits its data."""
    people, each, months = (
        random.randrange(80, 400, 20),
        random.randint(5, 12),
        random.choice((18, 24, 30, 36)),
    )
    rows, parts = figure(random.randrange(4000, 20000, 500)), "auf Training, Validierung und Test verteilt"
    return [
        (
            f"Ein Modell soll bei neuen Patienten eine Herzkrankheit erkennen. Von {people} "
            "Personen gibt es je "
            f"{each} Messungen.",
            Step(
                f"Die {people} Personen werden zufällig {parts}.",
                "Alle Messungen einer Person bleiben zusammen.",
                f"Die {figure(people * each)} Messungen werden zufällig {parts}.",
                "Messungen derselben Person landen im Training und im Test. Das Modell muss sie nur "
                "wiedererkennen. Teilen Sie nach Personen auf.",
                Section("13-", "gruppen"),
            ),
        ),
        (
            f"Ein Modell soll künftigen Kartenbetrug erkennen, dessen Maschen sich laufend ändern. "
            f"Es gibt {rows} "
            f"Zahlungen aus {months} Monaten.",
            Step(
                f"Die Zahlungen werden in zeitlicher Reihenfolge {parts}.",
                "Das Modell lernt aus der Vergangenheit und wird an der Zeit danach gemessen.",
                f"Die Zahlungen werden gemischt und dann {parts}.",
                "Das Modell kennt schon die Maschen der Monate, in denen es getestet wird. "
                "Trainieren Sie mit den "
                "älteren Daten und testen Sie mit den neueren.",
                Section("13-", "zeit"),
            ),
        ),
        (
            f"Ein Filter soll unbekannte Betrugsmails erkennen. Unter den {rows} gesammelten Mails "
            "kommen viele "
            "mehrfach vor.",
            Step(
                f"Duplikate werden entfernt, dann werden die Mails zufällig {parts}.",
                "Keine Mail im Test hat einen Zwilling im Training.",
                f"Die Mails werden zufällig {parts}, dann werden in jedem Teil die Duplikate entfernt.",
                "Zwillinge, die in verschiedenen Teilen liegen, bleiben erhalten. Der Test prüft dann das "
                "Gedächtnis. Entfernen Sie Duplikate vor dem Aufteilen.",
                Section("13-", "duplikate"),
            ),
        ),
    ]


def _later_steps(random: Random) -> list[list[Step]]:
    """For each further step, the ways to tell it."""
    features, models = random.randrange(10, 45, 5), random.randrange(20, 90, 10)
    chosen_apart = "Gewählt wird an den Validierungsdaten, dafür sind sie da."
    chosen_on_test = (
        "Die Testdaten wirken an einer Wahl mit, das Ergebnis fällt deshalb eher zu gut aus. "
        "Wählen Sie an den Validierungsdaten."
    )

    def selection(sentence: str) -> Step:
        sound, leaky = sentence.format("Validierungsdaten"), sentence.format("Testdaten")
        return Step(sound, chosen_apart, leaky, chosen_on_test, SELECTION)

    preparing = [
        Step(
            f"Es bleiben die {features} Merkmale, die in den Trainingsdaten am stärksten mit dem Label "
            "zusammenhängen.",
            "Die Auswahl der Merkmale sieht nur die Trainingsdaten.",
            f"Es bleiben die {features} Merkmale, die im ganzen Datensatz am stärksten mit dem Label "
            "zusammenhängen.",
            "Die Auswahl der Merkmale hat die Labels der Testdaten gesehen. Sie darf nur aus den "
            "Trainingsdaten "
            "lernen.",
            PREPROCESSING,
        ),
        Step(
            "Fehlende Werte werden in allen Teilen durch den Mittelwert der Trainingsdaten ersetzt.",
            "Der Mittelwert stammt aus den Trainingsdaten und wird auf die anderen Teile nur angewendet.",
            "Fehlende Werte werden in allen Teilen durch den Mittelwert der Klasse ersetzt, zu der "
            "das Beispiel "
            "gehört.",
            "Der eingesetzte Wert verrät das Label, auch im Test. Im Einsatz ist die Klasse unbekannt.",
            PREPROCESSING,
        ),
    ]
    balancing = [
        Step(
            "Die seltenen Positiven der Trainingsdaten werden kopiert. Die Kopien kommen ins Training.",
            "Original und Kopie liegen beide im Training.",
            "Die seltenen Positiven des ganzen Datensatzes werden kopiert. Die Kopien kommen ins Training.",
            "Im Training liegen nun Kopien von Testbeispielen. Vervielfachen Sie nur Trainingsdaten.",
            Section("13-", "duplikate"),
        )
    ]
    training = [
        selection(f"Von {models} trainierten Netzen gewinnt das mit der größten AUC auf den {{}}."),
        selection("Das Netz wird trainiert, bis sein Verlust auf den {} nicht mehr sinkt."),
    ]
    deciding = [
        selection("Als Schwelle dient der Wert mit den kleinsten Kosten auf den {}."),
        selection("Die Schwelle wird gesenkt, solange die Precision auf den {} über 80 % bleibt."),
    ]
    return [preparing, balancing, training, deciding]
