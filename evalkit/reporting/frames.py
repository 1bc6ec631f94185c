"""Results as pandas tables. Only this needs pandas, and only when it is called."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame


def frame(rows: Mapping[Any, Sequence[float]], columns: Sequence[str]) -> "DataFrame":
    try:
        import pandas as pd
    except ModuleNotFoundError:
        raise ModuleNotFoundError(
            "to_frame braucht pandas. Installieren Sie es mit: python -m pip install pandas", name="pandas"
        ) from None
    return pd.DataFrame([list(row) for row in rows.values()], index=list(rows), columns=list(columns))
