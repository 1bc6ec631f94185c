"""Writes a formula as OMML, the kind that Word's own editor makes and can change."""

from xml.sax.saxutils import escape

from coursekit.exams.paper.formulas import (
    SUM,
    Bar,
    Bracketed,
    Fraction,
    Part,
    Root,
    Scripts,
    Sum,
    Symbol,
    Upright,
)

NAMESPACES = (
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
)
FONT = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'


def omml(parts: list[Part]) -> str:
    return f"<m:oMath {NAMESPACES}>{''.join(map(_part, parts))}</m:oMath>"


def _part(part: Part) -> str:
    match part:
        case Upright(text):  # as ordinary text, or Word would put a space behind a decimal comma
            return f"<m:r><m:rPr><m:nor/></m:rPr>{FONT}<m:t>{escape(text)}</m:t></m:r>"
        case Symbol(text):
            return f"<m:r>{FONT}<m:t>{escape(text)}</m:t></m:r>"
        case Fraction(top, bottom, has_bar):
            return _element("f", {"type": "bar" if has_bar else "noBar"}, num=top, den=bottom)
        case Root(body):
            return _element("rad", {"degHide": "1"}, deg=[], e=body)
        case Bar(body):
            return _element("bar", {"pos": "top"}, e=body)
        case Scripts(base, [], above):
            return _element("sSup", {}, e=base, sup=above)
        case Scripts(base, below, []):
            return _element("sSub", {}, e=base, sub=below)
        case Scripts(base, below, above):
            return _element("sSubSup", {}, e=base, sub=below, sup=above)
        case Sum(below, above, body):
            return _element("nary", {"chr": SUM, "limLoc": "undOvr"}, sub=below, sup=above, e=body)
        case Bracketed(body):
            return _element("d", {}, e=body)
    raise NotImplementedError(type(part))


def _element(name: str, properties: dict[str, str], **arguments: list[Part]) -> str:
    settings = "".join(f'<m:{key} m:val="{value}"/>' for key, value in properties.items())
    content = "".join(f"<m:{key}>{''.join(map(_part, parts))}</m:{key}>" for key, parts in arguments.items())
    return f"<m:{name}><m:{name}Pr>{settings}</m:{name}Pr>{content}</m:{name}>"
