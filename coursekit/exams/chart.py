"""A small line chart as SVG. Matplotlib's would take seconds and megabytes for all the variants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from urllib.parse import quote

STYLES = (("#0072B2", "none", -8), ("#6B7280", "6 4", 18))  # colour, dashes, and where the labels stand
WIDTH, HEIGHT = 380, 250
LEFT, RIGHT, TOP, BOTTOM = 58, 360, 30, 205
SOURCE_PREFIX = "data:image/svg+xml,"


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: Mapping[float, str]

    def position(self, value: float, start: int, end: int) -> int:
        low, high = min(self.ticks), max(self.ticks)
        return round(start + (value - low) / (high - low) * (end - start))


@dataclass(frozen=True)
class Line:
    name: str
    points: Sequence[tuple[float, float]]
    labels: Sequence[str] = ()


def chart(x: Axis, y: Axis, lines: Sequence[Line], description: str) -> str:
    """An `<img>`. A second line is dashed, for print, and has its labels below the points."""
    parts = _axes(x, y)
    for index, line in enumerate(lines):
        colour, dashes, label_shift = STYLES[index]
        stroke = f"fill='none' stroke='{colour}' stroke-width='2' stroke-dasharray='{dashes}'"
        points = [(x.position(a, LEFT, RIGHT), y.position(b, BOTTOM, TOP)) for a, b in line.points]
        parts.append(f"<polyline points='{' '.join(f'{a},{b}' for a, b in points)}' {stroke}/>")
        parts += [f"<circle cx='{a}' cy='{b}' r='3.5' fill='{colour}'/>" for a, b in points]
        parts += [_text(a, b + label_shift, text) for (a, b), text in zip(points, line.labels, strict=False)]
        key = LEFT + 160 * index
        parts += [f"<path d='M{key} 11h24' {stroke}/>", _text(key + 30, 15, line.name, "start")]
    svg = (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {HEIGHT}' font-family='sans-serif' "
        f"font-size='14' fill='#222'><rect width='{WIDTH}' height='{HEIGHT}' "
        f"fill='white'/>{''.join(parts)}</svg>"
    )
    source = SOURCE_PREFIX + quote(svg, safe="=/,:")
    return f'<img src="{source}" alt="{escape(description)}" width="{WIDTH}" height="{HEIGHT}">'


def _axes(x: Axis, y: Axis) -> list[str]:
    parts = [
        _text((LEFT + RIGHT) // 2, HEIGHT - 6, x.title),
        f"<g transform='rotate(-90)'>{_text(-(TOP + BOTTOM) // 2, 14, y.title)}</g>",
    ]
    for value, label in x.ticks.items():
        at = x.position(value, LEFT, RIGHT)
        parts += [f"<path d='M{at} {TOP}V{BOTTOM}' stroke='#ddd'/>", _text(at, BOTTOM + 18, label)]
    for value, label in y.ticks.items():
        at = y.position(value, BOTTOM, TOP)
        parts += [f"<path d='M{LEFT} {at}H{RIGHT}' stroke='#ddd'/>", _text(LEFT - 12, at + 4, label, "end")]
    return parts


def _text(x: int, y: int, text: str, anchor: str = "middle") -> str:
    return f"<text x='{x}' y='{y}' text-anchor='{anchor}'>{escape(text)}</text>"
