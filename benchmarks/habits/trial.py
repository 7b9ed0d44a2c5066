"""One player's trial: record them, learn a ghost, and play both against opponents new to it."""

import ast
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks.habits.habit import Habit
from benchmarks.habits.player import Player, Style
from benchmarks.habits.styles import STYLES
from benchmarks.habits.tally import Tally
from sparring.agents.contender import AgentLike, Contender, make_contender, new_ghost
from sparring.agents.series import new_match
from sparring.alpha.game import AlphaFighter
from sparring.alpha.personas import styles as personas
from sparring.formats.match_file import save_match
from sparring.game.recording import Recording
from sparring.support.outputs import writing_text

MOST_LEARNED = 9
_OWNER_MATCHES, _BASE_MATCHES = 60, 12
_LEARNED_SEED, _OWNER_SEED, TEST_SEED = 100, 2000, 3000


@dataclass(frozen=True)
class Reference:
    """All that does not depend on the ghost."""

    learned: list[Path]
    """The player is on port 1."""
    cues_shown: list[dict[str, int]]
    """How many times each of those matches shows each habit."""
    owner: Tally
    base: Tally


class HabitResult(NamedTuple):
    habit: Habit
    shown: int
    """How many times the learned matches show it."""
    owner: float
    base: float
    ghost: float

    @property
    def is_kept(self) -> bool:
        return self.ghost >= (self.base + self.owner) / 2


@dataclass(frozen=True)
class Result:
    player: str
    habits: list[HabitResult]
    owner: Tally
    base: Tally
    ghost: Tally

    @property
    def kept(self) -> int:
        return sum(habit.is_kept for habit in self.habits)

    def __str__(self) -> str:
        lines = [
            f"{self.player}: kept {self.kept} of {len(self.habits)}; wins {self.ghost.wins:.0%} "
            f"(owner {self.owner.wins:.0%}, base {self.base.wins:.0%})"
        ]
        lines += [
            f"  {'kept' if h.is_kept else 'LOST'}  ghost {h.ghost:4.0%}  owner {h.owner:4.0%}  "
            f"base {h.base:4.0%}  shown {h.shown:3}  {h.habit.name}"
            for h in self.habits
        ]
        lines += [
            f"  {name}, a minute: dealt {t.a_minute(sum(t.dealt.values())):.0f}, taken "
            f"{t.a_minute(sum(t.taken.values())):.0f}, one-frame inputs {t.a_minute(t.blips):.1f}, "
            f"attacks on the downed {t.a_minute(t.attacks_on_downed):.2f}"
            for name, t in (("ghost", self.ghost), ("owner", self.owner))
        ]
        return "\n".join(lines)

    def diagnosis(self) -> str:
        """For each action, a minute: the ghost's figure and then the owner's."""
        lines = [f"{'':16}{'begun':>14}{'dealt':>14}{'taken':>14}"]
        sides = (self.ghost, self.owner)
        for action in sorted({*self.ghost.begun, *self.owner.begun}):
            cells = (
                f"{tally.a_minute(getattr(tally, column).get(action, 0)):7.1f}"
                for column in ("begun", "dealt", "taken")
                for tally in sides
            )
            lines.append(f"{action:16}{''.join(cells)}")
        return "\n".join(lines)


def trial(
    player: Style | str,
    learn: Callable[[list[Path]], AgentLike],
    matches_learned: int = 3,
    test_matches: int = 24,
    *,
    folder: Path,
    seed: int = TEST_SEED,
) -> Result:
    """`learn` is given matches with the player on port 1. `folder` keeps the `Reference`."""
    style = STYLES[player] if isinstance(player, str) else player
    known = reference(style, folder)
    agent = make_contender(learn(known.learned[:matches_learned])).agent
    subject = Contender(agent, "ghost", style.character)
    ghost = _tally(style, subject, test_matches, seed)
    habits = [
        HabitResult(
            habit,
            sum(shown[habit.name] for shown in known.cues_shown[:matches_learned]),
            *(tally.rate(habit) for tally in (known.owner, known.base, ghost)),
        )
        for habit in style.habits
    ]
    return Result(style.name, habits, known.owner, known.base, ghost)


def matches(
    subject: Contender, opponents: Sequence[str], count: int, seed: int
) -> Iterator[tuple[Recording, int]]:
    """Against each opponent on each side in turn. Each comes with the subject's port."""
    for number in range(count):
        port = 1 + number // len(opponents) % 2
        sides = [subject, contender(STYLES[opponents[number % len(opponents)]])]
        yield new_match(*sides[:: 3 - 2 * port], seed + number).play(), port


def contender(style: Style) -> Contender:
    return Contender(Player(style), style.name, style.character)


def reference(style: Style, folder: Path) -> Reference:
    home = Path(folder, _version(), style.name)
    learned = [home / f"{number}.match" for number in range(1, MOST_LEARNED + 1)]
    path = home / "reference.json"
    if not path.exists():
        home.mkdir(parents=True, exist_ok=True)
        shown = record(style, learned)
        owner = _tally(style, contender(style), _OWNER_MATCHES, _OWNER_SEED)
        blank = make_contender(new_ghost(style.character))
        base = _tally(style, blank, _BASE_MATCHES, _OWNER_SEED)
        with writing_text(path, force=True) as file:
            json.dump([shown, vars(owner), vars(base)], file)
    shown, owner, base = json.loads(path.read_bytes())
    return Reference(learned, shown, Tally(**owner), Tally(**base))


def record(style: Style, paths: Sequence[Path]) -> list[dict[str, int]]:
    """Save matches against the personas. Returns how often each match shows each habit."""
    met = [*style.meets, *(name for name in personas() if name not in style.meets), style.meets[0]]
    shown = []
    for seed, (name, path) in enumerate(zip(met, paths, strict=False), _LEARNED_SEED):
        recording = new_match(contender(style), make_contender(f"persona:{name}"), seed).play()
        save_match(recording, path)
        shown.append({habit.name: habit.count(recording, 1)[0] for habit in style.habits})
    return shown


def _tally(style: Style, subject: Contender, count: int, seed: int) -> Tally:
    tally = Tally()
    for recording, port in matches(subject, style.opponents, count, seed):
        tally.add(recording, port, style.habits)
    return tally


def _version() -> str:
    """A change to the players, the detectors or the rules makes a new reference."""
    names = ("habit.py", "player.py", "styles.py", "tally.py")
    code = "".join(ast.dump(ast.parse(Path(__file__).with_name(n).read_bytes())) for n in names)
    return hashlib.sha256((code + AlphaFighter().rules).encode()).hexdigest()[:8]
