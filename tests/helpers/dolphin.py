"""A stand-in for Slippi Dolphin: menus that answer the pipes, then replays served on loopback.

It shares no code with the bridge. `install` makes it a program, and says what it is to do. Like
Dolphin, it waits for a FLUSH on the first pipe only, and takes whatever the others hold by then.
"""

import base64
import configparser
import json
import lzma
import math
import os
import select
import struct
import sys
import time
from pathlib import Path

DISC = b"GALE01\0\2" + bytes(20) + bytes.fromhex("c2339f3d")
MAIN_MENU, CHARACTERS, STAGES, RESULTS, ONLINE = 0x0001, 0x0002, 0x0102, 0x0402, 0x0008
GRID = (
    "dr_mario", "mario", "luigi", "bowser", "peach", "yoshi", "donkey_kong", "falcon", "ganondorf",
    "falco", "fox", "ness", "ice_climbers", "kirby", "samus", "zelda", "link", "young_link",
    "pichu", "pikachu", "jigglypuff", "mewtwo", "game_and_watch", "marth", "roy",
)  # fmt: skip
STAGE_PLACES = {"battlefield": (1, -9), "dream_land": (12.5, -9), "random": (-13.5, 3.5)}


def install(program, replays=(), **plan):
    """The plan may have `mainline`, `online`, `crash`, and frames to `pause_at`, `stray_at`
    and `close_at`.

    Returns the file in which each run says what it saw.
    """
    program.parent.mkdir(parents=True, exist_ok=True)
    report = program.with_name("report.json")
    plan |= {"replays": list(map(str, replays)), "report": str(report)}
    program.write_text(
        f"#!{sys.executable}\nimport runpy\nrunpy.run_path({__file__!r})['main']({plan!r})\n"
    )
    program.chmod(0o755)
    return report


def messages_of(replay):
    """Its events, grouped as Dolphin sends them, each with its frame's number or None."""
    content = Path(replay).read_bytes()
    raw = (lzma.decompress(content) if str(replay).endswith(".xz") else content)[15:]
    sizes = {0x35: raw[1]} | dict(struct.iter_unpack(">BH", raw[2 : 1 + raw[1]]))
    begun = at = 0
    while at < len(raw) and raw[at] in sizes:
        event, at = raw[at], at + 1 + sizes[raw[at]]
        if event in (0x10, 0x36, 0x39, 0x3C):
            number = struct.unpack_from(">i", raw, at - sizes[event])[0] if event == 0x3C else None
            yield number, raw[begun:at]
            begun = at


def stick_in_game(x, y, mainline):
    """From the pipe to a controller's bytes as Dolphin does it, and on as the game does."""
    to_byte = (lambda value: math.floor(value + 0.5)) if mainline else int
    x, y = (to_byte(128 + 127 * (2 * min(max(value, 0), 1) - 1)) - 128 for value in (x, y))
    scale = min(1, 80 / (math.hypot(x, y) or 1))
    return [0 if abs(steps) < 23 else steps / 80 for steps in (int(x * scale), int(y * scale))]


def trigger_in_game(depths, down, mainline):
    steps = min(int(255 * max(depths) + 0.5 * mainline), 140)
    return 0.35 if "z" in down else 1 if {"l", "r"} & down else steps / 140 * (steps >= 43)


class Pipe:
    def __init__(self, path, mainline):
        self.file = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        self.mainline, self.rest, self.down, self.earlier = mainline, b"", set(), set()
        self.axes = {"MAIN": [0.5, 0.5], "C": [0.5, 0.5], "L": [0], "R": [0]}

    def drain(self):
        """Whether a FLUSH was among what it held."""
        if not select.select([self.file], [], [], 0)[0]:
            return False
        *lines, self.rest = (self.rest + os.read(self.file, 65536)).split(b"\n")
        for command, *words in (line.decode().split() for line in lines):
            if command == "SET":
                self.axes[words[0]] = [float(word) for word in words[1:]]
            elif command != "FLUSH":
                {"PRESS": self.down.add, "RELEASE": self.down.discard}[command](words[0].lower())
        return b"FLUSH" in lines

    def pressed(self, button):
        return button in self.down - self.earlier

    @property
    def stick(self):
        return stick_in_game(*self.axes["MAIN"], self.mainline)

    def state(self):
        trigger = trigger_in_game(self.axes["L"] + self.axes["R"], self.down, self.mainline)
        c_stick = stick_in_game(*self.axes["C"], self.mainline)
        return [*self.stick, *c_stick, trigger, sorted(self.down)]


class StandIn:
    def __init__(self, plan, home):
        import enet

        self.enet, self.plan, self.clock = enet, plan, 0
        settings = configparser.ConfigParser()
        settings.read([home / "Config/Dolphin.ini", home / "Config/GCPadNew.ini"])
        self.report = {
            "arguments": sys.argv[1:],
            "files": [str(path.relative_to(home)) for path in home.rglob("*")],
            "settings": {name: dict(section) for name, section in settings.items()},
            "games": [],
        }
        self.pipes = {
            int(path.name[-1]): Pipe(path, plan.get("mainline", False))
            for path in sorted(home.glob("Pipes/*"))
        }
        core, slippi = settings["Core"], settings["Slippi"]
        port = slippi.get("SpectatorLocalPort") or core["SlippiSpectatorLocalPort"]
        self.host = enet.Host(enet.Address(b"127.0.0.1", int(port)), 1, 0, 0)
        while (event := self.host.service(100)).type != enet.EVENT_TYPE_RECEIVE:
            pass
        self.peer = event.peer
        self.send(type="connect_reply", nick="Stand-in", version="3.5.0", cursor=0)

    def send(self, payload=None, **message):
        if payload is not None:
            message["payload"] = base64.b64encode(payload).decode()
        packet = self.enet.Packet(json.dumps(message).encode(), self.enet.PACKET_FLAG_RELIABLE)
        self.peer.send(0, packet)
        self.host.flush()

    def poll(self):
        first, *others = self.pipes.values()
        for pipe in self.pipes.values():
            pipe.earlier = set(pipe.down)
        deadline = time.monotonic() + 120
        while not first.drain():
            if not select.select([first.file], [], [], 0.05)[0]:
                self.host.service(0)
            assert time.monotonic() < deadline, "no input came"
        for pipe in others:
            pipe.drain()

    def menu(self, scene, *fields):
        event = bytearray(0x50)
        self.clock += 1
        assert self.clock < 1000, "the menus were not got through"
        for offset, layout, *values in ((0, "BH", 0x3E, scene), (0x39, "i", self.clock), *fields):
            struct.pack_into(f">{layout}", event, offset, *values)
        self.send(event, type="menu_event")
        self.poll()
        self.host.service(0)

    def main_menu(self):
        """Slippi boots to its online menu, where A would connect."""
        page, item, pipes = "online", 0, self.pipes.values()
        while page != "melee":
            self.menu(MAIN_MENU, (0x3D, "BB", {"main": 0, "versus": 2, "online": 8}[page], item))
            if any(pipe.pressed("a") for pipe in pipes):
                page, item = {("main", 1): "versus", ("versus", 0): "melee"}[page, item], 0
            elif any(pipe.pressed("b") for pipe in pipes):
                page, item = "main", 0
            item = (item + sum(pipe.stick[1] < 0 for pipe in pipes)) % 5

    def pick_characters(self):
        """A lone ghost's opponent presses Start a moment after it has picked."""
        cursors = {port: [-47.1 + 16 * port, -20.3] for port in self.pipes}
        picks, waited = {}, 0
        while waited < 80 or len(self.pipes) > 1:
            fields = [(0x23, "B", len(picks) < len(self.pipes))]
            for port, cursor in cursors.items():
                fields.append((8 * port - 5, "ff", *cursor))
                fields.append((0x28 + port, "B", picks.get(port, 0x21)))
                fields.append((0x2C + port, "B", 2 * (port in picks)))
            self.menu(CHARACTERS, *fields)
            for port, pipe in self.pipes.items():
                x, y = cursors[port] = [
                    a + b for a, b in zip(cursors[port], pipe.stick, strict=True)
                ]
                if pipe.pressed("a"):
                    row, column = 2 - int((y - 1) // 7), int((x + 32.5) // 7)
                    picks[port] = 9 * row + column - (row == 2)
            waited += len(picks) == len(self.pipes)
            if any(pipe.pressed("start") for pipe in self.pipes.values()):
                assert len(picks) == 2, "the player is the one to start"
                break
        return {port: GRID[pick] for port, pick in picks.items()}

    def pick_stage(self):
        """The player picks one if the cursor does not move."""
        x = y = self.clock = 0
        while self.clock < 40 or (x, y) != (0, 0):
            self.menu(STAGES, (0x31, "ff", x, y))
            for pipe in self.pipes.values():
                x, y = x + pipe.stick[0], y + pipe.stick[1]
                if pipe.pressed("a") and (x, y) != (0, 0):
                    return min(STAGE_PLACES, key=lambda s: math.dist(STAGE_PLACES[s], (x, y)))
        return "the player's"

    def game(self, replay, seen):
        """`pads` has what the game would record in each frame, which it reads before the frame."""
        self.send(type="start_game")
        newest = -124
        for number, payload in messages_of(replay):
            if number is not None and number <= newest:  # offline, no frame is played again
                continue
            if number is not None:
                newest = number
                seen["pads"].append({port: pipe.state() for port, pipe in self.pipes.items()})
            if number == self.plan.get("pause_at", ""):
                self.idle(2)
            if number == self.plan.get("close_at", ""):
                sys.exit()
            if number == self.plan.get("stray_at", ""):  # a menu's event, within a game
                payload = b"\x3e".ljust(0x50, b"\0") + payload
            if payload[0] == 0x39:
                self.save()
            began = time.perf_counter()
            self.send(payload, type="game_event")
            if number is not None or payload[0] == 0x35:
                self.poll()
                seen["seconds"].append(time.perf_counter() - began)
            self.host.service(0)
        self.send(type="end_game", dolphin_closed=False)

    def idle(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.host.service(50)
        self.report["sent_while_idle"] = any(pipe.drain() for pipe in self.pipes.values())

    def save(self):
        Path(self.plan["report"]).write_text(json.dumps(self.report))

    def run(self):
        self.poll()  # libmelee flushes once before it has seen anything
        if self.plan.get("online"):
            self.menu(ONLINE)
        self.main_menu()
        for replay in self.plan["replays"]:
            seen = {"characters": self.pick_characters(), "stage": self.pick_stage()}
            self.report["games"].append(seen := seen | {"pads": [], "seconds": []})
            self.game(replay, seen)
            waiting = set(self.pipes)
            while waiting:
                self.menu(RESULTS)
                waiting -= {port for port, pipe in self.pipes.items() if pipe.pressed("start")}
            self.menu(RESULTS)


def main(plan):
    if "--version" in sys.argv:
        print("4.0.0-mainline-beta.1" if plan.get("mainline") else "Faster Melee - Slippi (3.5.0)")
        sys.exit(0 if plan.get("mainline") else 255)
    if plan.get("crash"):
        sys.exit(3)
    stand_in = StandIn(plan, Path(sys.argv[sys.argv.index("-u") + 1]))
    try:
        stand_in.run()
    finally:
        stand_in.save()
