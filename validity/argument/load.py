"""A document → an `Argument`, and everything wrong with it that shows without the data."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel

from validity.argument.document import DRAFT_ONE, Document
from validity.argument.graph import ClaimGraph
from validity.argument.model import FORMAT, MOST_CLAIMS, Argument, ClaimSpec, Entry, Rebuttal
from validity.argument.rules import check_choice
from validity.argument.threats import MEASURED_ONLY, THREATS
from validity.argument.validation import UNREAD, respell, validate
from validity.data.spec import DataSpec
from validity.frameworks import item_named
from validity.problems import InputError, KeyPath, Problem, Problems, nearest, quoted, suggest

M = TypeVar("M", bound=BaseModel)
# Stands in for a data set whose keys are faulty.
UNREAD_DATA = DataSpec(sampling=UNREAD)


def load_argument(document: Document) -> tuple[Argument, Problems]:
    """With problems, the argument holds only its sound parts, so that those can be checked too."""
    if not isinstance(document.content, dict):
        cause = "This is not an argument, which is a mapping of `key: value`."
        raise InputError(*document.located([Problem(cause, DRAFT_ONE)]))
    document.check_format(FORMAT)
    problems = Problems(document.problems)
    written, misspelt = respell(Argument, document.content)
    problems += misspelt
    argument = None
    with problems.gather():
        argument = validate(Argument, written)
    argument = argument or _sound_parts(written)
    problems += ClaimGraph(argument.claims).problems()
    readable = not any(problem.key[:1] == ("references",) for problem in problems)
    for name, claim in argument.claims.items():
        if claim.says != UNREAD:
            check_choice(name, claim, problems)
        if readable:
            _check_citations(name, claim, argument.references, problems)
        for path, entry in claim.entries().items():
            _check_entry(entry, ("claims", name, *path), problems)
            if path[0] == "rebuttals":
                _check_reply(entry, ("claims", name, *path), problems)
    return argument, problems


def _sound_parts(written: dict[str, Any]) -> Argument:
    def part(model: type[M], content: Any, otherwise: M) -> M:
        with suppress(ValueError):
            return model.model_validate(content)
        return otherwise

    def mapping(content: Any) -> dict[str, Any]:
        return content if isinstance(content, dict) else {}

    def sound(model: type[M], content: Any, stand_in: dict[str, Any]) -> M:
        kept = dict(stand_in)
        for key, value in mapping(content).items():
            with suppress(ValueError):
                model.model_validate({**stand_in, key: value})
                kept[key] = value
        return model.model_validate(kept)

    blank = {"stage": "score", "says": UNREAD}
    claims = {}
    for name, content in list(mapping(written.get("claims")).items())[:MOST_CLAIMS]:
        entries = mapping(content).get("evidence")
        evidence = (
            [part(Entry, e, Entry(assumes=UNREAD)) for e in entries]
            if isinstance(entries, list)
            else []
        )
        head = {**mapping(content), "evidence": []}
        claim = part(ClaimSpec, head, sound(ClaimSpec, {**head, "says": UNREAD}, blank))
        claims[str(name)] = claim.model_copy(update={"evidence": evidence})
    data = {
        str(name): part(DataSpec, spec, UNREAD_DATA)
        for name, spec in mapping(written.get("data")).items()
    }
    rest = {key: value for key, value in written.items() if key not in ("claims", "data")}
    head_only = sound(
        Argument, rest, {"format": FORMAT, "title": UNREAD, "claims": {UNREAD: blank}}
    )
    return head_only.model_copy(update={"claims": claims, "data": data})


def _check_citations(
    name: str, claim: ClaimSpec, known: Collection[str], problems: Problems
) -> None:
    citing: dict[KeyPath, ClaimSpec | Entry | Rebuttal] = {(): claim, **claim.entries()}
    citing |= {("rebuttals", place): rebuttal for place, rebuttal in enumerate(claim.rebuttals)}
    for path, part in citing.items():
        for cited in part.cites:
            if cited not in known:
                add = f"Add it at the top: `references: {{{cited}: AUTHOR, YEAR, TITLE}}`."
                meant = nearest(cited, known)
                mend = f"Did you mean `{meant}`?" if meant else add
                key = ("claims", name, *path, "cites")
                problems.add(f"There is no reference `{cited}`.", mend, key=key)


def _check_reply(entry: Entry, key: KeyPath, problems: Problems) -> None:
    for name in ("waived", "accepted"):
        if getattr(entry, name):
            cause = f"Evidence against a rebuttal cannot be `{name}`."
            problems.add(
                cause, "Remove the entry, and give the reason as `reply`.", key=(*key, name)
            )
    if entry.answers:
        cause = "A rebuttal's evidence answers the rebuttal, and no threat."
        mend = "Remove `answers`, or put the entry under the claim's own `evidence`."
        problems.add(cause, mend, key=(*key, "answers"))


def _check_entry(entry: Entry, key: KeyPath, problems: Problems) -> None:
    backing = [name for name in ("check", "attested", "waived") if getattr(entry, name)]
    if len(backing) > 1:
        cause = f"The entry has {quoted(backing)} at once."
        problems.add(cause, "Make each an entry of its own, or use `accepted` on a check.", key=key)
    if not entry.check:
        if not (entry.assumes or entry.answers or (entry.attested and entry.attested.checklist)):
            cause = (
                "A citation is no evidence by itself." if entry.cites else "The entry says nothing."
            )
            mend = f"Give {'the entry' if entry.cites else 'it'} a `check`, `assumes` or `answers`."
            problems.add(cause, mend, key=key)
        needless = {"metric", "where", "threshold", "accepted"} | (
            set() if entry.attested else {"data"}
        )
        for name in sorted(needless & entry.model_fields_set):
            problems.add(f"`{name}` belongs with a `check`.", "Remove it.", key=(*key, name))
    for threat in entry.answers:
        if threat not in THREATS:
            as_item = (
                f"It is an item of a checklist. Under `attested`, write `checklist: {threat}`."
            )
            mend = as_item if item_named(threat) else suggest(threat, THREATS)
            problems.add(f"Unknown threat `{threat}`.", mend, key=(*key, "answers"))
        elif threat in MEASURED_ONLY and not entry.check:
            cause = f"`{threat}` cannot be waived, attested or assumed."
            problems.add(cause, THREATS[threat].remedy, key=(*key, "answers"))
