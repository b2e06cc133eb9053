"""Tie an argument to its data, finding every fault in either before any check runs."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from validity.argument.graph import ClaimGraph
from validity.argument.load import UNREAD_DATA
from validity.argument.model import Argument, ClaimSpec, Entry
from validity.argument.threats import MEASURED_ONLY, THREATS
from validity.argument.validation import validate
from validity.checks.core.check import AnyCheck
from validity.checks.core.options import Options, Setting
from validity.checks.registry import find_check
from validity.data.cells import column_key
from validity.data.dataset import Dataset, Filter, by_outcome
from validity.data.scope import Scope
from validity.data.spec import Choice
from validity.engine.audit.scopes import about_filter, carried_over, keeping_visible
from validity.problems import InputError, KeyPath, Problem, Problems, suggest


@dataclass(eq=False)
class Link:
    """A check, ready to run for one entry."""

    entry: Entry
    key: KeyPath
    check: AnyCheck
    options: Options
    setting: Setting
    scope: Scope

    @property
    def answers(self) -> list[str]:
        """Without `decision-rule`, which depends on the system chosen: see `decides`."""
        both = dict.fromkeys([*self.check.answers, *self.entry.answers])
        return [threat for threat in both if threat != "decision-rule"]

    @property
    def added(self) -> list[str]:
        """The threats that only the author says it answers."""
        return [threat for threat in self.answers if threat not in self.check.answers]

    def decides(self, system: str) -> bool:
        return (
            self.check.decides is not None
            and system in self.scope.systems
            and self.check.decides(self.options, system)
            and not _repurposed(self.check, self.entry)
        )

    def narrowed(self, filters: frozenset[Filter]) -> Scope:
        dataset, setting = self.scope.dataset, self.setting
        visible = keeping_visible(dataset, filters, setting.systems, setting.variants)
        return self.scope.narrowed(*visible)


@dataclass(eq=False)
class BoundClaim:
    id: str
    spec: ClaimSpec
    about: Choice | None
    scope: Scope  # on the data set that it speaks of
    beneath: list["BoundClaim"]
    links: dict[int, Link] = field(default_factory=dict)  # by place in `evidence`, or after it
    attested_data: dict[int, Dataset] = field(default_factory=dict)  # where an entry names one

    @property
    def chosen(self) -> str | None:
        """Its own choice or, for a consequence, that of the decision that it follows from."""
        choices = (claim.spec.choose for claim in (self, *self.beneath[::-1]))
        return next(filter(None, choices), None)

    @property
    def first_data(self) -> Dataset:
        """The data set of its first check."""
        return next((link.scope.dataset for link in self.links.values()), self.scope.dataset)

    def filters_on(self, dataset: Dataset) -> frozenset[Filter]:
        return about_filter(self.about) | carried_over(self.spec.where, dataset)


def bind(
    argument: Argument, datasets: Mapping[str, Dataset], base: Path, problems: Problems
) -> list[BoundClaim]:
    """The claims, each after those it rests on. `datasets` lacks any that could not be read."""
    graph, bound = ClaimGraph(argument.claims), dict[str, BoundClaim]()
    if len(datasets) == len(argument.data):
        _check_systems(argument, datasets, problems)
    homes: dict[str, str] = {}
    cited = checks_cited(argument)
    for name in graph.upward():
        spec, key = argument.claims[name], ("claims", name)
        first = next(iter(argument.data), "")
        # A decision's side conditions, such as a budget, do not say which scores it is about.
        aside = spec.stage in ("decision", "consequence")
        own = [e.data or first for e in spec.evidence if e.check and not (aside and e.answers)]
        lower = [homes[other] for other in spec.rests_on if other in homes]
        # An extrapolation brings outside data, to speak of the scores beneath it.
        homes[name] = [*(lower + own if spec.stage == "extrapolation" else own + lower), first][0]
        about = spec.about or argument.about
        if (dataset := datasets.get(homes[name])) is not None:
            with problems.gather(*key, "where"):
                scope = Scope.of(dataset, None, about_filter(about) | dataset.filters(spec.where))
                beneath = [bound[other] for other in graph.beneath(name) if other in bound]
                bound[name] = BoundClaim(name, spec, about, scope, beneath)
                if not problems:
                    _check_reach(bound[name], key, problems)
        for place, entry in enumerate(spec.evidence):
            with problems.gather(*key, "evidence", place):
                if entry.data and entry.data not in argument.data:
                    cause = f"There is no data set `{entry.data}`."
                    raise InputError(
                        Problem(cause, suggest(entry.data, argument.data), key=("data",))
                    )
                if entry.check:
                    facets = argument.ability.facets if argument.ability else None
                    data = entry.data or first
                    setting = Setting(datasets.get(data), base, facets, spec.choose, cited[data])
                    link = link_entry(entry, (*key, "evidence", place), setting, bound.get(name))
                    if link and name in bound:
                        bound[name].links[place] = link
                elif entry.data and entry.data in datasets and name in bound:
                    bound[name].attested_data[place] = datasets[entry.data]
    return list(bound.values())


def link_entry(
    entry: Entry, key: KeyPath, setting: Setting, claim: BoundClaim | None
) -> Link | None:
    """Check an entry's name, options and filters. None where its data set could not be read."""
    problems, dataset = Problems(), setting.dataset
    check = options = None
    with problems.gather("check"):
        check = find_check(entry.check or "")
    if check is not None:
        with problems.gather():
            options = validate(check.options, entry.options, setting, Entry.model_fields)
        _check_answers(check, entry, problems)
    own: frozenset[Filter] = frozenset()
    if dataset is not None:
        with problems.gather("where"):
            own = dataset.filters(entry.where)
        with problems.gather("metric"):
            dataset.metric(entry.metric or dataset.headline)
    problems.raise_any()
    if check is None or options is None or dataset is None:
        return None
    filters = own | (claim.filters_on(dataset) if claim else frozenset())
    if check.whole_field and claim:
        filters = own | carried_over(claim.spec.where, dataset)
    filters = keeping_visible(dataset, filters, setting.systems, setting.variants)
    metric = dataset.metric(entry.metric or dataset.headline).name
    if metric in (*(found.column for found in filters), *map(column_key, dataset.spec.where)):
        raise InputError(by_outcome(metric))
    return Link(entry, key, check, options, setting, Scope.of(dataset, metric, filters))


def checks_cited(argument: Argument) -> dict[str, list[Entry]]:
    """By the data set that they read."""
    cited: dict[str, list[Entry]] = defaultdict(list)
    for entry in (entry for claim in argument.claims.values() for entry in claim.evidence):
        cited[entry.data or next(iter(argument.data), "")] += [entry] * bool(entry.check)
    return cited


def readable(argument: Argument) -> list[str]:
    """The data sets whose keys are sound."""
    return [name for name, spec in argument.data.items() if spec is not UNREAD_DATA]


def _repurposed(check: AnyCheck, entry: Entry) -> bool:
    """A `requirement` that answers another threat is no rule for the choice."""
    return "decision-rule" in check.answers and bool(set(entry.answers) - {"decision-rule"})


def _check_answers(check: AnyCheck, entry: Entry, problems: Problems) -> None:
    own = {*check.answers, *(["decision-rule"] if check.decides else [])}
    if _repurposed(check, entry):
        own.remove("decision-rule")
    for threat in MEASURED_ONLY:
        if threat in entry.answers and threat not in own:
            cause = f"`{threat}` cannot be added to the `answers` of this `{check.name}`."
            problems.add(cause, THREATS[threat].remedy, key=("answers",))
    if entry.accepted and (barred := own.intersection(MEASURED_ONLY)):
        cause = f"`{check.name}` answers `{max(barred)}`, so its failure cannot be accepted."
        problems.add(
            cause, "Remove `accepted`, and narrow the claim if it fails.", key=("accepted",)
        )


def _check_systems(argument: Argument, datasets: Mapping[str, Dataset], problems: Problems) -> None:
    known = sorted({system for dataset in datasets.values() for system in dataset.systems})
    named: list[tuple[KeyPath, list[str]]] = [
        (("about",), argument.about.values if argument.about else [])
    ]
    for name, spec in argument.claims.items():
        named.append((("claims", name, "about"), spec.about.values if spec.about else []))
        named.append((("claims", name, "choose"), [spec.choose] if spec.choose else []))
    for key, systems in named:
        for system in systems:
            if system not in known and datasets:
                problems.add(f"There is no system `{system}`.", suggest(system, known), key=key)


def _check_reach(claim: BoundClaim, key: KeyPath, problems: Problems) -> None:
    data = claim.scope.dataset.name
    if not len(claim.scope.all_rows):
        cause = (
            f"`about` and `where` leave the claim `{claim.id}` no rows of the data set `{data}`."
        )
        problems.add(cause, "Loosen them.", key=key)
    elif claim.spec.choose and claim.spec.choose not in claim.scope.systems:
        cause = (
            f"The claim chooses `{claim.spec.choose}`, but does not speak of it in the data set "
            f"`{data}`."
        )
        problems.add(cause, "Add it to `about`, or loosen `where`.", key=(*key, "choose"))
