"""Which edits to an argument change a rule, and which of those plainly ask less.

Whatever is not known to be harmless is a rule, so a new key is one until it is listed here.
"""

from typing import Any

from validity.argument.model import LOOSENS
from validity.engine.review.changes import keeps_all
from validity.engine.review.edits import FIRST, Edit
from validity.record import STAKES, RuleKind

_PROSE = {"title", "author", "interests", "references", "purpose", "name", "definition"}
_PROSE |= {"says", "warrant", "backing", "qualifier", "cites", "assumes", "by", "sampling"}
_WHEREABOUTS = {"results", "items", "systems", "planned", "encoding", "sheet", "layout"}


def kind_of(edit: Edit) -> RuleKind | None:
    """None for wording, for where the data lie, and for testimony that has since come."""
    old, new = edit.old, edit.new
    match edit.path:
        case ("use", "stakes"):
            return "stakes"
        case ("use", "margin"):
            return "threshold"
        case ("construct", "facets"):
            return "weight" if isinstance(old or new, dict) else "scope"
        case ("construct", "definition"):
            return "scope" if old else None
        case (key,) | ("use" | "construct", key) if key in _PROSE or key == "data_dir":
            return None
        case ("data", _):
            return None  # whatever read it has changed too
        case ("data", _, *keys):
            return _of_data(keys, edit)
        case ("claims", _, *keys):
            return _of_claim(keys, edit)
    return "scope" if edit.path[0] in ("about", FIRST) else "claim"


def _of_data(keys: list[Any], edit: Edit) -> RuleKind | None:
    match keys:
        case ["results"] if set(map(str, edit.new or [])) < set(map(str, edit.old or [])):
            return "scope"
        case [key] if key in _WHEREABOUTS or key == "sampling":
            return None
        case ["metrics", _, "definition"] | ["columns", "system" | "item" | "run"]:
            return None
        case ["metrics", "score", "higher_is_better"]:
            return None if False not in (edit.old, edit.new) else "data"
        case ["weights"]:
            return "weight"
        case ["where" | "reference_variant"]:
            return "scope"
    return "data"


def _of_claim(keys: list[Any], edit: Edit) -> RuleKind | None:
    old, new = edit.old, edit.new
    match keys:
        case []:
            return "claim"
        case ["rebuttals", int()] if old is None:
            return None
        case [*_, "evidence", int()] if "waived" in (old or new):
            return "waiver"
        case [*_, "evidence", int()] if old is None and "check" not in new:
            return None
        case [*_, "attested" | "reply"] if old is None or keys[-1] == "reply":
            return None
        case [*_, "waived" | "accepted"]:
            return None if old and new else "waiver"
        case [*_, "about" | "where" | "than"]:
            return "scope"
        case [*_, int(), "by"] if "check" in edit.holder:
            return "scope"
        case [*_, key] if key in _PROSE:
            return None
        case [*_, key] if key == "threshold" or key in LOOSENS:
            return "threshold"
        case [*_, "weights" | "mix"]:
            return "weight"
    return "evidence" if keys[1:] else "claim"


def may_only_read(edit: Edit) -> bool:
    """Such a key is no rule if the table cannot be read without it."""
    match edit.path:
        case ("data", _, "columns" | "design" | "log_metric", *_) | ("data", _, _, _, "values"):
            return edit.old is None
    return False


def may_only_describe(edit: Edit) -> bool:
    """Such a key is no rule unless it overturns a verdict, as a scale can by weighing a metric."""
    match edit.path:
        case ("data", _, "metrics", _, "scale" | "higher_is_better"):
            return edit.old is None and edit.path[3:] != ("score", "higher_is_better")
    return False


def eases(edit: Edit) -> bool:
    """Whatever the results. Other changes help only where a verdict shows it."""
    old, new = edit.old, edit.new
    match edit.path:
        case ("use", "stakes"):
            return STAKES.index(new) < STAKES.index(old)
        case ("claims", _):
            return old is None
        case ("claims", *_, int()):
            return "waived" in new or "accepted" in new if old is None else "waived" not in old
        case (*_, "waived" | "accepted"):
            return old is None
        case (*_, "about"):
            return not keeps_all(old, new)
        case (*_, "where"):
            return not all(
                keeps_all((old or {}).get(c), choice) for c, choice in (new or {}).items()
            )
        case ("claims", _, "rests_on"):
            return not set(old or []) <= set(new or [])
        case (*_, "answers" | "own_failures" | "ok_statuses"):
            return not set(new or []) <= set(old or [])
        case ("claims", *_, str(key)) if key in LOOSENS and old is not None and new is not None:
            return _loosens(old, new, LOOSENS[key])
    return False


def _loosens(old: Any, new: Any, sign: int) -> bool:
    try:
        return (float(new) - float(old)) * sign > 0
    except (TypeError, ValueError):  # an earlier record may hold anything
        return True
