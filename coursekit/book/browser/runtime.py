"""The part that all courses share: JupyterLite, Pyodide and NumPy, put together once and kept in a cache."""

import hashlib
import io
import json
import lzma
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from coursekit.book.browser.fetch import WHEELS, Unavailable, fetch_from_npm, fetch_wheels, program, run
from coursekit.files import files_in

HERE = Path(__file__).parent
INSIDE = HERE / "inside"  # what runs in Pyodide
RECIPE = [HERE / "fetch.py", HERE / "runtime.py", WHEELS, *files_in(INSIDE)]

# Of each package: which of its files the site serves, and under what name.
EDITOR = {
    r"package/(build/(?!(?:lab|tree|edit|repl|consoles)/|fa-.*\.(?:eot|svg|ttf|woff)$).*)(?<!\.map)": r"\1"
}
KERNEL = {r".*/labextensions/(.*/static/[^/]*)(?<!\.map)": r"extensions/\1"}
PYODIDE = {r"package/(pyodide(?:\.asm)?)\.mjs": r"\1.js"}
UNPACKER = {r"package/dist/package/(xz-decompress\.js)": r"\1"}
GERMAN = {r".*/LC_MESSAGES/(jupyterlab|notebook)\.json": r"\1"}
NOT_RUN = re.compile(r"/(tests|f2py|include)/|\.(pyi|pxd|a)$|\.dist-info/RECORD$")
OTHER_LANGUAGES = re.compile(r"pygments/lexers/(?!(__init__|_mapping|python)\.py)")

Files = dict[str, bytes]


@dataclass(frozen=True)
class Runtime:
    folder: Path

    @property
    def served(self) -> Path:
        return self.folder / "served"

    @property
    def translation(self) -> Path:
        return self.folder / "de_DE.json"

    @property
    def kernel(self) -> dict[str, str]:
        """The kernel's extension, as JupyterLite's configuration lists it."""
        (entry,) = self.served.glob("extensions/*/*/static/remoteEntry.*.js")
        name = "/".join(entry.parts[-4:-2])
        return {"name": name, "load": f"static/{entry.name}", "extension": "./extension"}

    @property
    def modules(self) -> frozenset[str]:
        """The top-level modules that its Python has."""
        return frozenset(json.loads((self.folder / "modules.json").read_bytes()))


def provide_runtime() -> Runtime:
    """The cached runtime; on the first call it is fetched and put together. Raises `Unavailable`."""
    recipe = hashlib.sha256(b"".join(path.read_bytes() for path in RECIPE)).hexdigest()[:12]
    folder = user_cache_path("modelle-bewerten", appauthor=False) / f"runtime-{recipe}"
    try:
        if not folder.is_dir():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                _assemble(Path(scratch)).rename(folder)  # so the cache never holds half a runtime
    except OSError as error:
        if not folder.is_dir():  # else another build was quicker
            raise Unavailable(f"the cache cannot be written: {error}") from error
    return Runtime(folder)


def _assemble(scratch: Path) -> Path:
    node = program("node")
    pyodide = _untarred(fetch_from_npm("pyodide", scratch).read_bytes())
    unpacker = _untarred(fetch_from_npm("xz-decompress", scratch).read_bytes())
    wheels = {path.name.partition("-")[0]: _unzipped(path.read_bytes()) for path in fetch_wheels(scratch)}
    editor = _untarred(_only(wheels.pop("jupyterlite_core"), r".*\.tgz"))
    kernel = wheels.pop("jupyterlite_pyodide_kernel")
    german = dict(_chosen(wheels.pop("jupyterlab_language_pack_de_de"), GERMAN))
    numpy = wheels.pop("numpy")

    # Pure Python joins the standard library's ZIP, from which a module is unpacked only when imported.
    library = _unzipped(pyodide["package/python_stdlib.zip"])
    for wheel in [*wheels.values(), _unzipped(_only(kernel, r".*/pyodide_kernel-.*\.whl"))]:
        library |= wheel
    library |= {path.name: path.read_bytes() for path in INSIDE.glob("browser_*.py")}

    runtime = Runtime(scratch / "runtime")
    served = dict([*_chosen(editor, EDITOR), *_chosen(kernel, KERNEL), *_chosen(pyodide, PYODIDE)])
    served.update(_chosen(unpacker, UNPACKER))
    served["build/schemas/all_federated.json"] = b"[]"
    lock = json.loads(pyodide["package/pyodide-lock.json"]) | {"packages": {}}
    served["pyodide-lock.json"] = json.dumps(lock).encode()
    _write(runtime.served, served)
    _write(scratch, {"library.zip": _zipped(library), "numpy.zip": _zipped(numpy)})
    _precompile(node, scratch, pyodide)
    large = {name: _for_xz(scratch / name) for name in ["library.zip", "numpy.zip"]}
    large["pyodide.asm.wasm"] = pyodide["package/pyodide.asm.wasm"]
    with ThreadPoolExecutor() as pool:
        packed = pool.map(_packed, large.values())
        _write(runtime.served, {f"{name}.xz": data for name, data in zip(large, packed, strict=True)})
    shutil.move(scratch / "modules.json", runtime.folder)
    runtime.translation.write_text(json.dumps({name: json.loads(text) for name, text in german.items()}))
    return runtime.folder


def _precompile(node: str, scratch: Path, pyodide: Files) -> None:
    """Only Pyodide can make its own bytecode. Without it, compiling takes most of each start."""
    _write(scratch, {**pyodide, "node_modules/ws/index.js": b""})  # Pyodide imports ws, for sockets only
    for name in ["precompile.mjs", "precompile.py"]:
        shutil.copy(INSIDE / name, scratch)
    run("node", [node, "precompile.mjs"], scratch)


def _for_xz(archive: Path) -> bytes:
    """Return the ZIP with each module's bytecode next to its source, so that xz stores their texts once."""
    files = _unzipped(archive.read_bytes())
    names = sorted(files, key=lambda name: name.replace("__pycache__/", ""))
    return _zipped({name: files[name] for name in names if not OTHER_LANGUAGES.match(name)})


def _packed(data: bytes) -> bytes:
    """Compress with xz, which takes a third less room than a ZIP's own method."""
    return lzma.compress(data, check=lzma.CHECK_CRC32)


def _chosen(files: Files, names: Mapping[str, str]) -> Iterator[tuple[str, bytes]]:
    for name, content in files.items():
        for pattern, new_name in names.items():
            if found := re.fullmatch(pattern, name):
                yield found.expand(new_name), content


def _only(files: Files, pattern: str) -> bytes:
    (content,) = (content for name, content in files.items() if re.fullmatch(pattern, name))
    return content


def _untarred(data: bytes) -> Files:
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        return {entry.name: file.read() for entry in archive if (file := archive.extractfile(entry))}


def _unzipped(data: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not NOT_RUN.search(name)}


def _zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
