"""The two languages of reports and plots. Error messages are always German."""

from dataclasses import dataclass

from evalkit import german
from evalkit._checks import as_language

TO_ENGLISH = str.maketrans(",.", ".,", "\N{NO-BREAK SPACE}")


@dataclass(frozen=True)
class Language:
    """`say("Wert", "Value")` picks the text in this language, so that a sentence stands beside its twin."""

    code: str

    def __post_init__(self) -> None:
        as_language(self.code)

    def __call__(self, in_german: str, in_english: str) -> str:
        return in_german if self.code == "de" else in_english

    def number(self, x: float, digits: int = 0) -> str:
        return self._converted(german.number(x, digits))

    def percent(self, x: float, digits: int = 1) -> str:
        return self._converted(german.percent(x, digits))

    def _converted(self, figure: str) -> str:
        return self(figure, figure.translate(TO_ENGLISH))
