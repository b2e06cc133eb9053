"""Adding a claim to an argument, and removing one."""

from typing import Any

from validity.argument.editing import Change, changed
from validity.problems import InputError, Problem
from validity.report.text import plain, prose
from validity.workbench import workspace
from validity.workbench.fields import as_list, mapping


def with_claim(content: Any, changes: list[Change]) -> tuple[Any, str]:
    """A new claim, and the id that its words give it."""
    written = mapping(changed({}, changes))
    stem = name = workspace.slug(str(written.get("says", "")), "claim")
    claims = mapping(mapping(content).get("claims"))
    while name in claims:
        name = f"{stem}-{len(claims) + len(name)}"
    return changed(content, [(("claims", name), {"stage": written.get("stage"), **written})]), name


def without_claim(content: Any, name: str) -> Any:
    """What rested on it must not come to hold for want of it, so nothing may."""
    claims = map(mapping, mapping(content.get("claims")).values())
    above = [str(claim.get("says")) for claim in claims if name in as_list(claim.get("rests_on"))]
    if above:
        cause = f"Another claim rests on this one: “{plain(prose(above[0]))}”"
        raise InputError(Problem(cause, "First change what that claim rests on."))
    return changed(content, [(("claims", name), None)])
