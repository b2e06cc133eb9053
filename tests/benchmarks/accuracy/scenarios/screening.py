"""A count has no interval. `tests/benchmarks/signs` measures each sign by itself."""

from tests.benchmarks.accuracy import Sample, clean, detection, simulate


def in_percent(factor):
    def draw(design, rng):
        results = simulate(design, rng).results
        scores = results["score"].where(results["system"] != "A", factor * results["score"])
        return Sample({"results": results.assign(score=scores)})

    return draw


CASES = [
    detection("one system is scored in percent", in_percent(100)),
    clean("every system is scored in fractions", in_percent(1)),
]
