"""The types of a check's options. Names are held to the data before any check runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from validity.argument.model import Entry
from validity.data.cells import column_key, names_of
from validity.data.dataset import Dataset
from validity.data.spec import Label, Model, Text
from validity.problems import suggest


class Options(Model):
    """A check's own options. Give each field a docstring, which the reference pages show."""


@dataclass
class Setting:
    """What options are read against. It notes the names they use, which must stay in scope."""

    dataset: Dataset | None = None  # None where it could not be read
    base: Path = Path()
    facets: list[str] | dict[str, float] | None = None
    chosen: str | None = None
    cited: Sequence[Entry] = ()  # the argument's other checks on this data set
    others: Mapping[str, Dataset | None] = field(default_factory=dict)  # all its data sets
    systems: set[str] = field(default_factory=set)
    variants: set[str] = field(default_factory=set)
    columns: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)


def setting_of(info: ValidationInfo) -> Setting:
    return info.context if isinstance(info.context, Setting) else Setting()


def _column(name: str, info: ValidationInfo) -> str:
    if dataset := setting_of(info).dataset:
        dataset.level(name)
    setting_of(info).columns.append(name)
    return column_key(name)


def _number_column(name: str, info: ValidationInfo) -> str:
    if dataset := setting_of(info).dataset:
        dataset.numbers(name)
    setting_of(info).columns.append(name)
    return column_key(name)


def _measure(name: str, info: ValidationInfo) -> str:
    setting = setting_of(info)
    is_column = setting.dataset is not None and setting.dataset.has(name)
    return name if name in setting.others and not is_column else _number_column(name, info)


def _known(name: str, column: str, setting: Setting, named: set[str]) -> str:
    if setting.dataset and name not in (known := names_of(setting.dataset.labels(column))):
        raise ValueError(f"There is no {column} `{name}`. {suggest(name, filter(None, known))}")
    named.add(name)
    return name


def _system(name: str, info: ValidationInfo) -> str:
    return _known(name, "system", setting_of(info), setting_of(info).systems)


def _variant(name: str, info: ValidationInfo) -> str:
    return _known(name, "variant", setting_of(info), setting_of(info).variants)


NAMES = "x-names"  # in a schema: which of the data's names a form may offer


@dataclass(frozen=True)
class _Names:
    kind: str

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        return {**handler(schema), NAMES: self.kind}


Column = Annotated[Text, AfterValidator(_column), _Names("column")]
NumberColumn = Annotated[Text, AfterValidator(_number_column), _Names("column")]
# A column of numbers or, where there is none of that name, a data set of the argument.
Measure = Annotated[Text, AfterValidator(_measure), _Names("measure")]
System = Annotated[Text, AfterValidator(_system), _Names("system")]
Variant = Annotated[Label, AfterValidator(_variant), _Names("variant")]


def default_columns(options: Options) -> list[str]:
    """Those that the options name by default, and that no `Setting` has therefore noted."""
    return [
        info.default
        for name, info in type(options).model_fields.items()
        if name not in options.model_fields_set
        and any(getattr(mark, "func", None) in (_column, _number_column) for mark in info.metadata)
    ]
