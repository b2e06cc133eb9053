"""The cells of an xlsx file that are shown in percent. It stores 60% as 0.6, and a style."""

import re
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

_BUILT_IN = {"9", "10"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # parts of a format that do not scale the number


def percent_cells(stream: IO[bytes], title: str) -> Iterator[tuple[int, int]]:
    """Each one's row and column, from 0."""
    with ZipFile(stream) as archive:
        if not {"xl/styles.xml", "xl/workbook.xml"} <= set(archive.namelist()):
            return
        if not (styles := _percent_styles(archive)):
            return
        row = column = -1
        with archive.open(_part_of(archive, title)) as part:
            for event, node in ElementTree.iterparse(part, ("start", "end")):
                tag = node.tag.rpartition("}")[2]
                if event == "end":
                    node.clear()
                elif tag == "row":
                    row, column = int(node.get("r", row + 2)) - 1, -1
                elif tag == "c":
                    column = _column(node.get("r")) if node.get("r") else column + 1
                    if node.get("s", "0") in styles:
                        yield row, column


def _percent_styles(archive: ZipFile) -> set[str]:
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = _BUILT_IN | {
        node.get("numFmtId")
        for node in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in _LITERAL.sub("", node.get("formatCode", ""))
    }
    of_cells = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(place) for place, node in of_cells if node.get("numFmtId") in formats}


def _part_of(archive: ZipFile, title: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    own = {node.get("name"): node.attrib for node in sheets}[title]
    link = {key.rpartition("}")[2]: value for key, value in own.items()}["id"]
    target = {node.get("Id"): node.get("Target", "") for node in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _column(address: str) -> int:
    number = 0
    for letter in address.rstrip("0123456789").upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1
