"""The way in: a recording and a port to decisions."""

from sparring.core.decisions import Decisions
from sparring.core.profile import Profile
from sparring.core.recording import Recording
from sparring.situations.features import feature_tables, situations_at
from sparring.situations.scanner import find_decisions, move_tables
from sparring.situations.view import fighter_view


class Observer:
    """Watches recordings of one game. Threads may share it."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._moves = move_tables(profile)
        self._features = feature_tables(profile)

    def decisions(self, recording: Recording, port: int) -> Decisions:
        view = fighter_view(self.profile, recording, port)
        rows, moves = find_decisions(self._moves, view[1], view[2])
        # What is under way in the first row has no frame before it, and so no situation.
        kept = (rows > 0) & (recording.frames[rows] >= self.profile.first_frame)
        rows, moves = rows[kept], moves[kept]
        situations = situations_at(self._features, self._moves, view, rows - 1)
        return Decisions(recording.frames[rows], situations, moves)
