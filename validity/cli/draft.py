"""validity draft"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from validity.cli import output
from validity.cli.flags import DataFlags, StakesChoice, with_data_flags
from validity.files import write_files, write_new
from validity.problems import InputError, Problem


@with_data_flags
def command(
    results: Annotated[
        list[Path], typer.Argument(metavar="RESULTS...", help="Tables or harness logs.")
    ],
    data: DataFlags,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A new file, or - to print it.  [default: claims/NAME.yaml]"
        ),
    ] = None,
    stakes: Annotated[
        StakesChoice, typer.Option(help="How much hangs on the scores.")
    ] = StakesChoice.low,
) -> None:
    """Write a commented argument, fitted to the results, to edit."""
    from validity.argument.document import is_argument
    from validity.argument.validation import validate
    from validity.data.bare import notes_on_tables
    from validity.data.sources import name_of, shown
    from validity.data.spec import DataSpec
    from validity.engine.audit.reading import Run
    from validity.engine.draft.results import draft_for
    from validity.engine.draft.yaml_text import draft_text
    from validity.engine.schema import SCHEMA_FILE, schema_text

    path = out or Path("claims") / f"{name_of(results[0])}.yaml"
    if not is_argument(path) and path != Path("-"):
        raise InputError(Problem("An argument's name ends in .yaml.", "Change `--out`.", str(path)))
    spec = validate(DataSpec, data.keys(results))
    with output.progress() as progress:
        draft = draft_for(spec, Run(stakes=stakes.value, progress=progress))
        text = draft_text(draft, data_dir=shown(Path(), path.parent))
    if path == Path("-"):
        print(text, end="")
        return
    write_new({path: text})
    write_files({path.with_name(SCHEMA_FILE): schema_text()})
    output.say(
        f"Wrote {path.as_posix()}, and beside it a schema with which editors complete and check it."
    )
    for note in notes_on_tables(draft.spec, Path()):
        output.say(note)
    output.say(f"Edit it, then: {shlex.join(['validity', 'audit', path.as_posix()])}")
