"""Finding a profile by name or path, and reporting its mistakes."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from sparring.profiles.compiler import build_profile
from sparring.profiles.errors import ProfileError
from sparring.profiles.learned_words import learned_words
from sparring.profiles.numbered_moves import with_numbered_moves
from sparring.profiles.profile import Profile
from sparring.profiles.report_compiler import build_report_spec
from sparring.profiles.report_spec import ReportSpec
from sparring.profiles.schema.game import FORMAT, ProfileFile
from sparring.profiles.standard import completed
from sparring.profiles.upgrade import upgraded
from sparring.support.errors import FileError, SparringError, first_problem
from sparring.support.files import MEGABYTE, AnyPath, read_bytes
from sparring.support.text import decode, fold

Part = TypeVar("Part")
MAX_PROFILE = MEGABYTE
BUILT_IN = Path(__file__).with_name("built_in")
_DEEPEST_KEY = 8
_MOST_DOTS = 50_000
_WORD = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?)"""
_TOKEN = re.compile(
    r"#.*"
    r'|"""(?s:[^"\\]|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    rf"|{_WORD}((?:[ \t]*+\.[ \t]*+{_WORD})*+)"
)
"""A comment, a string of several lines, or words joined by dots. The group is all but the first."""


def load_profile(game: AnyPath) -> Profile:
    """A built-in profile by its name, or a TOML file by its path."""
    path = _find(game)
    return _built_in(path)[1] if path.parent == BUILT_IN else load_part(path, build_profile)


def load_report_spec(game: AnyPath | None, profile: Profile | None = None) -> ReportSpec:
    """That of `game`, or else of the built-in profile that `profile` is, or else a bare one."""
    if game is None:
        assert profile is not None
        if profile.name not in built_in_names():
            return ReportSpec(profile)
        game = profile.name
    path = _find(game)
    if path.parent == BUILT_IN:
        spec = build_report_spec(*_built_in(path))
        return replace(spec, character_words={**learned_words(path.stem), **spec.character_words})
    return load_part(path, build_report_spec)


def profile_text(game: AnyPath) -> str:
    return decode(read_bytes(_find(game), MAX_PROFILE))


def load_part(game: AnyPath, build: Callable[[ProfileFile], Part]) -> Part:
    return _parse(profile_text(game), _find(game), build)


def parse_profile(content: bytes, file: AnyPath) -> Profile:
    return _parse(decode(content), file, build_profile)


def _find(game: AnyPath) -> Path:
    names = built_in_names()
    if isinstance(game, str) and fold(game) in names:
        return BUILT_IN / f"{fold(game)}.toml"
    if isinstance(game, str) and game.isidentifier() and not Path(game[:100]).exists():
        raise SparringError(f"no game is called {game!r}: give a TOML file or {', '.join(names)}")
    return Path(game)


def built_in_names() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.toml"))


def built_in_base(profile: Profile) -> Path | None:
    """Where the base that ships for a game of this name is, if one does."""
    return next((path for path in BUILT_IN.glob("*.base") if path.stem == profile.name), None)


@cache
def _built_in(path: Path) -> tuple[ProfileFile, Profile]:
    return _parse(path.read_text("utf-8"), path, lambda source: (source, build_profile(source)))


def _check_keys(text: str, file: AnyPath) -> None:
    """The memory that tomllib takes grows with the square of a dotted key's length."""
    total = 0
    for token in _TOKEN.finditer(text):
        dots = len(re.findall(_WORD, token[1])) if token[1] else 0
        total += dots
        if dots >= _DEEPEST_KEY or total > _MOST_DOTS:
            limits = f"a key may have {_DEEPEST_KEY} parts, and a profile {_MOST_DOTS:,} dots"
            line = text.count("\n", 0, token.start()) + 1
            raise FileError(file, "nested too deeply", limits, f"line {line}")


def _parse(text: str, file: AnyPath, build: Callable[[ProfileFile], Part]) -> Part:
    _check_keys(text, file)
    try:
        document = upgraded(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise FileError(file, "not valid TOML", str(error)) from error
    version = document.get("format", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        detail = f"profile format {version}; this Sparring reads up to {FORMAT}: upgrade it"
        raise FileError(file, "made for a newer Sparring", detail)
    try:
        document = with_numbered_moves(document)
        # What [standard] supplies may be missing at first, so only its own inputs are checked.
        if "standard" in document:
            own = {key: table for key, table in document.items() if key != "learning"}
            document = completed(ProfileFile.model_validate(own), document)
        return build(ProfileFile.model_validate(document))
    except ValidationError as error:
        key, problem = first_problem(error)
        raise FileError(file, "bad profile", problem, key) from error
    except ProfileError as error:
        raise FileError(file, "bad profile", error.problem, error.key) from error
