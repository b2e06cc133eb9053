"""validity lesson"""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from validity.cli import output
from validity.files import write_new
from validity.problems import InputError, Problem, counted


def command(
    number: Annotated[
        str | None,
        typer.Argument(metavar="[N]", help="The lesson, or `mark`. Without one, they are listed."),
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="Where to write it.  [default: lesson-N]"),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Each gives other data.  [default: 0]")
    ] = None,
    mystery: Annotated[
        bool, typer.Option("--mystery", help="Write a benchmark with a hidden defect to find.")
    ] = False,
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Print what a mystery hides, by its DIR or --seed.")
    ] = False,
    notes: Annotated[
        bool, typer.Option("--answers", help="Print the teacher's notes, by DIR or --seed.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For `mark`: a new file.  [default: DIR/marks.csv]"),
    ] = None,
) -> None:
    """List the course, write a lesson as a workspace, or `mark` a folder of hand-ins."""
    from validity.teach.lessons import LESSONS, PAGE, Handout, answers, find_lesson

    if number == "mark":
        _mark(folder, out)
        return
    if out:
        raise InputError(Problem("`--out` is for `lesson mark`.", "Name a lesson's folder bare."))
    if number is None:
        if mystery or reveal or notes or seed is not None:
            raise InputError(
                Problem("No lesson is named.", "Give its number: `validity lesson 1`.")
            )
        for listed in LESSONS:
            output.say(f"{listed.number:<2} {listed.title}")
        output.say("\nStart with: validity lesson 0 lesson-0")
        return
    lesson, telling = find_lesson(number), reveal or notes
    handout = Handout(lesson, seed or 0, mystery or reveal)
    if telling and folder and (folder / PAGE).exists():
        handout = Handout.found_in(folder, lesson, seed)
    elif telling and folder:
        mend = "Name a folder that `validity lesson` wrote, or leave it out and give `--seed`."
        raise InputError(Problem(f"There is no {PAGE} here.", mend, file=folder.as_posix()))
    if telling:
        with output.progress() as progress:
            progress("Auditing the lesson")
            told = answers(handout)
        output.say(told)
        return
    folder = folder or Path(f"lesson-{lesson.number}")
    write_new({folder / path: text for path, text in handout.workspace().items()})
    what = "a mystery" if mystery else f"lesson {lesson.number}"
    output.say(f"Wrote {what} to {folder.as_posix()}, with simulated data.")
    output.say(
        f"Next: cd {shlex.quote(folder.as_posix())}, and read {PAGE}, or run `validity open`"
    )


def _mark(folder: Path | None, out: Path | None) -> None:
    from validity.teach.marking import THE_PROSE, marks_for, marks_sheet

    if folder is None:
        raise InputError(Problem("No folder is named.", "Write `validity lesson mark FOLDER`."))
    path = out or folder / "marks.csv"
    if os.path.lexists(path):
        cause = "This file exists, and may hold marks of your own."
        raise InputError(Problem(cause, "Move it, or name another with `--out`.", path.as_posix()))
    with output.progress() as progress:
        marks = marks_for(folder, progress)
    write_new({path: marks_sheet(marks)})
    output.say(f"Wrote feedback on {counted(len(marks), 'hand-in')} to {path.as_posix()}.")
    for mark in (mark for mark in marks if mark.error):
        output.say(f"Not marked: {mark.student}. {mark.error}")
    output.say(THE_PROSE)
