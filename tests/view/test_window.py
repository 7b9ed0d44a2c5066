"""The game in a real window, and videos with none."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import sparring
from helpers import needs

needs.module("panda3d")


@pytest.fixture
def surroundings(screen, tmp_path):
    """As of a new user with no sound card."""
    folders = dict.fromkeys(("SPARRING_HOME", "HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    sources = os.pathsep.join(
        str(Path(file).parents[1]) for file in (sparring.__file__, needs.__file__)
    )
    return (
        os.environ
        | folders
        | {"DISPLAY": screen, "PYTHONPATH": sources, "SDL_AUDIODRIVER": "none"}
        | {"BROWSER": "true"}
    )


def test_keys_lead_from_the_title_to_a_fight_with_your_ghost(surroundings, tmp_path):
    def xdotool(*arguments):
        subprocess.run([needs.program("xdotool"), *arguments], env=surroundings, check=True)

    command = ["timeout", "280", sys.executable, "-m", "helpers.drive_window"]
    with subprocess.Popen(command, env=surroundings, stdout=subprocess.PIPE, text=True) as game:
        try:
            assert game.stdout.readline() == "Title\n"
            xdotool("mousemove", "600", "300", "key", "Down", "Down", "Down", "Return")
            assert game.stdout.readline() == "Select\n"
            xdotool("key", "Return")
            assert game.stdout.readline() == "Bout Player 1 Novice\n"
            xdotool("keydown", "Shift_L", "keydown", "j")
            assert game.stdout.readline() == "Result\n"
            xdotool("keyup", "j", "keyup", "Shift_L", "key", "Return")
            assert game.stdout.readline() == "Bout Player 1 Player 1's ghost\n"
        finally:
            game.terminate()
    recording = sparring.read(sorted((tmp_path / "matches").iterdir())[0])
    assert 16 in recording.fighter(1).inputs["pad"]
    assert sparring.load_ghost(next((tmp_path / "ghosts").glob("*.ghost"))).games


@pytest.mark.parametrize("name", ["pad", "every_screen"])
def test_in_a_window(surroundings, tmp_path, ghost, name):
    needs.program("xdotool")
    sparring.save(ghost, tmp_path / "melee.ghost")
    surroundings["SPARRING_HOME"] = str(tmp_path / "home")
    surroundings |= {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(tmp_path / "heard.raw")}
    command = [sys.executable, "-m", "helpers.in_window", name]
    done = subprocess.run(
        command, env=surroundings, cwd=tmp_path, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a screen")
def test_no_screen_is_a_plain_message():
    without = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    done = subprocess.run(
        [sys.executable, "-m", "sparring", "play"], env=without, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "no screen" in done.stderr


def test_a_gif_and_an_mp4_show_moving_pictures(run, matches, games):
    import av
    from PIL import Image, ImageSequence

    for name in ("a.gif", "a.mp4"):
        run("watch", matches[0], "--video", name, "--start", 3, "--seconds", 0.5, "--volumes")
    with Image.open("a.gif") as gif, av.open("a.mp4") as video:
        pictures = [
            np.array(picture.convert("RGB"), int) for picture in ImageSequence.Iterator(gif)
        ]
        assert (len(pictures), len(list(video.decode(video=0)))) == (10, 15)
    assert pictures[0].std() > 30
    assert np.abs(pictures[0] - pictures[-1]).mean() > 1
    assert "only Alpha Fighter" in run("watch", games[0], "--video", "b.gif", code=2).err


def test_a_motion_survives_a_slow_picture():
    from sparring.view.controls import Controls
    from sparring.view.devices import KEYBOARD, Change, Switch
    from sparring.view.settings import Settings

    controls, held = Controls(Settings()), []
    controls.add(Change(Switch(KEYBOARD, k.lower()), k.isupper()) for k in "SDsJ")
    for ticks_left in (4, 3, 2, 1):
        controls.tick(ticks_left)
        held.append(controls.bits(0))
    assert held == [8, 10, 2, 18]
