"""Each system's score: the leaders for the first screen, and the section that has them all."""

from collections.abc import Iterator

from validity.record import Audit, Cell, Chart, DataSummary, Score, figure
from validity.report.compose import suite
from validity.report.compose.common_blocks import heading
from validity.report.compose.strengths import strengths
from validity.report.document import Block, Column, Figure, More, Scores, Section, TableBlock
from validity.report.text import counted, line, linked

_TITLE, _LEADERS = "All scores", 5


def section(audit: Audit) -> Section:
    holds = counted(len(audit.scores), "score")
    return Section("scores", heading(1, _TITLE, "Scores"), tuple(_all(audit)), holds)


def _all(audit: Audit) -> Iterator[Block]:
    for data in audit.data:
        scores = scores_in(audit, data)
        caption = f"{_scale(data)}."
        columns: list[tuple[Column, list[Cell]]] = [
            (Column("system"), [score.system for score in scores]),
            (Column(score_name(data), data.unit, True), [score.estimate for score in scores]),
        ]
        if any(score.low is not None for score in scores):
            kind = "an approximate" if any(score.approximate for score in scores) else "a"
            caption += (
                f" Low and high are the ends of {kind} 95% interval: the likely range of the "
                "system's average over all items like these."
            )
            columns.append((Column("low", data.unit, True), [score.low for score in scores]))
            columns.append((Column("high", data.unit, True), [score.high for score in scores]))
        if any(score.best_rank for score in scores):
            caption += " The ranks are those that the data cannot rule out."
            columns.append((Column("could rank", numeric=True), [_ranks(s) for s in scores]))
        if any(score.items is not None for score in scores):
            columns.append((Column("items", numeric=True), [score.items for score in scores]))
        table = TableBlock(
            tuple(column for column, _ in columns),
            tuple(zip(*(cells for _, cells in columns), strict=True)),
            role="scores",
            file=f"scores.{data.name}",
        )
        if audit.data[1:]:
            yield heading(2, data.name)
        yield Scores(line(caption), table, scores_figure(data, scores))
        yield from strengths(data)
        if data.suite:
            yield from suite.in_full(audit, data, data.suite)


def at_a_glance(audit: Audit, data: DataSummary) -> Iterator[Block]:
    if data.suite:
        yield from suite.at_a_glance(audit, data, data.suite, _TITLE)
    else:
        yield leaders(audit, data)


def leaders(audit: Audit, data: DataSummary, most: int | None = _LEADERS) -> Scores:
    scores = scores_in(audit, data)
    shown = scores if most is None or len(scores) <= most + 1 else scores[:most]
    bounded = any(score.low is not None for score in shown)
    names = [_headed(data, "Score"), "95% interval"][: 1 + bounded]
    table = TableBlock(
        (Column("System"), *(Column(name, numeric=True) for name in names)),
        tuple((score.system, *_estimate_and_limits(score, data)[: len(names)]) for score in shown),
        role="leaders",
    )
    more = len(scores) - len(shown)
    return Scores(
        line(f"{_scale(data)}{', with 95% intervals' * bounded}."),
        table,
        scores_figure(data, shown),
        More(counted(more, "more score"), _TITLE, anchor="scores") if more else None,
        linked(f"All {len(audit.scores):,} scores", "scores"),
        minor=data.name != audit.data[0].name,
    )


def best_two(data: DataSummary, scores: list[Score]) -> str:
    """As a sentence. It gives the order on these items, and says nothing of chance."""
    said = []
    for score in (score for score in scores[:2] if score.estimate is not None):
        estimate, limits = _estimate_and_limits(score, data)
        unit, interval = " points" * (data.unit == "points"), f" (95% interval {limits})"
        said.append(f"{score.system} scores {estimate}{unit}{interval * bool(limits)}")
    among = f"Of the {len(scores):,} systems, these two score best: " * (
        len(scores) > 2 and data.higher_is_better is not None
    )
    return f"{among}{', and '.join(said)}." if said else ""


def scores_figure(data: DataSummary, scores: list[Score]) -> Figure:
    about = "approximate " if any(score.approximate for score in scores) else ""
    bounded = any(score.low is not None for score in scores)
    title = f"Scores with {about}95% intervals" if bounded else "Scores"
    chart = Chart(
        kind="intervals", title=title, table="", x="estimate", y="system", low="low", high="high"
    )
    table = TableBlock(
        (Column("system"), *(Column(name, data.unit) for name in ("estimate", "low", "high"))),
        tuple((score.system, score.estimate, score.low, score.high) for score in scores),
        role="scores",
    )
    notes = tuple(ranks and f"rank {ranks}" for ranks in map(_ranks, scores))
    return Figure(chart, table, score_name(data), notes)


def scores_in(audit: Audit, data: DataSummary) -> list[Score]:
    return [score for score in audit.scores if score.data == data.name]


def score_name(data: DataSummary) -> str:
    return data.scoring or data.metric


def _headed(data: DataSummary, plain: str) -> str:
    return plain if score_name(data) == "score" else score_name(data)


def _scale(data: DataSummary) -> str:
    text = f"Scores: {data.scoring}" if data.scoring else _headed(data, "Scores")
    if data.unit == "points":
        text += " in points out of 100"
    elif data.scale:
        text += f" from {figure(data.scale[0], data.unit)} to {figure(data.scale[1], data.unit)}"
    return text + " (lower is better)" * (data.higher_is_better is False)


def _estimate_and_limits(score: Score, data: DataSummary) -> tuple[str, str]:
    if score.estimate is None:
        return "no score", ""
    if score.low is None or score.high is None:
        return figure(score.estimate, data.unit), ""
    limits = f"{figure(score.low, data.unit)} to {figure(score.high, data.unit)}"
    return figure(score.estimate, data.unit), f"about {limits}" if score.approximate else limits


def _ranks(score: Score) -> str:
    """Those that a system could hold, such as "1 to 6", or ""."""
    ranks = dict.fromkeys(rank for rank in (score.best_rank, score.worst_rank) if rank)
    return " to ".join(map(str, ranks))
