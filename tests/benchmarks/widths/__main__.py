"""Run the benchmark."""

import argparse
import time

from tests.benchmarks.widths.cases import REPLICATIONS, Width, checks_with_peers, pairings, width
from tests.benchmarks.widths.forecasts import GROWTHS, Forecast, forecast
from tests.benchmarks.widths.table import keep, write_page


def main():
    known = checks_with_peers()
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.widths")
    parser.add_argument("--only", nargs="+", action="extend", choices=known, metavar="CHECK")
    parser.add_argument("--most", type=int, metavar="N", help="replications, for a first look")
    parser.add_argument("--write", action="store_true", help="put a partial run in the table too")
    parser.add_argument("--page", action="store_true", help="only rewrite the table, from the file")
    asked = parser.parse_args()
    if asked.page:
        write_page()
        return
    for check in asked.only or known:
        print(check)
        widths, forecasts = [], []
        for pairing in pairings(check):
            start = time.process_time()
            widths.append(width(check, pairing, asked.most or REPLICATIONS))
            _show(widths[-1], time.process_time() - start)
        for growth in (growth for growth in GROWTHS if growth.check == check):
            forecasts.append(forecast(growth, asked.most or REPLICATIONS // 2))
            print(f"  forecast for more {growth.note}: {forecasts[-1].ratio:.2f} × that found")
        if asked.write or not (asked.only or asked.most):
            keep(Width, widths)
            keep(Forecast, forecasts)
            write_page()


def _show(found, seconds):
    remark = "" if found.counts else "  (the usual method does not cover)"
    print(
        f"  {found.design}, {found.note} ({seconds:.0f} s): {found.ratio:.2f} × {found.method}; "
        f"covers {found.coverage:.1%} against {found.usual_coverage:.1%}"
        f"{remark if found.met else '  MISS'}",
        flush=True,
    )


if __name__ == "__main__":
    main()
