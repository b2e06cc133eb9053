"""validity simulate"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from validity.cli import output
from validity.files import write_new
from validity.problems import InputError, Problem


def command(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="Where to write it.  [default: simulated-NAME]"),
    ] = None,
    defect: Annotated[
        str | None, typer.Option(metavar="NAME", help="The defect to plant. By default, none.")
    ] = None,
    size: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="How large it is: 0.2 is 20%, or 20 points."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Each gives other data.")] = 0,
    list_defects: Annotated[bool, typer.Option("--list", help="Show the defects.")] = False,
) -> None:
    """Write a simulated benchmark with its argument, and a known defect in it."""
    from validity.teach.simulate import DEFECTS
    from validity.teach.simulate.workspace import ARGUMENT, with_defect

    if list_defects:
        for known in DEFECTS.values():
            output.say(f"{known.name:<16}{known.told()}")
        return
    if defect is None and size is not None:
        raise InputError(Problem("`--size` is the size of a defect.", "Add `--defect NAME`."))
    files, planted = with_defect(defect, size, seed)
    folder = folder or Path(f"simulated-{defect or 'clean'}")
    write_new({folder / path: text for path, text in files.items()})
    output.say(f"Wrote a simulated benchmark to {folder.as_posix()}. {planted}")
    output.say(f"Next: cd {shlex.quote(folder.as_posix())} && validity audit {ARGUMENT.as_posix()}")
