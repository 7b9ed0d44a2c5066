"""Opening the window."""

import gc
from collections.abc import Sequence

from sparring.agents.contender import (
    RIVAL,
    YOU,
    AgentLike,
    AgentOptions,
    Contender,
    make_contender,
    new_ghost,
    split_character,
)
from sparring.agents.live_learner import LiveLearner
from sparring.agents.series import new_match
from sparring.formats.study_rows import StudyRow
from sparring.game.recording import Recording
from sparring.ghost.ghost import Method
from sparring.rival.difficulty import Difficulty
from sparring.support.listener import Listener
from sparring.support.text import fold
from sparring.view.app import App
from sparring.view.footage import looks_in
from sparring.view.habits import Scouting
from sparring.view.scenes.replay import Replay
from sparring.view.scenes.result import start_bout
from sparring.view.scenes.sides import Card, Human, OwnRival, Side
from sparring.view.scenes.study import Study
from sparring.view.scenes.title import Title

LOADING = (
    "ALPHA FIGHTER",
    "Getting ready. The first start compiles the game, which takes about a minute.",
)


def play(
    agents: Sequence[AgentLike],
    seed: int | None,
    frozen: bool,
    counter: float,
    difficulty: Difficulty | None,
    listener: Listener,
    scouting: Scouting,
) -> None:
    """One agent is a person's opponent. With none, the game opens at its title."""
    setup = AgentOptions(counter, difficulty or "normal")
    wanted = [_parsed(who, setup) for who in ([YOU, *agents] if len(agents) == 1 else agents)]
    with App(listener) as app:
        app.is_frozen, app.counter, app.scouting = frozen, counter, scouting
        app.settings.difficulty = difficulty or app.settings.difficulty
        get_ready(app)
        if not app.display.is_open:
            return
        app.go(Title)
        for path in () if frozen else app.home.files("ghosts", ".ghost"):
            app.fit_later(path)
        sides: list[Side] = []
        for who, character in wanted:
            seat = sum(isinstance(side, Human) for side in sides)
            if isinstance(who, Contender):
                sides.append(who)
            elif who == YOU:
                sides.append(Human(seat, character or app.settings.people[seat].character))
            else:
                sides.append(OwnRival(app.settings.people[0].name, character or "kite"))
        if sides:
            start_bout(app, Card((sides[0], sides[1]), seed=seed))
        app.run()


def _parsed(who: AgentLike, setup: AgentOptions) -> tuple[Contender | str, str | None]:
    """A person, and the rival that remembers them, need the data folder, so they stay as names."""
    name, character = split_character(who) if isinstance(who, str) else ("", None)
    return fold(name) if fold(name) in (YOU, RIVAL) else make_contender(who, setup), character


def watch(recording: Recording, row: int, volumes: bool, listener: Listener) -> None:
    looks = looks_in(recording)
    with App(listener) as app:
        app.arena.shows_volumes = volumes
        app.open(Replay(app, recording, looks, row))
        app.run()


def get_ready(app: App) -> None:
    app.wait_for(_warm_up, LOADING)
    # A full collection stops every thread, and would spend four frames on what is loaded by now.
    gc.collect()
    gc.freeze()


def _warm_up() -> None:
    """Run all that a bout will, so that nothing is compiled or loaded in the middle of one."""
    ghost = new_ghost("kite")
    learner = LiveLearner(ghost, "", 1)
    match = new_match(make_contender("persona:masher"), make_contender(ghost), 0, [learner])
    while not match.rounds_played:
        match.tick()
    new_match(make_contender(learner.ghost), make_contender(RIVAL), 0).tick()


def study(name: str, seed: int | None, method: Method, listener: Listener) -> StudyRow | None:
    with App(listener) as app:
        get_ready(app)
        app.open(scene := Study(app, name, seed, method))
        app.run()
    return scene.row
