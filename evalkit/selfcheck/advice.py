"""What Python's and NumPy's English messages usually mean."""

EMPTY = "Eine Liste oder Auswahl ist hier leer. Prüfen Sie Ihre Bedingung, und was ohne Treffer gelten soll."

# By a part of the exception's name or message.
ADVICE = {
    "truth value of an array": "`and`, `or`, `if` und Ketten wie `a <= x < b` brauchen einen einzelnen "
    "Wahrheitswert. Arrays verknüpfen Sie mit `&` und `|`, jeden Vergleich in Klammern.",
    "bitwise_xor": "`^` ist in Python keine Potenz. Schreiben Sie `**`.",
    "operand type(s) for ^": "`^` ist in Python keine Potenz. Schreiben Sie `**`.",
    "bitwise_": "`&` und `|` binden stärker als Vergleiche. Setzen Sie jeden Vergleich in Klammern.",
    "could not be broadcast": "Die Formen zweier Arrays passen nicht zusammen. Sehen Sie sich `.shape` an.",
    "UnboundLocalError": "Die Variable hat hier noch keinen Wert. Setzen Sie vorher einen Startwert.",
    "NameError": "Python kennt diesen Namen nicht. Prüfen Sie die Schreibweise. Vielleicht fehlt auch ein "
    "`import`, oder eine Zelle wurde gelöscht oder nicht ausgeführt. Führen Sie zur Probe alle Zellen aus.",
    **dict.fromkeys(["with size 0", "zero-size array", "is empty", "empty sequence"], EMPTY),
    "only integer scalar arrays": "Eine Liste lässt sich nicht mit einem Array indizieren. Wandeln Sie sie "
    "mit `np.array()` um.",
    "IndexError": "Ein Index passt nicht. Bei n Einträgen sind die ganzen Zahlen von 0 bis n − 1 gültig.",
    "NotImplementedError": "Löschen Sie die vorgegebene Zeile mit `raise`, wenn Ihre Lösung fertig ist.",
    "NoneType": "Ein Wert ist hier None. Oft fehlt einer Funktion, die Sie aufrufen, das `return`.",
    "'function'": "Sie rechnen mit einer Funktion statt mit ihrem Ergebnis. Fehlen Klammern und Argumente?",
    "has no attribute": "Was vor dem Punkt steht, hat diese Methode nicht. Prüfen Sie die Schreibweise. "
    "Fehlen Klammern wie in `(a > b).sum()`? Eine Liste wandeln Sie mit `np.array()` um.",
    "cannot reshape": "Die neue Form braucht so viele Einträge wie die alte. Mit -1 zählt NumPy selbst.",
    "is not callable": "Vermutlich haben Sie einer Variablen den Namen einer Funktion gegeben.",
    "must be in the range": "`np.quantile` erwartet Anteile von 0 bis 1, `np.percentile` Prozent.",
    "RecursionError": "Eine Funktion ruft sich immer wieder selbst auf.",
}


def advice(kind: str, message: str) -> str:
    return next((text for part, text in ADVICE.items() if part in f"{kind} {message}"), "")
