"""From an edit in the workbench to its verdicts, on Terminal-Bench, by the clock."""

import shutil
import time

from tests.benchmarks.speed.measure import at_most
from tests.support import ROOT
from tests.workbench.conftest import serving
from tests.workbench.test_server import Client

EDITS = [
    (["claims", "leads", "says"], "Other words."),
    (["use", "stakes"], "low"),
    (["claims", "order", "evidence", 9], {"check": "requirement", "at_least": "0.1"}),
    (["claims", "leads", "evidence", 9], {"check": "ranking", "top": "5"}),
    (["claims", "recorded", "evidence", 9], {"answers": "scoring-error", "waived": "Not now."}),
]


def edit(folder):
    if not (data := ROOT.parent / "shared/data/terminal_bench").is_dir():
        return
    shutil.copytree(data, folder / "bench/terminal_bench")
    shutil.copy(ROOT / "claims/cases/terminal-bench.yaml", folder / "bench/mine.yaml")
    with serving(folder / "bench") as (address, _):
        client, times = Client(address), []
        client.ask("/view")
        for path, value in EDITS:
            start = time.perf_counter()
            assert client.set(path, value)[0] == client.ask("/view")[0] == 200
            times.append(time.perf_counter() - start)
    yield at_most("The slowest of five edits in the workbench, to one second", max(times), 1, 1)
