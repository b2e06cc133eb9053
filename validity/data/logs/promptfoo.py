"""promptfoo: one file with a result for each provider, prompt, test and repeat."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import Any

from validity.data.logs.log import (
    SHARE,
    Log,
    Metric,
    Noted,
    Reader,
    Row,
    attributes,
    dig,
    digest,
    essential,
    grade,
    metric_names,
    number,
    number_runs,
    ratio,
    short,
    text,
)
from validity.data.logs.notes import counted_once
from validity.data.logs.source import Source
from validity.problems import quoted

_CRASH = re.compile(r"Custom function threw error|Python code execution failed")
_PROVIDER_ERROR = 2
# What an assertion may change and still make the same test. Its `provider` is the judge.
_NO_PART = ("metric", "provider")


@dataclass
class _Result(Row):
    test: str = ""
    """Tells apart tests whose variables and assertions read alike."""
    rendered: str = ""
    id: str = ""


@dataclass(eq=False)
class _Column(Log):
    """One provider under one prompt."""

    template: str | None = None

    def worded_as(self, other: "_Column") -> bool:
        if self.template and other.template:
            return self.template == other.template
        # JSON Lines keeps a prompt only as it was filled in.
        ours, theirs = (
            {(row.item, row.test): row.rendered for row in _results(log)} for log in (self, other)
        )
        return all(ours[test] == theirs[test] for test in ours.keys() & theirs.keys())


def read(source: Source) -> list[Log]:
    if ".jsonl" in source.suffixes:
        file: Any = {"results": list(source.records())}
    else:
        file = source.json()
    body = file["results"] if isinstance(dig(file, "results"), dict) else file
    body = {"results": body} if isinstance(body, list) else body
    results = body["results"]
    if not results:
        raise source.no_items("This promptfoo file holds no results.", "Run `promptfoo eval -o`.")
    results = sorted(
        results, key=lambda result: (result.get("repeatIndex") or 0, result.get("testIdx") or 0)
    )

    columns: dict[tuple[str, str, int], list[_Result]] = defaultdict(list)
    for result, (item, test) in zip(results, _items(results), strict=True):
        place = int(result.get("promptIdx", -1))
        columns[_provider(result, source), _prompt(result["prompt"]), place].append(
            _row(result, item, test)
        )

    prompts = body.get("prompts") or dig(body, "table", "head", "prompts") or []
    logs: list[Log] = []
    namesakes: Counter[tuple[str, str, str | None]] = Counter()
    for (provider, prompt, place), rows in sorted(columns.items()):
        heads = [h for h in prompts if (dig(h, "provider"), _prompt(h)) == (provider, prompt)]
        if place < 0 and len(heads) > 1:
            raise source.error(
                f"`{provider}` with `{prompt}` is there twice, and the two cannot be told apart.",
                "Give each provider and each prompt a `label` of its own.",
            )
        head = dig(prompts, place) if place >= 0 else dig(heads, 0)
        template = digest(head["raw"], essential(head.get("config"))) if dig(head, "raw") else None
        totals = dig(head, "metrics")
        config = _provider_config(file, provider, namesakes[provider, prompt, template])
        namesakes[provider, prompt, template] += 1
        nth = namesakes[provider, prompt, template]
        log = _Column(
            source,
            system=provider if nth == 1 else f"{provider} #{nth}",
            # Items are known by their content, so they match between evals of any description.
            task="promptfoo",
            rows=list(rows),
            metrics=_metrics(rows, totals, body.get("stats") if len(columns) == 1 else None),
            scored_by_split=True,
            judge=_judge(file),
            settings={
                **{key: config.get(key) for key in ("temperature", "top_p", "max_tokens")},
                "harness_version": dig(file, "metadata", "promptfooVersion"),
            },
            options=essential(config),
            stamp=text(body.get("timestamp") or digest(sorted(text(r.get("id")) for r in results))),
            template=template,
        )
        logs.append(log)
    return [replace(logs[0], notes=_notes(results, body.get("stats"))), *logs[1:]]


def combine(logs: list[_Column]) -> Noted:
    """One eval may be saved both as JSON and as JSON Lines, which says less of it."""
    saved = {
        (row.id, row.rendered, row.scores["success"])
        for log in logs
        if log.template
        for row in _results(log)
        if row.id
    }
    copies = [
        log
        for log in logs
        if not log.template
        and all((row.id, row.rendered, row.scores["success"]) in saved for row in _results(log))
    ]
    named, notes = _tell_apart([log for log in logs if log not in copies])
    return named, [*counted_once(log.source.name for log in copies), *notes]


def _tell_apart(logs: list[_Column]) -> Noted:
    """Prompts and tests that share a name but not their content get names of their own."""
    wordings: dict[str, list[_Column]] = defaultdict(list)
    first: dict[_Column, _Column] = {}
    tests: dict[str, set[str]] = defaultdict(set)
    for log in sorted(logs, key=lambda log: (log.template is None, log.stamp)):
        known = wordings[log.rows[0].design["prompt"]]
        first[log] = next(filter(log.worded_as, known), log)
        if first[log] is log:
            known.append(log)
        for row in _results(log):
            tests[row.item].add(row.test)

    def named(log: _Column) -> Log:
        label = log.rows[0].design["prompt"]
        if len(wordings[label]) > 1:
            label += f" #{wordings[label].index(first[log]) + 1}"
        rows: list[Row] = [
            replace(
                row,
                item=f"{row.item} {row.test}" if len(tests[row.item]) > 1 else row.item,
                design={"prompt": label},
            )
            for row in _results(log)
        ]
        number_runs(rows)
        return replace(log, rows=rows)

    edited = sorted(label for label, known in wordings.items() if len(known) > 1)
    note = f"Different prompts share the label {quoted(edited, 3)}, and are numbered apart."
    return list(map(named, logs)), [note] if edited else []


def _results(log: Log) -> list[_Result]:
    return [row for row in log.rows if isinstance(row, _Result)]


def _notes(results: list[Any], stats: Any) -> list[str]:
    notes = []
    counts = [number(dig(stats, key)) or 0 for key in ("successes", "failures", "errors")]
    passed = sum(bool(result["success"]) for result in results)
    if stats and (counts[0], sum(counts)) != (passed, len(results)):
        notes.append(
            f"It records {counts[0]:,.0f} passes of {sum(counts):,.0f}, "
            f"but holds {passed:,} of {len(results):,}."
        )
    statuses = Counter(map(_status, results))
    if broken := statuses["error"] + statuses["assertion_error"]:
        notes.append(
            f"Errors of providers and assertions score 0, as in promptfoo ({broken:,} of "
            f"{len(results):,} results)."
        )
    if statuses["grader_error"]:
        notes.append("Results whose grader failed are unscored; promptfoo fails them.")
    if untested := sum(dig(r, "gradingResult", "reason") == "No assertions" for r in results):
        notes.append(
            f"Tests with no assertion always pass ({untested:,} of {len(results):,} results)."
        )
    return notes


def _provider(result: Any, source: Source) -> str:
    provider = result.get("provider")
    if isinstance(provider, dict):
        provider = provider.get("label") or provider.get("id")
    return text(provider or source.label)


def _prompt(prompt: Any) -> str:
    # Not `raw`, which in a result is already filled in.
    label = dig(prompt, "label") or dig(prompt, "display")
    return short(label) if label else "prompt"


def _provider_config(file: Any, name: str, nth: int) -> dict[str, Any]:
    providers = dig(file, "config", "providers")
    matching = [
        dig(provider, "config") or dig(provider, name, "config")
        for provider in (providers if isinstance(providers, list) else [])
        if name in (provider, dig(provider, "label") or dig(provider, "id")) or dig(provider, name)
    ]
    return dict(dig(matching, nth) or {})


def _judge(file: Any) -> str | None:
    grader = dig(file, "config", "defaultTest", "options", "provider")
    grader = dig(grader, "text") or grader
    name = grader if isinstance(grader, str) else dig(grader, "id")
    return text(name) if name else None


def _items(results: list[Any]) -> list[tuple[str, str]]:
    """Each result's item and test. `testIdx` cannot serve, as it advances with each repeat."""
    tests = []
    graded_by: dict[str, set[str]] = defaultdict(set)
    for result in results:
        given = dig(result, "testCase", "vars") or result.get("vars") or {}
        variables = {k: v for k, v in sorted(given.items()) if k[:1] != "_" and k != "sessionId"}
        parts = dig(result, "gradingResult", "componentResults") or []
        applied = digest([dig(part, "assertion") for part in parts])
        if result.get("gradingResult"):
            graded_by[digest(variables)].add(applied)
        tests.append((variables, applied))

    items = []
    by_group: dict[str, tuple[str, str]] = {}
    for result, (variables, applied) in zip(results, tests, strict=True):
        if case := result.get("testCase"):
            checks = [[dig(a, "type"), dig(a, "value")] for a in case.get("assert") or []]
        else:  # older files keep a test's assertions only where it was graded
            checks = [[applied]] if len(graded_by[digest(variables)]) > 1 else []
        description = dig(case, "description")
        words = " ".join(text(description or " ".join(map(text, variables.values()))).split())
        item = f"{words[:32]} {digest(variables, checks, description, length=10)}".strip()
        group = result.get("repeatGroupId")
        found = (item, _test(case))
        items.append(by_group.setdefault(text(group), found) if group else found)
    return items


def _test(case: Any) -> str:
    """Whatever else makes a test: its strategy of attack, and the whole of its assertions."""
    attack = [dig(case, "metadata", key) for key in ("strategyId", "pluginId", "strategyConfig")]
    options = {k: v for k, v in essential(dig(case, "options")).items() if k not in _NO_PART}
    provider = dig(case, "provider")
    provider = dig(provider, "label") or dig(provider, "id") or provider
    checks = [
        {k: v for k, v in check.items() if k not in (*_NO_PART, "assert")}
        | {"of": len(check.get("assert") or ())}
        for check in _assertions(case)
    ]
    whole = digest(attack, options, provider, checks, dig(case, "threshold"), length=6)
    return f"{short(attack[0], 24)} {whole}" if attack[0] else whole


def _assertions(case: Any) -> list[Any]:
    """With those inside each `assert-set`."""
    return [each for check in dig(case, "assert") or [] for each in (check, *_assertions(check))]


def _named_scores(result: Any) -> dict[str, tuple[float | str, float]]:
    """Each named score and its weight. Older versions give the sum over its assertions."""
    grading = result.get("gradingResult")
    counts = Counter(
        _metric_name(dig(part, "assertion"), result)
        for part in dig(grading, "componentResults") or []
    )
    named = {}
    for name, given in (result.get("namedScores") or {}).items():
        value, weight = grade(given), number(dig(grading, "namedScoreWeights", name))
        if weight is None:
            weight = counts[name] or 1
            value = value if isinstance(value, str) else value / weight
        named[text(name)] = (value, max(weight, 0))
    return named


def _metric_name(assertion: Any, result: Any) -> str | None:
    """A name may be a template of the test's variables."""
    if not (name := dig(assertion, "metric")):
        return None
    variables = dig(result, "testCase", "vars") or result.get("vars")
    return re.sub(r"\{\{\s*(\w+)\s*\}\}", lambda found: text(dig(variables, found[1])), text(name))


def _status(result: Any) -> str:
    grading = result.get("gradingResult")
    parts = [grading, *(dig(grading, "componentResults") or [])]
    if not result["success"] and any(dig(part, "metadata", "graderError") for part in parts):
        return "grader_error"
    # `error` is also set for an ordinary failed assertion.
    reason = result.get("failureReason")
    graded = grading or (reason is None and dig(result, "response", "output") is not None)
    if reason == _PROVIDER_ERROR or (reason != 1 and result.get("error") and not graded):
        return "error"
    crashed = any(_CRASH.search(text(dig(part, "reason"))) for part in parts)
    return "assertion_error" if crashed else "ok"


def _row(result: Any, item: str, test: str) -> _Result:
    status, response = _status(result), result.get("response")
    named = _named_scores(result)
    scores = {name: value for name, (value, _) in named.items()}
    weights = {name: weight for name, (_, weight) in named.items()}
    if status != "ok":  # the test still belongs to the metrics that it names
        owed = (_metric_name(check, result) for check in _assertions(result.get("testCase")))
        scores = dict.fromkeys(filter(None, owed), math.nan) | scores
    for own in ("success", "score"):
        weights.pop(own, None)
    scores["success"] = grade(result["success"])
    if "score" in result:
        scores["score"] = grade(result["score"])
    if status == "grader_error":
        scores = dict.fromkeys(scores, math.nan)
    cached = bool(dig(response, "cached"))
    checks = dig(result, "testCase", "assert") or []
    keys = [check.get("value") for check in checks if dig(check, "type") == "equals"]
    columns = {
        "response": None if (output := dig(response, "output")) is None else text(output),
        "expected": text(keys[0]) if len(keys) == len(checks) == 1 else None,
        "input_tokens": None if cached else number(dig(response, "tokenUsage", "prompt")),
        "output_tokens": None if cached else number(dig(response, "tokenUsage", "completion")),
        "cost": number(result.get("cost", dig(response, "cost"))),
        "latency": None if cached else ratio(result.get("latencyMs"), 1000),
        "cached": cached,
    }
    labels = attributes(dig(result, "testCase", "metadata"))
    design = {"prompt": _prompt(result["prompt"])}
    rendered = digest(dig(result, "prompt", "raw"))
    return _Result(
        item,
        scores,
        status,
        1,
        columns,
        labels,
        design,
        weights,
        test,
        rendered,
        text(result.get("id") or ""),
    )


def _evenly_repeated(rows: list[_Result]) -> bool:
    """promptfoo averages results, which is a mean of tests only if they are repeated alike."""
    return len(set(Counter((row.item, row.test) for row in rows).values())) <= 1


def _metrics(rows: list[_Result], totals: Any, stats: Any) -> dict[str, Metric]:
    counts = [dig(totals, f"test{kind}Count") for kind in ("Pass", "Fail", "Error")]
    if counts[0] is None:
        counts = [dig(stats, kind) for kind in ("successes", "failures", "errors")]
    total = sum(number(count) or 0 for count in counts) if _evenly_repeated(rows) else 0
    names = metric_names(rows)
    metrics = {"success": Metric(SHARE, True, ratio(counts[0], total))}
    if "score" in names:
        metrics["score"] = Metric(None, True, ratio(dig(totals, "score"), total))
    for name in [name for name in names if name not in metrics]:
        weight = dig(totals, "namedScoreWeights", name) or dig(totals, "namedScoresCount", name)
        even = _evenly_repeated([row for row in rows if name in row.weights])
        metrics[name] = Metric(
            recorded=ratio(dig(totals, "namedScores", name), weight) if even else None
        )
    return metrics


READER = Reader(
    "promptfoo",
    (
        "evalId results",
        "results.results results.version",
        "results.results results.stats",
        "results.prompt results.vars results.success",
        "version results stats.successes",
        "promptIdx testIdx success",
    ),
    read,
    combine=combine,
)
