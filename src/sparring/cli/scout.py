"""Commands that say what a player's play is like."""

import csv
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import sparring
from sparring.cli.options import (
    Anonymous,
    Base,
    Character,
    Force,
    Game,
    Json,
    OwnPaths,
    Paths,
    Player,
    Workers,
)
from sparring.cli.output import say, show, show_json, show_table
from sparring.cli.progress import Console
from sparring.support.text import counted, csv_text, printable

if TYPE_CHECKING:
    from sparring import Likeness

_COMPARED_WITH = {"otherwise": "otherwise", "anyone": "all characters", "opponents": "opponents"}
_TRENDS = {"better": "Better", "worse": "Worse", "unclear": "Too close to call"}


def scout(
    paths: OwnPaths = None,
    player: Player = None,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="The page to write.")
    ] = None,
    character: Character = None,
    since: Annotated[
        str | None,
        Option(
            metavar="DATE", help="Leave out earlier games. It may be `today`, or `2 weeks ago`."
        ),
    ] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="Leave out later games.")] = None,
    last: Annotated[int | None, Option(metavar="N", min=1, help="Only the latest N games.")] = None,
    session: Annotated[
        bool, Option("--session", help="Only the games since the last break of two hours.")
    ] = False,
    opponent: Annotated[
        list[str] | None,
        Option(metavar="WHO", help="Only against this person. Repeat it for more."),
    ] = None,
    matchup: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only against this character. Repeat it for more."),
    ] = None,
    stage: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only on this stage. Repeat it for more.")
    ] = None,
    against: Annotated[
        str | None,
        Option(
            metavar="WHO|PATH|DATE",
            help="Compare with another player, other games, or play before a date.",
        ),
    ] = None,
    clips: Annotated[
        str | None, Option(metavar="X.json", help="Write a playback queue for Slippi's Dolphin.")
    ] = None,
    anonymous: Anonymous = False,
    base: Base = None,
    game: Game = None,
    workers: Workers = None,
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Write a page of what a player should fix and what to punish, from recordings or a ghost."""
    with Console() as console:
        facts = sparring.scout(
            paths or None, player, output=output, character=character, game=game, base=base,
            since=since, until=until, matchup=matchup, stage=stage, opponent=opponent, last=last,
            session=session, against=against, anonymous=anonymous, clips=clips, workers=workers,
            force=force, listener=console,
        )  # fmt: skip
    if as_json:
        show_json(facts)
        return
    habits, plan, results = facts["habits"], facts["plan"] or {}, facts["results"]
    record = f", won {results['wins']} and lost {results['losses']}" if results else ""
    games = counted(facts["games"], "game")
    show(
        f"{facts['player']}: {counted(len(habits + facts['teamwork']), 'habit')} in {games}{record}"
    )
    for title, cards in (
        ("Leaks to fix", plan.get("leaks")),
        ("Early signs of leaks, from too few games to be sure", plan.get("early_leaks")),
        ("Reads to punish", plan.get("reads")),
        ("Early signs of reads, from too few games to be sure", plan.get("early_reads")),
    ):
        if cards:
            show(f"{title}:", *(line for card in cards for line in _card_lines(card)))
    if others := [habit for habit in habits if not habit.get("planned")]:
        show("Other habits:" if plan else "Habits:")
        show_table(map(_habit_row, others), "<><<")
    if facts["teamwork"]:
        show("With a partner:")
        show_table(map(_team_row, facts["teamwork"]), "<><")
    if facts["against"]:
        _show_against(facts["against"])
    written = " and ".join(filter(None, (output, clips)))
    show(
        *[f"Wrote {written}"] * bool(written),
        *["Add -o report.html for the whole report."] * (not output),
    )


def _show_against(against: dict[str, Any]) -> None:
    for trend, title in _TRENDS.items():
        if against.get(trend):
            show(f"{title} since {against['since']}:")
            show_table(map(_change_row, against[trend]), "<><>")
    if likeness := against["likeness"]:
        show(f"Likeness to {against['player']}: {likeness['score']:.0f} of 100")


def _card_lines(card: dict[str, Any]) -> tuple[str, str]:
    is_own = card["typical"] is not None and card["kind"] != "never"
    usual = f" ({_COMPARED_WITH.get(card['compared_with'], 'typical')} {card['typical'] or 0:.0%})"
    return f"  {card['sentence']}{usual * is_own}", f"    {card['advice']}."


def _change_row(change: dict[str, Any]) -> tuple[str, str, str, str]:
    style = ".0%" if change["is_share"] else ".1f"
    points = change["before"], change["after"]
    before, after = (format(point["value"], style) if point else "none" for point in points)
    return f"  {change['name']}", before, "to", after


def _team_row(habit: dict[str, Any]) -> tuple[str, str, str]:
    otherwise = f"{habit['otherwise']:.0%} {habit['against']}"
    return f"  {habit['habit']}", f"{habit['uses']} of {habit['chances']}", otherwise


def _habit_row(habit: dict[str, Any]) -> tuple[str, str, str, str]:
    usual = _COMPARED_WITH.get(habit["compared_with"], "typical")
    punished = habit.get("punished")
    return (
        f"  {habit['situation'] or 'in general'}: {habit['move']}",
        f"{habit['rate']:.0%}",
        "" if habit["typical"] is None else f"{usual} {habit['typical']:.0%}",
        f"punished {punished['count']} of {habit['count']}" if punished else "",
    )


def likeness(
    first: Annotated[
        str, Argument(metavar="A", help="Recordings: a file, a folder or an archive.")
    ],
    second: Annotated[str, Argument(metavar="B", help="The recordings to compare them with.")],
    player: Player = None,
    against: Annotated[
        list[str] | None, Option(metavar="WHO", help="The player in B, if it is someone else.")
    ] = None,
    character: Character = None,
    game: Game = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Score how alike two sets of play are: 100 for one player, and 0 for strangers."""
    with Console() as console:
        result = sparring.likeness(
            first,
            second,
            player,
            against=against,
            character=character,
            game=game,
            workers=workers,
            listener=console,
        )
    if as_json:
        show_json(asdict(result))
        return
    show(
        f"Likeness {score_of(result)}",
        f"100 is as alike as a player is to themselves, and 0 is {result.stranger}.",
    )
    show_table(((f"  {aspect}", f"{score:.0f}") for aspect, score in result.aspects.items()), "<>")
    show("B has:" if result.differences else "No single difference is beyond chance.")
    for difference in result.differences:
        show(f"  {difference}")


def score_of(result: "Likeness") -> str:
    return f"{result.score:.0f} (likely {result.low:.0f} to {result.high:.0f})"


def identify(
    paths: Paths,
    among: Annotated[list[str], Option(metavar="X.ghost", help="A candidate. Repeat it for each.")],
    player: Player = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Say whose play each recording is, as CSV with the likeliest ghost first."""
    with Console() as console:
        found = sparring.identify(paths, player, among=among, workers=workers, listener=console)
    if as_json:
        show_json([asdict(each) for each in found])
        return
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(("file", "ghost", "bits"))
    for each in found:
        table.writerows(
            (csv_text(each.file), csv_text(name), f"{bits:.4f}") for name, bits in each.bits.items()
        )
        say(printable(f"{each.file}: {each.owner or 'none of these'}"))
