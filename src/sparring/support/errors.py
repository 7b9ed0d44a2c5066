"""Errors that a user can act on. Any other exception that escapes is a bug."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

_LONGEST_KEY = 100


class SparringError(Exception):
    """The request cannot be met. The message is complete without a traceback."""


class FileError(SparringError):
    """A file cannot be used.

    `cause` holds nothing specific to the file, so that a folder's failures can be counted by it.
    """

    def __init__(
        self, file: str | PathLike[str], cause: str, detail: str = "", place: str = ""
    ) -> None:
        super().__init__(str(file), cause, detail, place)
        self.file, self.cause, self.detail, self.place = str(file), cause, detail, place

    def __str__(self) -> str:
        where = f"{self.file}, {self.place}" if self.place else self.file
        return f"{where}: {self.cause}" + (f" ({self.detail})" if self.detail else "")


class SparringWarning(UserWarning):
    """The work went on, but the result may not be what the caller expects."""


def first_problem(error: "ValidationError") -> tuple[str, str]:
    """The dotted key and the description of the first thing that pydantic rejected."""
    problems = error.errors(include_url=False, include_input=False)
    # A misspelt key is also a missing one, and the misspelling is the more useful to hear of.
    problem = next((p for p in problems if p["type"] == "extra_forbidden"), problems[0])
    place = ".".join(str(part)[:_LONGEST_KEY] for part in problem["loc"] if part != "[key]")
    if problem["type"] == "extra_forbidden":
        return place, "unknown key"
    message = problem["msg"].removeprefix("Value error, ")
    return place, message[:1].lower() + message[1:]
