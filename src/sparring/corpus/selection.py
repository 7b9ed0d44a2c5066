"""Whose play, in which games, a call is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeGuard

from sparring.corpus.corpus import Corpus, Entrant, Entry
from sparring.profiles.loader import load_profile
from sparring.profiles.profile import Profile
from sparring.support.errors import SparringError
from sparring.support.text import counted, fold, fold_words, printable, some_of, suggestion

Who: TypeAlias = str | Iterable[str] | None
_PORT = re.compile(r"p[1-8]")
_NEARLY_EVERY = 0.8
_CHOICES_SHOWN = 12
ALONE = "with only one fighter (ask for them by port)"
RUN_BY_CPU = "where the CPU runs the fighter (ask for them by port)"


@dataclass(frozen=True)
class Pick:
    entrant: Entrant
    name: str
    """What finds this fighter again, spelt as the recording spells it."""


Picks: TypeAlias = dict[Entry, Pick]


def as_names(who: Who) -> list[str]:
    return [] if who is None else [who] if isinstance(who, str) else list(who)


def of_one_game(
    corpus: Corpus, entries: Sequence[Entry], profile: Profile | None
) -> tuple[Profile, list[Entry]]:
    """The given profile or the one that the recordings name, and the entries that fit it."""
    fitting: set[str | None] = {None}
    if profile is None:
        games = Counter(entry.game for entry in entries if entry.game)
        if not games:
            raise SparringError(
                f"{entries[0].source.name} does not say which game it is of: "
                "give the game's profile with --game"
            )
        profile, fitting = load_profile(games.most_common(1)[0][0]), set()
    fitting.add(profile.name)
    for entry in entries:
        if entry.game not in fitting:
            corpus.skip(f"of the game {entry.game}" if entry.game else "of an unknown game")
    kept = [entry for entry in entries if entry.game in fitting]
    if not kept:
        raise corpus.nothing_left(f"no recording is of the game {profile.name}")
    _warn_of_missing_fields(corpus, kept, profile)
    return profile, kept


def _warn_of_missing_fields(corpus: Corpus, entries: Sequence[Entry], profile: Profile) -> None:
    """A log that does not name its game may be of another, and would be learned as noise."""
    declared = {name for name, _ in profile.fields[2:]} - profile.optional_fields
    declared.discard("fighting")  # an emulator's own; without it, a log is all fighting
    lacking = [entry for entry in entries if not entry.game and declared - entry.columns]
    if lacking:
        missing = ", ".join(sorted(declared - lacking[0].columns))
        others = f" (and {counted(len(lacking) - 1, 'other file')})" if lacking[1:] else ""
        corpus.listener.warn(
            f"{lacking[0].source.name}{others} lacks fields of the game {profile.name}: {missing}"
        )


def pick_player(
    corpus: Corpus,
    entries: Sequence[Entry],
    player: Who,
    owner: Sequence[str] = (),
    *,
    profile: Profile | None = None,
    character: str | None = None,
) -> Picks:
    """One fighter in each entry that has the player: by default `owner`, or else the regular.

    In games that name nobody, the regular is whoever alone plays `character`.
    """
    asked = as_names(player)
    key = character_key(profile, character) if profile and character else None
    names = asked or owner or [_regular(corpus, entries, key)]
    wanted = {fold(name) for name in names}
    picks = {}
    for entry in entries:
        pick = _pick(entry, wanted, key)
        # The port that a ghost's owner once had says nothing of a named person who has it now.
        if not asked and isinstance(pick, Pick) and not _is_owner(pick, wanted):
            pick = "without the player"
        if isinstance(pick, Pick):
            picks[entry] = pick
        else:
            corpus.skip(pick)
    if not picks:
        people = {entrant.person or "" for entry in entries for entrant in entry.entrants}
        hint = "" if wanted & {*map(fold, people)} else suggestion(names[0], people)
        problem = f"found no game of {' or '.join(names)}"
        raise corpus.nothing_left(problem, f"{hint or '.'} {_choices(entries)}")
    picks = _of_one_person(corpus, picks, wanted)
    for name in asked:
        if not any(fold(name) in spellings(pick.entrant) for pick in picks.values()):
            corpus.listener.note(f"no game was found under the name {name}")
    return picks


def _of_one_person(corpus: Corpus, picks: Picks, wanted: set[str]) -> Picks:
    """Anyone can take a name, but a connect code is one person's."""
    holders = defaultdict[str, Counter[str]](Counter)
    for pick in picks.values():
        if pick.entrant.code and f"p{pick.entrant.port}" not in wanted:
            holders[pick.name][pick.entrant.code] += 1
    strangers = set()
    for name, codes in holders.items():
        if len(codes) > 1:
            known = [code for code in codes if fold(code) in wanted] or [codes.most_common(1)[0][0]]
            others = [code for code in codes if code not in known]
            strangers |= {(name, code) for code in others}
            corpus.listener.warn(
                f"{len(codes)} connect codes share the name {name}: using {some_of(known)}, "
                f"and not {some_of(others)}. Choose with --player CODE, and repeat it if they "
                "are one person"
            )
    kept = {e: p for e, p in picks.items() if (p.name, p.entrant.code) not in strangers}
    for _ in picks.keys() - kept.keys():
        corpus.skip("of someone else with the same name")
    return kept


def pick_character(
    corpus: Corpus, picks: Picks, profile: Profile, asked: str | None, usual: str | None = None
) -> tuple[str | None, Picks]:
    """The picks on one character: the one asked for, or else `usual`, or else the most played."""
    played = {entry: profile.character_of(pick.entrant) for entry, pick in picks.items()}
    frames: Counter[str | None] = Counter()
    for entry, name in played.items():
        frames[name] += entry.frames
    ranked = sorted(frames, key=lambda name: (-frames[name], name or ""))
    character = ranked[0]
    if asked is not None:
        matches = [n for n in ranked if n and fold_words(n) == character_key(profile, asked)]
        if not matches:
            only = ", ".join(name or "a character with no name" for name in ranked)
            raise SparringError(f"{player_of(picks)} never plays {asked} here, only {only}")
        character = matches[0]
    elif usual and usual in frames:
        character = usual
    elif character:
        others = f", the most played of {len(ranked)}; --character picks another"
        corpus.listener.note(f"character: {character}" + (others if ranked[1:] else ""))
    kept = {entry: pick for entry, pick in picks.items() if played[entry] == character}
    for _ in picks.keys() - kept.keys():
        corpus.skip("on another character")
    return character, kept


def character_key(profile: Profile, name: str) -> str:
    """One spelling for all the ways to type a character's name."""
    for character in profile.characters:
        if fold_words(name) in map(fold_words, character.aliases):
            return fold_words(character.name)
    return fold_words(name)


def ports_of(picks: Picks) -> dict[Entry, int]:
    return {entry: pick.entrant.port for entry, pick in picks.items()}


def player_of(picks: Picks) -> str:
    return some_of(sorted({pick.name for pick in picks.values()}))


def spellings(entrant: Entrant) -> set[str]:
    return {fold(name) for name in (*_names(entrant), f"p{entrant.port}") if name}


def _names(entrant: Entrant) -> tuple[str | None, ...]:
    """The surest first."""
    return entrant.code, entrant.name, entrant.tag, _unnamed(entrant)


def _unnamed(entrant: Entrant) -> str | None:
    """What finds a fighter with no name, whichever port they are on."""
    return f"unnamed {entrant.character}" if entrant.character and not entrant.person else None


def _is_owner(pick: Pick, wanted: set[str]) -> bool:
    return fold(pick.name) in wanted and not pick.entrant.cpu


def _pick(entry: Entry, wanted: set[str], character: str | None = None) -> Pick | str:
    """The fighter, or why there is none. A surer kind of name is tried before a weaker one."""
    named: list[Pick] = []
    for kind in zip(*map(_names, entry.entrants), strict=True):
        named = named or [
            Pick(entrant, name)
            for entrant, name in zip(entry.entrants, kind, strict=True)
            if _is_name(name) and fold(name) in wanted
        ]
    people = [pick for pick in named if not pick.entrant.cpu]
    # In a tag match one person plays several characters.
    people = [p for p in people if fold_words(p.entrant.character or "") == character] or people
    if len(people) == 1 and len(entry.entrants) > 1:
        return people[0]
    by_port = [entrant for entrant in entry.entrants if f"p{entrant.port}" in wanted]
    if len(by_port) == 1:
        return Pick(by_port[0], _name_for_port(entry, by_port[0]))
    if len(people) > 1 or by_port:
        return "where more than one fighter fits the name (ask for one by port)"
    if not any(entrant.person for entrant in entry.entrants) and any(map(_is_name, wanted)):
        return "with no names in it (ask for the player by port)"
    return ALONE if people else RUN_BY_CPU if named else "without the player"


def _name_for_port(entry: Entry, entrant: Entrant) -> str:
    """A person's name if it would find them, as they may be on another port next time."""
    found = _pick(entry, {fold(entrant.person)}) if _is_name(entrant.person) else None
    is_them = isinstance(found, Pick) and found.entrant is entrant
    return entrant.person if entrant.person and is_them else f"p{entrant.port}"


def _is_name(person: str | None) -> TypeGuard[str]:
    return person is not None and not _PORT.fullmatch(fold(person))


def _games_by_person(entries: Iterable[Entry]) -> Counter[str]:
    games: Counter[str] = Counter()
    for entry in entries:
        people = {entrant.person for entrant in entry.entrants if not entrant.cpu}
        games.update(sorted(filter(_is_name, people)))
    return games


def _regular(corpus: Corpus, entries: Sequence[Entry], character: str | None) -> str:
    matches = [entry for entry in entries if len(entry.entrants) > 1]
    if not matches:
        raise SparringError(f"no game has more than one fighter. {_choices(entries)}")
    # Offline games name nobody but a ghost. A few of them, or any against a ghost, are left out.
    named = [match for match in matches if _games_by_person([match])]
    nameless = sum(not any(entrant.person for entrant in match.entrants) for match in matches)
    matches = named if len(named) > nameless else matches
    games = _games_by_person(matches)
    regulars = [name for name, count in games.items() if count >= _NEARLY_EVERY * len(matches)]
    playing = (e for m in matches for e in m.entrants if fold_words(e.character or "") == character)
    if not regulars and (unnamed := next(filter(None, map(_unnamed, playing)), None)):
        corpus.listener.note(f"player: the {unnamed} in each game; --player picks another")
        return unnamed
    if len(regulars) != 1:
        problem = "more than one person is" if regulars else "no named person is"
        raise SparringError(f"{problem} in nearly every game. {_choices(entries)}")
    share = f"{games[regulars[0]]:,} of {counted(len(matches), 'game')}"
    corpus.listener.note(f"player: {regulars[0]}, who is in {share}; --player picks another")
    return regulars[0]


def _choices(entries: Sequence[Entry]) -> str:
    games = _games_by_person(entries)
    ports = Counter(
        f"p{entrant.port}" + " as the CPU" * entrant.cpu
        for entry in entries
        for entrant in entry.entrants
    )
    shown = [*games.most_common(_CHOICES_SHOWN), *sorted(ports.items())]
    lines = [f"  {printable(name)} ({counted(count, 'game')})" for name, count in shown]
    if len(games) > _CHOICES_SHOWN:
        more = f"  and {len(games) - _CHOICES_SHOWN:,} more, whom `sparring players` lists"
        lines.insert(_CHOICES_SHOWN, more)
    return "\n".join(["Choose with --player:", *lines])
