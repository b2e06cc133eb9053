"""The keys that describe a data set, and the building blocks of every user-written model."""

import re
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    StringConstraints,
    field_validator,
    model_serializer,
    model_validator,
)
from pydantic.json_schema import JsonSchemaValue

from validity.data.cells import text_of

T = TypeVar("T")
_UNSCORED = ("", "null", "none", "~", "na", "nan")
_A_ROW = "Write each row as `- {system: A, score: 0.82, n: 500}`."


class Model(BaseModel):
    """Something that a user writes. Unknown keys are errors."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )


def _as_list(value: Any) -> Any:
    return list(value) if isinstance(value, list | tuple | set | frozenset) else [value]


def _as_text(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


def _as_unscored(value: Any) -> Any:
    blank = isinstance(value, str | float) and str(value).strip().lower() in _UNSCORED
    return None if blank else value


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Label = Annotated[str, StringConstraints(strip_whitespace=True), BeforeValidator(_as_text)]
# A lone value stands for a list of one.
Some = Annotated[list[T], BeforeValidator(_as_list)]
Shares = Annotated[dict[Label, Annotated[float, Field(ge=0)]], Field(min_length=1)]


def _as_source(written: Any) -> Any:
    """A typed row's cells are text, as those of a file are."""
    if isinstance(written, list | tuple):
        raise ValueError(f"A row is a list here. {_A_ROW}")
    if not isinstance(written, dict):
        return written
    for key, cell in written.items():
        if isinstance(cell, dict | list | tuple):
            raise ValueError(f"`{key}` holds more than one value. {_A_ROW}")
    return {str(key): None if cell is None else text_of(cell) for key, cell in written.items()}


Source = Annotated[Text | dict[str, str | None], BeforeValidator(_as_source)]


class Choice(Model):
    """A value, a list of values, or `{not: …}`."""

    values: Annotated[Some[Label], Field(min_length=1)]
    negated: bool = False

    @model_validator(mode="before")
    @classmethod
    def _read(cls, written: Any) -> Any:
        negated = isinstance(written, dict)
        if negated and set(written) != {"not"}:
            raise ValueError("Write a value, a list of values, or `{not: [...]}`.")
        values = _as_list(written["not"] if negated else written)
        return {"values": ["" if value is None else value for value in values], "negated": negated}

    @model_serializer
    def _write(self) -> list[str] | dict[str, list[str]]:
        return {"not": self.values} if self.negated else self.values

    @classmethod
    def __get_pydantic_json_schema__(cls, *_: Any) -> JsonSchemaValue:
        plain = {"type": ["string", "number", "boolean", "array", "null"]}
        negated = {
            "type": "object",
            "properties": {"not": plain},
            "required": ["not"],
            "additionalProperties": False,
        }
        return {"description": cls.__doc__, "anyOf": [plain, negated]}


Where = dict[Text, Choice]


class MetricSpec(Model):
    scale: tuple[float, float] | None = None
    """The lowest and highest value possible, not those observed."""
    higher_is_better: bool | None = None
    values: dict[Label, Annotated[float | None, BeforeValidator(_as_unscored)]] = {}
    """The number that each text or code stands for. With `null`, it is unscored."""
    definition: str | None = None
    mean_of: Some[Text] = []
    """The columns, such as those of a rubric, whose mean this metric is."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.scale and self.scale[0] >= self.scale[1]:
            raise ValueError("A `scale` is [low, high], with low below high.")
        return self


class Weights(Model):
    by: Text
    """The column that puts items into groups."""
    mix: Shares | Literal["equal"]
    """The weight of each group, or `equal`."""

    @model_validator(mode="after")
    def _not_all_zero(self) -> Self:
        if self.mix != "equal" and not any(self.mix.values()):
            raise ValueError("Give at least one group in `mix` a weight above zero.")
        return self


# The further keys that a scoring method must have, and those that it may.
_SCORING_KEYS: dict[str, tuple[list[str], list[str]]] = {
    "pass@k": (["k"], []),
    "ratio": (["of", "to"], []),
    "corrected": (["against"], ["where"]),
    "macro-f1": ([], ["classes"]),
    "bleu": ([], ["tokenize"]),
}


class Scoring(Model):
    """How rows become a system's score: a method's name, or `{method: NAME}` with its keys."""

    method: Text = "mean"
    k: int | None = Field(None, ge=1)
    """For `pass@k`: the number of samples, of which one must pass."""
    of: Text | None = None
    """For `ratio`: the column whose sum is divided."""
    to: Text | None = None
    """For `ratio`: the column whose sum divides it."""
    against: Text | None = None
    """For `corrected`: the column of people's labels, on a random few of the rows."""
    where: Where | None = None
    """For `corrected`: the rows that were drawn at random, if others have labels too."""
    classes: Annotated[Some[Label], Field(min_length=1)] | None = None
    """For `macro-f1`: those to average over. By default, all that are expected."""
    tokenize: Literal["13a", "intl", "zh", "char", "none"] | None = None
    """For `bleu`: sacrebleu's tokenizer. By default `13a`."""

    @model_validator(mode="before")
    @classmethod
    def _read(cls, written: Any) -> Any:
        keys = {"method": written} if isinstance(written, str) else written
        if isinstance(keys, dict) and isinstance(keys.get("method"), str):
            method = re.sub("[ _]", "-", keys["method"].strip().casefold())
            if numbered := re.fullmatch(r"pass@(\d+)", method):
                if str(keys.get("k", numbered[1])) != numbered[1]:
                    raise ValueError(f"`{method}` and `k: {keys['k']}` disagree.")
                return {**keys, "method": "pass@k", "k": numbered[1]}
            return {**keys, "method": method}
        return keys

    @model_validator(mode="after")
    def _complete(self) -> Self:
        required, optional = _SCORING_KEYS.get(self.method, ([], []))
        given = {key for key, value in self if value is not None} - {"method"}
        if stray := sorted(given - {*required, *optional}):
            raise ValueError(f"The method `{self.method}` takes no `{stray[0]}`.")
        if set(required) - given:
            keys = ", ".join(f"{key}: {'NUMBER' if key == 'k' else 'COLUMN'}" for key in required)
            raise ValueError(f"Write it as `{{method: {self.method}, {keys}}}`.")
        return self

    @model_serializer(mode="wrap")
    def _write(self, handler: SerializerFunctionWrapHandler) -> Any:
        keys = {key: value for key, value in handler(self).items() if value is not None}
        return self.method if set(keys) <= {"method"} else keys

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> JsonSchemaValue:
        return {"anyOf": [{"type": "string"}, handler(schema)]}

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.of, self.to, self.against, *(self.where or ())) if name]

    @property
    def compares_classes(self) -> bool:
        return self.method in ("macro-f1", "mcc")

    @property
    def compares_replies(self) -> bool:
        return self.compares_classes or self.method in ("bleu", "chrf", "wer")

    @property
    def reads_scores(self) -> bool:
        """Each row has a score of its own, and not only the makings of one."""
        return not (self.compares_replies or self.method == "ratio")


class DataSpec(Model):
    results: Annotated[Some[Source], Field(min_length=1)] | None = None
    """A table of observations; a list, glob or folder of tables or logs; or the rows themselves."""
    items: Text | None = None
    """A table of the items' attributes."""
    systems: Text | None = None
    """A table of the systems' attributes."""
    columns: dict[Text, Annotated[Some[Text], Field(min_length=1)]] = {}
    """Our name → the file's. A list joins several columns into one id."""
    metrics: dict[Text, MetricSpec] = {}
    scoring: Scoring = Scoring()
    """How rows become a system's score."""
    design: Some[Text] = []
    """Further columns that tell rows apart."""
    cluster: Text | None = None
    """The column of the groups in which items were sampled."""
    weights: Weights | None = None
    families: Text | None = None
    """The column of the `systems` table that groups the versions of one model."""
    suite: Text | None = None
    """For totals on several benchmarks, the column that names the benchmark."""
    planned: bool = False
    """The results are yet to be gathered."""
    own_failures: Some[Text] = []
    """Statuses that are the system's own fault. They count as ok, and score worst if unscored."""
    ok_statuses: Some[Text] = []
    """Further statuses that mean that nothing went wrong."""
    sampling: str | None = None
    """How the items were chosen."""
    where: Where = {}
    """The rows to keep."""
    reference_variant: Label | None = None
    """The variant that enters the score. By default `original` or blank, where present."""
    deterministic: bool = False
    """The systems are known to answer alike on every run."""
    layout: Literal["long", "wide", "by-system", "battles"] = "long"
    """`wide` has a column per system, `by-system` a row per system, `battles` a row per vote."""
    encoding: Text | None = None
    sheet: Text | None = None
    log_metric: Text | None = None
    """Which of the metrics in harness logs becomes the score."""

    @field_validator("metrics", mode="before")
    @classmethod
    def _bare_names(cls, written: Any) -> Any:
        if isinstance(written, dict):
            return {name: spec or {} for name, spec in written.items()}
        return written

    @property
    def files(self) -> list[str]:
        """The `results` that are no typed rows."""
        return [entry for entry in self.results or [] if isinstance(entry, str)]

    @property
    def score_values(self) -> dict[str, float | None]:
        return next((m.values for name, m in self.metrics.items() if name.lower() == "score"), {})
