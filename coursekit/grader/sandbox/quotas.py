"""What a student's process may use. docs/grading.md lists the same values."""

import resource
import sys
from contextlib import suppress
from pathlib import Path

MEGABYTE = 2**20
MEMORY = 1024 * MEGABYTE  # beyond what Python and the sheet's setup take
FILE_SIZE = 32 * MEGABYTE
SCRATCH_SIZE = 128 * MEGABYTE
SCRATCH_FILES = 1000
REPLY_SIZE = 64 * MEGABYTE
PRINTED_CHARACTERS = 65_536  # per call; the rest is dropped
THREADS = 64
OPEN_FILES = 64
SYSTEM_LIMITS_MEMORY = sys.platform == "linux"  # macOS does not, so the judge measures it there
WAITING_FACTOR = 6  # a task may sleep this many times as long as it may compute


def lower(limit: int, value: int) -> None:
    with suppress(ValueError):  # it is lower already
        resource.setrlimit(limit, (value, value))


def limit_memory() -> None:
    if SYSTEM_LIMITS_MEMORY:
        pages = int(Path("/proc/self/statm").read_bytes().split()[0])
        lower(resource.RLIMIT_AS, pages * resource.getpagesize() + MEMORY)


def limit_student() -> None:
    limit_memory()
    lower(resource.RLIMIT_FSIZE, FILE_SIZE)
    lower(resource.RLIMIT_NOFILE, OPEN_FILES)
    lower(resource.RLIMIT_CORE, 0)
