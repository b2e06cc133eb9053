"""The graph and every chart, each as a file of SVG."""

from validity.report.document import Document, TableBlock
from validity.report.writers.drawing import draw
from validity.report.writers.folder import Filed, with_index


def write(document: Document, font_dirs: object = ()) -> dict[str, bytes]:
    drawn = (
        Filed(figure.name, figure.title, figure.finding, draw(figure.content).encode())
        for figure in document.attachments
        if not isinstance(figure.content, TableBlock)
    )
    return with_index(drawn, "svg")
