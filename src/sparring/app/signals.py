"""What the app's threads tell each other."""

import threading
from collections.abc import Callable, Hashable


class Changes:
    """Open pages fetch themselves again when `count` has grown."""

    def __init__(self) -> None:
        self.count = 0

    def announce(self) -> None:
        self.count += 1


class Gate:
    """Heavy work waits while it is shut, which it is for as long as any game is being played."""

    def __init__(self) -> None:
        self._games: set[Hashable] = set()
        self._followers: set[Callable[[bool], None]] = set()
        self._lock = threading.Lock()

    @property
    def is_open(self) -> bool:
        return not self._games

    def set_playing(self, game: Hashable, is_playing: bool) -> None:
        with self._lock:
            was_open = self.is_open
            self._games.add(game) if is_playing else self._games.discard(game)
            for follower in self._followers if self.is_open != was_open else ():
                follower(self.is_open)

    def follow(self, follower: Callable[[bool], None]) -> None:
        """It hears whether the gate is open: now, and at each change."""
        with self._lock:
            self._followers.add(follower)
            follower(self.is_open)

    def unfollow(self, follower: Callable[[bool], None]) -> None:
        with self._lock:
            self._followers.discard(follower)
