"""The controls, and each character's moves."""

from sparring.alpha.roster import load_character
from sparring.game.frame import Frame
from sparring.view.app import App
from sparring.view.draw.canvas import GOLD, MIST, SHADE, Canvas
from sparring.view.draw.display import HEIGHT, WIDTH
from sparring.view.draw.figure import WARNINGS
from sparring.view.draw.meshes import WHITE, faded
from sparring.view.settings import CONTROLS, Control

# The stick, as on a number pad for a fighter who faces right, and the button.
_INPUTS: dict[str, tuple[str, Control]] = {
    "high_weak": ("", "weak"), "high_strong": ("", "strong"),
    "medium_weak": ("6", "weak"), "medium_strong": ("6", "strong"),
    "low_weak": ("2", "weak"), "low_strong": ("2", "strong"),
    "jump_weak": ("8", "weak"), "jump_strong": ("8", "strong"),
    "throw": ("", "throw"), "projectile": ("236", "weak"), "anti_air": ("623", "strong"),
}  # fmt: skip
_KINDS = {
    "jump_weak": " (in the air)", "jump_strong": " (in the air)",
    "throw": " (throw)", "projectile": " (projectile)", "anti_air": " (anti-air)",
}  # fmt: skip
_BASICS = (
    ("Guard high", "4", "hold it"),
    ("Guard low", "1", "hold it"),
    ("Dash", "66", "tap twice, either way"),
    ("Jump", "789", ""),
)
_STOPPED_BY = {
    "either": "either guard stops it",
    "high": "guard it high",
    "low": "guard it low",
    "throw": "beats guard; throw to break it",
}


def label_of(app: App, seat: int, control: Control) -> str:
    person = app.settings.people[seat]
    if app.pads.count > seat:
        return person.pad[control].replace("_", " ").title()
    return app.keyboard.label(person.keys[control])


def draw_controls(app: App, canvas: Canvas, seats: int, extra: str) -> None:
    """One line along the bottom."""
    parts = []
    for seat in range(seats):
        ways = " ".join(label_of(app, seat, way) for way in ("up", "left", "down", "right"))
        stick = "Stick" if app.pads.count > seat else "Arrows" if ways.count("Arrow") == 4 else ways
        keys = {"move": stick} | {c: label_of(app, seat, c) for c in CONTROLS[4:]}
        told = "    ".join(f"{control.title()}: {key}" for control, key in keys.items())
        parts.append(f"P{seat + 1}    " * (seats > 1) + told)
    canvas.box(0, HEIGHT - 28, WIDTH, 28, faded(SHADE, 0.75))
    line = "     •     ".join(filter(None, [*parts, extra]))
    canvas.text(line, WIDTH / 2, HEIGHT - 9, 15, WHITE, "centre", fit=WIDTH - 30)


def draw_countdown(canvas: Canvas, frame: Frame, port: int, frames: int) -> None:
    """Until the player is given the controls of that port."""
    side = "left" if frame.fighters[port]["x"] < frame.fighters[3 - port]["x"] else "right"
    canvas.box(WIDTH / 2 - 260, 120, 520, 64, SHADE)
    canvas.text(f"Get ready. You are on the {side}", WIDTH / 2, 154, 28, WHITE, "centre")
    canvas.box(WIDTH / 2 - 2 * frames, 166, 4 * frames, 8, GOLD)


def draw_move_list(app: App, canvas: Canvas, character: str, seat: int) -> None:
    fighter, x, y = load_character(character), 640, 160
    canvas.box(x - 24, y - 42, 640, 560, SHADE)
    canvas.text(f"{fighter.title}'s moves", x, y, 28, GOLD, slant=True)
    canvas.text("when facing right", x + 590, y, 15, MIST, "right")
    rows = [(title, stick, "", note, None) for title, stick, note in _BASICS]
    moves = []
    for name, (stick, button) in _INPUTS.items():
        attack = fighter.attacks[name]
        kind = "throw" if name == "throw" else attack.guard
        note = "cannot be hit as it starts" if attack.invulnerable else _STOPPED_BY[kind]
        title = attack.title + _KINDS.get(name, "")
        moves.append((title, stick, label_of(app, seat, button), note, WARNINGS[kind]))
    for number, (title, stick, key, note, glow) in enumerate([*rows, *moves], 1):
        baseline = y + 4 + 30 * number
        canvas.text(title, x, baseline, 18, fit=195)
        for place, direction in enumerate(stick):
            canvas.arrow(x + 220 + 24 * place, baseline - 6, 20, direction, GOLD)
        canvas.text(key, x + 212 + 24 * len(stick), baseline, 18, GOLD, fit=60)
        if glow:
            canvas.dot(x + 362, baseline - 5, 6, glow)
        canvas.text(note, x + 378, baseline, 15, MIST)
    tip = "A wind-up glows in its dot's colour. Cut a weak attack short with a special."
    canvas.text(tip, x, y + 495, 15, WHITE, fit=595)
