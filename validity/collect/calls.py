"""A call to a model and its reply, as plain data.

A design is a function of its replies. It hands each stage of calls to an `Ask`, which may answer
from the journal, from a model or, to count the calls, with a stand-in.
"""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from validity.collect.plan import Sampling, Settings

OK = "ok"
CUT_OFF = "max_tokens"
THINKING = "unfinished_thinking"
LOCAL = "hf/"

# A tag in quotes is spoken of, and not used.
_THINK = re.compile(r"(?<![`'\"])<(/?)think(?:ing)?(?:\s[^<>]*)?>", re.IGNORECASE)

Message = tuple[Literal["system", "user", "assistant"], str]


@dataclass(frozen=True)
class Call:
    model: str
    messages: tuple[Message, ...]
    sampling: Sampling
    run: int | str
    purpose: tuple[str, ...]  # keeps calls that read alike from standing in for each other

    def key(self, settings: Settings) -> str:
        """Changes with whatever could change the reply."""
        shaping = self.sampling.model_dump(include=set(Sampling.model_fields), exclude_none=True)
        local = [settings.chat_template, settings.dtype] if self.model.startswith(LOCAL) else []
        parts = [self.model, self.messages, shaping, local, str(self.run), self.purpose]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Reply:
    text: str = ""
    status: str = OK
    detail: str = ""  # why it stopped or failed
    input_tokens: int | None = None
    output_tokens: int | None = None
    latency: float | None = None
    sent: dict[str, Any] | None = None  # the sampling settings that the model got, if known

    @property
    def ok(self) -> bool:
        return self.status == OK

    @property
    def settled(self) -> bool:
        """The model had its say. To ask again until it says something else would bias the score."""
        return self.status in (OK, CUT_OFF, THINKING, "filtered", "too_long")


Ask = Callable[[Sequence[Call]], list[Reply]]


def as_it_ended(reply: Reply, limit: int | None, *, score_cut_off: bool) -> Reply:
    """With the status of a reply that stops short. The journal keeps replies as they came."""
    if reply.status not in (OK, CUT_OFF):
        return reply
    limit = (reply.sent or {}).get("max_tokens", limit)
    # Local models, and some servers, do not say why they stopped.
    spent = not reply.detail and limit is not None and (reply.output_tokens or 0) >= limit
    cut_off = spent or CUT_OFF in (reply.status, reply.detail)
    detail = CUT_OFF if cut_off else reply.detail
    if _THINK.findall(reply.text)[-1:] == [""]:
        return replace(reply, status=THINKING, detail=detail)
    scored = not cut_off or (score_cut_off and bool(reply.text))
    return replace(reply, status=OK if scored else CUT_OFF, detail=detail)


def heeding_ends(ask: Ask, *, score_cut_off: bool = False) -> Ask:
    def heeding(calls: Sequence[Call]) -> list[Reply]:
        return [
            as_it_ended(reply, call.sampling.max_tokens, score_cut_off=score_cut_off)
            for call, reply in zip(calls, ask(calls), strict=True)
        ]

    return heeding


def opening(settings: Settings) -> tuple[Message, ...]:
    """What every system is told first."""
    return (("system", settings.system_prompt),) if settings.system_prompt else ()
