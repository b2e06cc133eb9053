"""Calls, made through Inspect AI. This is the only module that needs the `collect` extra."""

import asyncio
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import Context
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    GenerateConfig,
    Model,
    ModelOutput,
    get_model,
)
from rich.text import Text
from tenacity import RetryError

from validity.collect.calls import LOCAL, OK, THINKING, Call, Reply
from validity.collect.plan import Sampling, Settings
from validity.data.logs.inspect_requests import settings_sent
from validity.data.logs.log import all_input_tokens, dig
from validity.problems import InputError, Problem, Problems

_ROLES: dict[str, Callable[..., ChatMessage]] = {
    "system": ChatMessageSystem,
    "user": ChatMessageUser,
    "assistant": ChatMessageAssistant,
}
_LOCAL_PACKAGES = ("torch", "transformers", "accelerate")
_BARE_TEXT = "{{ messages | map(attribute='content') | join('\n') }}"
_STOPPED_BY = {"content_filter": "filtered", "model_length": "too_long"}
# Inspect knows only the usual reasons to stop. Of the others, these mean that the reply is whole.
_WHOLE = {"stop", "eos", "eos_token", "stop_sequence", "end_turn", "complete", "completed"}
_REASONS = (
    ("choices", 0, "finish_reason"),
    ("candidates", 0, "finishReason"),
    ("stop_reason",),
)
_STATUS_OF = {408: "timeout", 429: "rate_limited", 504: "timeout"}
# These would meet every call alike, so the plan is at fault and not the model.
_HOPELESS = {401: "Check its key in the environment.", 404: "Check its name and address."}
# Anything shorter is a stand-in such as `none`, and may well be part of an answer.
_SHORTEST_KEY = 12
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class Models:
    """Opens models as they are needed, with one local model in memory at a time."""

    def __init__(self, settings: Settings, runner: asyncio.Runner) -> None:
        self._settings, self._runner = settings, runner
        self._open: dict[str, Model] = {}

    def prepare(self, names: Iterable[str]) -> None:
        """Find a missing key or package before any call is paid for."""
        problems = Problems()
        for name in names:
            with problems.gather():
                if not name.startswith(LOCAL):
                    self.open(name)
                elif not all(map(find_spec, _LOCAL_PACKAGES)):
                    mend = f"Run `pip install {' '.join(_LOCAL_PACKAGES)}`."
                    problems.add("Local models need further packages.", mend)
        problems.raise_any()

    def open(self, name: str) -> Model:
        if name not in self._open:
            if name.startswith(LOCAL):
                self.close(LOCAL)
            try:
                self._open[name] = get_model(name, memoize=False, **self._arguments(name))
            except Exception as error:  # each provider raises its own kinds
                raise InputError(_not_opened(name, error)) from None
        return self._open[name]

    def close(self, prefix: str = "") -> None:
        for name in [name for name in self._open if name.startswith(prefix)]:
            self._runner.run(self._open.pop(name).api.aclose())

    def ask(self, name: str, calls: Sequence[Call], keep: Callable[[Call, Reply], None]) -> None:
        """Make calls to one model, and hand each reply to `keep` as it comes."""
        model, waiting, local = self.open(name), iter(calls), name.startswith(LOCAL)

        async def work() -> None:
            for call in waiting:
                # In a context of its own, a call has a transcript of its own.
                reply = asyncio.create_task(self._reply(model, call), context=Context())
                try:
                    keep(call, await (asyncio.shield(reply) if local else reply))
                except asyncio.CancelledError:
                    if local:  # to exit in the middle of a batch would crash the process
                        keep(call, await reply)
                    raise

        async def work_together() -> None:
            async with asyncio.TaskGroup() as group:
                for _ in range(self._settings.connections):
                    group.create_task(work())

        try:
            self._runner.run(work_together())
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    def _arguments(self, name: str) -> dict[str, Any]:
        if not name.startswith(LOCAL):
            return {}
        settings = self._settings
        given = {
            # A repository's own sampling settings would differ from one system to the next.
            "generation_config": "default",
            "chat_template": None if settings.chat_template else _BARE_TEXT,
            "dtype": settings.dtype,
            "device": settings.device,
        }
        return {key: value for key, value in given.items() if value is not None}

    async def _reply(self, model: Model, call: Call) -> Reply:
        settings, local = self._settings, call.model.startswith(LOCAL)
        sampling = call.sampling.model_dump(include=set(Sampling.model_fields))
        if local and sampling["temperature"] == 0:  # which transformers refuses
            sampling |= {"temperature": None, "top_k": 1}
        config = GenerateConfig(
            **sampling,
            max_connections=settings.connections,
            max_retries=settings.retries,
            # A local batch cannot be called off, so a second attempt would only queue behind it.
            attempt_timeout=None if local else settings.timeout,
        )
        messages = [_ROLES[role](content=text) for role, text in call.messages]
        start, events = time.monotonic(), transcript()
        try:
            output = await model.generate(messages, config=config, cache=False)
        except Exception as error:
            failure = _failure(call.model, error, round(time.monotonic() - start, 3))
            return replace(failure, sent=_sent(call, _last_call(events.events)))
        event = _last_call(events.events)
        reply = _received(
            output, event.call.response if event and event.call else None, model.api.api_key
        )
        return replace(reply, sent=_sent(call, event))


@contextmanager
def open_models(settings: Settings) -> Iterator[Models]:
    with asyncio.Runner() as runner:
        models = Models(settings, runner)
        try:
            yield models
        finally:
            models.close()


def _last_call(events: Sequence[Any]) -> ModelEvent | None:
    """The last attempt, or the last of which Inspect kept the request."""
    attempts = [event for event in events if isinstance(event, ModelEvent)]
    kept = [event for event in attempts if event.call] or attempts
    return kept[-1] if kept else None


def _sent(call: Call, event: ModelEvent | None) -> dict[str, Any] | None:
    """Inspect drops some settings for some models, and adds a limit of its own for others."""
    if event is None:
        return None
    sent = settings_sent(call.model, event.call.request if event.call else None)
    if sent is not None:
        if "reasoning_tokens" in sent and call.sampling.reasoning_effort:  # as a budget of tokens
            sent.setdefault("reasoning_effort", call.sampling.reasoning_effort)
        return sent
    if event.error and not call.model.startswith(LOCAL):
        return None
    # There is no request to a model that runs here, and it is handed the settings themselves.
    handed = event.config.model_dump(include=set(Sampling.model_fields))
    if call.model.startswith(LOCAL):
        handed |= {"temperature": call.sampling.temperature, "reasoning_effort": None}
    return {name: value for name, value in handed.items() if value is not None}


def _received(output: ModelOutput, response: Any, key: str | None) -> Reply:
    usage, latency = output.usage, output.time and round(output.time, 3)
    tokens: tuple[int | None, int | None] = (None, None)
    if usage:
        tokens = (int(all_input_tokens(usage.model_dump()) or 0), usage.output_tokens)
    if output.empty:
        return Reply("", "bad_reply", "no choices", *tokens, latency)
    text = _NOT_TEXT.sub("\ufffd", output.completion)
    if key and len(key) >= _SHORTEST_KEY:
        text = text.replace(key, "[key]")
    status = _STOPPED_BY.get(output.stop_reason, OK)
    detail: str = output.stop_reason
    # Local models give no reason, and Inspect takes a cancelled response of OpenAI's for a stop.
    unfinished = dig(response, "status") in ("cancelled", "failed", "incomplete")
    if detail == "unknown" or (detail == "stop" and unfinished):
        reasons = [response["status"]] if unfinished else [dig(response, *k) for k in _REASONS]
        detail = next((reason.lower() for reason in reasons if isinstance(reason, str)), "")
        if detail and detail not in _WHOLE:
            # Only a plain word is kept, since a provider's message may quote the key.
            status, detail = "aborted", detail if re.fullmatch(r"[a-z_]{1,32}", detail) else ""
    if status == OK and not text.strip() and _reasoned(output):
        status = THINKING
    elif status == OK and not text and not tokens[1]:  # a model that chose silence spent a token
        status = "empty"
    return Reply(text, status, detail, *tokens, latency)


def _reasoned(output: ModelOutput) -> bool:
    parts = output.message.content
    return isinstance(parts, list) and any(part.type == "reasoning" for part in parts)


def _failure(name: str, error: BaseException, latency: float) -> Reply:
    """Only the kind of error is kept, since a provider's message may quote the key."""
    if isinstance(error, RetryError):
        error = error.last_attempt.exception() or error
    code, kind = getattr(error, "status_code", None), type(error).__name__
    if code in _HOPELESS:
        cause = f"`{name}` refused the call (HTTP {code})."
        raise InputError(Problem(cause, f"{_HOPELESS[code]} The same command then resumes."))
    if code:
        return Reply("", _STATUS_OF.get(code, "error"), f"HTTP {code}", latency=latency)
    status = "timeout" if "Timeout" in kind else "unreachable" if "Connect" in kind else "error"
    return Reply("", status, kind, latency=latency)


def _not_opened(name: str, error: Exception) -> Problem:
    said = str(getattr(error, "message", error))
    if type(error).__name__ == "PrerequisiteError":  # Inspect sets these in Rich's markup
        said = Text.from_markup(said).plain.removeprefix("ERROR: ")
    return Problem(f"`{name}` cannot be opened.", " ".join(said.split())[:400])
