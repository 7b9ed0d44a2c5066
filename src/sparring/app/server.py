"""The web server: which address does what."""

import asyncio
import socket
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route

from sparring.app import actions, downloads, screens
from sparring.app.guard import Guard
from sparring.app.pages import Visit, render
from sparring.app.state import App, Notice
from sparring.app.worker import explained
from sparring.report.page import ASSETS
from sparring.support.errors import SparringError
from sparring.support.files import MEGABYTE

_LARGEST_BODY = 64 * MEGABYTE
_TICK = 0.2
_STATIC = Path(__file__).with_name("static")
_FILES = {
    "app.css": (_STATIC, "text/css"),
    "app.js": (_STATIC, "text/javascript"),
    "icon.svg": (_STATIC, "image/svg+xml"),
    "dusk.svg": (_STATIC, "image/svg+xml"),
    "style.css": (ASSETS, "text/css"),
    "player.js": (ASSETS, "text/javascript"),
}
"""The only files that are served. Windows' own table of types is often wrong."""

Endpoint = Callable[[Request], Awaitable[Response]]


def serve(app: App, door: socket.socket, host: str, secret: str) -> None:
    """Until the user quits."""

    async def news(_: Request) -> Response:
        async def counts() -> AsyncIterator[str]:
            told = None
            while not server.should_exit:
                if told != app.changes.count:
                    yield f"data: {(told := app.changes.count)}\n\n"
                await asyncio.sleep(_TICK)

        return StreamingResponse(counts(), media_type="text/event-stream")

    async def quit_app(_: Request) -> Response:
        server.should_exit = True
        return Response(status_code=204)

    shown = screens.SCREENS | downloads.DOWNLOADS
    routes = [
        *(Route(f"/{name}", _showing(app, screen)) for name, screen in shown.items()),
        *(Route(f"/{n}", _doing(app, act), methods=["POST"]) for n, act in actions.ACTIONS.items()),
        *(Route(f"/{name}", _sending(at / name, kind)) for name, (at, kind) in _FILES.items()),
        Route("/news", news),
        Route("/quit", quit_app, methods=["POST"]),
    ]
    site = Guard(Starlette(routes=[Mount(f"/{secret}", routes=routes)]), host, secret)
    server = uvicorn.Server(
        uvicorn.Config(
            site, log_config=None, access_log=False, lifespan="off", ws="none", loop="asyncio",
            proxy_headers=False, server_header=False, timeout_graceful_shutdown=2,
        )
    )  # fmt: skip

    def get_ready() -> None:
        """The slowest screens are worked out before they are asked for."""
        for step in screens.PREPARATIONS:
            while not (server.should_exit or app.is_idle):
                time.sleep(_TICK)
            if not server.should_exit and app.library.shelf.games:
                with suppress(SparringError):
                    step(Visit(app, {}, is_refresh=True))

    (preparing := threading.Thread(target=get_ready)).start()
    try:
        server.run([door])
    finally:
        server.should_exit = True
        preparing.join()


def _sending(file: Path, kind: str) -> Endpoint:
    async def send(_: Request) -> Response:
        return FileResponse(file, media_type=kind, headers={"cache-control": "max-age=86400"})

    return send


def _showing(app: App, screen: screens.Screen) -> Callable[[Request], Response]:
    def show(request: Request) -> Response:
        is_refresh = "x-refresh" in request.headers
        visit = Visit(app, parse_qs(request.url.query), is_refresh=is_refresh)
        try:
            return screen(visit)
        except Exception as error:
            page = render(visit, "problem", problem=explained(error))
            page.status_code = 404 if isinstance(error, SparringError) else 500
            return page

    return show


def _doing(app: App, action: Callable[[Visit], str]) -> Endpoint:
    """An action gives the address to go to next. If it fails, the user stays where they were."""

    async def do(request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk[: _LARGEST_BODY + 1 - len(body)]
        is_file = request.headers.get("content-type") == "application/octet-stream"
        fields = request.url.query if is_file else body.decode(errors="replace")
        try:
            if len(body) > _LARGEST_BODY:
                raise SparringError(f"that file is over {_LARGEST_BODY // MEGABYTE} MB")
            visit = Visit(app, parse_qs(fields), bytes(body))
            then = await run_in_threadpool(action, visit)
        except Exception as error:
            app.notice, then = Notice(explained(error), is_problem=True), ""
        app.changes.announce()
        return PlainTextResponse(then)

    return do
