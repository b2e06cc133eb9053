"""A record without its wording, which any version may change."""

from typing import Any

Dumped = dict[str, Any]

_OF_A_FINDING = ("statistic", "summary", "instead", "remedy", "method", "plan", "notes", "charts")


def substance(audit: Dumped) -> Dumped:
    """Its inputs, figures and verdicts, and all that its author wrote."""
    systems = {score["system"] for score in audit["scores"]}
    return _without(audit, "notes", "next_steps", "threats", "plan") | {
        "data": [_weighed(_without(data, "shows", "ask_for", "unread")) for data in audit["data"]],
        "claims": [_claim(claim, systems) for claim in audit["claims"]],
        "agreed": audit["agreed"] and _agreed(audit["agreed"]),
        # Release 0.2.0 made such an id from the summary.
        "uncited": [
            _finding(f, systems) | {"id": f"uncited.{f['check']}"} for f in audit["uncited"]
        ],
    }


def _agreed(agreed: Dumped) -> Dumped:
    changes = [_without(change, "summary", "effect") for change in agreed["changes"]]
    return _without(agreed, "outcome", "other_edits") | {"changes": changes}


def _claim(claim: Dumped, systems: set[str]) -> Dumped:
    return _reserved(_without(claim, "unexamined")) | {
        "standings": {stakes: _reserved(at) for stakes, at in claim["standings"].items()},
        "findings": [_finding(finding, systems) for finding in claim["findings"]],
    }


def _finding(finding: Dumped, systems: set[str]) -> Dumped:
    def figures(row: Dumped) -> Dumped:
        """Of a row's texts, only a system's name is sure to be no sentence."""
        return {key: v for key, v in row.items() if not isinstance(v, str) or v in systems}

    ours = ["assumes"] if finding["kind"] in ("check", "gap") else []
    kept = _without(finding, *_OF_A_FINDING, *ours, "captions", "reservations", "clusters")
    tables = {name: list(map(figures, rows)) for name, rows in finding["tables"].items()}
    return _weighed(kept) | {"tables": tables}


def _reserved(judged: Dumped) -> Dumped:
    """Reservations count only beside support, where they change what a report says."""
    reserved = judged["verdict"] == "supported" and bool(judged["reservations"])
    return _without(judged, "reservations") | {"has reservations": reserved}


def _weighed(part: Dumped) -> Dumped:
    return part | {"weighting": part["weighting"] and _without(part["weighting"], "title")}


def _without(part: Dumped, *keys: str) -> Dumped:
    return {key: value for key, value in part.items() if key not in keys}
