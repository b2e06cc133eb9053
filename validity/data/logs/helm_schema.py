"""A HELM run does not name its main metric. The schema of its leaderboard does."""

from collections import defaultdict
from functools import cache
from importlib.resources import files

from validity.data.logs.log import dig, text
from validity.data.logs.source import Source, listing
from validity.problems import quoted

Main = tuple[str, str]
"""A metric and a split."""

# HELM's example scenario is on no leaderboard, and computes only exact matches.
_EXAMPLE = "simple_mcqa"


def main_metrics(scenario: str, groups: list[str], run: Source | None = None) -> list[Main]:
    """By the schema that `helm-summarize` wrote for the run, else by HELM's own."""
    for schema in (_summarized(run) if run else {}, _published()):
        for names in (groups, [scenario]):
            if found := [main for name in names for main in schema.get(name, ())]:
                return found
    return [("exact_match", "test")] if {scenario, *groups} == {_EXAMPLE} else []


def why_no_main(scenario: str, main: list[Main]) -> str:
    if main:
        return f"HELM's main metric here, {quoted(dict(main))}, has no score for each item."
    return f"No schema of HELM's names the main metric of `{scenario}`."


def _summarized(run: Source) -> dict[str, list[Main]]:
    """It lies in `runs/SUITE/`, beside the run's folder, or in `releases/RELEASE/`."""
    found = [run.beside("schema.json") or run.beside("../schema.json")]
    if not found[0] and run.path.parent.parent.parent.name == "runs":
        releases = listing(run.path.parents[3] / "releases")
        found = [*run.sources.among(release / "schema.json" for release in releases)]
    schema: dict[str, list[Main]] = defaultdict(list)
    for source in filter(None, found):
        with source.taken_as("HELM"):
            for group in dig(source.summary, "run_groups") or []:
                if name := dig(group, "environment", "main_name"):
                    split = dig(group, "environment", "main_split") or "test"
                    schema[group["name"]].append((text(name), text(split)))
    return schema


@cache
def _published() -> dict[str, list[Main]]:
    schema: dict[str, list[Main]] = defaultdict(list)
    for line in (
        files(__package__).joinpath("helm_main_metrics.txt").read_text("utf-8").splitlines()
    ):
        if not line.startswith("#"):
            name, split, *groups = line.split()
            for group in groups:
                schema[group].append((name, split))
    return schema
