"""Agents whose every input in Melee is known beforehand."""

from sparring.profiles.loader import load_profile

PAD = load_profile("melee").pad
AXES = ("stick_x", "stick_y", "c_stick_x", "c_stick_y", "trigger")


class Echo:
    """Answers each frame with what its port pressed in the replay's next, and keeps the frames."""

    def __init__(self, recording):
        self.recording, self.frames, self.seeds = recording, [], []

    def reset(self, seed):
        self.seeds.append(seed)

    def act(self, frame):
        self.frames.append(frame)
        row = min(frame.number + 124, len(self.recording) - 1)
        *axes, down = pad_in(self.recording, frame.port, row)
        return PAD.input(down, dict(zip(AXES, axes, strict=True)))

    def snapshot(self):
        pass

    def restore(self, snapshot):
        pass


class Counting(Echo):
    """Tilts the stick a little differently on each frame."""

    def __init__(self):
        super().__init__(None)

    def act(self, frame):
        self.frames.append(frame.number)
        return PAD.input([], {"stick_x": 0.4 + frame.number % 6 / 10})


def pad_in(recording, port, row):
    inputs = recording.fighter(port).inputs
    masks = zip(PAD.buttons, PAD.masks, strict=True)
    down = sorted(name for name, mask in masks if inputs["buttons"][row] & mask)
    return [*(inputs[axis][row].item() for axis in AXES), down]
