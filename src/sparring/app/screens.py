"""What each screen shows."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

from starlette.responses import Response

from sparring.app import errands
from sparring.app.games import (
    Game,
    Opponent,
    Remark,
    Side,
    by_use,
    grouped,
    last_session,
    on_one_character,
    records,
    serious,
)
from sparring.app.pages import Visit, render
from sparring.app.reading import side_of, stage_words
from sparring.app.reports import Answer, Wish
from sparring.app.state import demo_folder
from sparring.profiles.loader import built_in_names
from sparring.report.progress import Period
from sparring.support.errors import SparringError
from sparring.support.text import fold

Screen = Callable[[Visit], Response]
Item = TypeVar("Item")
PLAN_GAMES, READ_GAMES = 100, 30
"""A plan is of the user's latest games, and reads are of an opponent's."""
SPANS = {"4 weeks": 4, "12 weeks": 12, "26 weeks": 26}
_PAGE, _REMARKS, _SUBFOLDERS = 50, 100, 500


def _with_games(name: str) -> Callable[[Screen], Screen]:
    """Until there is a game, the screen says why not, and what to do."""

    def decorate(screen: Screen) -> Screen:
        @wraps(screen)
        def show(visit: Visit) -> Response:
            if visit.shelf.games:
                return screen(visit)
            demo = visit.app.jobs.about(str(demo_folder()))
            return render(
                visit, "welcome", screen=name, places=visit.app.places(), games=built_in_names(),
                is_demo_coming=any(job.error is None for job in demo),
                remarks=visit.shelf.remarks[:_REMARKS], live=_live(visit),
            )  # fmt: skip

        return show

    return decorate


def _plan(visit: Visit, topic: object, games: Sequence[Game], wish: Wish) -> dict[str, Any]:
    is_busy = visit.is_refresh and not visit.app.gate.is_open and wish.by is not None
    topic = visit.library.folder, topic, wish
    answer = visit.app.reports.plan(topic, games, wish, is_busy) if games else Answer()
    return {"answer": answer, "clips": answer.facts["clips"] if answer.facts else {}}


def own_games(visit: Visit) -> tuple[str, list[Game]]:
    """On the character that was asked for, or else the one most played in the last session."""
    games = serious(visit.shelf.games)
    usual, _ = on_one_character(last_session(games), None)
    return on_one_character(games, visit.get("character") or usual)


def their_games(opponent: Opponent, character: str | None) -> tuple[str, list[Game]]:
    return on_one_character([game.turned() for game in opponent.games], character)


def _reads(visit: Visit, opponent: Opponent, wanted: str | None, wish: Wish) -> dict[str, Any]:
    character, games = their_games(opponent, wanted)
    topic, games = ("reads", opponent.side.person, character), games[:READ_GAMES]
    return {"character": character, "read_games": games, **_plan(visit, topic, games, wish)}


@_with_games("today")
def today(visit: Visit) -> Response:
    session, (character, games) = last_session(visit.shelf.games), own_games(visit)
    return render(
        visit,
        "today",
        session=session,
        counted=serious(session),
        character=character,
        characters=by_use(game.own.character_name for game in serious(visit.shelf.games)),
        live=_live(visit),
        **_plan(visit, ("today", character), games[:PLAN_GAMES], Wish("session")),
    )


def progress_games(visit: Visit) -> tuple[str, list[Game], list[Game]]:
    """The character, its games in the span, and those of them in the matchup."""
    character, games = own_games(visit)
    weeks = SPANS.get(visit.get("span"), SPANS["12 weeks"])
    last = datetime.fromisoformat(games[0].time)
    games = [g for g in games if last - datetime.fromisoformat(g.time) < timedelta(weeks=weeks)]
    matchup = visit.get("matchup")
    return character, games, [g for g in games if g.foe.character_name == matchup] or games


@_with_games("progress")
def progress(visit: Visit) -> Response:
    character, in_span, games = progress_games(visit)
    span = visit.get("span") if visit.get("span") in SPANS else "12 weeks"
    matchups = by_use(game.foe.character_name for game in in_span)
    matchup = visit.get("matchup") if visit.get("matchup") in matchups else ""
    first, last = (datetime.fromisoformat(game.time) for game in (games[-1], games[0]))
    by: Period = "week" if last - first > timedelta(weeks=2) else "session"
    return render(
        visit,
        "progress",
        games=games,
        character=character,
        characters=by_use(game.own.character_name for game in serious(visit.shelf.games)),
        matchup=matchup,
        matchups=matchups,
        span=span,
        spans=list(SPANS),
        by_matchup=records(in_span, lambda game: game.foe.character_name),
        by_stage=records(games, lambda game: game.stage),
        **_plan(visit, ("progress", character, matchup, span), games, Wish(by, has_clips=False)),
    )


def _paged(visit: Visit, items: Sequence[Item]) -> dict[str, Any]:
    pages, asked = -(-len(items) // _PAGE) or 1, visit.get("page")
    page = min(max(int(asked[:9]), 1), pages) if asked.isdecimal() else 1
    rows = items[(page - 1) * _PAGE :][:_PAGE]
    return {"rows": rows, "page": page, "pages": pages, "found": len(items)}


@_with_games("opponents")
def opponents(visit: Visit) -> Response:
    met, text = list(visit.shelf.opponents.values()), visit.get("search")
    found = [each for each in met if each.answers_to(text)] if text else met
    if visit.get("order") == "Most played":
        found.sort(key=lambda each: -len(each.games))
    return render(visit, "opponents", met=len(met), **_paged(visit, found))


def opponent_of(visit: Visit) -> Opponent:
    if found := visit.shelf.opponents.get(visit.get("person")):
        return found
    raise SparringError("there is no game against that person in this folder")


@_with_games("opponents")
def opponent(visit: Visit) -> Response:
    found = opponent_of(visit)
    reads = _reads(visit, found, visit.get("character"), Wish())
    side = reads["read_games"][0].own
    file = visit.app.ghosts.file_for(visit.library, side.person, side.character)
    return render(
        visit,
        "opponent",
        screen="opponents",
        opponent=found,
        side=side,
        by_stage=records(found.games, lambda game: game.stage),
        by_matchup=records(found.games, _matchup),
        ghost=visit.app.ghosts.entry(file, visit.library) if file.exists() else None,
        learning=visit.app.jobs.about(str(file)),
        **reads,
    )


def _matchup(game: Game) -> str:
    return " against ".join(filter(None, (game.own.character_name, game.foe.character_name)))


_FILTERS: dict[str, tuple[str, Callable[[Game], str]]] = {
    "character": ("Any character", lambda game: game.own.character_name),
    "matchup": ("Any matchup", lambda game: game.foe.character_name),
    "stage": ("Any stage", lambda game: game.stage),
    "result": ("Any result", lambda game: game.result),
    "against": (
        "Anyone",
        lambda game: "ghosts" if game.foe.is_ghost else "CPUs" if game.foe.is_cpu else "people",
    ),
}


def filtered_games(visit: Visit) -> list[Game]:
    found = visit.shelf.games
    for name, (_, key) in _FILTERS.items():
        if wanted := visit.get(name):
            found = [game for game in found if key(game) == wanted]
    if text := fold(visit.get("search")):
        found = [g for g in found if text in fold(g.foe.name) or text in fold(g.foe.person)]
    since, until = visit.get("since"), visit.get("until") or "9999"
    return [game for game in found if since <= game.time[:10] <= until]


@_with_games("games")
def games(visit: Visit) -> Response:
    found, every = filtered_games(visit), visit.shelf.games
    remarks = [Remark(file, "it is still being written") for file in visit.library.watcher.writing]
    remarks += visit.shelf.remarks
    return render(
        visit,
        "games",
        games=found,
        filters=[(name, any_, by_use(map(key, every))) for name, (any_, key) in _FILTERS.items()],
        faults=[remark for remark in remarks if remark.is_fault],
        left_out=[remark for remark in remarks if not remark.is_fault],
        **_paged(visit, found),
    )


def game_of(visit: Visit) -> Game:
    if found := visit.shelf.by_id.get(visit.get("id")):
        return found
    raise SparringError("that game is no longer in this folder")


@_with_games("games")
def game(visit: Visit) -> Response:
    found, every = game_of(visit), visit.shelf.games
    place = every.index(found)
    return render(
        visit,
        "game",
        screen="games",
        game=found,
        whole=visit.app.reports.whole_game(found),
        later=every[place - 1] if place else None,
        earlier=every[place + 1] if every[place + 1 :] else None,
    )


def ghosts(visit: Visit) -> Response:
    library, shelf = visit.library, visit.app.ghosts
    listed = shelf.listed(library)
    has = {each.file for each in listed}
    making = [
        job for job in visit.app.jobs.all
        if job.function is errands.learn_ghost and Path(job.subject) not in has
    ]  # fmt: skip
    has |= {Path(job.subject) for job in making}
    players = {*map(fold, library.players)}
    owned = {e.card.character for e in listed if e.card and players & {*map(fold, e.card.names)}}
    played = grouped(serious(visit.shelf.games), lambda game: game.own.character_name).values()
    offers = [
        its for its in sorted(played, key=len, reverse=True)[:3]
        if its[0].own.character not in owned
        and shelf.file_for(library, library.players[0], its[0].own.character) not in has
    ]  # fmt: skip
    listed.sort(key=lambda each: bool(each.card and each.card.game != library.game_name))
    return render(
        visit, "ghosts", ghosts=listed, making=making, offers=offers, fights=errands.FIGHTS
    )


def ghost(visit: Visit) -> Response:
    shelf = visit.app.ghosts
    found = shelf.entry(shelf.file(visit.get("id")), visit.library)
    clips = found.card.trial.clips if found.card and found.card.trial else {}
    return render(visit, "ghost", screen="ghosts", ghost=found, clips=clips, fights=errands.FIGHTS)


def _live(visit: Visit) -> dict[str, Any] | None:
    """Who is in the game in progress. A spectated one gives way to the user's own."""
    players, found = {*map(fold, visit.library.players)}, None
    for beginning in filter(None, visit.library.watcher.writing.values()):
        sides = [side_of("melee", starter) for starter in beginning.starters]
        own = next((s for s in sides if players & {fold(s.person), fold(s.name)}), None)
        own = own or next((side for side in sides if f"p{side.port}" in players), None)
        if own or not (found and found["own"]):
            foes: list[Side] = [side for side in sides if side is not own]
            found = {"own": own, "foes": foes, "stage": stage_words("melee", beginning.stage)}
    return found


def now(visit: Visit) -> Response:
    live, shelf = _live(visit), visit.shelf
    foe = live["foes"][0] if live and live["own"] and len(live["foes"]) == 1 else None
    if live is None and shelf.games:
        foe = shelf.games[0].foe
    known = shelf.opponents.get(foe.person) if foe else None
    wish = Wish(has_clips=False)  # drawing them would read replays during the game
    reads = _reads(visit, known, foe.character_name, wish) if known and foe else {}
    return render(visit, "now", live=live, foe=foe, opponent=known, **reads)


def settings(visit: Visit) -> Response:
    return render(
        visit,
        "settings",
        places=visit.app.places(),
        people=visit.library.people(),
    )


def folders(visit: Visit) -> Response:
    """A browser does not tell a page where a folder is, so the app lists them. It names no file."""
    usual = visit.library.folder if visit.library.folder.is_dir() else Path.home()
    folder, children = Path(os.path.abspath(visit.get("at") or usual)), None  # noqa: PTH100
    with suppress(OSError, ValueError), os.scandir(folder) as listing:
        children = [Path(e.path) for e in listing if e.is_dir() and not e.name.startswith(".")]
    drives = [Path(f"{letter}:\\") for letter in "CDEFGHIJKLMNOPQRSTUVWXYZ"]
    return render(
        visit,
        "folders",
        screen="settings",
        folder=folder,
        children=children and sorted(children, key=lambda path: fold(path.name))[:_SUBFOLDERS],
        starts=[Path.home(), *filter(os.path.isdir, drives if sys.platform == "win32" else ())],
    )


SCREENS: dict[str, Screen] = {"": today} | {
    screen.__name__: screen
    for screen in (
        progress,
        opponents,
        opponent,
        games,
        game,
        ghosts,
        ghost,
        now,
        settings,
        folders,
    )
}
PREPARATIONS: tuple[Callable[[Visit], object], ...] = (
    today,
    lambda visit: visit.app.reports.load_analysis(visit.shelf.games[0]),
    progress,
    now,
    lambda visit: progress(Visit(visit.app, {"span": ["26 weeks"]}, is_refresh=True)),
)
