"""Other stakes, sizes and weights. Every outcome is read from the record, and none is judged."""

from collections.abc import Iterator

from validity.record import (
    STAKES,
    Audit,
    Claim,
    DataSummary,
    Finding,
    Projection,
    Stakes,
    Verdict,
    Weighting,
    figure,
    findings_of,
    status_of,
)
from validity.report.compose.common_blocks import claim_link, heading, status, threat_names
from validity.report.compose.quantities import estimate_text, threshold_text
from validity.report.document import (
    Block,
    Column,
    Control,
    Experiment,
    Group,
    Listing,
    More,
    Paragraph,
    Section,
    TableBlock,
)
from validity.report.text import (
    Span,
    Text,
    anchor_of,
    code,
    counted,
    line,
    linked,
    plain,
    prose,
    quoting,
    sentence,
    strong,
)

_STAKES_MEAN = (
    "Low is a research comparison, medium a publication or a choice that can be undone, and high a "
    "procurement or a deployment."
)


def section(audit: Audit) -> Section:
    lead = line(
        Span("Nothing here is the verdict of record,", strong=True),
        " and nothing that you change here alters the rest of the report.",
    )
    experiments = (_other_stakes(audit), *_outlooks(audit), *_weightings(audit))
    blocks: tuple[Block, ...] = (Paragraph(lead, "lead"), *experiments)
    return Section("what-if", heading(1, "What if", "What if"), blocks, interactive=True)


def _other_stakes(audit: Audit) -> Experiment:
    results, shifts = [], []
    for stakes in STAKES:
        holding = sum(c.standings[stakes].verdict is Verdict.SUPPORTED for c in audit.claims)
        state = "supported, as on record" if stakes == audit.stakes else "would be supported"
        text = f"At {stakes} stakes, {holding} of {counted(len(audit.claims), 'claim')} {state}."
        results.append(Group("result", (Paragraph(line(text)),), stakes))
        differences: list[Block] = []
        for claim in audit.claims:
            if entries := tuple(_differences(audit, claim, stakes)):
                differences += [Paragraph(claim_link(claim)), Listing(entries)]
        if differences:
            title = f"What would differ at {stakes} stakes"
            shifts.append(Group("shifts", (More(title, title, tuple(differences)),), stakes))
    standings = TableBlock(
        (
            Column("Claim"),
            Column("On record", role="quiet"),
            *(Column(f"If {stakes}", stakes=stakes) for stakes in STAKES),
        ),
        tuple(
            (
                plain(prose(claim.says)),
                status_of(claim).capitalize(),
                *(line(status(claim.standings[stakes])) for stakes in STAKES),
            )
            for claim in audit.claims
        ),
        line("Claims at other stakes"),
        role="standings",
    )
    return Experiment(
        "stakes",
        line("Other stakes"),
        line(_STAKES_MEAN),
        (Control("Stakes to try", audit.stakes, STAKES, "stakes"),),
        (Group("results", tuple(results)), standings, *shifts),
    )


def _differences(audit: Audit, claim: Claim, stakes: Stakes) -> Iterator[Text]:
    now, then = claim.standings[audit.stakes], claim.standings[stakes]
    for f in claim.findings:
        if f.kind == "check" and (verdict := f.verdicts.get(stakes, f.verdict)) != f.verdict:
            figures = f" Found: {estimate_text(f)}. Needed: {threshold_text(f, stakes)}."
            known = f.estimate is not None and stakes in f.thresholds
            remark = Span(figures, quiet=True) if known else ""
            yield line(Span(verdict, tone=verdict), " ", sentence(f.assumes), remark)
    for change, first, second in (("also", then, now), ("no longer", now, then)):
        if gaps := threat_names(audit, (gap for gap in first.gaps if gap not in second.gaps)):
            yield line(f"It would {change} need evidence on: {', '.join(gaps)}.")
    beneath = (audit.claim(name).standings[stakes] for name in claim.rests_on)
    told = {text for standing in (now, *beneath) for text in standing.reservations}
    yield from (line("Reservation: ", quoting(t)) for t in then.reservations if t not in told)


def _outlooks(audit: Audit) -> Iterator[Experiment]:
    """One for the findings that were projected over the same numbers of items."""
    groups: dict[tuple[str, int], dict[str, tuple[Claim, Finding]]] = {}
    for claim in audit.claims:
        for finding in claim.findings:
            if finding.projections and finding.scope and finding.scope.items:
                content = finding.model_dump_json(include={"assumes", "projections", "thresholds"})
                group = groups.setdefault((finding.scope.data, finding.scope.items), {})
                group.setdefault(content, (claim, finding))
    for (data, present), group in groups.items():
        projections = [p for _, finding in group.values() for p in finding.projections]
        items = tuple(sorted({p.items for p in projections}))
        controls = [Control("Items", present, items, "items")]
        if runs := tuple(sorted({p.runs for p in projections if p.runs})):
            as_run = next((p.runs for p in projections if p.as_run and p.runs), runs[0])
            controls.append(Control("Runs", as_run, runs, "runs"))
        yield Experiment(
            "outlook",
            line("Other numbers of items", " and runs" if runs else ""),
            line(
                "What each check would be expected to find, if new results were like those on the "
                f"present {counted(present, 'item')}{f' of {data}' if audit.data[1:] else ''}. "
                "A forecast is not evidence."
            ),
            tuple(controls),
            tuple(block for pair in group.values() for block in _forecasts(*pair, bool(runs))),
        )


def _forecasts(claim: Claim, f: Finding, by_runs: bool) -> Iterator[Group]:
    if not (clusters := f.clusters) or not (f.scope and f.scope.items):
        yield _forecast(claim, f, f.projections, by_runs, ())
        return
    column, each = code(clusters.column), f.scope.items / clusters.count
    new = line("If further items bring new values of ", column, f", {each:,.0f} items to each: ")
    yield _forecast(claim, f, f.projections, by_runs, new)
    if clusters.projections:
        same = line(f"If all items stay within the {clusters.count:,} values of ", column, ": ")
        yield _forecast(claim, f, clusters.projections, by_runs, same)


def _forecast(
    claim: Claim, f: Finding, projections: list[Projection], by_runs: bool, grows: Text
) -> Group:
    table = TableBlock(
        (
            *(Column(name, numeric=True) for name in ("Items", "Runs")[: 1 + by_runs]),
            Column("Expected", role="projected"),
            *(Column(f"{s.title()} stakes", note=threshold_text(f, s), stakes=s) for s in STAKES),
        ),
        tuple(
            (
                *(p.items, p.runs)[: 1 + by_runs],
                estimate_text(p, f.unit),
                *(p.verdicts[stakes] for stakes in STAKES),
            )
            for p in projections
        ),
        line("Every forecast"),
    )
    assumes = linked(sentence(f.assumes), anchor_of("finding", f.id))
    purpose = Span(f" For: {plain(prose(claim.says))}", quiet=True)
    return Group("forecast", (Paragraph(line(strong(grows), assumes, purpose)), table))


def _weightings(audit: Audit) -> Iterator[Experiment]:
    """Each weighting once, named for the first to use it."""
    given = [(_facing(d.weighting, d), line("the scores on ", code(d.name))) for d in audit.data]
    headlines = {(data.name, data.metric): data for data in audit.data}
    for f in findings_of(audit):
        # `aggregation` weighs merits, of which more is always better.
        scope = None if f.check == "aggregation" else f.scope
        data = headlines.get((scope.data, scope.metric)) if scope else None
        given.append((_facing(f.weighting, data), line("the check ", code(f.check or ""))))
    seen = []
    for weighting, user in given:
        if weighting and weighting not in seen and (total := sum(weighting.weights.values())):
            seen.append(weighting)
            shares = {part: weight / total for part, weight in weighting.weights.items()}
            yield Experiment(
                "weighting",
                line("Other weights for ", user),
                line(
                    sentence(weighting.title),
                    ". Lower is better, so the lowest"
                    if weighting.lower_is_better
                    else ". The highest",
                    " mean comes first. It has no interval, so a small lead here shows nothing.",
                ),
                tuple(Control(part, 100 * share) for part, share in shares.items()),
                (_weighted_means(weighting, total),),
                weighting.unit,
                weighting.lower_is_better,
            )


def _facing(weighting: Weighting | None, data: DataSummary | None) -> Weighting | None:
    """A record of 0.2.0 gives the direction only with its data."""
    lower = data and data.higher_is_better is False
    return (
        weighting.model_copy(update={"lower_is_better": True}) if weighting and lower else weighting
    )


def _weighted_means(weighting: Weighting, total: float) -> TableBlock:
    """The best first. A system that lacks a part has no mean."""
    weights, values, unit = weighting.weights, weighting.values, weighting.unit
    means = {
        system: sum(weight * parts[part] for part, weight in weights.items()) / total
        for system, parts in values.items()
        if parts.keys() >= weights.keys()
    }
    ranked = sorted(means, key=means.__getitem__, reverse=not weighting.lower_is_better)
    order = dict.fromkeys([*ranked, *values])
    return TableBlock(
        (
            Column("System"),
            Column("With your weights", numeric=True, role="mean"),
            Column("On record", unit, True),
            *(Column(p, unit, True, note=figure(w / total, "share")) for p, w in weights.items()),
        ),
        tuple((name, None, means.get(name), *map(values[name].get, weights)) for name in order),
        sentence(weighting.title),
        role="weights",
    )
