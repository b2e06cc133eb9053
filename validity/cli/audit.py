"""validity audit"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from validity.cli import output, reports, watch
from validity.cli.flags import DataFlags, StakesChoice, with_data_flags
from validity.files import confined, confinement
from validity.output.folder import formats_in, holding, write_report
from validity.problems import InputError, Problem, suggest

if TYPE_CHECKING:
    from validity.engine.audit.reading import Run
    from validity.record import Audit

_DRAFTED = (
    "\nThis audits a drafted argument. To make it your own, run `validity draft` on the same "
    "results."
)


@with_data_flags
def command(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", help="Argument files, or results: tables or harness logs."
        ),
    ],
    data: DataFlags,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where the report goes.  [default: reports/NAME]"),
    ] = None,
    to: reports.To = reports.USUAL,
    no_responses: reports.NoResponses = False,
    font_dir: reports.FontDirs = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the record, and write no files.")
    ] = False,
    stakes: Annotated[
        StakesChoice | None, typer.Option(help="In place of the argument's own.")
    ] = None,
    data_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the data's paths start.")
    ] = None,
    agreed: Annotated[
        Path | None,
        typer.Option(metavar="RECORD", help="An earlier audit, to compare the rules with."),
    ] = None,
    within: reports.Within = None,
    require: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CLAIM", help="Exit 1 unless this claim is supported, with no reservation."
        ),
    ] = None,
    allow_reservations: Annotated[
        bool, typer.Option("--allow-reservations", help="Let --require pass with reservations.")
    ] = False,
    watching: Annotated[
        bool, typer.Option("--watch", help="Audit again whenever the argument or its data change.")
    ] = False,
) -> None:
    """Audit an argument, or results that have none yet."""
    from validity.engine.audit.reading import Run
    from validity.engine.review.records import without_responses
    from validity.report import show

    formats, jobs, home = formats_in(to), _jobs(paths, data), out or Path("reports")
    if as_json and (len(jobs) > 1 or watching):
        raise InputError(
            Problem("`--json` prints one record.", "Name one argument file, without `--watch`.")
        )
    if agreed and len(jobs) > 1:
        raise InputError(Problem("`--agreed` is the record of one argument.", "Name that alone."))

    def audit_one(name: str) -> tuple["Audit", list[str]]:
        folder = out if out and len(jobs) == 1 else home / name
        if agreed and not as_json:
            _spare(agreed, folder)
        with output.progress() as progress:
            run = Run(stakes=stakes.value if stakes else None, data_dir=data_dir, progress=progress)
            with confinement(within):
                audit = _audit(jobs[name], data, run, agreed)
            audit = without_responses(audit) if no_responses else audit
            unmet = _unmet(audit, require or [], allow_reservations)
            if not as_json:
                with holding(folder, within, progress):
                    written = write_report(audit, folder, formats, font_dir or [])
        if as_json:
            output.print_json(audit)
        else:
            show(audit)
            output.say(f"\n{written}{_DRAFTED * audit.drafted}")
        return audit, unmet

    def audit_all() -> list["Audit"]:
        outcomes = [audit_one(name) for name in jobs]
        if unmet := [line for _, lines in outcomes for line in lines]:
            print("\n".join(unmet), file=sys.stderr)
            if not watching:
                raise typer.Exit(1)
        return [audit for audit, _ in outcomes]

    def watched() -> list[Path]:
        with confinement(within):
            return list(watch.named_by(paths, data, data_dir))

    if watching:
        watch.watch(audit_all, watched, home)
    else:
        audit_all()


def _jobs(paths: Sequence[Path], data: DataFlags) -> dict[str, list[Path]]:
    """The audits to run, by the name of each one's report."""
    from validity.argument.document import is_argument
    from validity.data.sources import name_of

    arguments = [path for path in paths if is_argument(path)]
    if not arguments:
        return {name_of(paths[0]): list(paths)}
    if len(arguments) < len(paths):
        raise InputError(
            Problem(
                "Give argument files or results, not both.",
                "An argument names its own results, under `data`.",
            )
        )
    if data:
        raise InputError(
            Problem(
                "Flags such as `--items` and `--column` are for bare results.",
                "In an argument, set those keys under `data`.",
            )
        )
    jobs = {path.stem: [path] for path in arguments}
    if len(jobs) < len(set(arguments)):
        raise InputError(
            Problem(
                "Two of these arguments have the same name, and so would their reports.",
                "Audit them one at a time, with `--out`.",
            )
        )
    return jobs


def _spare(agreed: Path, folder: Path) -> None:
    from validity.engine.review.records import RECORD_FILE

    if os.path.realpath(agreed) in map(os.path.realpath, (folder, folder / RECORD_FILE)):
        cause = "The report would replace the agreed record."
        raise InputError(Problem(cause, "Choose another folder with `--out`.", folder.as_posix()))


def _audit(sources: list[Path], data: DataFlags, run: "Run", agreed: Path | None) -> "Audit":
    from validity.argument.document import is_argument, read_document
    from validity.argument.validation import validate
    from validity.data.spec import DataSpec
    from validity.engine.api import audit_results
    from validity.engine.review.agreed import run_agreed
    from validity.engine.review.agreed_record import read_agreed
    from validity.engine.review.agreed_text import NEEDS_AN_ARGUMENT

    if is_argument(sources[0]):
        return run_agreed(read_document(sources[0]), run, read_agreed(agreed) if agreed else None)
    if agreed:
        raise InputError(NEEDS_AN_ARGUMENT)
    for path in sources:  # the flags look into them, to tell logs from tables
        confined((run.data_dir or Path()) / path)
    return audit_results(validate(DataSpec, data.keys(sources, run.data_dir or Path())), run)


def _unmet(audit: "Audit", required: Sequence[str], allow_reservations: bool) -> list[str]:
    from validity.record import Verdict

    known, unmet = [claim.id for claim in audit.claims], []
    if unknown := [name for name in required if name not in known]:
        raise InputError(
            *(
                Problem(f"`--require` names no claim `{name}`.", suggest(name, known))
                for name in unknown
            )
        )
    for claim in map(audit.claim, required):
        if claim.verdict is not Verdict.SUPPORTED:
            unmet.append(f"The required claim {claim.id!r} is {claim.verdict}.")
        elif claim.reservations and not allow_reservations:
            unmet.append(
                f"The required claim {claim.id!r} has reservations. To let it pass, add "
                "--allow-reservations."
            )
    return unmet
