"""Who may speak to the workbench: this machine's own browser, on a page that has the token."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # or a link in an argument would carry the token away
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self.app, self.token = app, token
        self.hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(Request(scope))
        await (PlainTextResponse(refusal, 403) if refusal else self.app)(
            scope, receive, with_headers
        )

    def _refusal(self, request: Request) -> str | None:
        # A page elsewhere can point a name of its own at this machine, but cannot change `Host`.
        host, origin = request.headers.get("host"), request.headers.get("origin")
        if host not in self.hosts:
            return "The workbench answers only at the address that it printed."
        if origin != f"http://{host}" and (origin or request.method not in ("GET", "HEAD")):
            return "The workbench takes requests only from its own pages."
        given = request.query_params.get("token", "")
        if not secrets.compare_digest(given.encode(errors="replace"), self.token.encode()):
            return (
                "This address lacks the token. Use the whole address that `validity open` printed."
            )
        return None
