"""A stand-in for the sandbox of macOS, which a zygote loads. It follows our profile by Python's audit events.

It shows what the rules say, as we read their language. It cannot show what a Mac does with them.
"""

import errno
import os
import re
import sys
from pathlib import Path

OPERATIONS = {
    "socket.connect": "network-outbound",
    "os.fork": "process-fork",
    "subprocess.Popen": "process-fork",
    "os.kill": "signal",
}


def parsed(text):
    stack = [[]]
    for token in re.findall(r';.*|#?"[^"]*"|[()]|[^\s()]+', text):
        if token == "(":
            stack.append([])
        elif token == ")":
            closed = stack.pop()
            stack[-1].append(closed)
        elif not token.startswith(";"):
            stack[-1].append(token.lstrip("#").strip('"'))
    [rules] = stack
    return rules


class Library:
    def __init__(self, applies=True):
        self.applies = applies

    def sandbox_create_params(self):
        return {}

    def sandbox_set_param(self, parameters, name, value):
        parameters[name.decode()] = os.fsdecode(value)
        return 0

    def sandbox_compile_string(self, text, parameters, error):
        self.parameters, self.rules = parameters, parsed(text.decode())
        return self.rules[:2] == [["version", "1"], ["deny", "default"]]

    def sandbox_apply(self, compiled):
        if self.applies:
            sys.addaudithook(self.audit)
        return 0

    def audit(self, event, arguments):
        if event in OPERATIONS:
            self.require(OPERATIONS[event], "/")
        elif event == "os.symlink":
            self.require("file-write-create", arguments[1], "SYMLINK")
        elif event == "os.mkdir":
            self.require("file-write-create", arguments[0], "DIRECTORY")
        elif event in ("os.remove", "os.rmdir"):
            self.require("file-write-unlink", arguments[0])
        elif event in ("os.listdir", "os.scandir"):
            self.require("file-read-data", arguments[0] or ".")
        elif event == "open" and not isinstance(arguments[0], int):
            path, _, flags = arguments
            if flags & os.O_CREAT and not Path(path).exists():
                self.require("file-write-create", path)
            self.require("file-write-data" if flags & os.O_ACCMODE else "file-read-data", path)

    def require(self, operation, path, kind="REGULAR-FILE"):
        path = Path(os.fsdecode(path)).resolve()
        for action, *words in self.rules:
            filters = [word for word in words if isinstance(word, list)]
            if action != "allow" or operation not in words:
                continue
            if not filters or any(self.matches(each, path, kind) for each in filters):
                return
        raise PermissionError(errno.EPERM, operation, str(path))

    def matches(self, condition, path, kind):
        name, first, *_ = condition
        if name == "require-all":
            return all(self.matches(each, path, kind) for each in condition[1:])
        if name == "require-not":
            return not self.matches(first, path, kind)
        if name == "vnode-type":
            return first == kind
        if name == "regex":
            return re.search(first, str(path))
        other = Path(self.parameters[first[1]] if isinstance(first, list) else first)
        return {"subpath": path.is_relative_to(other), "literal": path == other}[name]


def install(applies=True):
    from coursekit.grader.sandbox.guest import seatbelt, zygote

    seatbelt.open_library = lambda: Library(applies)
    seatbelt.SYSTEM_PATHS += ("/lib",)
    zygote.sys = AsOnMac()


class AsOnMac:
    """`sys` for the zygote alone, since NumPy and IPython must go on running as on Linux."""

    platform = "darwin"

    def __getattr__(self, name):
        return getattr(sys, name)

    def __setattr__(self, name, value):
        setattr(sys, name, value)
