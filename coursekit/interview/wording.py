"""The German text of each kind of question and of its answer. All that is put in stays text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from coursekit.interview.changes import Change
from coursekit.interview.runs import ENDLESS_STEPS, UNREADABLE, Case, Note, Run, Seen
from coursekit.interview.values import as_answer, fractions_in

TIMES = {1: "zum ersten Mal", 2: "zum zweiten Mal", 3: "zum dritten Mal", 4: "zum vierten Mal"}
TYPES = {
    "ndarray": "ein NumPy-Array",
    "list": "eine Liste",
    "tuple": "ein Tupel",
    "dict": "ein Dictionary",
    "set": "eine Menge",
    "str": "ein Text",
    "DataFrame": "eine Tabelle von pandas",
    "Series": "eine Spalte von pandas",
    **dict.fromkeys(("int", "int64", "int32"), "eine ganze Zahl"),
    **dict.fromkeys(("float", "float64", "float32"), "eine Kommazahl"),
    "bool": "ein Wahrheitswert",
}
LONGEST_PRINTED = 120  # characters
OPEN = Markup("Offene Frage, zu der es keine berechnete Antwort gibt.")


@dataclass(frozen=True)
class Question:
    text: Markup
    answer: Markup
    help: str = ""  # for the tutor: steps on the way, or what else is right


def code(text: str) -> Markup:
    return Markup("<code>{}</code>").format(text)


def about_result(case: Case, run: Run, steps: Sequence[Note]) -> Question:
    assert run.result
    text = "{}Was gibt {} zurück?" if _is_call(case) else "{}Welchen Wert hat {} am Ende?"
    parts = [Markup("Unterwegs: {}.").format(_values(steps))] if steps else []
    if printed := " ".join(run.printed.split()):
        cut = printed[:LONGEST_PRINTED] + " …" * (len(printed) > LONGEST_PRINTED)
        parts.append(Markup("Mit {} ausgegeben wird {}.").format(code("print"), code(cut)))
    question = Markup(text).format(_assuming(case), code(case.expression))
    return Question(question, _value(run.result), Markup(" ").join(parts))


def about_error(case: Case, run: Run) -> Question:
    place = f"In Zeile {run.line}" if run.line else "Schon beim Aufruf"
    answer = Markup("{}: {}").format(place, code(f"{run.error}: {run.message}".strip(": ")))
    if run.error in UNREADABLE:
        return Question(Markup("Python kann diesen Code nicht lesen. Wo steckt der Fehler?"), answer)
    text = Markup("{}{} bricht bei uns mit einem Fehler ab. In welcher Zeile, und warum?")
    return Question(text.format(_assuming(case), _what_runs(case, run)), answer)


def about_no_end(case: Case, run: Run) -> Question:
    text = Markup("{}{} kam bei uns zu keinem Ergebnis. Welche Zeilen laufen immer wieder, und warum?")
    often = max(run.counts.values(), default=0) / 20
    lines = ", ".join(str(line) for line, count in sorted(run.counts.items()) if count >= often)
    end = f"Nach {ENDLESS_STEPS} Schritten haben wir abgebrochen."
    if run.error == "RecursionError":
        end = "Python bricht mit einem RecursionError ab."
    answer = Markup("Immer wieder: Zeile {}").format(lines)
    return Question(text.format(_assuming(case), _what_runs(case, run)), answer, Markup("{}").format(end))


def about_change(case: Case, change: Change, before: Run, after: Seen) -> Question:
    ending = "Was gibt {} dann zurück?" if _is_call(case) else "Welchen Wert hat {} dann am Ende?"
    text = Markup("{}Ersetzen Sie in Zeile {} {} durch {}. " + ending)
    old = _value(before.result) if before.result else Markup("kein Ergebnis")
    return Question(
        text.format(_assuming(case), change.line, code(change.old), code(change.new), code(case.expression)),
        _value(after),
        Markup("Ohne die Änderung: {}").format(old),
    )


def about_variable(case: Case, run: Run, note: Note) -> Question:
    text = Markup("{}Welchen Wert hat {}, {}?")
    return Question(text.format(_starting(case), code(note.name), _moment(run, note)), _value(note.seen))


def about_length(case: Case, run: Run, note: Note) -> Question:
    text = Markup("{}Was ergibt {}, {}?").format(
        _starting(case), code(f"len({note.name})"), _moment(run, note)
    )
    return Question(text, code(str(note.seen.length)))


def about_type(case: Case, run: Run, note: Note) -> Question:
    text = Markup("{}Welchen Typ hat {}, {}, und wofür steht der Wert?")
    kind = note.seen.type_name
    answer = Markup("{} ({})").format(TYPES[kind], code(kind)) if kind in TYPES else code(kind)
    seen = Markup("In unserem Lauf: {}").format(_value(note.seen)) if note.seen.is_whole else Markup()
    return Question(text.format(_starting(case), code(note.name), _moment(run, note)), answer, seen)


def about_count(case: Case, line: int, count: int) -> Question:
    text = Markup("{}Wie oft wird Zeile {} ausgeführt?").format(_starting(case), line)
    return Question(text, Markup("{}-mal").format(count))


def about_expression(case: Case, line: int, result: Seen) -> Question:
    text = Markup("{}Was ergibt dann {} in Zeile {}?").format(_assuming(case), code(case.expression), line)
    return Question(text, _value(result))


def about_purpose(line: int) -> Question:
    return Question(Markup("Erklären Sie Zeile {}: Was geschieht dort, und wozu?").format(line), OPEN)


def about_the_way(name: str) -> list[Question]:
    texts = [
        "Wie sind Sie bei {} vorgegangen?",
        "Wie würden Sie an einem kleinen Beispiel prüfen, ob {} stimmt?",
    ]
    return [Question(Markup(text).format(code(name)), OPEN) for text in texts]


def with_note_on_sets(question: Question) -> Question:
    note = Markup("{} Falls die Reihenfolge in einem {} eine Rolle spielt, gilt jede andere auch.")
    return replace(question, help=note.format(question.help, code("set")).strip())


def _is_call(case: Case) -> bool:
    return not case.expression.isidentifier()


def _assuming(case: Case) -> Markup:
    return Markup("Es sei {}. ").format(_listed(case.assumed)) if case.assumed else Markup()


def _starting(case: Case) -> Markup:
    call = Markup("Sie rufen {} auf. ").format(code(case.expression)) if _is_call(case) else Markup()
    return _assuming(case) + call


def _what_runs(case: Case, run: Run) -> Markup:
    if _is_call(case) and run.stage == "expression":
        return Markup("Der Aufruf {}").format(code(case.expression))
    return Markup("Dieser Code")


def _moment(run: Run, note: Note) -> str:
    time = "" if run.counts.get(note.line) == 1 else f"{TIMES[note.time]} "
    if not note.is_after:
        return f"wenn Zeile {note.line} {time}erreicht wird"
    return f"direkt nachdem Zeile {note.line} {time}ausgeführt wurde"


def _value(seen: Seen) -> Markup:
    fractions = ", ".join(fractions_in(seen.value)).removeprefix(f"{as_answer(seen.value)} ")
    return code(as_answer(seen.value)) + (f" ({fractions})" if fractions else "")


def _values(notes: Sequence[Note]) -> Markup:
    return Markup(", ").join(code(f"{note.name} = {as_answer(note.seen.value)}") for note in notes)


def _listed(texts: Sequence[str]) -> Markup:
    *first, last = map(code, texts)
    return Markup("{} und {}").format(Markup(", ").join(first), last) if first else last
