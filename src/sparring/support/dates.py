"""When a game was played, by the user's own clock."""

from datetime import datetime, timedelta

LONGEST_BREAK = timedelta(hours=2)
"""Within one session."""


def local_time(stamp: str | None) -> datetime | None:
    """A time with no zone, as a console writes it, is taken to be local already."""
    try:
        moment = datetime.fromisoformat(stamp or "")
        return moment.astimezone().replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError, OSError):
        return None


def local_day(stamp: str | None) -> str | None:
    moment = local_time(stamp)
    return moment.date().isoformat() if moment else None
