"""validity open"""

import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from validity.cli import output


def command(
    path: Annotated[
        Path, typer.Argument(help="A workspace's folder, an argument, or a table of results.")
    ] = Path(),
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="By default, any that is free.")
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Work on an argument in the browser."""
    from validity.workbench.server import serve

    def ready(address: str) -> None:
        output.say(f"The workbench is at {address}\nIt is for this machine alone. Ctrl-C ends it.")
        sys.stdout.flush()
        if not no_browser:  # a browser in the terminal would otherwise wait for the server
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(path, port, ready)
