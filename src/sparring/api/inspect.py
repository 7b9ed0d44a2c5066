"""What is in a file."""

from pathlib import Path
from typing import Any

from sparring.analysis.ghost_habits import habits_carried
from sparring.api.recordings import read
from sparring.corpus.reading import is_unfinished
from sparring.formats.case_file import looks_like_cases
from sparring.game.container import is_of_kind
from sparring.game.recording import Recording
from sparring.ghost.base import Base
from sparring.ghost.files.ghost_file import is_saved_model, load_either
from sparring.ghost.ghost import Ghost
from sparring.profiles.loader import built_in_names, load_part, load_profile, load_report_spec
from sparring.profiles.profile import Profile
from sparring.profiles.schema.game import ProfileFile
from sparring.rival.knowledge import load_knowledge
from sparring.support.errors import FileError
from sparring.support.files import AnyPath, read_head
from sparring.support.listener import Listener


def inspect(
    subject: AnyPath | Ghost | Base,
    *,
    game: AnyPath | None = None,
    listener: Listener | None = None,
) -> dict[str, Any]:
    """Facts, fit for JSON, about a ghost, base, profile or recording. `kind` says which it is."""
    if isinstance(subject, Ghost):
        return _ghost_facts(subject)
    if isinstance(subject, Base):
        return _base_facts(subject)
    path, suffix = subject, Path(subject).suffix.lower()
    if is_of_kind(path, "rival"):
        known = load_knowledge(path)
        attacks = known.player_attacks.children.get((), {})
        favourites = sorted(attacks, key=lambda name: -attacks[name])[:5]
        return {
            "kind": "rival",
            "game": known.game,
            "rounds": known.rounds,
            "own_tactics": known.tactics is not None,
            "expects": favourites,
        }
    if suffix in (".ghost", ".base") or is_saved_model(path):
        return inspect(load_either(path))
    if suffix == ".toml" or path in built_in_names():
        if is_unfinished(path):
            return _unfinished_facts(load_part(path, lambda source: source))
        profile = load_profile(path)
        load_report_spec(path)  # for its mistakes
        return _profile_facts(profile)
    if looks_like_cases(read_head(path)):
        raise FileError(path, "a case file", "`sparring convert` makes it a ghost to inspect")
    return _recording_facts(read(path, game=game, listener=listener))


def _ghost_facts(ghost: Ghost) -> dict[str, Any]:
    uses = zip(ghost.profile.choices, ghost.cases.move_counts.tolist(), strict=True)
    habits, remark = habits_carried(ghost)
    return {
        "kind": "ghost",
        "game": ghost.profile.name,
        "player": list(ghost.player),
        "character": ghost.character,
        "method": ghost.method,
        "games": len(ghost.games),
        "minutes": ghost.minutes,
        "decisions": ghost.decisions,
        "cases": len(ghost.cases),
        "play": ghost.play,
        "frames_kept": len(ghost.sample.rows) if ghost.sample else 0,
        "outdated": ghost.is_outdated,
        "base": _base_facts(ghost.base) if ghost.base else None,
        "moves": {move: count for move, count in sorted(uses, key=lambda use: -use[1]) if count},
        "habits": habits,
        "habits_note": remark,
    }


def _base_facts(base: Base) -> dict[str, Any]:
    layers = base.predictor.network.layers
    return {
        "kind": "base",
        "game": base.profile.name,
        "games": len(base.games),
        "decisions": base.decisions,
        "play": base.play,
        "features": len(base.profile.base),
        "layers": [len(layer.bias) for layer in layers],
        "weights": sum(layer.weights.size for layer in layers),
    }


def _profile_facts(profile: Profile) -> dict[str, Any]:
    return {
        "kind": "profile",
        "game": profile.name,
        "chosen_moves": list(profile.choices),
        "other_moves": [move.name for move in profile.moves if move.kind != "chosen"],
        "characters": [character.name for character in profile.characters],
        "stages": list(profile.stages),
        "features": [feature.name for feature in profile.features],
        "policy_features": [f.name for f in profile.policy.features] if profile.policy else [],
    }


def _unfinished_facts(source: ProfileFile) -> dict[str, Any]:
    return {
        "kind": "profile",
        "game": source.name,
        **{key: [] for key in ("chosen_moves", "other_moves", "characters", "stages", "features")},
        "note": "It has no moves yet. It can record and read play, and "
        "`sparring profile LOGS --game THIS_FILE -o NEW.toml` drafts the rest.",
    }


def _recording_facts(recording: Recording) -> dict[str, Any]:
    return {
        "kind": "recording",
        "game": recording.game,
        "version": recording.version,
        "date": recording.date,
        "stage": recording.stage,
        "seed": recording.seed,
        "winner": recording.winner,
        "frames": len(recording),
        "first_frame": int(recording.frames[0]),
        "last_frame": int(recording.frames[-1]),
        "fingerprint": recording.fingerprint,
        "fighters": [
            {
                "port": fighter.port,
                "character": fighter.character,
                "code": fighter.code,
                "name": fighter.name,
                "tag": fighter.tag,
                "team": fighter.team,
                "cpu": fighter.cpu,
                "frames": int(fighter.present.sum()),
            }
            for fighter in recording.fighters
        ],
    }
