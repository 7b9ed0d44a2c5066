"""Given a log, the check says which field a game hands over wrongly, and how."""

import numpy as np
import pytest

import sparring
from sparring.agents.shared_library import c_frames
from sparring.game.program import MISSING

STATE, CHARACTER, X, FACING, PAIN, LIVES, TEAMMATE_X = range(1, 8)
OPPONENT = 64


@pytest.fixture
def frames(brawler, brawls):
    """Two matches as the fighter on port 3 saw them, begun late and with a menu between."""
    first, second = (c_frames(brawler.profile, sparring.read(path), 3) for path in brawls[1:3])
    return np.concatenate([first[40:], np.zeros((100, 129), np.int32), second])


def test_right_wiring_is_found_in_the_log_and_passes(brawler, brawls, frames, write):
    found = sparring.check_wiring(brawler, brawls, write("a.frames", frames.tobytes()))
    assert (found.compared, found.port, found.differences) == (len(frames) - 100, 3, ())


@pytest.mark.parametrize(
    ("field", "column", "wrong", "cause"),
    [
        ("own.state", STATE, lambda f: f[:, STATE] * 7 + 3, "numbered otherwise"),
        ("own.state", STATE, lambda f: f[:, STATE] + 1, "off by 1"),
        ("own.x", X, lambda f: f[:, X] // 100, "not multiplied"),
        ("opponent.facing", OPPONENT + FACING, lambda f: -f[:, OPPONENT + FACING], "sign"),
        ("opponent.pain", OPPONENT + PAIN, lambda f: f[:, PAIN], "holds own.pain"),
        ("own.pain", PAIN, lambda f: 0, "never changes"),
        ("own.teammate_x", TEAMMATE_X, lambda f: 0, "the log lacks it"),
        (
            "opponent.x",
            OPPONENT + X,
            lambda f: np.r_[f[0, OPPONENT + X], f[:-1, OPPONENT + X]],
            "late",
        ),
        ("stage", 0, lambda f: MISSING, "never changes"),
    ],
)
def test_it_names_the_one_wrong_field(brawler, brawls, write, field, column, wrong, cause):
    assert brawler.profile.resolution == 100
    frames = c_frames(brawler.profile, sparring.read(brawls[0]), 1)
    frames[:, column] = wrong(frames)
    (found,) = sparring.check_wiring(
        brawler, brawls[0], write("a.frames", frames.tobytes())
    ).differences
    assert found.field == field
    assert cause in found.cause


def test_frames_of_other_play_and_other_files_are_refused(brawler, brawls, frames, write):
    shuffled = np.random.default_rng(0).permutation(frames)
    for content, cause in (
        (shuffled.tobytes(), "no match in the log"),
        (frames.tobytes()[:-1], "whole frames"),
        (b"", "whole frames"),
    ):
        with pytest.raises(sparring.FileError, match=cause):
            sparring.check_wiring(brawler, brawls[1], write("a.frames", content))


def test_the_command_fails_if_a_field_differs(brawler, brawls, frames, write, run):
    sparring.save(brawler, "a.ghost")
    command = "wiring", "a.ghost", brawls[2], write("a.frames", frames.tobytes())
    assert "Every field agrees" in run(*command).out
    frames[:, FACING] *= -1
    write("a.frames", frames.tobytes())
    assert "own.facing" in run(*command, code=1).out
