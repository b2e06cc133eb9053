"""The install asks only for what has a wheel, and the package's modules form no circle."""

import zipfile
from email import message_from_bytes
from pathlib import Path

import networkx as nx
import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging import tags
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
REQUIRED = {"networkx", "pydantic", "pandas", "statsmodels", "graphviz", "markdown"}


@pytest.mark.parametrize(
    ("platform", "machine", "draws"),
    [
        ("manylinux_2_28_x86_64", "x86_64", True),
        ("macosx_14_0_arm64", "arm64", True),
        ("win_amd64", "AMD64", True),
        ("win_arm64", "ARM64", False),
        ("musllinux_1_2_x86_64", "x86_64", False),
    ],
)
def test_pygraphviz_is_asked_for_where_it_has_a_wheel(
    tmp_path, monkeypatch, platform, machine, draws
):
    monkeypatch.setattr(tags, "platform_tags", lambda: iter([platform]))
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(built) as wheel:
        metadata = wheel.read(next(name for name in wheel.namelist() if name.endswith("METADATA")))
    asked = {
        needed.name
        for needed in map(Requirement, message_from_bytes(metadata).get_all("Requires-Dist"))
        if not needed.marker or needed.marker.evaluate({"platform_machine": machine, "extra": ""})
    }
    assert asked >= REQUIRED
    assert ("pygraphviz" in asked) == draws
    assert built.endswith(f"-{platform if 'musl' in platform else 'any'}.whl")


def test_no_circle_passes_through_a_package_either():
    """import-linter's contract sees those between siblings, and not between parent and child."""
    imports = pytest.importorskip("grimp").build_graph("validity", cache_dir=None)
    graph = nx.DiGraph({m: imports.find_modules_directly_imported_by(m) for m in imports.modules})
    assert [circle for circle in nx.strongly_connected_components(graph) if len(circle) > 1] == []
