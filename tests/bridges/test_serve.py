"""`sparring serve`: its protocol, its errors and its log."""

import csv
import io
import json
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparring
from helpers import replays, tables
from sparring.bridges.serve.protocol import MAX_LINE
from sparring.game.layout import FIRST_MOTION, MOTIONS
from sparring.profiles.loader import load_profile

PAD = load_profile("melee").pad
REST = dict.fromkeys(("stick_x", "stick_y", "c_stick_x", "c_stick_y", "trigger"), 0)


class Spy:
    """Keeps what it is given, and dashes and jumps on even frames."""

    def __init__(self):
        self.frames, self.seeds = [], []

    def reset(self, seed):
        self.seeds.append(seed)

    def act(self, frame):
        self.frames.append(frame)
        print(end="?" * (frame.number == 120))
        return 0 if frame.number % 2 else PAD.input(["y"], {"stick_x": -0.9875})

    def snapshot(self):
        pass

    def restore(self, snapshot):
        pass


def encoded(message):
    return message if isinstance(message, bytes) else json.dumps(message).encode() + b"\n"


class Deaf(sparring.Listener):
    def warn(self, message):
        pass


def talk(agent, *messages, **options):
    """Most of these frames lack fields, so warnings are left out unless there is a listener."""
    lines, replies = io.BytesIO(b"".join(map(encoded, messages))), io.BytesIO()
    sparring.serve(
        agent, lines=lines, replies=replies, **{"game": "melee", "listener": Deaf(), **options}
    )
    found = [json.loads(line) for line in replies.getvalue().splitlines()]
    for reply in found if "listener" not in options else ():
        reply.pop("warning", None)
    return found


def frame(number=1, **own):
    return {"frame": number, "fighters": {"1": {"state": 14, "x": 0, **own}, "2": {"x": 9}}}


def lines_of(recording):
    for seen in map(recording.frame, range(len(recording))):
        yield {"frame": seen.number, "fighters": seen.fighters, "projectiles": seen.projectiles}


def test_each_frame_gets_one_reply_and_start_gets_none(capsys):
    spy = Spy()
    start = {"port": 2, "stage": "Dream Land", "seed": 7, "teams": {"1": 0, "2": 1}}
    laser = {"x": 3.5, "owner": 1, "kind": 54}
    first = {**frame(120, mood=["calm"], y=None), "projectiles": [laser], "end": False}
    replies = talk(spy, {"start": start}, first, b"\r\n", frame(121))
    assert replies == [
        {"frame": 120, **REST, "stick_x": -0.9875, "buttons": ["y"]},
        {"frame": 121, **REST, "buttons": []},
    ]
    fighters = {1: {"state": 14, "x": 0}, 2: {"x": 9}}
    assert spy.frames[0] == sparring.Frame(120, fighters, 2, "dream_land", {1: 0, 2: 1}, [laser])
    assert (spy.seeds, spy.frames[1].projectiles, capsys.readouterr().out) == ([7], None, "")


def test_states_and_characters_may_be_names():
    spy = Spy()
    names = [("Dash", "Fox"), ("up special", "falco"), ("up special", "Marth"), ("14", "1")]
    talk(spy, *(frame(state=state, character=character) for state, character in names))
    seen = [(f.own["state"], f.own["character"]) for f in spy.frames]
    assert seen == [(20, 1), (353, 22), (367, 18), (14, 1)]


def test_the_rows_that_convert_writes_are_understood(games, tmp_path):
    sparring.convert(games[0], tmp_path / "game.csv")
    with (tmp_path / "game.csv").open() as file:
        first, second = list(csv.DictReader(file))[400:402]
    spy = Spy()
    talk(spy, {"frame": first["frame"], "fighters": {"1": first, "2": second}})
    expected = sparring.read(games[0]).fighter(1).columns
    assert spy.frames[0].own.items() >= {n: column[200] for n, column in expected.items()}.items()


def test_facing_and_motion_are_worked_out_as_from_a_log():
    def standing(x, y=192):
        fighters = {"1": {"state": 0, "x": 100, "y": 192}, "2": {"state": 0, "x": x, "y": y}}
        return {"frame": 1, "fighters": fighters}

    spy = Spy()
    talk(spy, standing(150), standing(145), standing(90, 170), game="sf2_turbo_snes")
    seen = [(MOTIONS[f.opponent["state"] - FIRST_MOTION], f.opponent["facing"]) for f in spy.frames]
    assert seen == [("stand", -1), ("walk_forward", -1), ("jump_back", 1)]


@pytest.mark.parametrize("name", ["persona:zoner", "rival", "ghost"])
def test_a_served_agent_plays_as_it_does_in_a_match(name, rushdown, matches):
    who, recording = rushdown if name == "ghost" else name, sparring.read(matches[0])
    recording, agent = recording.part(slice(500)), sparring.agent(who)
    agent.reset(5)
    pad = load_profile("alpha_fighter").pad
    expected = [pad.down(agent.act(recording.frame(row).seen_by(2))) for row in range(500)]
    replies = talk(who, {"start": {"port": 2, "seed": 5}}, *lines_of(recording), game=None)
    assert [reply["buttons"] for reply in replies] == expected
    assert len({tuple(buttons) for buttons in expected}) > 2
    assert replies[0].keys() == {"frame", "buttons"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"frame": 1,\n', "not JSON"),
        (b"\xff\n", "not UTF-8"),
        (b"[" * 100_000 + b"\n", "nested too deeply"),
        (b" " * (3 * MAX_LINE) + b"{}\n", "too long"),
        (b"x" * (MAX_LINE + 1) + b"\n", "too long"),
        ([1], "must be a JSON object, not a list"),
        ({"hello": 1}, 'needs "frame"'),
        ({"frame": 1}, 'needs "fighters"'),
        ({"frame": 1.5, "fighters": {}}, "frame must be a whole number"),
        ({"frame": 1, "fighters": {"p1": {}}}, 'has the key "p1"'),
        ({"frame": 1, "fighters": {"1": 3}}, "fighters.1 must be an object, not 3"),
        (frame(x="left"), 'fighters.1.x is not a number that fits in 32 bits: "left"'),
        (frame(y=1e300), "fighters.1.y is not a number"),
        (frame(state=1.5), "fighters.1.state must be a whole number"),
        ({**frame(), "projectiles": [{"y": 1}]}, "projectiles[0] has no x"),
        ({**frame(), "teams": {"1": "red"}}, "teams.1 must be a whole number"),
        ({"start": {"port": 0}}, "start.port must be a whole number from 1 to 8"),
        ({"start": {"stage": 31}}, "start.stage must be a name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_gets_its_cause_and_the_match_goes_on(line, cause):
    spy = Spy()
    before, error, after = talk(spy, frame(1), line, frame(2))
    assert cause in error["error"]
    assert (before["frame"], after["frame"], len(spy.frames), len(spy.seeds)) == (1, 2, 2, 1)


def test_an_agent_that_is_absent_or_fails_does_not_end_the_match():
    alone = {"frame": 2, "fighters": {"2": {}}}
    unknown, _, absent = talk(Spy(), alone, frame(1), alone)
    assert "port, 1, is not among the fighters" in unknown["error"]
    assert absent == {"frame": 2, **REST, "buttons": []}
    (reply,) = talk("persona:zoner", frame(), game=None)
    assert reply == {"frame": 1, "error": "this agent needs 'phase', which the frame lacks"}


def test_missing_fields_and_repeated_or_skipped_frames_are_told_at_once(matches, heard):
    lines = list(lines_of(sparring.read(matches[0]).part(slice(200, 209))))
    lines[1]["fighters"][2]["pos_x"] = lines[1]["fighters"][2].pop("x")
    replies = talk(Spy(), *(lines[n] for n in (0, 1, 1, 2, 2, 5, 8)), game=None, listener=heard)
    told = [reply.get("warning", "") for reply in replies]
    assert [bool(warning) for warning in told] == [False, True, True, False, False, True, False]
    assert told[1].startswith("fighter 2 lacks x, though it has ")
    assert ("twice" in told[2], "send every frame" in told[5]) == (True, True)
    assert len(heard.warnings) == 3
    assert all("buttons" in reply for reply in replies)


@pytest.mark.parametrize(("port", "field"), [(2, "x"), (2, "state"), (1, "state")])
def test_a_persona_gets_over_a_frame_that_lacks_a_field(matches, port, field):
    lines = list(lines_of(sparring.read(matches[0]).part(slice(300))))
    del lines[200]["fighters"][port][field]
    replies = talk("persona:rushdown", *lines, game=None)
    assert not any("error" in reply for reply in replies[201:])


@pytest.mark.parametrize("shape", ["row", "columns", "unmarked", "nested"])
def test_a_logs_own_names_are_understood(write, tmp_path, heard, shape):
    mark = "{}." if shape == "nested" else "{}_"
    names = {"state": "anim", "x": "pos_x", "y": "pos_y", "hp": "life"}
    table = tables.fight().rename(lambda n: mark.format(n[:2]) + names[n[3:]] if "_" in n else n)
    table = table.with_columns(
        column.alias(mark.format(port) + name)
        for port, flipped in (("p1", False), ("p2", True))
        for name, column in {"flip_h": pl.lit(flipped), "btn_a": pl.col("frame") % 9 == 0}.items()
    )
    sparring.draft(log := write("log.csv", table.write_csv()), game := tmp_path / "game.toml")
    lines = []
    for row in table.head(200).to_dicts():
        cut = 0 if shape == "columns" else 3
        own = {n: {k[cut:]: v for k, v in row.items() if k[:2] == f"p{n}"} for n in (1, 2)}
        nested = {"frame": row["frame"], "p1": own[1], "p2": own[2]}
        lines.append(
            {"row": row, "nested": nested}.get(shape, {"frame": row["frame"], "fighters": own})
        )
    talk(spy := Spy(), *lines, game=game, listener=heard, log=tmp_path / "a.match")
    logged, served = sparring.read(log, game=game), sparring.read(tmp_path / "a.match")
    for fighter in logged.fighters:
        for name, column in fighter.columns.items():
            assert [f.fighters[fighter.port][name] for f in spy.frames] == column[:200].tolist()
    assert (served.fighter(2).inputs["pad"] == logged.fighter(2).inputs["pad"][:200]).all()
    assert not heard.warnings


_GAMES = ["melee", "sf2_turbo_snes"]
_SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
_VALUES = st.integers(0, 3) | st.recursive(_SCALARS, st.lists, max_leaves=3)
_KEYS = st.sampled_from(["state", "character", "x", "owner", "kind", "buttons", "pad", "trigger"])
_THINGS = st.dictionaries(_KEYS, st.integers(0, 30) | _VALUES, max_size=3)
_BY_PORT = st.dictionaries(st.sampled_from("123"), _VALUES, max_size=2)
_FRAMES = st.fixed_dictionaries(
    {
        "frame": st.integers(-5, 5) | st.integers(),
        "fighters": st.fixed_dictionaries({"1": _THINGS}, optional={"2": _THINGS, "4": _THINGS}),
    },
    optional={"projectiles": st.lists(_THINGS, max_size=2), "teams": _BY_PORT},
)
_SETTINGS = st.dictionaries(
    st.sampled_from(["port", "stage", "seed", "teams", "names", "winner"]), _VALUES | _BY_PORT
)
_BYTES = st.binary(max_size=20).map(lambda line: line.replace(b"\n", b"") + b"\n")
_BETWEEN = st.dictionaries(st.sampled_from(["start", "end"]), _SETTINGS, min_size=1)


@given(st.lists(_FRAMES | _BETWEEN | _BYTES, max_size=8), st.sampled_from(_GAMES))
def test_no_lines_stop_it_or_spoil_its_log(tmp_path_factory, messages, game):
    folder = tmp_path_factory.mktemp("fuzz")
    try:
        replies = talk(Spy(), *messages, {"start": {}}, frame(77), game=game, log=folder)
    except sparring.SparringError as error:  # a match in which no fighter has a state
        assert "could not be saved" in str(error)  # noqa: PT017
        replies = talk(Spy(), *messages, {"start": {}}, frame(77), game=game)
    frames = [m for m in messages if isinstance(m, dict) and "fighters" in m]
    assert len(frames) < len(replies) <= len(messages) + 1
    assert all(("error" in reply) != ("buttons" in reply) for reply in replies)
    assert (replies[-1]["frame"], replies[-1]["buttons"]) == (77, [])
    logged = [len(sparring.read(file)) for file in folder.iterdir()]
    assert 0 < sum(logged) <= sum("buttons" in reply for reply in replies)


def test_the_log_has_each_match_and_is_learned_scored_and_scouted(games, tmp_path, heard):
    recordings, log = [sparring.read(game) for game in games[:2]], tmp_path / "play.match"
    start = {"start": {"stage": "battlefield", "names": {"2": "Bea"}}}
    messages = [line for r in recordings for line in (start, *lines_of(r), {"end": {"winner": 2}})]
    (tmp_path / "play-2.match").write_text("someone else's")
    talk(Spy(), *messages, log=log, listener=heard)
    files = [log, tmp_path / "play-3.match"]
    for original, logged in zip(recordings, map(sparring.read, files), strict=True):
        own, other = logged.fighters
        assert (logged.stage, logged.winner, logged.game) == ("battlefield", 2, "melee")
        assert (own.name, own.character, other.name) == ("Spy", "fox", "Bea")
        assert np.array_equal(logged.frames, original.frames)
        assert np.array_equal(own.columns["state"], original.fighters[0].columns["state"])
        # The answer to frame -122 led to frame -121.
        assert own.inputs["stick_x"][:4].tolist() == pytest.approx([0, 0, -0.9875, 0])
        assert PAD.pads_of(own)[:4].tolist() == [0, 0, PAD.bits["y"], 0]
        assert PAD.pads_of(other) is not None
    assert sparring.learn(files, "Spy").decisions == sparring.learn(games[:2], "AB#1").decisions
    sparring.likeness(files[0], files[1], "Spy", listener=heard)
    sparring.scout(files, "Spy", output=tmp_path / "report.html", listener=heard)
    assert "Spy" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_long_match_is_saved_in_parts_and_its_numbers_rise(tmp_path, monkeypatch):
    monkeypatch.setattr("sparring.bridges.serve.match_log.FRAMES_A_FILE", 4)
    talk(Spy(), *map(frame, [5, 6, 1, 2, 3]), log=f"{tmp_path}/new/")
    parts = [tmp_path / "new" / name for name in ("served.match", "served-2.match")]
    assert [sparring.read(part).frames.tolist() for part in parts] == [[5, 6, 7, 8], [3]]


def test_ctrl_c_during_a_save_loses_nothing(tmp_path, monkeypatch):
    def interrupt(_):
        monkeypatch.undo()
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        talk(Spy(), frame(1), frame(2), log=tmp_path)
    assert [len(sparring.read(file)) for file in tmp_path.iterdir()] == [2]


def test_the_log_never_replaces_a_file(write):
    replay = write("game.slp", content := replays.match(1))
    talk(Spy(), frame(), log=replay)
    assert replay.read_bytes() == content
    assert len(sparring.read(replay.with_stem("game-2"))) == 1


def test_servers_that_share_a_folder_each_keep_their_matches(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: time.sleep(0.02))
    lines = [line for number in range(5) for line in (frame(number), {"end": {}})]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda seed: talk(Spy(), *lines, log=tmp_path, seed=seed), (0, 100)))
    assert len({sparring.read(file).seed for file in tmp_path.iterdir()}) == 10


def test_a_match_that_is_not_saved_is_an_error_at_the_end(tmp_path, heard):
    with pytest.raises(sparring.SparringError, match="1 of the matches could not be saved"):
        talk(Spy(), {"frame": 1, "fighters": {"1": {}}}, log=tmp_path, listener=heard)


def test_a_rival_is_saved_after_each_match(tmp_path, matches):
    sparring.make_rival(path := tmp_path / "a.rival")
    match, rounds = sparring.read(matches[0]), []

    class Game(io.BytesIO):
        def readline(self, most):
            if not (line := super().readline(most)):  # the server has yet to stop
                rounds.append(sparring.inspect(path)["rounds"])
            return line

    frames = (match.frame(row) for row in range(len(match)))
    lines = [*({"frame": f.number, "fighters": f.fighters} for f in frames), {"end": {}}]
    game = Game("".join(json.dumps(line) + "\n" for line in lines).encode())
    sparring.serve(path, lines=game, replies=io.BytesIO())
    assert rounds[0] > 0


def test_the_command_answers_on_its_streams_with_the_same_bytes_on_every_system(write, tmp_path):
    write("still.py", "class Still:\n    act = reset = snapshot = restore = lambda *_: 0\n")
    command = [sys.executable, "-m", "sparring", "serve", "still:Still", "--game", "melee"]
    lines = encoded(frame(1)).replace(b"\n", b"\r\n") + encoded(frame(2))
    done = subprocess.run(command, input=lines, capture_output=True, cwd=tmp_path, check=True)
    assert [json.loads(line)["frame"] for line in done.stdout.splitlines()] == [1, 2]
    assert b"\r" not in done.stdout


def test_a_port_that_another_program_listens_on_is_refused():
    with (
        socket.create_server(("127.0.0.1", 0)) as other,
        pytest.raises(sparring.SparringError, match="cannot listen on port"),
    ):
        sparring.serve(Spy(), game="melee", listen=other.getsockname()[1])


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_port_serves_one_game_after_another_and_loses_no_frame(matches, tmp_path, stop):
    lines = list(map(encoded, lines_of(sparring.read(matches[0]).part(slice(30)))))
    command = [sys.executable, "-m", "sparring", "serve", "persona:zoner", "--listen", "0"]
    with subprocess.Popen(
        [*command, "--log", tmp_path],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job ignores it
    ) as server:
        try:
            said = next(line for line in server.stderr if line.startswith("Listening"))
            host, port = said.split()[-1].split(":")
            assert host == "127.0.0.1"
            with pytest.raises(sparring.SparringError, match=f"cannot listen on port {port}"):
                sparring.serve(Spy(), listen=int(port))
            for count in (10, 30):
                with socket.create_connection((host, port)) as game, game.makefile("rb") as replies:
                    for line in lines[:count]:
                        game.sendall(line)
                        assert "buttons" in json.loads(replies.readline())
                    if count == 10:
                        game.sendall(lines[10][:20])  # the game dies in the middle of a line
                    else:
                        server.send_signal(stop)
                        assert server.wait(timeout=60) == 130
            assert "Traceback" not in server.stderr.read()
        finally:
            server.kill()
    assert sorted(len(sparring.read(file)) for file in tmp_path.iterdir()) == [10, 30]
