"""A finding's interval against its threshold, as SVG."""

from validity.report.document import Strip
from validity.report.writers.drawing import svg


def strip_svg(strip: Strip, id: str, width: int) -> str:
    estimate, threshold = strip.estimate, strip.threshold
    limits = [limit for limit in (strip.low, strip.high) if limit is not None]
    values = [estimate, threshold, *limits]
    spread = (max(values) - min(values)) or abs(threshold) or 1
    # With no ticks to read, the ends need only leave room on both sides.
    at = svg.Axis([min(values) - spread / 4, max(values) + spread / 4], 0, width)
    edge, upward, colour = at(threshold), strip.upward, strip.verdict

    def caption(text: str, x: float, y: float, **more: str) -> str:
        half = min(svg.text_width(text) * 0.54, width / 2)
        return svg.label(text, min(max(x, half), width - half), y, "middle", **more)

    parts = [
        svg.tag("rect", y=22, width=width, height=20, rx=3, fill="wash"),
        svg.tag(
            "rect",
            x=edge if upward else 0,
            y=22,
            width=width - edge if upward else edge,
            height=20,
            fill="supported",
            opacity=0.16,
        ),
        svg.line(edge, 19, edge, 47, "ink", stroke_width=1.3),
        caption(strip.needed, edge, 60, fill="muted"),
        caption(strip.found, at(estimate), 13, font_weight="bold"),
    ]
    if limits:
        # A limit that is missing is no limit: the interval runs off the strip.
        low = 0 if strip.low is None else at(strip.low)
        high = width if strip.high is None else at(strip.high)
        parts.append(svg.line(low, 32, high, 32, colour, stroke_width=3))
    parts.append(svg.tag("circle", cx=at(estimate), cy=32, r=5.5, fill=colour, stroke="paper"))
    return svg.drawing(parts, width, 66, id, strip.title)
