"""A `Drawing` as SVG, fit to stand in a page or alone as a file."""

from validity.report.document import Drawing, Figure, Strip
from validity.report.writers.drawing.charts import chart_svg
from validity.report.writers.drawing.graph import claim_graph
from validity.report.writers.drawing.strip import strip_svg


def draw(drawing: Drawing, id: str = "figure", width: int = 640) -> str:
    """The claim graph takes the width that it needs."""
    if isinstance(drawing, Figure):
        return chart_svg(drawing, id, width)
    return strip_svg(drawing, id, width) if isinstance(drawing, Strip) else claim_graph(drawing)
