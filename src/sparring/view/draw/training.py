"""What training adds to the picture: the player's inputs, and frame advantage."""

from collections import deque

from sparring.alpha.advantage import AdvantageMeter
from sparring.alpha.roster import CHARACTERS, load_character
from sparring.alpha.state import GRAB, STRONG, WEAK
from sparring.game.agent import NUMPAD, STICK
from sparring.game.frame import Frame
from sparring.view.draw.canvas import BAD, GOLD, GOOD, MIST, SHADE, Canvas
from sparring.view.draw.display import WIDTH
from sparring.view.draw.meshes import WHITE, faded

_DIRECTIONS = {bits: digit for digit, bits in NUMPAD.items()}
_BUTTONS = {WEAK: "weak", STRONG: "strong", GRAB: "throw"}
_ROWS, _ROW, _TOP = 12, 24, 290
_LONGEST_HOLD = 99


class TrainingHud:
    def __init__(self, port: int) -> None:
        self._port, self.meter = port, AdvantageMeter()
        self.inputs = deque[tuple[int, int]](maxlen=_ROWS)
        """Each input and the frames for which it was held, the newest first."""

    def follow(self, frame: Frame, pressed: int) -> None:
        self.meter.follow(frame)
        held = self.inputs.popleft()[1] if self.inputs and self.inputs[0][0] == pressed else 0
        self.inputs.appendleft((pressed, min(held + 1, _LONGEST_HOLD)))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        canvas.box(14, _TOP - 24, 170, _ROW * (_ROWS + 1) + 12, faded(SHADE, 0.7))
        canvas.text("Inputs, and frames held", 22, _TOP - 5, 13, MIST)
        for row, (pressed, held) in enumerate(self.inputs, 1):
            y = _TOP + row * _ROW - 4
            canvas.text(str(held), 44, y, 15, MIST, "right")
            canvas.arrow(66, y - 5, 19, _DIRECTIONS.get(pressed & STICK, "5"), WHITE)
            buttons = " ".join(name for bit, name in _BUTTONS.items() if pressed & bit)
            canvas.text(buttons, 86, y, 15, GOLD, fit=92)
        canvas.box(WIDTH / 2 - 220, 104, 440, 58, faded(SHADE, 0.8))
        last = self.meter.last
        if last is None:
            words = "Land an attack to see its frame advantage"
            canvas.text(words, WIDTH / 2, 139, 17, MIST, "centre")
            return
        character = load_character(CHARACTERS[frame.fighters[last.attacker]["character"]])
        attack, is_yours = character.attacks[last.attack.name.lower()], last.attacker == self._port
        lead = last.frames if is_yours else -last.frames
        canvas.text(f"{lead:+d}", WIDTH / 2 - 172, 146, 34, BAD if lead < 0 else GOOD, "centre")
        who = "You act first" if lead > 0 else "They act first" if lead else "You act together"
        canvas.text(who, WIDTH / 2 - 124, 128, 18)
        about = (
            f"{'Your' if is_yours else 'Their'} {attack.title.lower()}, "
            f"{'guarded' if last.is_guarded else 'on hit'}. It starts in {attack.startup} frames."
        )
        canvas.text(about, WIDTH / 2 - 124, 151, 15, MIST, fit=335)
