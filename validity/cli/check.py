"""validity check"""

from pathlib import Path
from typing import Annotated, Any

import typer

from validity.cli import output
from validity.cli.flags import DataFlags, StakesChoice, pairs, with_data_flags


@with_data_flags
def command(
    name: Annotated[str, typer.Argument(help="The check. `validity explain` lists them.")],
    results: Annotated[list[Path], typer.Argument(help="Tables or harness logs.")],
    data: DataFlags,
    options: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="An option of the check, such as better=A or 'than=[B, C]'.",
        ),
    ] = None,
    stakes: Annotated[
        StakesChoice, typer.Option(help="Which threshold applies.")
    ] = StakesChoice.low,
    margin: Annotated[
        float | None, typer.Option(metavar="SHARE", help="The largest error that can be borne.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the finding as JSON.")] = False,
) -> None:
    """Run one check on results."""
    from validity.engine.api import check
    from validity.report import show

    keys = data.keys(results, as_score=False)
    given = {"stakes": stakes.value, "margin": margin}
    if data.metric and "log_metric" not in keys:
        given["metric"] = data.metric
    given |= {key: _value(text) for key, text in pairs("--set", options)}
    with output.progress() as progress:
        progress(f"Checking {name}")
        finding = check(name, keys, **given)  # type: ignore[arg-type]
    if as_json:
        output.print_json(finding)
    else:
        show(finding)


def _value(text: str) -> Any:
    """Lists and mappings are written as in an argument file. Anything else is taken as it is."""
    from validity.argument.document import parse_document

    return parse_document(text).content if text.startswith(("[", "{")) else text
