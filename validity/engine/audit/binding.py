"""Tie an argument to its data, finding every fault in either before any check runs."""

from collections.abc import Mapping
from dataclasses import replace

from validity.argument.graph import ClaimGraph
from validity.argument.model import Argument, ClaimSpec, Entry
from validity.argument.rules import names_no_leader, place_of_merit
from validity.argument.threats import MEASURED_ONLY, THREATS
from validity.argument.validation import validate
from validity.checks.core.check import AnyCheck
from validity.checks.core.options import Setting
from validity.checks.registry import find_check, fitted_to
from validity.data.cells import column_key
from validity.data.dataset import Dataset, Filter, by_outcome
from validity.data.planned import Planned
from validity.data.scope import Scope
from validity.engine.audit.bound import THE_WINNER, BoundClaim, Link, repurposed
from validity.engine.audit.reading import Reading
from validity.engine.audit.scopes import about_filter, carried_over, keeping_visible
from validity.problems import InputError, KeyPath, Problem, Problems, suggest


def bind(reading: Reading) -> tuple[BoundClaim, ...]:
    """The claims, each after those it rests on. Raises the reading's problems with its own."""
    argument, datasets, problems = reading.argument, reading.datasets, Problems(reading.problems)
    planned = any(isinstance(dataset, Planned) for dataset in datasets.values())
    if len(datasets) == len(argument.data) and not planned:
        _check_systems(argument, datasets, problems)
    graph, homes, bound = ClaimGraph(argument.claims), dict[str, str](), dict[str, BoundClaim]()
    for name in graph.upward():
        spec, key, claim = argument.claims[name], ("claims", name), None
        homes[name] = _home(spec, homes, argument.default_data)
        about = spec.about or argument.about
        if (dataset := datasets.get(homes[name])) is not None:
            with problems.gather(*key, "where"):
                scope = Scope.of(dataset, None, about_filter(about) | dataset.filters(spec.where))
                beneath = tuple(bound[other] for other in graph.beneath(name) if other in bound)
                claim = BoundClaim(name, spec, about, scope, beneath, {}, {})
                if not (problems or isinstance(dataset, Planned)):
                    _check_reach(claim, key, problems)
        if claim := _bind_entries(name, claim, reading, problems):
            bound[name] = claim
    problems.raise_any()
    return tuple(bound.values())


def _home(spec: ClaimSpec, homes: Mapping[str, str], default: str) -> str:
    """The data set that a claim speaks of, given those of the claims before it."""
    # A decision's side conditions, such as a budget, do not say which scores it is about.
    aside = spec.stage in ("decision", "consequence")
    own = [e.data or default for e in spec.evidence if e.check and not (aside and e.answers)]
    lower = [homes[other] for other in spec.rests_on if other in homes]
    if spec.rule:  # the candidates are compared on it, so a screen says least about it
        place = place_of_merit(spec)
        weights = [entry for entry in spec.evidence if entry.check == "aggregation"]
        merit = weights if place is None else [spec.evidence[place]]
        return [*(entry.data or default for entry in merit), *lower, *own, default][0]
    # An extrapolation brings outside data, to speak of the scores beneath it.
    return [*(lower + own if spec.stage == "extrapolation" else own + lower), default][0]


def _bind_entries(
    name: str, claim: BoundClaim | None, reading: Reading, problems: Problems
) -> BoundClaim | None:
    """With its checks, and the data sets that its attestations name."""
    argument, links, replies, attested = reading.argument, {}, {}, {}
    spec = argument.claims[name]
    for path, entry in spec.entries().items():
        key, data = ("claims", name, *path), entry.data or argument.default_data
        dataset, own = reading.datasets.get(data), path[0] == "evidence"
        with problems.gather(*key):
            if entry.data and data not in argument.data:
                cause = f"There is no data set `{data}`."
                raise InputError(Problem(cause, suggest(data, argument.data), key=("data",)))
            if entry.check:
                chosen = _stand_in(entry, dataset, claim) if spec.rule else spec.choose
                cited = argument.checks_on(data)
                others = {name: reading.datasets.get(name) for name in argument.data}
                setting = Setting(dataset, reading.base, argument.facets, chosen, cited, others)
                if (link := link_entry(entry, key, setting, claim)) and own:
                    links[int(path[1])] = link
                elif link:
                    replies[path] = link
            elif entry.data and dataset is not None and own:
                attested[int(path[1])] = dataset
    return claim and replace(claim, links=links, replies=replies, attested_data=attested)


def _stand_in(entry: Entry, dataset: Dataset | None, claim: BoundClaim | None) -> str | None:
    """A `comparison` must name a leader before the rule has found one. Any system will do."""
    if not names_no_leader(entry):
        return None
    than = entry.options.get("than")
    rivals = set(map(str, than if isinstance(than, list) else [than]))
    known = set(dataset.systems if dataset else ()) - rivals
    return min(
        known.intersection(claim.scope.systems if claim else ()) or known, default=THE_WINNER
    )


def link_entry(
    entry: Entry, key: KeyPath, setting: Setting, claim: BoundClaim | None
) -> Link | None:
    """Check an entry's name, options and filters. None where its data set could not be read."""
    problems, dataset = Problems(), setting.dataset
    check = options = None
    with problems.gather("check"):
        check = fitted_to(find_check(entry.check or ""), dataset)
    if check is not None:
        # Names cannot be held to data that are yet to come.
        context = replace(setting, dataset=None) if isinstance(dataset, Planned) else setting
        with problems.gather():
            options = validate(check.options, entry.options, context, Entry.model_fields)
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


def _check_answers(check: AnyCheck, entry: Entry, problems: Problems) -> None:
    own = {*check.answers, *(["decision-rule"] if check.decides else [])}
    if repurposed(check, entry):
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
