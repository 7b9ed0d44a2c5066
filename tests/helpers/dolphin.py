"""A stand-in for Slippi Dolphin: menus that answer the pipes, then replays served on loopback.

It shares no code with the bridge. `install` makes it a program, and says what it is to do. It
behaves as the sources say that each build does on this system:

- Ishiiruka waits for a FLUSH on the first pipe only, and mainline for one on every pipe.
- On Windows, mainline has no pipes. Ishiiruka makes four, unless another has them. It never waits
  there, and reads its -u in the ANSI code page.
- Where it would not wait, the computer is taken to be fast enough, but for the frames of `stall`.
"""

import base64
import ctypes
import json
import lzma
import math
import os
import select
import struct
import sys
import time
from collections import deque
from pathlib import Path

IS_WINDOWS = sys.platform == "win32"
if IS_WINDOWS:
    import _winapi

DISC = b"GALE01\0\2" + bytes(20) + bytes.fromhex("c2339f3d")
MAIN_MENU, CHARACTERS, STAGES, RESULTS, ONLINE = 0x0001, 0x0002, 0x0102, 0x0402, 0x0008
SUDDEN_DEATH = 0x0302
MASKS = {"a": 0x100, "b": 0x200, "x": 0x400, "y": 0x800, "z": 0x10, "l": 0x40, "r": 0x20}
GRID = (
    "dr_mario", "mario", "luigi", "bowser", "peach", "yoshi", "donkey_kong", "falcon", "ganondorf",
    "falco", "fox", "ness", "ice_climbers", "kirby", "samus", "zelda", "link", "young_link",
    "pichu", "pikachu", "jigglypuff", "mewtwo", "game_and_watch", "marth", "roy",
)  # fmt: skip
STAGE_PLACES = {"battlefield": (1, -9), "dream_land": (12.5, -9), "random": (-13.5, 3.5)}


def install(program, replays=(), **plan):
    """The plan may have `mainline`, `online`, `crash`, `deaf`, `sudden_death`, a `stick_gain`,
    frames to `pause_at`, `replug_at` and `close_at`, and a first and last to `stall`. A pause lasts
    until there is a file "resumed" beside the program, and a stall begins with one named "stalled".

    Returns the file in which each run says what it saw.
    """
    program.parent.mkdir(parents=True, exist_ok=True)
    report = program.with_name("report.json")
    plan |= {"replays": list(map(str, replays)), "report": str(report)}
    write_program(program, f"import runpy\nrunpy.run_path({__file__!a})['main']({plan!a})\n")
    return report


def write_program(program, code):
    if IS_WINDOWS:
        from scripts import windows_python

        launcher = windows_python.launcher(has_console=True)
        program.write_bytes(windows_python.program(launcher, f'"{sys.executable}"', code))
    else:
        program.write_text(f"#!{sys.executable}\n{code}")
        program.chmod(0o755)


def named_pipe(port):
    """As Dolphin makes it: inbound, not waiting, for one client. None if it is another's."""
    try:
        return _winapi.CreateNamedPipe(rf"\\.\pipe\slippibot{port}", 1, 1, 1, 256, 256, 0, 0)
    except OSError:
        return None


def read_ini(*files):
    """As Dolphin does: UTF-8, with sections of one name joined, and their other lines kept."""
    sections = {}
    for line in (line for f in files if f.exists() for line in f.read_text("utf-8").splitlines()):
        if line.startswith("["):
            section = sections.setdefault(line[1 : line.index("]")], {})
        elif line and not line.startswith("#"):
            key, _, value = line.partition("=")
            section[line if line[0] in "$*" else key.strip().lower()] = value.strip()
    return sections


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
    def __init__(self, file, mainline):
        self.file, self.mainline = file, mainline
        self.rest, self.down, self.earlier, self.flushes = b"", set(), set(), 0
        self.axes = {"MAIN": [0.5, 0.5], "C": [0.5, 0.5], "L": [0], "R": [0]}

    def read(self, seconds):
        if not IS_WINDOWS:
            is_ready = select.select([self.file], [], [], seconds)[0]
            return os.read(self.file, 65536) if is_ready else b""
        try:
            size = _winapi.PeekNamedPipe(self.file)[0] if self.file else 0
        except OSError:  # nobody is connected
            size = 0
        return _winapi.ReadFile(self.file, size)[0] if size else time.sleep(seconds / 50) or b""

    def drain(self, seconds=0):
        """Whether a FLUSH was among what it held."""
        *lines, self.rest = (self.rest + self.read(seconds)).split(b"\n")
        for command, *words in (line.decode().split() for line in lines):
            if command == "SET":
                self.axes[words[0]] = [float(word) for word in words[1:]]
            elif command != "FLUSH":
                {"PRESS": self.down.add, "RELEASE": self.down.discard}[command](words[0].lower())
        self.flushes += lines.count(b"FLUSH")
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
        self.mainline = mainline = plan.get("mainline", False)
        settings = read_ini(home / "Config/Dolphin.ini", home / "Config/GCPadNew.ini")
        codes = read_ini(home / "GameSettings/GALE01.ini", home / "GameSettings/GALE01r2.ini")
        self.report = {
            "arguments": sys.argv[1:],
            "home": str(home.absolute()),
            "files": [path.relative_to(home).as_posix() for path in home.rglob("*")],
            "settings": settings,
            "codes": codes,
            "games": [],
            "sent_while_idle": False,
        }
        assert "$Optional: Extract Menu Info" in codes["Gecko_Enabled"]
        slippi, prefix = (settings["Slippi"], "") if mainline else (settings["Core"], "slippi")
        self.delay, is_blocking = int(slippi[f"{prefix}onlinedelay"]), slippi["blockingpipes"]
        self.report["saves_replays"] = slippi[f"{prefix}savereplays"] == "True"
        if IS_WINDOWS:
            files = {} if mainline else {n: named_pipe(n) for n in range(1, 5)}
        else:
            flags = os.O_RDONLY | os.O_NONBLOCK
            files = {int(p.name[-1]): os.open(p, flags) for p in sorted(home.glob("Pipes/*"))}
            assert is_blocking == "True"
        self.pipes = {
            port: Pipe(file, mainline)
            for port, file in files.items()
            if settings.get(f"GCPad{port}", {}).get("device") == f"Pipe/0/slippibot{port}"
            and settings["Core"][f"sidevice{port - 1}"] == "6"
        }
        address = enet.Address(b"127.0.0.1", int(slippi[f"{prefix}spectatorlocalport"]))
        self.host = enet.Host(address, 4, 0, 0)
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
        pipes, deadline = list(self.pipes.values()), time.monotonic() + 600
        for pipe in pipes:
            pipe.earlier = set(pipe.down)
        for pipe in pipes:
            must_wait = pipe is pipes[0] or self.mainline or IS_WINDOWS
            while not pipe.drain(0.05 * must_wait) and must_wait:
                self.host.service(0)
                assert time.monotonic() < deadline, "no input came"

    def menu_event(self, scene, *fields):
        event = bytearray(0x4A)
        self.clock += 1
        for offset, layout, *values in ((0, "BH", 0x3E, scene), (0x39, "i", self.clock), *fields):
            struct.pack_into(f">{layout}", event, offset, *values)
        return bytes(event)

    def menu(self, scene, *fields):
        assert self.clock < 2000, "the menus were not got through"
        self.send(self.menu_event(scene, *fields), type="menu_event")
        self.poll()
        self.host.service(0)

    def main_menu(self):
        """Slippi boots to its online menu, where A would connect."""
        page, item, pipes = "online", 0, self.pipes.values()
        while page != "melee":
            self.menu(MAIN_MENU, (0x3D, "BB", {"main": 0, "versus": 2, "online": 8}[page], item))
            if self.plan.get("deaf"):
                continue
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
        """`pads` has what the game records in each frame, which it reads before the frame."""
        self.send(type="start_game")
        plan, newest, delayed = self.plan, -124, deque(maxlen=self.delay + 1)
        stall = range(*plan.get("stall", (0, 0)))
        for number, payload in messages_of(replay):
            if payload[0] == 0x35:
                sizes = {0x35: payload[1]}
                sizes |= dict(struct.iter_unpack(">BH", payload[2 : 1 + payload[1]]))
                if plan.get("sudden_death"):
                    at = 1 + payload[1] + 0x1A3
                    payload = payload[:at] + struct.pack(">H", SUDDEN_DEATH) + payload[at + 2 :]
            if number is not None:
                if number <= newest:  # offline, no frame is played again
                    continue
                newest = number
                delayed.append({port: pipe.state() for port, pipe in self.pipes.items()})
                seen["pads"].append(delayed[0])
                payload = self.recorded(payload, sizes, delayed[0]) if number > -123 else payload
                if plan.get("sudden_death"):
                    payload = self.menu_event(SUDDEN_DEATH) + payload
            if number == plan.get("pause_at", ""):
                self.pause()
            if number == plan.get("replug_at", ""):
                self.replug()
            if number == plan.get("close_at", ""):
                sys.exit()
            if payload[0] == 0x39:
                self.save()
            began = time.perf_counter()
            self.send(payload, type="game_event")
            if stall and number == stall.start:
                self.wait_for_file("stalled")
            elif stall and number == stall.stop:
                self.end_stall()
            elif (number is not None and number not in stall) or payload[0] == 0x35:
                self.poll()
                if plan.get("sudden_death") and number is not None:
                    self.wait_for_change(delayed[-1])
                seen["seconds"].append(time.perf_counter() - began)
            self.host.service(0)
        self.send(type="end_game", dolphin_closed=False)

    def recorded(self, payload, sizes, pads):
        """With what the pipes hold, in place of what the people in the replay held."""
        events, at = bytearray(payload), 0
        while at < len(events):
            if events[at] == 0x37 and not events[at + 6] and events[at + 5] + 1 in pads:
                x, *axes, down = pads[events[at + 5] + 1]
                struct.pack_into(
                    ">5f", events, at + 0x19, x * self.plan.get("stick_gain", 1), *axes
                )
                (others,) = struct.unpack_from(">H", events, at + 0x31)
                buttons = others & ~sum(MASKS.values()) | sum(MASKS.get(name, 0) for name in down)
                struct.pack_into(">H", events, at + 0x31, buttons)
            at += 1 + sizes[events[at]]
        return bytes(events)

    def pause(self):
        """In Sudden Death, each paused frame has a menu's event, which makes Dolphin wait."""
        if self.plan.get("sudden_death"):
            for _ in range(0 if IS_WINDOWS else 5):
                self.poll()
        else:
            self.wait_for_file("resumed")
            self.report["sent_while_idle"] |= any(pipe.drain() for pipe in self.pipes.values())

    def wait_for_change(self, pads):
        """A FLUSH may be left from a silence, so in Sudden Death an answer must be a new input."""
        while all(pipe.state() == pads[port] for port, pipe in self.pipes.items()):
            self.poll()

    def end_stall(self):
        """The agent is let go. It should answer the frame that it is on, and then the newest."""
        (pipe,) = self.pipes.values()
        while self.peer.reliableDataInTransit:
            self.idle(0.02)
        Path(self.plan["report"]).with_name("overtaken").touch()
        answered = pipe.flushes + 2
        while pipe.flushes < answered:
            self.poll()

    def replug(self):
        for pipe in self.pipes.values():
            disconnect = ctypes.windll.kernel32.DisconnectNamedPipe
            disconnect(ctypes.c_void_p(pipe.file))
            ctypes.windll.kernel32.ConnectNamedPipe(ctypes.c_void_p(pipe.file), None)

    def wait_for_file(self, name):
        while not Path(self.plan["report"]).with_name(name).exists():
            self.idle(0.02)

    def idle(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.host.service(10)

    def save(self):
        Path(self.plan["report"]).write_text(json.dumps(self.report))

    def run(self):
        if not self.pipes:
            self.idle(600)
        self.poll()  # the bridge sends once before it has seen anything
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
        print("4.0.0-mainline-beta.1" if plan.get("mainline") else "3.5.0")
        sys.exit(0 if plan.get("mainline") else -1)
    if plan.get("crash"):
        sys.exit(3)
    home = sys.argv[sys.argv.index("-u") + 1]
    if IS_WINDOWS and not plan.get("mainline"):
        home = home.encode("mbcs", "replace").decode("utf-8", "replace")
    stand_in = StandIn(plan, Path(home))
    try:
        stand_in.run()
    finally:
        stand_in.save()
