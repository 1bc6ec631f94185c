"""Makes the kernel `python3` mean this interpreter, whatever kernels the user has installed."""

import os
from pathlib import Path

# Jupyter replaces the bare `python` of this folder's kernel.json with `sys.executable`.
OWN_KERNELS = str(Path(__file__).with_name("jupyter"))
KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}


def prefer_own_kernel() -> None:
    others = [path for path in os.environ.get("JUPYTER_PATH", "").split(os.pathsep) if path != OWN_KERNELS]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [OWN_KERNELS, *others]))
