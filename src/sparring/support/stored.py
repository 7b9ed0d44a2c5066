"""Settings and the like, kept as versioned JSON."""

import os
from pathlib import Path
from typing import ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from sparring.support.errors import FileError, first_problem
from sparring.support.files import MEGABYTE, read_bytes, replacing
from sparring.support.text import decode


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Stored(Strict):
    """A whole JSON file."""

    limit: ClassVar[int] = MEGABYTE
    format: int = Field(default=1, ge=1, le=1)

    @model_validator(mode="before")
    @classmethod
    def _is_not_newer(cls, data: object) -> object:
        version = data.get("format") if isinstance(data, dict) else None
        if isinstance(version, int) and version > 1:
            raise ValueError("it was made by a newer Sparring")
        return data


Content = TypeVar("Content", bound=Stored)


def load_json(kind: type[Content], path: Path, fault: str) -> Content:
    """With no file, the defaults."""
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises in a locked folder
        return kind()
    try:
        return kind.model_validate_json(decode(read_bytes(path, kind.limit)))
    except ValidationError as error:
        place, problem = first_problem(error)
        raise FileError(path, fault, problem, place) from error


def save_json(content: Stored, path: Path) -> None:
    with replacing(path) as file:
        file.write(content.model_dump_json(indent=2).encode() + b"\n")
