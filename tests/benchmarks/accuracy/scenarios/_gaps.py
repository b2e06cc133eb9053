"""Results that flatter a system by what is missing from them, or by what broke."""

from tests.benchmarks.accuracy import simulate


def losing_failures(data, rng, share, *, blank=False):
    """Some of A's wrong answers were never written down or, if `blank`, have no score."""
    results = data["results"]
    lost = (results["system"] == "A") & (results["score"] == 0) & (rng.random(len(results)) < share)
    if blank:
        return data | {"results": results.assign(score=results["score"].mask(lost))}
    return data | {"results": results[~lost].reset_index(drop=True)}


def with_outages(design, rng, share):
    """Some of B's runs broke, and scored zero."""
    return simulate(design.but(detailed=True), rng, {"outages": share}).data()


def marked_up(design, rng, labelled):
    """A judge passes a quarter of A's wrong answers, and people label a share of all answers."""
    results = simulate(design, rng).results
    lenient = (results["system"] == "A") & (rng.random(len(results)) < 0.25)
    human = results["score"].where(rng.random(len(results)) < labelled)
    return {"results": results.assign(score=results["score"].mask(lenient, 1.0), human=human)}


def harder_for_b(design, rng):
    """Neither variant is the reference, and only B ran the one that is 20 points harder."""
    benchmark = simulate(design.but(variants=("easy", "hard")), rng)
    benchmark.level[..., 2] -= 0.2
    results = benchmark.results
    ran = (results["variant"] == "easy") | (results["variant"] == "hard") & (
        results["system"] == "B"
    )
    return benchmark.data(results=results[ran].reset_index(drop=True))
