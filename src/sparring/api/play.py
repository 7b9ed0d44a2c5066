"""The window, and videos. Both need the `game` extra."""

from collections.abc import Sequence
from pathlib import Path

from sparring.agents.contender import AgentLike
from sparring.alpha.state import TICKS_A_SECOND
from sparring.api.recordings import read
from sparring.api.scout import scout
from sparring.game.recording import Recording
from sparring.ghost.ghost import Ghost
from sparring.rival.difficulty import Difficulty
from sparring.support.errors import SparringError
from sparring.support.extras import needing
from sparring.support.files import AnyPath
from sparring.support.listener import Listener, Silence
from sparring.support.outputs import check_output, nothing


def write_report(ghost: Ghost, matches: Sequence[Path], page: Path) -> None:
    """Its warnings stand on the page."""
    if matches:
        scout(
            matches,
            ghost.player,
            output=page,
            character=ghost.character,
            workers=1,
            listener=Silence(),
        )
    else:
        scout(ghost, output=page, listener=Silence())


def play(
    *agents: AgentLike,
    seed: int | None = None,
    frozen: bool = False,
    counter: float = 0,
    difficulty: Difficulty | None = None,
    listener: Listener | None = None,
) -> None:
    """Open Alpha Fighter: at its title, against one agent, or with two that may include "you"."""
    if len(agents) > 2:
        raise SparringError(f"a match has two sides, not {len(agents)}")
    with needing("game"):
        from sparring.view import launch
    launch.play(agents, seed, frozen, counter, difficulty, listener or Listener(), write_report)


def watch(
    match: Recording | AnyPath,
    *,
    video: AnyPath | None = None,
    start: float = 0,
    seconds: float | None = None,
    volumes: bool = False,
    force: bool = False,
    listener: Listener | None = None,
) -> None:
    """Show a saved match in the window, or write it to `video`, a .gif or an .mp4."""
    listener = listener or Listener()
    if video is not None:
        check_output(video, nothing, inputs=(match,))
    recording = match if isinstance(match, Recording) else read(match, listener=listener)
    length = len(recording) / TICKS_A_SECOND
    if not 0 <= start < length or not (seconds is None or seconds > 0):
        raise SparringError(
            f"{recording.file} lasts {length:.1f} seconds, and that is no part of it"
        )
    first = int(start * TICKS_A_SECOND)
    count = max(round(min(seconds or length, length) * TICKS_A_SECOND), 1)
    rows = range(len(recording))[first : first + count]
    with needing("game"):
        if video is None:
            from sparring.view import launch

            launch.watch(recording, rows.start, volumes, listener)
        else:
            from sparring.view.video import write_video

            write_video(recording, video, rows, volumes, listener, force)
