"""The course folder's `.gitignore`, which admits the course and nothing else."""

from pathlib import Path

from coursekit.files import write_atomically

RULES = """# Git takes only the course. Downloads, rosters, results and admission lists are personal data.
/*
!/.gitignore
!/.course-update/
!/_config.yml
!/_toc.yml
!/nbgrader_config.py
!/chapters/
!/solutions/
!/exercises/
.ipynb_checkpoints/
__pycache__/
"""


def admit_only_the_course(root: Path) -> bool:
    """Put the rules above the lecturer's own lines, which overrule them. Return whether they were missing."""
    path = root / ".gitignore"
    own = path.read_bytes() if path.is_file() else b""
    if b"/*" in own.splitlines():
        return False
    write_atomically(path, RULES.encode() + own)
    return True
