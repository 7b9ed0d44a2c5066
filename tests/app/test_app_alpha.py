"""Alpha Fighter in the app: the demo, and a ghost that is being learned as the app closes."""

import re

import sparring
from helpers.running_app import eventually, running
from sparring.app import errands, jobs
from sparring.support.data_folder import ghost_file


class InThisProcess:
    """Stands in for a worker, so that the test can see what it calls."""

    is_alive = True

    def __init__(self, gate):
        pass

    def call(self, function, *arguments, listener):
        return function(*arguments, listener=listener)

    def close(self):
        pass


def test_the_demo_fills_the_app_and_a_ghost_survives_closing_and_fights(home, monkeypatch):
    monkeypatch.setattr(errands, "_DEMO_SESSIONS", 1)
    monkeypatch.setattr(errands, "_DEMO_GAMES", 2)
    with monkeypatch.context() as patch, running() as app:
        patch.setattr(jobs, "Worker", InThisProcess)
        app.press("demo")
        app.page("games", "2 games")
        eventually(lambda: "Playing the demo" not in app.page())
        patch.undo()
        app.press("learn", person="zoner", character="kite")
        app.page("ghosts", "Learning zoner on Kite")
    file = ghost_file("alpha_fighter", "zoner", "kite")
    assert not list(file.parent.glob("*"))

    fought = []
    monkeypatch.setattr(jobs, "Worker", InThisProcess)
    monkeypatch.setattr(sparring, "play", lambda ghost, listener: fought.append(ghost))
    with running() as app:
        ghost = re.search(r"ghost\?id=(\w+)", app.page("ghosts", "It calls"))[1]
        assert len(sparring.load_ghost(file).games) == 2
        app.press("fight", id=ghost)
        assert eventually(lambda: fought) == [str(file)]
        eventually(lambda: "Fighting" not in app.page("ghosts"))
        (home / "data/demo").rename(matches := home / "data/matches")
        for match in matches.iterdir():  # as the game names them
            match.rename(match.with_stem(sparring.read(match).fingerprint[:6]))
        app.press("choose", folder=matches, player="zoner")
        assert "Zed</bdi>" in app.page(app.press("rename", id=ghost, name="Zed"))
        assert "Alpha Fighter · Zed" in app.page("games", "2 games")
    assert '"orders": []' in (home / "data/app.json").read_text()
