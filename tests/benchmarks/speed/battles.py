"""Bradley-Terry scores with intervals and ranks, beside evalica's bootstrap."""

import numpy as np
import pandas as pd
from scipy import special

import validity
from tests.benchmarks.speed.measure import call, faster
from tests.support import ROOT

RESAMPLES = 1000  # evalica's default


def votes(count, systems, prompts):
    rng = np.random.default_rng(0)
    first = rng.integers(systems, size=count)
    second = (first + rng.integers(1, systems, size=count)) % systems
    strengths, names = np.linspace(-1.5, 1.5, systems), [f"model-{n}" for n in range(systems)]
    margin = special.expit(strengths[first] - strengths[second]) - rng.random(count)
    return pd.DataFrame(
        {
            "item": np.arange(count) % prompts,
            "system_a": np.array(names, dtype=object)[first],
            "system_b": np.array(names, dtype=object)[second],
            "winner": np.select([margin > 0.1, margin < -0.1], ["a", "b"], "tie"),
        }
    )


def bootstrap(table, resamples):
    """The time of a thousand resamples, scaled up from those made, and the scores."""
    import evalica

    sides = {"a": evalica.Winner.X, "b": evalica.Winner.Y, "tie": evalica.Winner.Draw}
    columns = (
        table["system_a"].tolist(),
        table["system_b"].tolist(),
        [*map(sides.get, table["winner"])],
    )

    def timed(count):
        keys = {"n_resamples": count, "bootstrap_method": "percentile", "random_state": 0}
        return call(lambda: evalica.bootstrap(evalica.bradley_terry, *columns, **keys))

    seconds, found = timed(resamples)
    if resamples < RESAMPLES:
        seconds += (seconds - timed(2)[0]) / (resamples - 2) * (RESAMPLES - resamples)
    power = found.result.scores
    beats = power.to_numpy()[:, None] / np.add.outer(power.to_numpy(), power.to_numpy())
    return seconds, pd.Series((beats.sum(axis=1) - 0.5) / (len(power) - 1), power.index)


def beside_evalica(work, table, resamples, repeats):
    ours, finding = call(lambda: validity.check("ranking", table), repeats)
    theirs, scores = bootstrap(table, resamples)
    found = {row["system"]: row["score"] for row in finding.tables["ranks"]}
    np.testing.assert_allclose(list(found.values()), scores[list(found)], atol=1e-4)
    return faster(f"Bradley-Terry on {work}, to evalica's bootstrap", ours, theirs, 10)


def battles(folder):
    source = ROOT.parent / "shared/data/llmfao/battles.csv.gz"
    if source.is_file():
        crowd = pd.read_csv(source).query("judge == 'crowd'")
        yield beside_evalica("LLMFAO's 8,931 votes", crowd, RESAMPLES, 3)
    for prompts in (10_000, 1_000_000):
        work = f"a million votes, 200 systems and {prompts:,} prompts"
        yield beside_evalica(work, votes(1_000_000, 200, prompts), 12, 1)
