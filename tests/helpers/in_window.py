"""What needs a window of its own process. `python -m helpers.in_window NAME` runs one."""

import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

import sparring
from helpers.agents import Loop
from helpers.home import Riser, played_in
from helpers.running_app import eventually
from sparring.agents.contender import Contender
from sparring.api.play import write_report
from sparring.view import app as application
from sparring.view import upkeep
from sparring.view.devices import KEYBOARD, Change, Switch
from sparring.view.scenes.ladder import RUNGS
from sparring.view.scenes.menu import Menu
from sparring.view.scenes.result import start_bout
from sparring.view.scenes.sides import Card, Human
from sparring.view.scenes.study import Study
from sparring.view.scenes.title import Title
from sparring.view.settings import Settings, load_settings


def xdotool(app, *arguments):
    """Real key events, which have all reached the game when this returns."""
    subprocess.run(["xdotool", *arguments, "key", "F9"], check=True)
    arrived, deadline = [], time.monotonic() + 60
    while Change(Switch(KEYBOARD, "f9"), False) not in arrived:
        assert time.monotonic() < deadline, "the keys never came"
        app.display.render()
        arrived += app.keyboard.changes()
    app.controls.add(change for change in arrived if change.switch.name != "f9")


def press(app, *keys):
    xdotool(app, "key", *keys)
    app.advance(2 * len(keys))


def type_in(app, text):
    names = {".": "period", "/": "slash", "±": "plusminus", "\b": "BackSpace", " ": "space"}
    press(app, *(names.get(letter, letter) for letter in text), "Return")


def choose(app, *labels):
    for label in labels:
        menu = app.scenes[-1]
        rows = [item.label for item in menu.shown].index(label) - menu.cursor
        press(app, *["Down" if rows > 0 else "Up"] * abs(rows), "Return")


def until_scene_ends(app, ticks=300):
    """Posing the fighters is most of a tick's cost, so only some of the ticks do."""
    scene = app.scenes[-1]
    app.advance(100)
    with patch.object(app.arena, "show", lambda *_: None):
        while app.scenes[-1] is scene:
            app.advance(ticks)


def until_idle(app):
    while not (app.jobs.are_done and app.slow_jobs.are_done):
        time.sleep(0.1)
        app.advance(1)


def pad(app):
    from sparring.view.sdl import pygame

    sdl = ctypes.CDLL(str(next(Path(pygame.__file__).parents[1].glob("pygame_ce.libs/libSDL2-2*"))))
    sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
    index = sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
    stick = ctypes.c_void_p(sdl.SDL_JoystickOpen(index))
    start_bout(app, Card((Human(0, "kite"), Contender(Loop(), "Dummy")), training=True))
    match = app.scenes[-1].match
    app.advance(100)
    start = match.frame.own["x"]
    sdl.SDL_JoystickSetVirtualAxis(stick, 0, ctypes.c_int16(30_000))
    app.advance(20)
    assert match.frame.own["x"] > start + 400
    sdl.SDL_JoystickSetVirtualButton(stick, 2, 1)
    app.advance(3)
    assert match.frame.own["state"] == 17, "forward and weak"
    sdl.SDL_JoystickDetachVirtual(index)
    app.advance(60)
    assert (app.pads.count, match.frame.own["state"]) == (0, 0)
    heard = os.environ["SDL_DISKAUDIOFILE"]
    eventually(lambda: np.abs(np.fromfile(heard, np.int16)).max(initial=0) > 2000)
    app.go()
    assert not app.home.files("ghosts", ".ghost"), "training teaches nothing"


def menus(app):
    """Keys, names, a match in the dojo, and sending its ghost to a friend."""
    app.go(Title)
    choose(app, "Options", "Player 1's keys", "Weak")
    press(app, "k")
    choose(app, "Throw")
    press(app, "comma", "Escape", "Escape")
    first, second = (seat.keys for seat in load_settings(app.home.settings_file).people)
    assert (first["weak"], first["strong"]) == ("k", "j")
    assert (first["throw"], second["weak"]) == ("l", ","), "the other player keeps their key"

    choose(app, "Dojo")
    press(app, "Escape")
    choose(app, "Go on")
    until_scene_ends(app, ticks=40)
    result = app.scenes[-1]
    press(app, *"kjkk")
    assert app.scenes[-1] is result, "mashing does not leave the result"
    until_idle(app)
    assert "of 14 situations" in result.notes[0].heading
    choose(app, "Done", "Ghosts", "Player 1's ghost", "Save it for a friend")
    type_in(app, "../Zo±x\b")
    choose(app, "Save it here", "Save it with no name", "Save it here")
    (own,) = app.home.files("ghosts", ".ghost")
    assert sparring.load_ghost(own).player == (app.settings.people[0].name,) == ("../Zo±",)
    assert sparring.load_ghost("kite.ghost").player == ()

    choose(app, "Back", "Open a friend's ghost", "melee.ghost")
    assert type(app.scenes[-1]).__name__ == "Browser", "another game's ghost is refused"
    choose(app, "zo-kite.ghost", "Fight it")
    assert [look.name for look in app.scenes[-1].looks] == ["../Zo±", "Friend: ../Zo±'s ghost"]
    app.go(Title)
    choose(app, "Ghosts", "../Zo±'s ghost", "Reset it", "Yes, start again")
    assert not own.exists()

    app.go(Title)
    choose(app, "Fight", "Your name")
    type_in(app, "Sam")
    assert load_settings(app.home.settings_file).people[0].name == "Sam"


def past_matches(app):
    """Taking over the other side of one, and taking it out of a ghost and back."""
    app.go(Title)
    choose(app, "Matches", "Player 1 v Novice", "Watch it")
    replay = app.scenes[-1]
    press(app, "space", "Up", "Right", "Tab", "Escape")
    choose(app, "Take over Novice")
    bout = app.scenes[-1]
    assert [look.name for look in bout.looks] == ["Player 1's ghost", "Player 1"]
    app.advance(replay.row - bout.match.frame.number)
    assert bout.match.frame.own["x"] == replay._frame.own["x"]
    hold(app, "w", 10)
    assert bout.match.recording().fighter(2).inputs["pad"][-1] == 4, "the keys are port 2's"
    press(app, "Escape")
    choose(app, "Try it again")
    assert app.scenes[-1].match.frame.number < replay.row
    press(app, "Escape")
    choose(app, "Leave the match")
    press(app, "Escape")
    choose(app, "Leave", "Take it out of Player 1's ghost", "Yes, take it out")
    assert len(app.home.ghost("Player 1", "kite").games) == 2
    choose(app, "Teach it to Player 1's ghost")
    assert len(app.home.ghost("Player 1", "kite").games) == 3
    assert len(app.home.files("matches", ".match")) == 3, "a takeover is not kept"


def hold(app, keys, ticks):
    for way, wait in (("keydown", ticks), ("keyup", 0)):
        xdotool(app, way, "--delay", "0", *keys) if keys else None
        app.advance(wait) if wait else None


def tutorial(app):
    """By doing what each task says, and within a minute."""
    app.go(Title)
    press(app, "Return")
    scene, ticks = app.scenes[-1], 0
    told = [
        [("d", 30)],
        [("d", 20), ("", 2), ("j", 20)],
        [("d", 20), ("sk", 50)],
        [("a", 40)],
        [("sa", 40)],
        [("d", 40), ("l", 50)],
        [("w", 15), ("k", 40)],
        [("s", 4), ("dj", 4), ("", 50)],
        [("d", 3), ("s", 4), ("sdk", 4), ("", 50)],
    ]
    while app.scenes[-1] is scene:
        for keys, length in told[scene.done]:
            for _ in range(len(app.scenes) - 1):
                hold(app, keys, length)
            ticks += length
        assert ticks < 3600, f"stuck on task {scene.done}"
    assert app.scenes[-1].shown[app.scenes[-1].cursor].label == "Dojo"


def tour(app):
    """A ghost's page, a drill, training and the ladder's last rung, each from the title."""
    played_in(app.home, "Player 1", Riser())
    past_matches(app)
    app.go(Title)
    choose(app, "Ghosts", "Player 1's ghost", "Open the full report")
    until_idle(app)
    page = app.scenes[-1]
    assert "anti-air" in next(m.words for m in page.sections[0].meters if m.label == "Waking up")
    choose(app, "Show")
    assert "waking" in " ".join(page.sections[0].paragraphs)
    choose(app, "Show")
    assert "Player 1" in app.home.files("reports", ".html")[0].read_text(encoding="utf-8")
    press(app, "Escape", "Escape")
    choose(app, "Drills", "Player 1's ghost")
    until_idle(app)
    choose(app, next(item.label for item in app.scenes[-1].shown if "waking" in item.label))
    run = app.scenes[-1]
    until_scene_ends(app)
    assert app.scenes[-1].title == f"{sum(run.results)} of {len(run.results)}"

    app.go(Title)
    choose(app, "Training")
    while app.scenes[-1].shown[3].value != "Player 1's ghost":
        choose(app, "Opponent")
    choose(app, "Start")
    bout = app.scenes[-1]
    while not bout.training_hud.meter.last and bout.match.frame.number < 6000:
        app.advance(100)
    assert app.arena.shows_volumes
    assert bout.training_hud.meter.last.attacker == 2, "the ghost has attacked"

    # Last, as a match with no presses hides the habit that the drill needs.
    with app.home.changing_progress() as progress:
        progress.beaten["player 1"] = list(RUNGS[:-1])
    app.go(Title)
    choose(app, "Ladder", "8  The rival")
    app.advance(300)
    press(app, "Tab")
    app.advance(20)
    press(app, "Tab")
    until_scene_ends(app)
    until_idle(app)
    _, ghosts_note, rivals_note = app.scenes[-1].notes
    assert "picked up" in ghosts_note.heading
    assert "No pattern" in rivals_note.paragraphs[0], "nobody pressed anything"
    assert "rival" not in app.home.progress().beaten["player 1"]


def study(app):
    app.open(scene := Study(app, "Ann", 1, "classic"))
    choose(app, "Fight a match")
    until_scene_ends(app)
    for part in (1, 2):
        choose(app, f"Play along, {part} of 2")
        until_scene_ends(app)
        press(app, *["Right"] * part, "Return")
    ghosts_score = {"first": 55, "second": 60}[scene.note.heading.split()[-2]]
    row = scene.row
    assert row.ghost == "classic"
    assert (row.player_player_a, row.score, row.scripted) == (100, ghosts_score, False)


def kinds_of(scene):
    return {kind for child in scene.__subclasses__() for kind in (child, *kinds_of(child))}


def every_screen(app):
    """Each part starts as a new user would. A screen that none of them draws fails the test."""
    drawn, finish = set(), app.canvas.finish
    app.canvas.finish = lambda: (drawn.update(map(type, app.scenes[-1:])), finish())
    upkeep.fitted = lambda ghost, _: ghost  # it is slow, and test_game.py has it
    subprocess.run(["xdotool", "mousemove", "640", "360"], check=True)
    for part in (tutorial, menus, tour, study):
        part(app)
        app.go()
        until_idle(app)
        app.home.folder.rename(part.__name__) if app.home.folder.exists() else None
        app.settings.people = Settings().people
    assert not kinds_of(application.Scene) - drawn - {Menu}


if __name__ == "__main__":
    with application.App(sparring.Listener()) as window:
        # Software rendering is slow, and the test of `sparring play` has it.
        window.display.output.set_active(False)
        window.write_report = write_report
        globals()[sys.argv[1]](window)
