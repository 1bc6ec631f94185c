"""The libraries that would do a student's work."""

from collections.abc import Collection

LIBRARIES = ("sklearn", "evalkit", "keras", "tensorflow")
HARMLESS_PARTS = ("evalkit.datasets", "evalkit.german", "evalkit.selfcheck", "evalkit.plots")


def absent_libraries(imports: Collection[str]) -> list[str]:
    """Return the libraries that a sheet with these imports does without."""
    needed = {module.partition(".")[0] for module in imports if not module.startswith(HARMLESS_PARTS)}
    if needed & {"keras", "tensorflow"}:
        needed |= {"keras", "tensorflow"}
    return [library for library in LIBRARIES if library not in needed]
