"""Only the address that was printed gets in. It ends in a secret, which no other site knows."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}
_REFUSAL = "This is not Sparring's address. Start Sparring again, and it opens the right one."


class Guard:
    """The secret is not in a cookie, which a browser would send to any other port too."""

    def __init__(self, app: ASGIApp, host: str, secret: str) -> None:
        self._app, self._host, self._root = app, host, f"/{secret}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app if self._admits(scope) else PlainTextResponse(_REFUSAL, 403)
        await app(scope, receive, send_guarded)

    def _admits(self, scope: Scope) -> bool:
        headers, origin = Headers(scope=scope), f"http://{self._host}"
        root = "/".join(scope["path"].split("/")[:2])
        is_visit = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
        return (
            secrets.compare_digest(root.encode(errors="replace"), self._root.encode())
            and headers.get("host") == self._host
            and headers.get("origin", origin) == origin
            and (is_visit or headers.get("sec-fetch-site", "none") in ("none", "same-origin"))
        )
