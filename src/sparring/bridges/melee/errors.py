"""How a session with Dolphin ends."""

from sparring.support.errors import SparringError


class DolphinError(SparringError):
    """Its message has no name and no path, so a report may quote it."""


class SessionOverError(Exception):
    """Dolphin was closed, or the last game that was asked for has ended."""
