"""The `validity` command. Modules here import the rest of the package only once they run."""

import gc
import os
import sys
import traceback
from collections.abc import Sequence
from typing import Annotated

import typer

from validity.cli import (
    audit,
    check,
    collect,
    diff,
    draft,
    explain,
    import_logs,
    init,
    lesson,
    open_workbench,
    output,
    render,
    simulate,
    size,
    verify,
)
from validity.problems import InputError
from validity.version import __version__

BAD_INPUT, CRASH, INTERRUPTED, CLOSED_PIPE = 2, 3, 130, 141

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command("audit")(audit.command)
app.command("open")(open_workbench.command)
app.command("check")(check.command)
app.command("draft")(draft.command)
app.command("size")(size.command)
app.command("init")(init.command)
app.command("import")(import_logs.command)
app.command("collect")(collect.command)
app.command("render")(render.command)
app.command("diff")(diff.command)
app.command("verify")(verify.command)
app.command("explain")(explain.command)
app.command("simulate")(simulate.command)
app.command("lesson")(lesson.command)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """What is this benchmark score entitled to say?

    Start with `validity audit RESULTS`, on a table of results or a folder of harness logs, or
    with `validity open`, in the browser.
    """


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Status 1 is kept for "a required claim is not supported"."""
    if arguments is None:  # as a program, whose imports would set off one collection after another
        gc.set_threshold(50_000)
    try:
        try:
            app(arguments, prog_name="validity")
        finally:
            sys.stdout.flush()
    except SystemExit as ending:
        if isinstance(ending.__context__, BrokenPipeError):
            return _closed_pipe()
        return int(ending.code or 0)
    except BrokenPipeError:
        return _closed_pipe()
    except KeyboardInterrupt:
        return INTERRUPTED
    except (InputError, OSError, MemoryError) as error:
        output.complain(error)
        return BAD_INPUT
    except Exception:
        traceback.print_exc()
        print(
            "\nThis is a fault in Validity or in an added check. No verdict was reached.",
            file=sys.stderr,
        )
        return CRASH
    return 0


def _closed_pipe() -> int:
    # Python flushes once more as it exits, and would complain again.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return CLOSED_PIPE
