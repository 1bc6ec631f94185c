"""Student's t distribution, since `import evalkit` must not need SciPy."""

from functools import lru_cache

import numpy as np

from evalkit.reporting.estimate import TAIL


@lru_cache(maxsize=1024)
def t_quantile(df: float) -> float:
    """What takes the place of 1.96 if a variance is estimated with `df` degrees of freedom, 1 or more."""
    # With t = sqrt(df) tan(angle), the density is proportional to cos(angle) ** (df - 1).
    angles = np.linspace(0, min(np.pi / 2, 8 / np.sqrt(df)), 20_001)
    density = np.cos((angles[:-1] + angles[1:]) / 2) ** (df - 1)
    area = np.append(0, np.cumsum(density))
    return float(np.sqrt(df) * np.tan(np.interp(1 - 2 * TAIL, area / area[-1], angles)))
