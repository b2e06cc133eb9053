"""validity init"""

import os
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from validity.cli import output
from validity.files import write_new


class TemplateChoice(StrEnum):
    publication = "publication"
    procurement = "procurement"
    safety = "safety"
    generated = "generated"


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write it.")],
    template: Annotated[
        TemplateChoice,
        typer.Option(
            help="For publishing a benchmark, buying a system, comparing safety with no ground "
            "truth, or a benchmark that models wrote or judge."
        ),
    ] = TemplateChoice.publication,
) -> None:
    """Start a workspace: a commented argument, and simulated data to replace."""
    from validity.teach.templates import GITATTRIBUTES, argument_of, workspace

    files = {folder / path: text for path, text in workspace(template.value).items()}
    attributes = folder / ".gitattributes"
    has_own = os.path.lexists(attributes)
    write_new(files if has_own else files | {attributes: GITATTRIBUTES})
    place, argument = folder.as_posix(), argument_of(template.value).as_posix()
    output.say(
        f"Wrote a workspace to {place}, with simulated data. Its README.md says how to use your "
        "own."
    )
    if has_own:
        output.say(
            "Your .gitattributes is kept. Give it the line `* -text`, or a checkout on Windows "
            "may not verify."
        )
    output.say(f"Next: cd {shlex.quote(place)} && validity audit {argument}")
