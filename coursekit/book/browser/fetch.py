"""Downloads the runtime's pinned packages through npm and pip, from the registries that these are set to."""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

# By name: the version, and the package's SHA-256.
NPM_PINS = {
    "pyodide": ("314.0.7", "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0"),
    "xz-decompress": ("0.2.3", "b590b7ea774bd82e812d74c572d6c9fcd4abef4da752c974e8d335439f63e69c"),
}
WHEELS = Path(__file__).with_name("wheels.txt")
WHEELS_FOR = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "--only-binary=:all:"]
PATIENCE = 600  # seconds for one command


class Unavailable(Exception):
    """Why this machine cannot make the runtime now, in one line."""


def fetch_from_npm(name: str, folder: Path) -> Path:
    version, sha256 = NPM_PINS[name]
    options = ["--ignore-scripts", "--fetch-retries=0", "--no-update-notifier", "--loglevel=error"]
    run("npm", [program("npm"), "pack", f"{name}@{version}", *options], folder)
    package = folder / f"{name}-{version}.tgz"
    if not package.is_file() or hashlib.sha256(package.read_bytes()).hexdigest() != sha256:
        raise Unavailable(f"what npm delivered as {name}@{version} is not the pinned file")
    return package


def fetch_wheels(folder: Path) -> list[Path]:
    # An environment made by uv has no pip of its own.
    pip = [sys.executable, "-m", "pip"] if importlib.util.find_spec("pip") else [program("pip3")]
    options = ["--no-deps", "--require-hashes", "--retries=1", "--no-input", "--disable-pip-version-check"]
    run("pip", [*pip, "download", "--quiet", *options, *WHEELS_FOR, "--requirement", str(WHEELS)], folder)
    return sorted(folder.glob("*.whl"))


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise Unavailable(f"{name} is not installed")


def run(name: str, command: list[str], folder: Path) -> None:
    environment = os.environ | {"PIP_CONSTRAINT": os.devnull}  # the lecturer's are for this machine's Python
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE,
        )
    except subprocess.TimeoutExpired as error:
        raise Unavailable(f"{name} did not finish in {PATIENCE} s") from error
    if done.returncode:
        errors = (line.strip() for line in done.stderr.splitlines() if "error" in line.lower())
        raise Unavailable(f"{name} failed: {next(errors, f'exit code {done.returncode}')[:200]}")
