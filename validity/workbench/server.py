"""Listening on loopback, until Ctrl-C."""

import os
import secrets
import socket
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

import uvicorn

from validity.problems import InputError, Problem
from validity.workbench.guard import Guard
from validity.workbench.routes import application
from validity.workbench.workspace import located


def serve(path: Path, port: int, ready: Callable[[str], None]) -> None:
    """`ready` gets the address once it can be opened. Port 0 takes any that is free."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = f"The port {port} cannot be used: {os.strerror(error.errno or 0)}."
        raise InputError(Problem(cause, "Choose another with `--port`, or leave it out.")) from None
    with listener:
        root, first = located(path)
        # Paths in messages and records are then those that the command line gives there.
        os.chdir(root)
        token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
        config = uvicorn.Config(
            Guard(application(), token, port),
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        ready(f"http://127.0.0.1:{port}/?{urlencode({'token': token, **first})}")
        uvicorn.Server(config).run([listener])
