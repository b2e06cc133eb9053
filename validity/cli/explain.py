"""validity explain"""

from typing import Annotated

import typer


def command(
    name: Annotated[str | None, typer.Argument(help="A check, threat, stage or verdict.")] = None,
) -> None:
    """Explain a check, threat, stage or verdict."""
    from validity.engine.glossary import contents, explanations
    from validity.report.writers.terminal import Screen

    screen = Screen()
    for place, page in enumerate(explanations(name) if name else contents()):
        if place:
            screen.say()
        screen.say(page.title, style="bold")
        if page.text:
            screen.say(page.text, 2)
        width = max(map(len, page.entries), default=0)
        for term, meaning in page.entries.items():
            screen.hang(screen.text(term.ljust(width + 1), "cyan"), screen.text(meaning))
