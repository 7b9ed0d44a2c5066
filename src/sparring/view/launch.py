"""Opening the window."""

import gc
from collections.abc import Sequence
from warnings import catch_warnings

from sparring.agents.contender import (
    DOJO,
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
from sparring.alpha.game import AlphaFighter
from sparring.formats.study_rows import StudyRow
from sparring.game.recording import Recording
from sparring.ghost.ghost import Method
from sparring.rival.difficulty import Difficulty
from sparring.support.errors import SparringWarning
from sparring.support.listener import Listener
from sparring.support.text import fold
from sparring.view.app import App, WriteReport
from sparring.view.footage import looks_in
from sparring.view.scenes.result import start_bout
from sparring.view.scenes.result import watch as open_replay
from sparring.view.scenes.sides import Card, Human, OwnDojo, OwnRival, Side
from sparring.view.scenes.study import Study
from sparring.view.scenes.title import Title


def play(
    agents: Sequence[AgentLike],
    seed: int | None,
    frozen: bool,
    counter: float,
    difficulty: Difficulty | None,
    listener: Listener,
    write_report: WriteReport,
) -> None:
    """One agent is a person's opponent. With none, the game opens at its title."""
    setup = AgentOptions(counter, difficulty or "normal")
    wanted = [_parsed(who, setup) for who in ([YOU, *agents] if len(agents) == 1 else agents)]
    # What there is to warn of is shown on the screen.
    with catch_warnings(action="ignore", category=SparringWarning), App(listener) as app:
        app.is_frozen, app.counter, app.write_report = frozen, counter, write_report
        app.settings.difficulty = difficulty or app.settings.difficulty
        get_ready(app)
        app.go(Title)
        sides: list[Side] = []
        for who, character in wanted:
            seat = sum(isinstance(side, Human) for side in sides)
            if isinstance(who, Contender):
                sides.append(who)
            elif who == YOU:
                sides.append(Human(seat, character or app.settings.people[seat].character))
            else:
                own = OwnRival if who == RIVAL else OwnDojo
                sides.append(own(app.settings.people[0].name, character or "kite"))
        if sides:
            start_bout(app, Card((sides[0], sides[1]), seed=seed))
        app.run()


def _parsed(who: AgentLike, setup: AgentOptions) -> tuple[Contender | str, str | None]:
    """A person, and those who remember them, need the data folder, so they stay as names."""
    name, character = split_character(who) if isinstance(who, str) else ("", None)
    return fold(name) if fold(name) in (YOU, RIVAL, DOJO) else make_contender(who, setup), character


def watch(recording: Recording, row: int, volumes: bool, listener: Listener) -> None:
    looks = looks_in(recording)
    with App(listener) as app:
        app.arena.shows_volumes = volumes
        open_replay(app, recording, looks, row)
        app.run()


def get_ready(app: App) -> None:
    """Begin to compile and load what a bout needs. A screen that needs it waits for it."""
    app.rules_job.start(lambda: AlphaFighter().step(0, 0))
    app.models_job.start(_warm_up, lambda _: _settle(app))


def _settle(app: App) -> None:
    # A full collection stops every thread, and would spend four frames on what is loaded by now.
    gc.collect()
    gc.freeze()
    for path in () if app.is_frozen else app.home.files("ghosts", ".ghost"):
        app.fit_later(path)


def _warm_up() -> None:
    """Run all that a bout will, so that nothing is compiled or loaded in the middle of one."""
    AlphaFighter().step(0, 0)  # the title screen's need comes first
    ghost = new_ghost("kite")
    learner = LiveLearner(ghost, "", 1)
    match = new_match(make_contender("persona:masher"), make_contender(ghost), 0, [learner])
    while not match.rounds_played:
        match.tick()
    new_match(make_contender(learner.ghost), make_contender(RIVAL), 0).tick()


def study(name: str, seed: int | None, method: Method, listener: Listener) -> StudyRow | None:
    with App(listener) as app:
        app.is_frozen = True  # no kept ghost is fitted meanwhile
        get_ready(app)
        app.open(scene := Study(app, name, seed, method))
        app.run()
    return scene.row
