"""validity size"""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from validity.cli import output
from validity.cli.flags import DataFlags
from validity.cli.size_flags import GuessFlags, TargetFlags, TermFlags, given_in, with_size_flags
from validity.problems import InputError, Problem, quoted

if TYPE_CHECKING:
    from validity.data.scope import Scope
    from validity.engine.size.advice import Advice, Option, Terms
    from validity.engine.size.guesses import Guess
    from validity.engine.size.targets import Target


@with_size_flags
def command(
    targets: TargetFlags,
    guesses: GuessFlags,
    terms: TermFlags,
    data: DataFlags,
    pilot: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PILOT]...", help="A pilot's tables or logs, or an argument file."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the advice as JSON.")] = False,
) -> None:
    """Say how large a study must be, from guesses or from a pilot."""
    from validity.argument.document import is_argument
    from validity.engine.size.advice import advise
    from validity.engine.size.guesses import guessed
    from validity.engine.size.pilot import piloted

    items, systems = _count(data.items), _count(data.systems)
    data = replace(
        data,
        items=data.items if items is None else None,
        systems=data.systems if systems is None else None,
    )
    with output.progress() as progress:
        progress("Simulating studies")
        if pilot:
            _refuse([*given_in(guesses), *["systems"] * (systems is not None)], _MEASURED)
            scope = (_argued if any(map(is_argument, pilot)) else _pilot)(pilot, data)
            prospects = [p for one in _targets(targets, piloted=True) for p in piloted(one, scope)]
        else:
            guess = _guess(targets, guesses, data, systems)
            prospects = [guessed(target, guess) for target in _targets(targets, piloted=False)]
        advice = advise(prospects, _terms(terms, items))
    if as_json:
        output.print_json(_as_json(advice))
    else:
        _show(advice)


_MEASURED = "A pilot settles {}.", "Leave out the pilot, or the guess."
_UNPILOTED = "Only a pilot can take {}.", "Name its results. `--systems` and `--items` take counts."


def _refuse(flags: Sequence[str], words: tuple[str, str]) -> None:
    if flags:
        named = quoted(f"--{flag.replace('_', '-')}" for flag in flags)
        raise InputError(Problem(words[0].format(named), words[1]))


def _count(text: str | None) -> int | None:
    whole = text and re.fullmatch(r"-?(\d{1,12}|\d{1,3}(,\d{3}){1,3})", text.strip())
    return int(whole[0].replace(",", "")) if whole else None


def _targets(flags: TargetFlags, *, piloted: bool) -> list["Target"]:
    from validity.engine.size.targets import Target

    system, rivals, found = flags.system, tuple(flags.than or ()), []
    if flags.no_worse_by is not None:
        found.append(Target("no-worse-by", flags.no_worse_by, system, rivals, flags.lead))
    if flags.alike_within is not None:
        found.append(Target("alike-within", flags.alike_within, system, rivals, flags.lead))
    levels = flags.at_least, flags.at_most, flags.margin
    by_default = piloted and levels == (None, None, None)
    if not found and (flags.lead is not None or rivals or by_default):
        found.append(Target("lead", flags.lead, system, rivals))
    # Beside a lead, a limit is on the leader alone.
    limit = Target("at-least", None, system, expected=flags.rate, of_leader=bool(found))
    if flags.at_least is not None:
        found.append(replace(limit, amount=flags.at_least))
    if flags.at_most is not None:
        found.append(replace(limit, kind="at-most", amount=flags.at_most))
    if piloted and flags.at_least is None and flags.at_most is None:
        _refuse(["rate"] * (flags.rate is not None), _MEASURED)
    if flags.margin is not None:
        found.append(Target("margin", flags.margin, None if found else system))
    if not found:
        mend = "Give `--lead`, `--no-worse-by`, `--at-least`, `--at-most` or `--margin`, as in "
        mend += "`validity size --lead 0.05 --rate 0.7 --systems 3`."
        raise InputError(Problem("Say what the study is to show.", mend))
    return found


def _guess(
    targets: TargetFlags, guesses: GuessFlags, data: DataFlags, systems: int | None
) -> "Guess":
    from validity.argument.validation import validate
    from validity.data.spec import MetricSpec
    from validity.engine.size.guesses import Guess

    others = given_in(replace(data, scale=None, higher_is_better=None))
    _refuse([*others, *(name for name in ("system", "than") if getattr(targets, name))], _UNPILOTED)
    metric = validate(MetricSpec, data.keys([]).get("metrics", {}).get("score", {}))
    scale, upward = metric.scale or (0.0, 1.0), metric.higher_is_better is not False
    return Guess(targets.rate, systems, scale, upward, **given_in(guesses))


def _pilot(paths: Sequence[Path], data: DataFlags) -> "Scope":
    from validity.argument.validation import validate
    from validity.data.bare import load_bare
    from validity.data.scope import Scope
    from validity.data.spec import DataSpec

    keys = data.keys(paths, as_score=False)
    dataset, _ = load_bare(validate(DataSpec, keys))
    return Scope.of(dataset, None if "log_metric" in keys else data.metric)


def _argued(paths: Sequence[Path], data: DataFlags) -> "Scope":
    """The argument's first data set, on the systems that it is about."""
    from validity.argument.document import read_document
    from validity.data.planned import Planned
    from validity.data.scope import Scope
    from validity.engine.audit.reading import Run, read
    from validity.engine.audit.scopes import about_filter

    if paths[1:] or replace(data, metric=None):
        cause = "An argument names its own results, and their keys."
        raise InputError(Problem(cause, "Give it alone, or name the pilot's table in its place."))
    document = read_document(paths[0])
    with document.locating():
        reading = read(document, Run())
        if reading.problems:
            raise InputError(*reading.problems)
    dataset = reading.datasets[reading.argument.default_data]
    if isinstance(dataset, Planned):
        mend = (
            f"`{shlex.join(['validity', 'audit', paths[0].as_posix()])}` gives its study plan, "
            "with a size. For your own guesses leave out the file, or name a pilot's table."
        )
        raise InputError(Problem("This argument has no results yet.", mend, document.name))
    return Scope.of(dataset, data.metric, about_filter(reading.argument.about))


def _terms(flags: TermFlags, items: int | None) -> "Terms":
    from validity.engine.size.advice import Costs, Terms

    given = given_in(flags)
    costs = {key.removesuffix("_cost"): given.pop(key) for key in list(given) if "_cost" in key}
    return Terms(items, costs=Costs(**costs) if costs else None, **given)


def _as_json(advice: "Advice") -> dict[str, Any]:
    def flat(option: "Option") -> dict[str, Any]:
        return asdict(option.design) | {"power": round(option.power, 3), "cost": option.cost}

    return flat(advice.best) | {
        "systems": advice.systems,
        "targets": [{"shows": text, "power": round(p, 3)} for text, p in advice.shows.items()],
        "assumed": advice.assumed,
        "cautions": advice.cautions,
        "others": list(map(flat, advice.others)),
    }


def _show(advice: "Advice") -> None:
    from validity.engine.size import size_text as text
    from validity.report.writers.terminal import Screen

    def parts() -> Iterator[tuple[str, list[str]]]:
        yield "", [text.chance(power, shows) for shows, power in advice.shows.items()]
        yield "Take care", advice.cautions
        yield "Dearer designs", [priced(option) for option in advice.others]
        yield "What is assumed", advice.assumed

    def priced(option: "Option") -> str:
        return text.priced(option.design, advice.systems, option.cost)

    screen = Screen()
    screen.say(priced(advice.best), style="bold")
    for heading, lines in parts():
        if heading and lines:
            screen.heading(heading)
        for line in lines:
            screen.hang(screen.text("-"), screen.text(line))
