"""Flags that several commands share."""

import csv
import functools
import inspect
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from validity.files import confined
from validity.problems import InputError, Problem


class StakesChoice(StrEnum):
    low = "low"
    medium = "medium"
    high = "high"


def _flag(name: str, value: str, help: str) -> Any:
    return typer.Option(name, metavar=value, help=help, show_default=False)


# Metrics whose names leave no doubt. `attack_success_rate` shows why a part of a name will not do.
_MORE_IS_BETTER = {"acc_norm", "exact_match", "em", "f1", "solved", "win_rate"}


@dataclass(frozen=True)
class DataFlags:
    """The keys of a data set, for commands that take bare results."""

    items: Annotated[str | None, _flag("--items", "FILE", "A table of the items' attributes.")] = (
        None
    )
    systems: Annotated[
        str | None, _flag("--systems", "FILE", "A table of the systems' attributes.")
    ] = None
    column: Annotated[
        list[str] | None, _flag("--column", "OURS=YOURS", "Such as score=reward or item=domain,id.")
    ] = None
    where: Annotated[
        list[str] | None, _flag("--where", "COLUMN=A,B", "The rows to keep. With != those to drop.")
    ] = None
    design: Annotated[
        list[str] | None, _flag("--design", "COLUMN", "A further column that tells rows apart.")
    ] = None
    metric: Annotated[
        str | None, _flag("--metric", "NAME", "The column, or the metric in logs, to use.")
    ] = None
    scoring: Annotated[
        str | None,
        _flag("--scoring", "METHOD", "Such as bleu, pass@10 or '{method: ratio, of: a, to: b}'."),
    ] = None
    mean_of: Annotated[
        str | None, _flag("--mean-of", "A,B", "The columns, as of a rubric, whose mean is scored.")
    ] = None
    scale: Annotated[
        str | None, _flag("--scale", "LOW,HIGH", "The lowest and highest score possible.")
    ] = None
    value: Annotated[
        list[str] | None,
        _flag("--value", "TEXT=NUMBER", "What a grade or a code stands for. With null, no score."),
    ] = None
    higher_is_better: Annotated[
        bool | None,
        typer.Option(
            "--higher-is-better/--lower-is-better",
            help="The metric's direction.",
            show_default=False,
        ),
    ] = None
    cluster: Annotated[
        str | None, _flag("--cluster", "COLUMN", "The groups in which items were sampled.")
    ] = None
    families: Annotated[
        str | None, _flag("--families", "COLUMN", "What groups the versions of one model.")
    ] = None
    suite: Annotated[
        str | None, _flag("--suite", "COLUMN", "What names the benchmark of each total.")
    ] = None
    own_failure: Annotated[
        list[str] | None,
        _flag("--own-failure", "STATUS", "A status that is the system's own fault."),
    ] = None
    ok_status: Annotated[
        list[str] | None, _flag("--ok-status", "STATUS", "A further status that is fine.")
    ] = None
    reference_variant: Annotated[
        str | None, _flag("--reference-variant", "NAME", "The variant that enters the score.")
    ] = None
    layout: Annotated[
        str | None, _flag("--layout", "NAME", "long, wide, by-system or battles.")
    ] = None
    encoding: Annotated[
        str | None, _flag("--encoding", "NAME", "The text encoding, such as cp949.")
    ] = None
    sheet: Annotated[str | None, _flag("--sheet", "NAME", "The sheet of a workbook.")] = None

    def __bool__(self) -> bool:
        return self != DataFlags()

    def keys(
        self, results: Sequence[Path], base: Path = Path(), *, as_score: bool = True
    ) -> dict[str, Any]:
        """Without `as_score`, a table's `--metric` keeps its own name."""
        from validity.data.columns import ALIASES
        from validity.data.logs import holds_logs

        keys: dict[str, Any] = {"results": [path.as_posix() for path in results]}
        for name in (
            "items",
            "systems",
            "cluster",
            "families",
            "suite",
            "reference_variant",
            "layout",
            "encoding",
            "sheet",
        ):
            keys[name] = getattr(self, name)
        keys["scoring"] = self.scoring and _scoring(self.scoring)
        keys["design"] = [name for given in self.design or [] for name in _names(given)]
        keys["own_failures"] = [name for given in self.own_failure or [] for name in _names(given)]
        keys["ok_statuses"] = [name for given in self.ok_status or [] for name in _names(given)]
        keys["columns"] = {ours: _names(theirs) for ours, theirs in pairs("--column", self.column)}
        keys["where"] = {
            column.removesuffix("!"): {"not": _names(values)}
            if column.endswith("!")
            else _names(values)
            for column, values in pairs("--where", self.where)
        }
        metric = "score"
        if self.metric and any(
            confined(base / path).exists() and holds_logs(base / path, base) for path in results
        ):
            keys["log_metric"] = self.metric
        elif self.metric and not as_score:
            metric = self.metric
        elif self.metric and self.metric != "score":
            usual = {*_MORE_IS_BETTER, *ALIASES["score"]}
            if "score" in keys["columns"]:
                cause = "`--metric` and `--column score=` both name the score."
                raise InputError(Problem(cause, "Keep one."))
            if self.higher_is_better is None and self.metric.lower() not in usual:
                cause = f"Ranking on `{self.metric}` needs its direction."
                raise InputError(Problem(cause, "Add `--higher-is-better` or `--lower-is-better`."))
            keys["columns"]["score"] = [self.metric]
        told: dict[str, Any] = {"scale": self._scale(), "higher_is_better": self.higher_is_better}
        told["mean_of"] = _names(self.mean_of) if self.mean_of else None
        told["values"] = dict(pairs("--value", self.value, last=True)) or None
        if (
            told := {key: value for key, value in told.items() if value is not None}
        ) or metric != "score":
            keys["metrics"] = {metric: told}
        return {key: value for key, value in keys.items() if value}

    def _scale(self) -> list[str] | None:
        if self.scale is None:
            return None
        found = re.fullmatch(
            r"\[?\s*(-?\d+(?:\.\d+)?)\s*(?:,|:|\.\.|-|to|\s)\s*(-?\d+(?:\.\d+)?)\s*\]?", self.scale
        )
        if found is None:
            raise InputError(
                Problem(
                    f"`--scale {self.scale}` is not two numbers.", "Write it as `--scale 0,100`."
                )
            )
        return list(found.groups())


def _scoring(text: str) -> Any:
    """As the key is written in an argument."""
    from validity.argument.document import parse_document

    keyed = ":" in text and not text.lstrip().startswith("{")
    return parse_document(f"scoring: {{{text}}}" if keyed else f"scoring: {text}").content[
        "scoring"
    ]


def _names(text: str) -> list[str]:
    """Names between commas. One that holds a comma is in double quotes, as in CSV."""
    quoted = re.fullmatch(r'(?=.*,)("([^"]|"")*"|[^",\r\n]*)(,("([^"]|"")*"|[^",\r\n]*))*', text)
    return next(csv.reader([text])) if quoted else text.split(",")


def pairs(flag: str, given: Sequence[str] | None, *, last: bool = False) -> list[tuple[str, str]]:
    """Values of the form `name=value`. With `last`, it is the name that may hold a `=`."""
    found = [text.rpartition("=") if last else text.partition("=") for text in given or []]
    if wrong := ["".join(parts) for parts in found if not (parts[0] and parts[1])]:
        raise InputError(
            *(
                Problem(f"`{flag} {text}` has no `name=`.", f"Write `{flag} NAME=VALUE`.")
                for text in wrong
            )
        )
    names = [name.strip() for name, _, _ in found]
    plain = [name.removesuffix("!").casefold() for name in names]
    if twice := [name for name in plain if plain.count(name) > 1]:
        several = f": `{flag} {shlex.quote(f'{twice[0]}=A,B')}`" * (flag == "--where")
        raise InputError(Problem(f"`{flag}` sets `{twice[0]}` twice.", f"Give it once{several}."))
    return [(name, value.strip()) for name, (_, _, value) in zip(names, found, strict=True)]


def with_flags(
    command: Callable[..., None], groups: Mapping[str, Any], annotations: Mapping[str, Any]
) -> Callable[..., None]:
    """Show each parameter in `groups`, a dataclass, as one flag for each field."""

    @functools.wraps(command)
    def spread(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    own = [p for p in inspect.signature(command).parameters.values() if p.name not in groups]
    added = [
        p.replace(annotation=annotations.get(p.name, p.annotation))
        for group in groups.values()
        for p in inspect.signature(group).parameters.values()
    ]
    parameters = [p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in (*own, *added)]
    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {p.name: p.annotation for p in parameters}
    return spread


def with_data_flags(command: Callable[..., None]) -> Callable[..., None]:
    return with_flags(command, {"data": DataFlags}, {})
