"""What the charts and the graph share: colours, text that fits, axes and the SVG around them.

A drawing carries its colours as attributes and has no style sheet, so it stands alone as a file,
and inside a page it restyles nothing. The page swaps each colour for its dark twin.
"""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from validity.record import Unit
from validity.report.text import spelt_out

# Each colour on a light page and on a dark one. No two share a light value.
PALETTE = {
    "paper": ("#ffffff", "#14181e"),
    "wash": ("#f5f6f8", "#1c222a"),
    "rule": ("#dde1e6", "#333c48"),
    "faint": ("#8d96a3", "#768292"),
    "muted": ("#566070", "#a5b0be"),
    "ink": ("#1a212b", "#e7ebf0"),
    "accent": ("#1f5aa6", "#86b7f5"),
    "supported": ("#17703f", "#6fd19a"),
    "refuted": ("#b3261e", "#f5958d"),
    "inconclusive": ("#8a5a00", "#e8bd63"),
    "untested": ("#556173", "#aab5c4"),
    "blocked": ("#6a48a8", "#bfa6f0"),
    "orange": ("#c8570f", "#f2a068"),
    "teal": ("#0b8585", "#5ccfcf"),
    "pink": ("#b53d86", "#ee94c9"),
    "olive": ("#75770c", "#c8cb62"),
    "violet": ("#7654c4", "#b5a0f2"),
}
COLOUR = {name: light for name, (light, _) in PALETTE.items()}
# The statuses that are no verdict borrow a colour.
COLOUR |= {"attested": COLOUR["accent"], "aside": COLOUR["untested"]}
FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"

# Strokes within a 16 × 16 box. A font might lack these symbols, or set them as emoji.
MARKS = {
    "supported": "M4.8 8.3l2.2 2.2 4.2-4.7",
    "refuted": "M5.4 5.4l5.2 5.2m0-5.2l-5.2 5.2",
    "inconclusive": "M6 6.2a2 2 0 1 1 3 1.7c-.7.4-1 .7-1 1.3m0 2.5v.1",
    "blocked": "M4.8 8h6.4",
    "untested": "M8 1.3a6.7 6.7 0 1 0 .01 0",
    "aside": "M8 1.3a6.7 6.7 0 1 0 .01 0M3.3 12.7l9.4-9.4",
    "attested": "M1.5 2h13v9.5h-7l-3.5 3v-3h-2.5zM4.5 5.3h7m-7 3h4.5",
}
HOLLOW = ("untested", "aside", "attested")  # the others lie on a disc


def safe(text: str) -> str:
    return escape(spelt_out(text))


def tag(name: str, content: str = "", /, **attributes: str | float | None) -> str:
    """An element around markup. A `fill` or `stroke` is named from the palette."""
    written = ""
    for key, value in attributes.items():
        if isinstance(value, str):
            value = COLOUR.get(value, value) if key in ("fill", "stroke") else safe(value)
        elif value is None:
            continue
        else:
            value = f"{round(value, 2):g}"
        written += f' {key.rstrip("_").replace("_", "-")}="{value}"'
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def label(text: str, x: float, y: float, anchor: str | None = None, **more: str | float) -> str:
    return tag("text", safe(text), x=x, y=y, text_anchor=anchor, **more)


def line(x1: float, y1: float, x2: float, y2: float, stroke: str, **more: str | float) -> str:
    return tag("path", d=f"M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}", stroke=stroke, **more)


def tip(text: str) -> str:
    return tag("title", safe(text)) if text else ""


def mark(tone: str) -> str:
    """The symbol of a status, in a 16 × 16 box."""
    disc = "" if tone in HOLLOW else tag("circle", cx=8, cy=8, r=7.5, fill=tone)
    return disc + tag(
        "path",
        d=MARKS[tone],
        fill="none",
        stroke="paper" if disc else tone,
        stroke_width=1.7 if disc else 1.5,
        stroke_linecap="round",
        stroke_linejoin="round",
    )


def drawing(
    parts: Iterable[str],
    width: float,
    height: float,
    id: str,
    title: str,
    role: str = "img",
    least: float | None = None,
) -> str:
    """`least` is the smallest scale to which a page may shrink it."""
    width, height = math.ceil(width), math.ceil(height)
    return tag(
        "svg",
        ("" if role == "group" else tip(title)) + "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        id=id,
        role=role,
        aria_label=title,
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        font_family=FONT,
        font_size=12,
        fill="ink",
        style=least and f"min-width:{least * width:.0f}px",
    )


def text_width(text: str, size: float = 12) -> float:
    """A little over the width in Helvetica, whatever fonts this machine has."""
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in " .,:;!|'’ijlftrI()[]/-":
        return 0.31
    if character in "mwMW%@…—" or unicodedata.east_asian_width(character) in "WF":
        return 0.92 if character.isascii() else 1
    if unicodedata.combining(character):
        return 0
    return 0.72 if character.isupper() else 0.57


def fit(text: str, width: float, size: float = 12) -> str:
    """Shortened in the middle, since the names of systems often differ only at the end."""
    text = " ".join(text.split())
    if text_width(text, size) <= width:
        return text
    head = _start(text, 0.6 * (width - size), size)
    return f"{head}…{_start(text[::-1], 0.4 * (width - size), size)[::-1]}"


def fit_all(texts: Iterable[str], width: float, size: float = 12) -> dict[str, str]:
    """Each text, shortened so that no two read the same."""
    short = {text: fit(text, width, size) for text in texts}
    for alike in _alike(short):
        # Keep the part in which they differ, from the start of its word.
        head = re.sub(r"[^\W_]{1,8}$", "", _shared_start(alike))
        tail = re.sub(
            r"^[^\W_]{1,8}", "", _shared_start([t[len(head) :][::-1] for t in alike])[::-1]
        )
        for text in alike:
            own = "…" * bool(head) + text[len(head) : len(text) - len(tail)] + "…" * bool(tail)
            room = width - text_width(own, size)
            short[text] = (_start(head, room, size) if room > size else "") + fit(own, width, size)
    for alike in _alike(short):
        for number, text in enumerate(alike, 1):
            mark = f" ({number})"
            short[text] = fit(short[text], width - text_width(mark, size), size) + mark
    return short


def _shared_start(texts: list[str]) -> str:
    first, last = min(texts), max(texts)
    differ = (at for at, character in enumerate(first) if character != last[at])
    return first[: next(differ, len(first))]


def _alike(short: dict[str, str]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for text, shown in short.items():
        groups.setdefault(shown, []).append(text)
    return [texts for texts in groups.values() if texts[1:]]


def wrap(text: str, width: float, size: float, most: int) -> list[str]:
    rest, lines = " ".join(text.split()), list[str]()
    while rest and len(lines) < most:
        taken = _start(rest, width, size)
        if taken != rest and len(lines) == most - 1:
            return [*lines, _start(rest, width - size, size).rstrip() + "…"]
        if taken != rest and rest[len(taken)] != " ":
            whole = re.match(r".+(?= )", taken) or re.match(r".+[-_/]", taken)
            taken = whole[0] if whole else taken
        lines.append(taken)
        rest = rest[len(taken) :].lstrip()
    return lines


def _start(text: str, width: float, size: float) -> str:
    for place, character in enumerate(text):
        width -= size * _ems(character)
        if width < -1e-6:
            return text[: max(place, 1)]
    return text


@dataclass(frozen=True)
class Axis:
    """Maps values to places between `start` and `end`."""

    ticks: list[float]
    start: float
    end: float
    unit: Unit | None = None
    log: bool = False

    @classmethod
    def over(
        cls, values: Iterable[float], start: float, end: float, unit: Unit | None, count: int = 0
    ) -> "Axis":
        """From a round number to a round number, in about `count` steps."""
        known = list(values) or [0]
        low, high = min(known), max(known)
        if high - low <= 1e-9 * max(abs(low), abs(high)):
            low, high = min(low, 0), max(high, 0) if high else 1
        rough = (high - low) / (count or max(3, abs(end - start) // 64))
        power = 10.0 ** math.floor(math.log10(max(rough, 1e-300)))
        step = next(m * power for m in (1, 2, 5, 10, 20) if m * power >= 0.85 * rough)
        whole = unit in (None, "number") and high - low > 1 and all(v == int(v) for v in known)
        step = max(step, 1) if whole else step
        steps = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
        ticks = [place * step for place in steps]
        if whole and low == 1:  # ranks and counts start at 1
            ticks = [1, *(tick for tick in ticks if tick > 1)]
        return cls(ticks if len(ticks) > 1 else [ticks[0], ticks[0] + step], start, end, unit)

    def __call__(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        if self.log:
            value, low, high = map(math.log, (value, low, high))
        return self.start + (self.end - self.start) * (value - low) / (high - low)

    def name(self, tick: float) -> str:
        shown = 100 * tick if self.unit in ("points", "share") else tick
        return f"{shown:z,.10g}{'%' if self.unit == 'share' else ''}"
