"""One argument file under edit. The file is the only state: all else here can be made again."""

import hashlib
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from validity.argument.document import MOST_BYTES, parse_document, text_of
from validity.argument.editing import rewritten
from validity.engine.audit.auditor import Auditor
from validity.engine.audit.reading import Run
from validity.files import confinement, write_files
from validity.problems import InputError, Offer, Problem, offers_made
from validity.record import Audit, status_of
from validity.workbench.first_argument import is_unbegun
from validity.workbench.workspace import ROOT

_UNDONE = 100


class Conflict(Exception):
    """The file is no longer the one that the page showed."""


@dataclass(frozen=True)
class State:
    revision: str
    text: str
    content: Any  # None where it is no YAML
    audit: Audit | None
    problems: list[Problem]
    moved: dict[str, str] = field(default_factory=dict)  # by claim: what its status was


class Bench:
    def __init__(self, path: Path) -> None:
        self.path, self.activity = path, ""
        self.auditor, self.lock = Auditor(), threading.RLock()
        self.offers: dict[str, Offer] = {}
        self._state: State | None = None
        self._sound: Audit | None = None  # the last audit that there was
        self._earlier: list[tuple[bytes, str]] = []  # each with the revision that replaced it

    def revision(self) -> str:
        return _revision(self._bytes())

    def state(self) -> State:
        with self.lock:
            stored = self._bytes()
            if not self._state or self._state.revision != _revision(stored) or self.auditor.stale():
                self._keep(self._judged(stored))
            assert self._state
            return self._state

    def edit(
        self, revision: str, change: Callable[[Any], Any], *, even_if_broken: bool = False
    ) -> None:
        """An edit that would break a sound argument is refused. A broken one takes any."""
        with self.lock:
            before = self.as_shown(revision)
            if not isinstance(before.content, dict):
                raise InputError(*before.problems)
            text = rewritten(before.text, change(before.content))
            if text == before.text:
                return
            after, stored = self._judged(text.encode()), self._bytes()
            if after.problems and ((before.audit and not even_if_broken) or after.content is None):
                self._judged(stored)  # so that the data at hand are the file's again
                raise InputError(*after.problems)
            self._save(revision, text.encode(), after)
            self._earlier = [*self._earlier[-_UNDONE:], (stored, after.revision)]

    def can_undo(self) -> bool:
        """Never past a change that was made elsewhere."""
        return bool(self._state and self._earlier) and self._earlier[-1][1] == self.revision()

    def undo(self, revision: str) -> None:
        with self.lock:
            self.as_shown(revision)
            if self.can_undo():
                stored, _ = self._earlier[-1]
                self._save(revision, stored, self._judged(stored))
                self._earlier.pop()

    def as_shown(self, revision: str) -> State:
        if (state := self.state()).revision != revision:
            raise Conflict
        return state

    def _save(self, revision: str, content: bytes, state: State) -> None:
        # Asked again, since an editor may have saved while the audit ran.
        if self.revision() != revision:
            raise Conflict
        write_files({Path(os.path.realpath(self.path)): content})
        self._keep(state)

    def _keep(self, state: State) -> None:
        self._state, self._sound = state, state.audit or self._sound

    def _bytes(self) -> bytes:
        try:
            with self.path.open("rb") as stream:
                return stream.read(MOST_BYTES + 1)
        except OSError as error:
            mend = "Go back to the start, and choose another."
            raise InputError(Problem(f"{error.strerror}.", mend, self.path.as_posix())) from None

    def _judged(self, stored: bytes) -> State:
        name, text, content = self.path.as_posix(), "", None
        try:
            with confinement(ROOT), offers_made(self.offers):
                text = text_of(stored, name)
                document = parse_document(text, name)
                content = document.content
                audit = self.auditor.audit(document, Run(progress=self._tell))
        except InputError as error:
            return State(_revision(stored), text, content, None, error.problems)
        finally:
            self.activity = ""
        return State(_revision(stored), text, content, audit, [], self._moved(audit))

    def _moved(self, audit: Audit) -> dict[str, str]:
        was = {claim.id: status_of(claim) for claim in (self._sound or audit).claims}
        if self._state and is_unbegun(self._state.content):
            return {}
        return {
            c.id: was[c.id] for c in audit.claims if was.get(c.id, status_of(c)) != status_of(c)
        }

    def _tell(self, activity: str) -> None:
        self.activity = activity


def _revision(stored: bytes) -> str:
    return hashlib.sha256(stored).hexdigest()[:16]
