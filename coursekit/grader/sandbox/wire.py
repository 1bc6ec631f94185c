"""Plain data as it crosses the process boundary. Decoding builds known types only, and runs no code."""

import array
import itertools
import signal
from collections import Counter, defaultdict, deque, namedtuple
from collections.abc import Callable, Iterator, Mapping, MappingView
from decimal import Decimal
from fractions import Fraction
from io import FileIO
from typing import Any

import msgpack
import numpy as np

STOP_SIGNAL = signal.SIGUSR1  # makes a guest write its stack, after one of the next two if that applies
ENDLESS_INPUT, ENDLESS_OUTPUT = b"endless input\n", b"endless output\n"
RIGHT, OTHER_TYPE = 1.0, 0.9  # scores of a screening; any wrong result is under 0.7
RETURNS_NONE = 0.1  # more than for an error, and less than for any result

MAX_ITEMS = 5_000_000
MAX_DEPTH = 50
MAX_FIELDS = 100  # of a named tuple; a longer one passes as a plain tuple
ARRAY_KINDS = "biufcSUMm"
ATOMS = {type(None), bool, float, str, bytes}
COLLECTIONS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
DEFAULTS: dict[str, Any] = {"int": int, "float": float, "str": str, "dict": dict} | COLLECTIONS

pack: Callable[[Any], bytes] = msgpack.Packer(unicode_errors="replace").pack


class NotPlainError(TypeError):
    """Carries the name of the offending type."""


class Channel:
    """A guest's end of a socket. Iterating yields the messages that arrive."""

    def __init__(self, descriptor: int) -> None:
        self.file = FileIO(descriptor, "r+b")
        self.messages = msgpack.Unpacker(self.file, max_buffer_size=0, read_size=2**16)

    def __iter__(self) -> "Channel":
        return self

    def __next__(self) -> Any:
        return next(self.messages)

    def send(self, message: Any) -> None:
        unsent = memoryview(pack(message))
        while unsent:
            unsent = unsent[self.file.write(unsent) :]


def encode(value: Any, depth: int = 0, tables: list[str] | None = None) -> Any:
    """A tree for msgpack: atoms as they are, all else as `[tag, ...]`. Subclasses lose their methods.

    With a list as `tables`, a data frame or the like passes as its bare numbers, and is noted there.
    """
    kind = type(value)
    if kind in ATOMS or (kind is int and -(2**63) <= value < 2**63):
        return value
    if kind is np.ndarray and value.dtype.kind in ARRAY_KINDS:
        return _encode_array(value, depth)
    if hasattr(kind, "refuse_to_pass"):  # the result of a library that is absent from the sandbox
        value.refuse_to_pass()
    if depth > MAX_DEPTH:
        raise NotPlainError(f"{kind.__name__} (zu tief verschachtelt)")
    if kind in (list, tuple):  # before the rare kinds, which are slow to rule out
        return [kind.__name__, _items(value, depth, tables)]
    if isinstance(value, np.generic) and value.dtype.kind in "biuf" and value.itemsize <= 8:
        return ["scalar", value.dtype.char, value.item()]
    if isinstance(value, np.ndarray) or _is_plain_series(value):
        return _encode_array(np.asarray(value), depth)
    if isinstance(value, int):
        return ["int", hex(value)]
    if isinstance(value, float):
        return float(value)
    if isinstance(value, str | bytes):
        return str.__str__(value) if isinstance(value, str) else bytes(value)
    if isinstance(value, np.generic):
        return ["item", _encode_array(np.asarray(value), depth)]
    if isinstance(value, complex):
        return ["complex", float(value.real), float(value.imag)]
    if isinstance(value, Fraction):
        return ["fraction", hex(value.numerator), hex(value.denominator)]
    if isinstance(value, Decimal):
        return ["decimal", str(value)]
    if isinstance(value, range):
        if value[MAX_ITEMS:]:
            raise NotPlainError("range (zu lang)")
        return ["range", _items((value.start, value.stop, value.step), depth)]
    if isinstance(value, Mapping):
        return _encode_mapping(value, depth, tables)
    if isinstance(value, tuple) and hasattr(value, "_fields") and len(value) < MAX_FIELDS:
        return ["named", list(value._fields), _items(value, depth, tables)]
    for tag, base in COLLECTIONS.items():
        if isinstance(value, base):
            return [tag, _items(value, depth, tables)]
    if isinstance(value, deque | array.array | MappingView):
        return ["list", _items(value, depth, tables)]
    if isinstance(value, Iterator):
        return ["iterator", _items(value, depth, tables)]
    if tables is not None and hasattr(kind, "__array__"):
        tables.append(kind.__name__)
        return _encode_array(np.asarray(value), depth)
    raise NotPlainError(kind.__name__)


def _encode_mapping(value: Mapping[Any, Any], depth: int, tables: list[str] | None) -> list[Any]:
    """With what it gives for a missing key, on which a test may rely."""
    plain = ["dict", _items(value.keys(), depth), _items(value.values(), depth, tables)]
    if isinstance(value, Counter):
        return ["counter", plain]
    if isinstance(value, defaultdict) and value.default_factory in DEFAULTS.values():
        return ["defaults", value.default_factory.__name__, plain]  # type: ignore[union-attr]
    return plain


def _is_plain_series(value: Any) -> bool:
    """One whose index says nothing, or one of pandas' own arrays, so that NumPy's can stand for it."""
    kinds = {kind.__name__ for kind in type(value).__mro__} if hasattr(type(value), "to_numpy") else set()
    return "ExtensionArray" in kinds or ("Series" in kinds and list(value.index) == list(range(len(value))))


def _items(values: Any, depth: int, tables: list[str] | None = None) -> list[Any]:
    items = list(itertools.islice(values, MAX_ITEMS + 1))
    if len(items) > MAX_ITEMS:
        raise NotPlainError(f"{type(values).__name__} (zu lang)")
    return items if _are_atoms(items) else [encode(item, depth + 1, tables) for item in items]


def _are_atoms(items: list[Any]) -> bool:
    """Spares a long list of numbers the call per item."""
    kinds = set(map(type, items))
    return kinds <= ATOMS or (kinds == {int} and min(items) >= -(2**63) and max(items) < 2**63)


def _encode_array(values: np.ndarray, depth: int) -> list[Any]:
    if values.dtype.kind in ARRAY_KINDS:
        return ["array", values.dtype.str, list(values.shape), values.tobytes()]
    return ["objects", list(values.shape), _items(values.ravel().tolist(), depth)]


def decode(tree: Any) -> Any:
    """Raises an ordinary exception for anything that `encode` cannot have made."""
    if type(tree) in ATOMS or type(tree) is int:
        return tree
    match tree:
        case ["scalar", str(char), bool() | int() | float() as number] if np.dtype(char).kind in "biuf":
            return np.dtype(char).type(number)
        case ["array", str(dtype), list(shape), bytes(data)] if np.dtype(dtype).kind in ARRAY_KINDS:
            return np.frombuffer(data, dtype).reshape(shape).copy()
        case [str(tag), list(items)] if tag in COLLECTIONS:
            return COLLECTIONS[tag](items if _are_atoms(items) else map(decode, items))
        case ["iterator", list(items)]:
            return iter([decode(item) for item in items])
        case ["dict", list(keys), list(values)]:
            return dict(zip(map(decode, keys), map(decode, values), strict=True))
        case ["counter", ["dict", *_] as plain]:
            return Counter(decode(plain))
        case ["defaults", str(name), ["dict", *_] as plain]:
            return defaultdict(DEFAULTS[name], decode(plain))
        case ["named", list(names), list(items)] if len(names) < MAX_FIELDS:
            return namedtuple("Ergebnis", names, rename=True)(*map(decode, items))
        case ["objects", list(shape), list(items)]:
            return np.fromiter(map(decode, items), object, len(items)).reshape(shape)
        case ["item", list(values)]:
            return decode(values)[()]
        case ["int", str(digits)]:
            return int(digits, 16)
        case ["complex", float(real), float(imaginary)]:
            return complex(real, imaginary)
        case ["fraction", str(numerator), str(denominator)]:
            return Fraction(int(numerator, 16), int(denominator, 16))
        case ["decimal", str(digits)]:
            return Decimal(digits)
        case ["range", list(bounds)]:
            if not (numbers := range(*map(decode, bounds)))[MAX_ITEMS:]:
                return numbers
    raise ValueError("not plain data")
