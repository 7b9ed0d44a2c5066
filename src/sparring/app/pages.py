"""What every page has in common."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache, cached_property
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment
from starlette.responses import Response

from sparring.app.games import Record
from sparring.app.library import Library, Shelf
from sparring.app.shortcut import shortcut_file
from sparring.app.state import App, place_of
from sparring.report.page import templates

_SECONDS_TO_START = 2.5


@dataclass
class Visit:
    """One request."""

    app: App
    fields: Mapping[str, Sequence[str]]
    body: bytes = b""
    is_refresh: bool = False
    """Whether the page asked by itself, to stay up to date."""

    def __post_init__(self) -> None:
        self.count = self.app.changes.count

    def get(self, name: str) -> str:
        return next(iter(self.fields.get(name, ())), "")

    def link(self, screen: str, /, **fields: object) -> str:
        """With this page's filters."""
        return link(screen, **{name: self.get(name) for name in self.fields} | fields)

    @cached_property
    def library(self) -> Library:
        library = self.app.library
        library.has_started.wait(_SECONDS_TO_START)
        return library

    @cached_property
    def shelf(self) -> Shelf:
        return self.library.shelf


def link(screen: str, /, **fields: object) -> str:
    query = urlencode({name: value for name, value in fields.items() if value}, errors="replace")
    return f"{screen}?{query}" if query else screen


def render(visit: Visit, template: str, **context: Any) -> Response:
    app, notice = visit.app, None
    if not visit.is_refresh:
        notice, app.notice = app.notice, None
    common = {
        "screen": template,
        "template": template,
        "has_shortcut": shortcut_file().exists(),
        "clips": {},
        "visit": visit,
        "library": visit.library,
        "place": place_of(visit.library.folder),
        "notice": notice,
        "jobs": app.jobs.all,
        "is_playing": not app.gate.is_open,
    }
    page = _templates().get_template(f"app/{template}.html").render(common | context)
    return Response(page.encode(errors="replace"), media_type="text/html")


def _day(time: str) -> str:
    day, today = datetime.fromisoformat(time).date(), date.today()
    if (ago := (today - day).days) in (0, 1):
        return ("Today", "Yesterday")[ago]
    return f"{day:%a} {day.day} {day:%b}" + (f" {day.year}" if day.year != today.year else "")


@cache
def _templates() -> Environment:
    environment = templates("sparring.app")
    environment.globals.update(link=link, record_of=Record.of)
    environment.filters.update(
        day=_day,
        duration=lambda seconds: f"{int(seconds) // 60}:{int(seconds) % 60:02d}",
        hue=lambda name: zlib.crc32(name.encode(errors="replace")) % 360,
    )
    return environment
