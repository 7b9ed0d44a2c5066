"""How long work speaks to its caller."""

import warnings

from sparring.support.errors import SparringWarning


class Listener:
    """Override what you want to hear. Every call comes on the thread that started the work."""

    def progress(self, task: str, done: int, total: int) -> None:
        """Some of a task is done. The last call for a task has `done == total`."""

    def note(self, message: str) -> None:
        """Something was chosen for the caller, or left out as expected."""

    def warn(self, message: str) -> None:
        """The result may not be what the caller expects."""
        warnings.warn(message, SparringWarning, stacklevel=2)


class Silence(Listener):
    """For work whose caller tells the user of its problems in another way."""

    def warn(self, message: str) -> None:
        pass
