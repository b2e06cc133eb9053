"""The settings in a request that Inspect AI recorded, which may not be those it was asked for."""

from collections.abc import Iterator
from typing import Any

# Each provider's spelling, without underscores or capitals.
_SETTINGS = {
    "temperature": "temperature",
    "topp": "top_p",
    **dict.fromkeys(
        ("maxtokens", "maxcompletiontokens", "maxoutputtokens", "maxnewtokens"), "max_tokens"
    ),
    **dict.fromkeys(("reasoningeffort", "effort", "thinkinglevel"), "reasoning_effort"),
    **dict.fromkeys(("budgettokens", "thinkingbudget"), "reasoning_tokens"),
}


def settings_sent(model: str, request: Any) -> dict[str, Any] | None:
    """None where no real request is recorded."""
    if not request or not isinstance(request, dict) or model.startswith("mockllm/"):
        return None
    return dict(_settings(request))


def _settings(request: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Messages and tools are lists, and are not entered."""
    for key, value in request.items():
        name = _SETTINGS.get(key.replace("_", "").lower())
        if isinstance(value, dict):
            yield from _settings(value)
        elif name and isinstance(value, int | float | str):
            yield name, value.lower() if isinstance(value, str) else value
