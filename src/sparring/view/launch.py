"""Opening the window."""

from collections.abc import Sequence

from sparring.agents.live import LiveLearner
from sparring.agents.naming import YOU, AgentLike, make_contender, new_ghost, split_character
from sparring.agents.series import new_match
from sparring.core.listener import Listener
from sparring.core.recording import Recording
from sparring.core.text import fold
from sparring.view.app import App
from sparring.view.footage import looks_in
from sparring.view.scenes.replay import Replay
from sparring.view.scenes.result import start_bout
from sparring.view.scenes.sides import Card, Human, Side
from sparring.view.scenes.title import Title

_LOADING = (
    "ALPHA FIGHTER",
    "Getting ready. The first start compiles the game, which takes about a minute.",
)


def play(agents: Sequence[AgentLike], seed: int | None, frozen: bool, listener: Listener) -> None:
    """One agent is a person's opponent. With none, the game opens at its title."""
    named = [YOU, *agents] if len(agents) == 1 else agents
    people = [split_character(who) if isinstance(who, str) else ("", None) for who in named]
    others = [
        None if fold(p[0]) == YOU else make_contender(who)
        for who, p in zip(named, people, strict=True)
    ]
    with App(listener) as app:
        app.is_frozen = frozen
        app.wait_for(warm_up, _LOADING)
        if not app.display.is_open:
            return
        app.go(Title)
        sides: list[Side] = []
        for other, (_, character) in zip(others, people, strict=True):
            seat = sum(isinstance(side, Human) for side in sides)
            sides.append(other or Human(seat, character or app.settings.people[seat].character))
        if sides:
            start_bout(app, Card((sides[0], sides[1]), seed=seed))
        app.run()


def watch(recording: Recording, row: int, volumes: bool, listener: Listener) -> None:
    looks = looks_in(recording)
    with App(listener) as app:
        app.arena.shows_volumes = volumes
        app.open(Replay(app, recording, looks, row))
        app.run()


def warm_up() -> None:
    """Run all that a bout will, so that nothing is compiled or loaded in the middle of one."""
    ghost = new_ghost("kite")
    learner = LiveLearner(ghost, "", 1)
    match = new_match(make_contender("persona:masher"), make_contender(ghost), 0, [learner])
    while not match.game.rounds_played:
        match.tick()
    make_contender(learner.ghost)
