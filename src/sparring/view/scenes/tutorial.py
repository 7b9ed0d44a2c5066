"""The controls in about a minute: a task at a time, each done once against a partner."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from sparring.alpha.game import AlphaFighter
from sparring.alpha.state import GRAB, STRONG, WEAK, Action, Contact
from sparring.game.agent import NUMPAD, turned
from sparring.view.app import App, Scene
from sparring.view.devices import Switch
from sparring.view.draw.canvas import GOLD, GOOD, MIST, SHADE, Canvas
from sparring.view.draw.display import WIDTH
from sparring.view.draw.meshes import WHITE, faded
from sparring.view.footage import Look
from sparring.view.scenes.move_list import draw_controls, label_of
from sparring.view.settings import CONTROLS

Fighter = Mapping[str, int]
_PRAISE_TICKS, _PARTNERS_PACE, _PARTNERS_RANGE = 45, 100, 1250


class Task(NamedTuple):
    title: str
    how: str
    """With each control's name in braces, and also {toward} and {away}."""
    is_done: Callable[[Fighter, Fighter], bool]
    """Given the player and their partner."""
    partner: int = 0
    """What the partner holds. With a button, it walks up and makes that attack now and then."""


def _lands(*attacks: Action) -> Callable[[Fighter, Fighter], bool]:
    return lambda _, foe: foe["impact"] == Contact.HIT and foe["impact_by"] in attacks


def _guards(own: Fighter, _: Fighter) -> bool:
    return own["impact"] == Contact.BLOCKED


TASKS = (
    Task(
        "Walk up to your partner",
        "Hold {toward}.",
        lambda own, foe: abs(own["x"] - foe["x"]) < 1200,
    ),
    Task(
        "Attack",
        "Up close, press {weak} for a quick attack or {strong} for a strong one.",
        _lands(*map(Action, range(Action.HIGH_WEAK, Action.JUMP_WEAK))),
    ),
    Task(
        "Attack low, under a high guard",
        "Hold {down} and press {strong}.",
        _lands(Action.LOW_WEAK, Action.LOW_STRONG),
        NUMPAD["4"],
    ),
    Task("Guard high", "Hold {away}, away from your partner.", _guards, NUMPAD["6"] | STRONG),
    Task("Guard low", "Hold {down} and {away} together.", _guards, NUMPAD["2"] | STRONG),
    Task(
        "Throw, which beats any guard",
        "Walk right up with {toward}, and press {throw}.",
        _lands(Action.THROW),
        NUMPAD["1"],
    ),
    Task(
        "Jump and attack",
        "Press {up}, and then {strong} in the air.",
        lambda own, _: own["state"] in (Action.JUMP_WEAK, Action.JUMP_STRONG),
    ),
    Task(
        "Throw a projectile",
        "Tap {down}, then hold {toward} and press {weak}, all in one quick roll.",
        lambda own, _: own["state"] == Action.PROJECTILE,
    ),
    Task(
        "Anti-air, the answer to a jump",
        "Quickly tap {toward}, then hold {down}, then add {toward} and {strong}.",
        lambda own, _: own["state"] == Action.ANTI_AIR,
    ),
)


class Tutorial(Scene):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        app.wait_for_rules()
        character = app.settings.people[0].character
        self._game = AlphaFighter(character, "anvil", training=True)
        while not self._game.observe().own["phase"]:
            self._game.step(0, 0)
        self.frame, self.done, self._praise = self._game.observe(), 0, 0
        app.arena.cast([Look("", character), Look("", "anvil")])
        app.arena.aside = 0
        app.arena.cut_to(self.frame)
        app.sound.play_tune("calm")

    def press(self, switch: Switch, command: str) -> None:
        if command == "pause":
            self.app.back()
        elif command == "overlay":
            self._praise = 1

    def tick(self) -> None:
        before, task = self.frame, TASKS[self.done]
        self._game.step(self.app.controls.bits(None), self._partner(task))
        self.frame = self._game.observe()
        self.app.present(before, self.frame)
        if self._praise:
            self._praise -= 1
            self.done += not self._praise
        elif task.is_done(self.frame.own, self.frame.opponent):
            self._praise = _PRAISE_TICKS
            self.app.sound.play("accept")
        if self.done == len(TASKS):
            self.app.back()
            self.app.notify("That is all. Esc in any match lists the moves. Now try the Dojo.")

    def _partner(self, task: Task) -> int:
        own, partner = self.frame.own, self.frame.opponent
        distance, bits = abs(own["x"] - partner["x"]), task.partner
        if not bits & (WEAK | STRONG | GRAB):
            is_attacked = own["state"] >= Action.HIGH_WEAK
            bits *= is_attacked or bits != NUMPAD["4"]  # holding back would walk it away
        elif self._praise:
            bits = 0
        elif distance > _PARTNERS_RANGE:
            bits = NUMPAD["6"]
        else:
            is_due = own["state"] <= Action.GUARD_LOW and self.frame.number % _PARTNERS_PACE < 50
            bits *= is_due and self.frame.number % 2
        return turned(bits, partner["facing"])

    def draw(self, canvas: Canvas) -> None:
        task, keys = TASKS[self.done], {c: label_of(self.app, 0, c) for c in CONTROLS}
        toward, away = ("right", "left")[:: self.frame.own["facing"]]
        how = task.how.format(**keys, toward=keys[toward], away=keys[away])  # type: ignore[index]
        canvas.box(190, 24, WIDTH - 380, 132, SHADE)
        title, shade = ("Good!", GOOD) if self._praise else (task.title, GOLD)
        canvas.text(title, WIDTH / 2, 74, 38, shade, "centre", slant=True)
        canvas.text(how, WIDTH / 2, 112, 22, WHITE, "centre", fit=WIDTH - 420)
        for number in range(len(TASKS)):
            x = WIDTH / 2 + 24 * (number - len(TASKS) // 2)
            canvas.dot(x, 137, 6, GOLD if number <= self.done else faded(MIST, 0.4))
        draw_controls(self.app, canvas, 1, "Tab: skip this one     •     Esc: leave")

    def leave(self) -> None:
        with self.app.home.changing_progress() as progress:
            progress.knows_controls = True
