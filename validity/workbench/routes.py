"""The workbench's addresses. Work that reads files runs in a thread, within the workspace."""

import mimetypes
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from validity.argument.document import MOST_BYTES as MOST_IN_AN_EDIT
from validity.argument.document import is_argument
from validity.files import confinement
from validity.problems import InputError, Problem
from validity.workbench import actions, pages, workspace
from validity.workbench.bench import Bench, Conflict
from validity.workbench.downloads import download

T = TypeVar("T")
_BENCHES = 4  # each holds its data in memory
_STATIC = {"workbench.js": "text/javascript", "workbench.css": "text/css"}
# A report is a page with a script of its own, which gets no share in the workbench's origin.
_SANDBOX = "sandbox allow-scripts allow-downloads allow-popups; frame-ancestors 'none'"


def application() -> Starlette:
    routes = [
        Route("/", _shell),
        Route("/static/{name}", _static),
        Route("/view", _view),
        Route("/pulse", _pulse),
        Route("/act", _act, methods=["POST"]),
        Route("/upload", _upload, methods=["POST"]),
        Route("/download/{name}", _download),
    ]
    handlers: Any = {InputError: _refused, OSError: _refused, Conflict: _conflict}
    app = Starlette(routes=routes, exception_handlers=handlers)
    app.state.benches = {}
    return app


def _bench(request: Request) -> Bench:
    path = workspace.inside(request.query_params.get("argument", ""))
    if not is_argument(path):
        raise InputError(Problem(f"`{path}` is no argument.", "Choose a file that ends in .yaml."))
    benches: dict[Path, Bench] = request.app.state.benches
    bench = benches.pop(path) if path in benches else Bench(path)
    benches[path] = bench
    for idle in list(benches)[:-_BENCHES]:
        del benches[idle]
    return bench


async def _within(work: Callable[..., T], *given: Any) -> T:
    def confined() -> T:
        with confinement(workspace.ROOT):
            return work(*given)

    return await run_in_threadpool(confined)


async def _shell(request: Request) -> Response:
    return HTMLResponse(pages.fill("shell.html", request.query_params))


async def _static(request: Request) -> Response:
    if (name := request.path_params["name"]) not in _STATIC:
        return Response(status_code=404)
    return Response((files(__package__) / "static" / name).read_bytes(), media_type=_STATIC[name])


async def _view(request: Request) -> Response:
    query = request.query_params
    if "argument" not in query:
        return HTMLResponse(await _within(pages.start, query))
    return HTMLResponse(await _within(pages.view, _bench(request), query))


async def _pulse(request: Request) -> Response:
    """It takes no lock, so that it can tell of work that is under way."""
    bench = _bench(request)
    stale = not bench.activity and await _within(bench.auditor.stale)
    return JSONResponse({"revision": bench.revision(), "stale": stale, "activity": bench.activity})


async def _act(request: Request) -> Response:
    try:
        asked = actions.Asked.model_validate_json(await _body(request, MOST_IN_AN_EDIT))
    except ValidationError:
        asked = actions.Asked(action="")
    if start := actions.STARTS.get(asked.action):
        return JSONResponse(await _within(start, asked))
    if edit := actions.EDITS.get(asked.action):
        return JSONResponse(await _within(edit, _bench(request), asked))
    raise InputError(Problem("The workbench cannot read that request.", "Load the page again."))


async def _upload(request: Request) -> Response:
    """Each drop gets a new folder, which the page names again for its further files."""
    query = request.query_params
    name = workspace.inside(query.get("name", ""))
    first = workspace.unused(
        Path("evidence", workspace.slug(name.parts[0].partition(".")[0], "results"))
    )
    folder = (
        Path("evidence", workspace.inside(query["folder"]).name) if "folder" in query else first
    )
    await _within(workspace.add, {folder / name: await _body(request, workspace.MOST_BYTES)})
    return JSONResponse({"folder": folder.as_posix()})


async def _body(request: Request, most: int) -> bytes:
    cause = f"That is over the limit of {most // 10**6:,} MB."
    refusal = InputError(Problem(cause, "Copy large files into the workspace's folder instead."))
    if int(request.headers.get("content-length", 0)) > most:
        raise refusal
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise refusal
    return bytes(body)


async def _download(request: Request) -> Response:
    name = request.path_params["name"]
    content = await _within(download, _bench(request).path, name)
    headers = {"Content-Security-Policy": _SANDBOX}
    return Response(content, headers=headers, media_type=mimetypes.guess_type(name)[0])


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, OSError):
        error = InputError(Problem(f"{error.strerror or error}.", "Nothing has been changed."))
    assert isinstance(error, InputError)
    return HTMLResponse(pages.refusal(error, request.query_params), 422)


async def _conflict(request: Request, error: Exception) -> Response:
    return Response(status_code=409)
