"""Against real people's replays, and what other readers make of them."""

import csv
import lzma
from dataclasses import replace

import numpy as np
import peppi_py
import pytest

import sparring
from sparring.profiles.loader import load_profile
from sparring.situations.observer import Observer


def games_of(melee, real_fighters, player):
    return sorted(melee / row["file"] for row in real_fighters if row["player"] == player)


def test_every_awkward_file_matches_the_official_reader(melee, heard):
    with (melee / "edge.csv").open() as file:
        expected = [list(row.values())[:6] for row in csv.DictReader(file)]
    found = [
        [
            "edge/" + recording.file.rpartition("edge")[2][1:],
            recording.version,
            str(fighter.port),
            str(fighter.present.sum()),
            str(recording.frames[fighter.present][-1]),
            str(fighter.columns["state"][fighter.present].sum()),
        ]
        for recording in sparring.recordings(melee / "edge", listener=heard)
        for fighter in recording.fighters
    ]
    assert found == expected
    assert any("still_being_written" in warning for warning in heard.warnings)


def test_decision_counts_match_and_every_character_uses_its_specials(melee, real_fighters):
    profile = load_profile("melee")
    observer = Observer(profile)
    expected = {(str(melee / row["file"]), int(row["port"])): row for row in real_fighters}
    with_specials, seen = set(), set()
    for recording in sparring.recordings(melee / "games"):
        for fighter in recording.fighters:
            row = expected.pop((recording.file, fighter.port))
            found = observer.decisions(recording, fighter.port)
            assert len(recording) == int(row["frames"])
            if row["decisions"]:
                assert (fighter.character, len(found)) == (row["character"], int(row["decisions"]))
            seen.add(fighter.character)
            if any(profile.choices[move].endswith("_special") for move in found.moves):
                with_specials.add(fighter.character)
    assert not expected
    assert seen - with_specials == {"game_and_watch"}  # one game, with no state above 352


def test_columns_match_peppi(melee, tmp_path):
    path = tmp_path / "game.slp"
    path.write_bytes(lzma.decompress((melee / "edge" / "version_3_18.slp.xz").read_bytes()))
    theirs = peppi_py.read_slippi(str(path)).frames
    for fighter, port in zip(sparring.read(path).fighters, theirs.ports, strict=True):
        pre, post = port.leader.pre, port.leader.post
        expected = {
            "state": post.state, "x": post.position.x, "y": post.position.y,
            "facing": post.direction, "percent": post.percent, "stocks": post.stocks,
            "shield": post.shield, "state_frame": post.state_age, "airborne": post.airborne,
            "jumps": post.jumps, "l_cancel": post.l_cancel, "hitlag": post.hitlag,
            "invulnerable": post.hurtbox_state, "stick_x": pre.joystick.x,
            "stick_y": pre.joystick.y, "c_stick_x": pre.cstick.x, "c_stick_y": pre.cstick.y,
            "trigger": pre.triggers, "buttons": pre.buttons_physical,
        }  # fmt: skip
        ours = {**fighter.columns, **fighter.inputs}
        for name, column in expected.items():
            np.testing.assert_array_equal(ours[name], column.to_numpy(), name)


def test_falcos_lasers_start_beside_their_owner(melee):
    recording = sparring.read(melee / "edge" / "projectiles.slp.xz")
    items = recording.projectiles
    lasers = np.flatnonzero(items["kind"] == 55)
    shots = lasers[np.unique(items["id"][lasers], return_index=True)[1]]
    assert len(shots) > 1
    for row, port, x in zip(
        items["row"][shots], items["owner"][shots], items["x"][shots], strict=True
    ):
        assert abs(recording.fighter(port).columns["x"][row] - x) < 25


@pytest.fixture(scope="module")
def watched(melee, real_fighters):
    """A ghost, a later game of its owner's, and a function that gives its predictions."""
    files = games_of(melee, real_fighters, "PL#004")
    ghost, recording = sparring.learn(files[0], "PL#004"), sparring.read(files[-1])
    port = next(fighter.port for fighter in recording.fighters if fighter.code == "PL#004")
    observer = Observer(ghost.profile)

    def predictions(version):
        found = observer.decisions(version, port)
        return dict(
            zip(found.frames.tolist(), ghost.weights(found.situations).tolist(), strict=True)
        )

    return recording, port, predictions


def test_blanking_the_controllers_changes_no_prediction(watched):
    recording, _, predictions = watched
    assert all(fighter.inputs["buttons"].any() for fighter in recording.fighters)
    blanked = tuple(
        replace(fighter, inputs={name: 0 * column for name, column in fighter.inputs.items()})
        for fighter in recording.fighters
    )
    assert predictions(replace(recording, fighters=blanked)) == predictions(recording)


def test_nothing_from_a_decisions_frame_on_changes_its_prediction(watched):
    recording, port, predictions = watched
    before = predictions(recording)

    def scrambled_from(row):
        def scramble(fighter):
            columns = {name: column.copy() for name, column in fighter.columns.items()}
            for column in columns.values():
                column[row:] = column[row:][::-1] + 1
            if fighter.port == port:  # some decision must still fall on this frame
                columns["state"][row:] = 264
            return replace(fighter, columns=columns)

        kept = recording.projectiles["row"] < row
        items = {name: column[kept] for name, column in recording.projectiles.items()}
        return replace(
            recording, fighters=tuple(map(scramble, recording.fighters)), projectiles=items
        )

    for frame in list(before)[5::12]:
        assert predictions(scrambled_from(frame + 123))[frame] == before[frame]


def test_changing_earlier_frames_does_change_predictions(watched):
    recording, _, predictions = watched
    raised = tuple(
        replace(fighter, columns={**fighter.columns, "y": fighter.columns["y"] + 30})
        for fighter in recording.fighters
    )
    before, after = predictions(recording), predictions(replace(recording, fighters=raised))
    assert all(after[frame] != before[frame] for frame in before)


def test_a_ghost_beats_its_baselines_on_a_base_of_strangers(melee, real_fighters, heard):
    files = games_of(melee, real_fighters, "PL#004")
    other_fold = melee / "games" / ("b" if files[0].parent.name == "a" else "a")
    base = sparring.train_base(sorted(other_fold.iterdir())[::8], play="none")
    ghost = sparring.learn(files[:3], "PL#004", base=base)
    result = sparring.evaluate(ghost, files[-4:], listener=heard)
    assert (result.seen_by_ghost, result.seen_by_base, heard.warnings) == (0, 0, [])
    base, classic, frequencies = result.baselines.values()
    assert result.bits < base.bits < classic.bits < frequencies.bits
    assert result.top1 > base.top1 > classic.top1 > frequencies.top1


def test_the_shipped_base_lists_exactly_the_games_of_both_folds(melee, ghost):
    fingerprints = sorted(game.fingerprint for game in sparring.recordings(melee / "games"))
    assert list(ghost.base.games) == fingerprints
