"""Signs of copying: evidence for the lecturer to weigh. Nothing here changes a grade."""

from coursekit.records.copying.in_results import pairs_in
from coursekit.records.copying.pairs import Evidence, Pair, signs_of_copying
from coursekit.records.copying.traits import Work
from coursekit.records.copying.usual import usual_code

__all__ = ["Evidence", "Pair", "Work", "pairs_in", "signs_of_copying", "usual_code"]
