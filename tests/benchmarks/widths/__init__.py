"""How wide each check's interval is, beside the usual method's on the same simulated samples.

    python -m tests.benchmarks.widths                   # all, then rewrite the table
    python -m tests.benchmarks.widths --only agreement  # one check; `--most 50` for a first look

A whole run, or `--only CHECK --write`, updates `measured.csv`, `forecasts.csv` and
`docs/accuracy.md`.

**Adding a check** takes one file, `peers/NAME.py` (`_` for `-`), with a list `CASES`:

    def paired_t(sample):
        first, second = matrix(sample)
        return t_interval(first - second, clusters(sample))[0]

    CASES = beside("paired t", paired_t, "a lead", draw)

`draw` and the designs are those of an error rate in `tests.benchmarks.accuracy`, so the sample has
its `truth`. The usual method returns an `Interval` for the check's statistic, and works from the
sample's frames, not from the check. `usual.py` has the common ones, as `Effects`, whose `largest()`
and the like give the interval of an extreme. Where the interval to compare is not the statistic's,
pass `ours`, which picks it from the `Measurement`.
"""

from tests.benchmarks.widths.cases import beside
from tests.benchmarks.widths.usual import bootstrap, clusters, matrix, normal, t_interval

__all__ = ["beside", "bootstrap", "clusters", "matrix", "normal", "t_interval"]
