"""What the app gives that is not a screen: reports, ghosts' files and whole games."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from starlette.responses import JSONResponse, Response

from sparring.app import screens
from sparring.app.games import Game, on_one_character
from sparring.app.pages import Visit
from sparring.ghost.files.ghost_file import load_ghost
from sparring.support.errors import SparringError

_FILTERS = {"search": "against", "matchup": "against", "stage": "on", "result": "only a"}


def _games_to_report(visit: Visit) -> Sequence[Game]:
    """Those of the screen that asks."""
    if not visit.shelf.games:
        return ()
    if visit.get("of") == "opponent":
        return screens.their_games(screens.opponent_of(visit), visit.get("character"))[1]
    if visit.get("of") == "progress":
        return screens.progress_games(visit)[2]
    if visit.get("of") == "games":
        return on_one_character(screens.filtered_games(visit), None)[1]
    return screens.own_games(visit)[1][: screens.PLAN_GAMES]


def report(visit: Visit) -> Response:
    """The page states its own policy on scripts."""
    if not (games := _games_to_report(visit)):
        raise SparringError("there are no games to report on")
    headers = {"content-security-policy": "frame-ancestors 'none'"}
    if visit.get("save"):
        headers |= _saved_as(f"{games[0].own.name} {games[0].own.character_name}", ".html")
    filters = [f"{word} {visit.get(name)}" for name, word in _FILTERS.items() if visit.get(name)]
    page = visit.app.reports.page(games, filters).encode(errors="backslashreplace")
    return Response(page, headers=headers, media_type="text/html")


def ghost_file(visit: Visit) -> Response:
    file = visit.app.ghosts.file(visit.get("id"))
    ghost = load_ghost(file)
    headers = _saved_as(" ".join((*ghost.player[:1], ghost.character or "")), ".ghost")
    return Response(file.read_bytes(), headers=headers, media_type="application/octet-stream")


def whole_game(visit: Visit) -> Response:
    return JSONResponse(visit.app.reports.whole_game(screens.game_of(visit)))


def _saved_as(name: str, suffix: str) -> dict[str, str]:
    stem = re.sub(r"\W+", "-", name).strip("-")[:60] or "sparring"
    return {"content-disposition": f"attachment; filename*=utf-8''{quote(stem)}{suffix}"}


DOWNLOADS: dict[str, screens.Screen] = {
    "report": report,
    "ghost-file": ghost_file,
    "whole-game": whole_game,
}
