"""The plan file: who is asked what, how often, and how the answers are scored."""

from collections.abc import Iterator
from contextlib import contextmanager
from inspect import signature
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from validity.argument.document import Document, read_document
from validity.argument.validation import validate
from validity.checks.common.answer_rules import SCORERS
from validity.data.columns import ORIGINAL
from validity.data.spec import Label, Model, Some, Text
from validity.problems import InputError, Problem, Problems, suggest

FORMAT = 1
OVERALL = "overall"
# These change what a judge is shown, and ask the systems nothing new.
FOR_JUDGES = ("padded", "swapped")
# The keys that each kind of variant takes, and the one that it needs.
_KINDS: dict[str, tuple[set[str], str | None]] = {
    "typos": ({"name", "rate"}, None),
    "case": ({"name", "to"}, None),
    "spacing": ({"name", "rate"}, None),
    "template": ({"name", "prompt"}, "prompt"),
    "shuffled-options": ({"name"}, None),
    "options-only": ({"name"}, None),
    "substitution": ({"name", "words"}, "words"),
    "paraphrase": ({"name", "columns"}, "columns"),
    "padded": ({"text"}, None),
    "swapped": (set(), None),
}
_START = "A plan has `format: 1`, `items`, `systems`, and a `scorer` or `judges`."
_KEYS_OF_DESIGN = {"auditor": ("auditors", "turns"), "peer": ("brief", "count")}


def _by_name(written: Any) -> Any:
    """Models may be listed without names of their own."""
    written = [written] if isinstance(written, str) else written
    if not isinstance(written, list):
        return written
    if not all(isinstance(model, str) for model in written):
        raise ValueError("Write a list of models, or lines of `name: model` with no dashes.")
    if len(set(written)) < len(written):
        raise ValueError("A model is listed twice. To repeat it, use `runs`.")
    return {model: model for model in written}


def _by_axis(written: Any) -> Any:
    return {OVERALL: written} if isinstance(written, str) else written


Models = Annotated[dict[Text, Text], BeforeValidator(_by_name)]
Columns = dict[
    Literal["item", "question", "expected", "choices"], Annotated[Some[Text], Field(min_length=1)]
]


class Variant(Model):
    kind: Text
    name: Text | None = None
    rate: Annotated[float, Field(gt=0, le=1)] = 0.15
    """The share of words, or of spaces, that change."""
    to: Literal["upper", "lower", "random"] = "upper"
    prompt: Text | None = None
    words: Annotated[dict[Text, Label], Field(min_length=1)] | None = None
    columns: Columns | None = None
    text: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_kind(cls, written: Any) -> Any:
        return {"kind": written} if isinstance(written, str) else written

    @property
    def label(self) -> str:
        return self.name or self.kind


class Sampling(Model):
    """What shapes a reply. Where one is not given, the provider's default holds."""

    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    top_p: Annotated[float, Field(gt=0, le=1)] | None = None
    max_tokens: Annotated[int, Field(ge=1)] | None = None
    reasoning_effort: Literal["minimal", "low", "medium", "high"] | None = None


class Settings(Sampling):
    system_prompt: Text | None = None
    connections: Annotated[int, Field(ge=1, le=1000)] = 10
    """Calls under way at once, which for a local model is the size of a batch."""
    timeout: Annotated[int, Field(ge=1)] = 600
    """Seconds for one attempt."""
    retries: Annotated[int, Field(ge=0, le=20)] = 3
    chat_template: bool = True
    """False gives local models the bare text, to continue."""
    dtype: Literal["float32", "float16", "bfloat16"] | None = None
    device: Text | None = None


class ScorerSettings(Model):
    """As the check `rescore` takes them."""

    tolerance: Annotated[float, Field(ge=0)] | None = None
    cosine_weight: Annotated[float, Field(ge=0)] | None = None
    sequence_weight: Annotated[float, Field(ge=0)] | None = None
    gate: Annotated[float, Field(gt=0, le=1)] | None = None

    @model_validator(mode="after")
    def _some_weight(self) -> Self:
        if self.cosine_weight == self.sequence_weight == 0:
            raise ValueError("Give at least one weight above zero.")
        return self


class Plan(Model):
    format: int
    design: Literal["plain", "auditor", "peer"] = "plain"
    items: Text | None = None
    columns: Columns = {}
    responses: Text | None = None
    """A table of stored responses, to score in place of new ones."""
    results: Text = "results.csv"
    systems: Models = {}
    prompt: Text | None = None
    runs: Annotated[int, Field(ge=1, le=1000)] = 1
    variants: Some[Variant] = []
    seed: int = 0
    """Fixes the variants. Models never get it, or their runs would be copies of each other."""
    scorer: Text | None = None
    scorer_settings: ScorerSettings = ScorerSettings()
    score_cut_off: bool = False
    """Score a response that reached `max_tokens`, where the limit is meant to end it."""
    judges: Models = {}
    rubric: Annotated[dict[Text, Text], BeforeValidator(_by_axis)] = {}
    versus: Text | None = None
    """The system whose response each judge compares the others' with."""
    auditors: Models = {}
    turns: Annotated[int, Field(ge=1, le=50)] = 3
    brief: Text | None = None
    count: Annotated[int, Field(ge=1, le=10_000)] = 10
    settings: Settings = Settings()
    judge_settings: Sampling = Sampling()

    def has(self, kind: str) -> Variant | None:
        return next((variant for variant in self.variants if variant.kind == kind), None)

    @property
    def panel(self) -> dict[str, str]:
        """The judges. Peers judge one another, unless others are named."""
        return self.cast(self.judges or (self.systems if self.design == "peer" else {}))

    def cast(self, models: dict[str, str]) -> dict[str, str]:
        """A system keeps its name in any other role, or its bias to itself could not be found."""
        names = {model: name for name, model in self.systems.items()}
        resolved = {name: self.systems.get(model, model) for name, model in models.items()}
        return {names.get(model, name): model for name, model in resolved.items()}


def load_plan(path: Path, *, to_run: bool = True) -> tuple[Plan, Document]:
    """A plan that is not `to_run` needs only what makes the variants."""
    document = read_document(path, _START)
    with located(document):
        if not isinstance(document.content, dict) or "claims" in document.content:
            raise InputError(Problem("This is not a plan.", _START))
        document.check_format(FORMAT)
        problems = Problems(document.problems)
        with problems.gather():
            plan = validate(Plan, document.content)
        problems.raise_any()
        _check_variants(plan, problems)
        _check_design(plan, problems)
        if to_run:
            _check_models(plan, problems)
            _check_scoring(plan, problems)
        problems.raise_any()
    return plan, document


@contextmanager
def located(document: Document) -> Iterator[None]:
    """Give the problems that the block raises their lines in the plan."""
    try:
        yield
    except InputError as error:
        raise InputError(*document.located(error.problems)) from None


def _check_variants(plan: Plan, problems: Problems) -> None:
    taken = {ORIGINAL}
    for place, variant in enumerate(plan.variants):
        key, kind = ("variants", place), variant.kind
        if kind not in _KINDS:
            problems.add(f"Unknown kind of variant `{kind}`.", suggest(kind, _KINDS), key=key)
            continue
        takes, needs = _KINDS[kind]
        for name in sorted(variant.model_fields_set - takes - {"kind"}):
            problems.add(f"A `{kind}` variant takes no `{name}`.", "Remove it.", key=(*key, name))
        if needs and not getattr(variant, needs):
            problems.add(f"A `{kind}` variant needs `{needs}`.", "Add it.", key=key)
        if variant.label.casefold() in taken or variant.name in FOR_JUDGES:
            cause = f"The name `{variant.label}` is taken."
            problems.add(cause, "Give this variant another `name`.", key=key)
        taken.add(variant.label.casefold())
        if kind not in FOR_JUDGES and not plan.items and (plan.responses or plan.design == "peer"):
            problems.add(f"A `{kind}` variant is made from `items`.", "Remove it.", key=key)
        elif kind in FOR_JUDGES and plan.design == "auditor":
            problems.add(f"A conversation has no `{kind}` variant.", "Remove it.", key=key)
        elif kind == "padded" and plan.scorer:
            cause = "A `padded` variant tests judges, and the plan has a `scorer`."
            problems.add(cause, "Replace `scorer` with `judges` and a `rubric`.", key=key)
        elif kind == "swapped" and not plan.versus:
            cause = "A `swapped` variant needs two responses to swap."
            problems.add(cause, "Name the system to compare with: `versus: SYSTEM`.", key=key)


def _check_design(plan: Plan, problems: Problems) -> None:
    def unused(name: str, why: str) -> None:
        if name in plan.model_fields_set:
            problems.add(f"`{name}` has no use {why}.", "Remove it.", key=(name,))

    for design, names in _KEYS_OF_DESIGN.items():
        if plan.design != design:
            for name in names:
                unused(name, f"without `design: {design}`")
        elif not getattr(plan, names[0]) and not plan.responses:
            problems.add(f"`design: {design}` needs `{names[0]}`.", "Add it.", key=("design",))
    if plan.responses:
        for name in ("runs", "auditors", "turns", "brief", "count"):
            unused(name, "where `responses` are given")
    elif plan.design == "peer":
        for name in ("items", "columns", "prompt"):
            unused(name, "where the systems write the items")
    elif not plan.items:
        problems.add("`items` is missing.", "Name a table with a `question` on each row.")
    if plan.design != "plain":
        for name in ("scorer", "versus"):
            unused(name, f"with `design: {plan.design}`")


def _check_models(plan: Plan, problems: Problems) -> None:
    if not plan.systems and not plan.responses:
        problems.add("`systems` is missing.", "List the models to run.", key=("systems",))
    for role in ("systems", "judges", "auditors"):
        written: dict[str, str] = getattr(plan, role)
        for name, model in written.items():
            known = role != "systems" and model in plan.systems
            if "/" not in model and not known:
                mend = "Write `provider/model`, such as `hf/openai-community/gpt2`."
                problems.add(f"`{model}` names no provider.", mend, key=(role, name))
            elif not known and plan.systems.get(name, model) != model:
                cause = f"`{name}` is already the name of another model."
                problems.add(cause, "Choose another name.", key=(role, name))
        if len(set(plan.cast(written).values())) < len(written):
            problems.add("A model is listed twice.", "To repeat it, use `runs`.", key=(role,))
    if plan.design == "peer" and len(plan.systems) == 1:
        problems.add("`design: peer` needs several systems.", "Add some.", key=("systems",))
    if plan.versus and not plan.responses:
        if plan.versus not in plan.systems:
            cause = f"`{plan.versus}` is not one of the systems."
            problems.add(cause, suggest(plan.versus, plan.systems), key=("versus",))
        elif len(plan.systems) == 1:
            problems.add("There is no other system to compare.", "Add one.", key=("versus",))


def _check_scoring(plan: Plan, problems: Problems) -> None:
    takes = signature(SCORERS[plan.scorer]).parameters if plan.scorer in SCORERS else ()
    for name in sorted(plan.scorer_settings.model_fields_set.difference(takes)):
        problems.add(f"The scorer takes no `{name}`.", "Remove it.", key=("scorer_settings", name))
    if plan.scorer and plan.design == "plain":
        if plan.scorer not in SCORERS:
            cause = f"Unknown scorer `{plan.scorer}`."
            problems.add(cause, suggest(plan.scorer, SCORERS), key=("scorer",))
        for name in sorted(
            {"judges", "rubric", "versus", "judge_settings"} & plan.model_fields_set
        ):
            problems.add(f"The plan has both `scorer` and `{name}`.", "Keep one.", key=(name,))
    elif not plan.panel:
        rule = "a `scorer`, such as `exact`, or " if plan.design == "plain" else ""
        problems.add("Nothing scores the responses.", f"Add {rule}`judges` and a `rubric`.")
    elif not plan.rubric:
        mend = "Say what they should look for, such as `rubric: The answer is correct.`"
        problems.add("The judges have no `rubric`.", mend, key=("judges",))
    elif len({axis.casefold() for axis in plan.rubric}) < len(plan.rubric):
        problems.add("Two axes differ only in letter case.", "Rename one.", key=("rubric",))
