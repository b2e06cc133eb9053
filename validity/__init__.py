"""What is this benchmark score entitled to say?

Only the names in `__all__` are public. They load on first use, so that importing is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from validity import display, report
from validity.version import __version__ as __version__

if TYPE_CHECKING:
    from validity.checks.core.check import Check
    from validity.checks.core.measurement import Bar, Measurement, Table, Untested
    from validity.checks.core.options import Column, Options
    from validity.checks.core.unknowns import Exposure
    from validity.checks.core.wording import Result, Wording
    from validity.data.scope import Scope
    from validity.engine.api import audit, check
    from validity.problems import InputError
    from validity.record import Audit, Finding, Verdict
    from validity.stats.effects import Interval


def _late(name: str) -> Any:
    return lambda *given: getattr(import_module("validity.output.methods"), name)(*given)


display.as_html = report.notebook
display.as_frame, display.as_svg, display.write = map(_late, ("frame", "svg", "write"))

__all__ = [
    "Audit",
    "Bar",
    "Check",
    "Column",
    "Exposure",
    "Finding",
    "InputError",
    "Interval",
    "Measurement",
    "Options",
    "Result",
    "Scope",
    "Table",
    "Untested",
    "Verdict",
    "Wording",
    "audit",
    "check",
]

_HOMES = {
    "engine.api": ["audit", "check"],
    "problems": ["InputError"],
    "record": ["Audit", "Finding", "Verdict"],
    # For another package's checks.
    "checks.core.check": ["Check"],
    "checks.core.measurement": ["Bar", "Measurement", "Table", "Untested"],
    "checks.core.options": ["Column", "Options"],
    "checks.core.unknowns": ["Exposure"],
    "checks.core.wording": ["Result", "Wording"],
    "data.scope": ["Scope"],
    "stats.effects": ["Interval"],
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"validity.{home}"), name)
    raise AttributeError(f"module 'validity' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
