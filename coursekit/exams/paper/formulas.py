"""A formula as a tree, read from TeX, that both Typst and Word can set."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, fromstring

import msgspec
from latex2mathml.converter import convert

MATHML = "{http://www.w3.org/1998/Math/MathML}"
SUM = "∑"
OPERATORS = {"·": "⋅"}  # the one that typesetters space as a product


class Part(msgspec.Struct, tag=True):
    pass


class Upright(Part):
    """A number or a word."""

    text: str


class Symbol(Part):
    """A variable or an operator."""

    text: str


class Fraction(Part):
    top: list[Part]
    bottom: list[Part]
    has_bar: bool  # a binomial coefficient has none


class Root(Part):
    body: list[Part]


class Bar(Part):
    body: list[Part]


class Scripts(Part):
    base: list[Part]
    below: list[Part]
    above: list[Part]


class Sum(Part):
    below: list[Part]
    above: list[Part]
    body: list[Part]


class Bracketed(Part):
    """What stands in round brackets that grow with it."""

    body: list[Part]


def parse_formula(tex: str) -> list[Part]:
    return _row(fromstring(convert(tex.replace("{,}", r"\text{,}"))))


def _row(elements: Iterable[Element]) -> list[Part]:
    """Return the parts of a row. Brackets and sums take in what follows them."""
    parts: list[Part] = []
    rest = iter(elements)
    for element in rest:
        is_growing = element.get("stretchy") == "true" or "minsize" in element.attrib
        if is_growing and element.text == "(":
            parts.append(Bracketed(_row(rest)))
        elif is_growing and element.text == ")":
            break
        elif len(element) == 3 and element.tag == f"{MATHML}msubsup" and element[0].text == SUM:
            parts.append(Sum(_parts(element[1]), _parts(element[2]), _row(rest)))
        else:
            for part in _parts(element):
                if isinstance(part, Upright) and parts and isinstance(parts[-1], Upright):
                    parts[-1].text += part.text  # the pieces of 0,75
                else:
                    parts.append(part)
    return parts


def _parts(element: Element) -> list[Part]:
    text = element.text or ""
    match element.tag.removeprefix(MATHML), list(element):
        case (("mrow" | "mstyle"), children):
            return _row(children)
        case (("mn" | "mtext"), _):
            return [Upright(text)]
        case (("mi" | "mo"), _):
            return [Symbol(OPERATORS.get(text, text)) if len(text) == 1 else Upright(text)]
        case "mfrac", [top, bottom]:
            return [Fraction(_parts(top), _parts(bottom), element.get("linethickness") != "0")]
        case "msqrt", children:
            return [Root(_row(children))]
        case "mover", [base, accent] if accent.text == "¯":
            return [Bar(_parts(base))]
        case "msup", [base, above]:
            return [Scripts(_parts(base), [], _parts(above))]
        case "msub", [base, below]:
            return [Scripts(_parts(base), _parts(below), [])]
        case "msubsup", [base, below, above]:
            return [Scripts(_parts(base), _parts(below), _parts(above))]
    raise NotImplementedError(f"a written exam cannot set the formula element {element.tag}")
