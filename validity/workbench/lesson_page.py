"""A lesson's page, with each of its commands as a link and its change as a button."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from markdown import markdown
from markupsafe import Markup

from validity.engine.audit.outside import workspace_of
from validity.teach.lessons import PAGE, Handout
from validity.teach.lessons.handout import changes_on


@dataclass(frozen=True)
class Part:
    prose: Markup | None = None
    arguments: tuple[str, ...] = ()  # to open
    change: tuple[tuple[str, str], ...] = ()  # each line, before and after


def handout_of(argument: Path) -> Handout | None:
    page = workspace_of(argument.parent) / PAGE
    return Handout.stamped(page.read_text("utf-8", "replace")) if page.is_file() else None


def parts(handout: Handout, argument: Path) -> Iterator[Part]:
    """From the course's own text, and so never from a page that somebody else wrote."""
    for at, piece in enumerate(re.split(r"(```.*?```)", handout.page, flags=re.S)):
        if not at % 2:
            yield Part(Markup(markdown(piece, extensions=["tables"])))
        elif piece.startswith("```diff"):
            yield Part(change=changes_on(piece))
        else:
            names = re.findall(r"claims/(\S+)", piece)
            yield Part(arguments=tuple((argument.parent / name).as_posix() for name in names))
