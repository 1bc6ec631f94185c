"""What libraries and notebooks take for granted under Jupyter, in forms that the sandbox allows."""

import asyncio
import os
import queue
import selectors
import shutil
import sys
from collections.abc import Coroutine
from functools import cache
from importlib import import_module
from multiprocessing.context import BaseContext
from multiprocessing.pool import Pool
from types import ModuleType
from typing import Any

import threadpoolctl

WAKE_SECONDS = 0.01


class Polling(selectors.SelectSelector):
    def select(self, timeout: float | None = None) -> Any:
        return super().select(WAKE_SECONDS if timeout is None else min(timeout, WAKE_SECONDS))


class Loop(asyncio.SelectorEventLoop):
    """Without the pair of sockets through which a thread would wake it."""

    _csock = None

    def _make_self_pipe(self) -> None:
        pass

    def _close_self_pipe(self) -> None:
        pass


def run_awaiting(cell: Coroutine[Any, Any, Any]) -> Any:
    return _loop().run_until_complete(cell)


@cache
def _loop() -> Loop:
    return Loop(Polling())


class Unloaded(ModuleType):
    """For a module that is slow to import, and that libraries only look for."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


class Notifier(queue.SimpleQueue):  # type: ignore[type-arg]
    """What a pool of threads needs of the queue between processes that it makes for itself."""

    _reader = None


def _wait_for_a_change(sentinels: object, notifier: Notifier) -> None:
    notifier.get()


def install() -> None:
    sys.modules["ipykernel.zmqshell"] = Unloaded("ipykernel.zmqshell")  # or tqdm would write to stderr
    # scikit-learn would start processes, and look in /proc for thread pools that have one thread anyway.
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"
    threadpoolctl.ThreadpoolController._load_libraries = lambda self: None
    BaseContext.SimpleQueue = lambda self: Notifier()  # type: ignore[assignment,method-assign,return-value]
    Pool._wait_for_updates = staticmethod(_wait_for_a_change)  # type: ignore[attr-defined]
    # A file can be copied, but not its mode and dates.
    shutil.copymode = shutil.copystat = lambda *args, **kwargs: None
