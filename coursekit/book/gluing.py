"""IPython extension of the kernel that runs the chapters: a glued NumPy number reads like Python's own."""

import re
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

NUMPY_SCALAR = re.compile(r"np\.(?:\w+\((.*)\)|(True|False)_)", re.DOTALL)


def load_ipython_extension(shell: InteractiveShell) -> None:
    publisher: Any = shell.display_pub
    publisher.register_hook(without_numpy)


def without_numpy(message: dict[str, Any]) -> dict[str, Any]:
    """Turn `np.float64(0.75)` into `0.75` if the message glues it. Other outputs stay as they are."""
    content = message["content"]
    if glued := content.get("metadata", {}).get("scrapbook"):
        key = f"{glued['mime_prefix']}text/plain"
        if scalar := NUMPY_SCALAR.fullmatch(content["data"].get(key, "")):
            content["data"][key] = scalar[1] or scalar[2]
    return message
