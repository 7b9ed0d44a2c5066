import argparse
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.data import Bench
from benchmarks.report import Report

# Each is imported only if it is run, as they need different peers.
PARTS = {
    "prediction": "prediction.run",
    "reading": "speed.reading",
    "size": "size.file_size",
    "tournament": "alpha.tournament.run",
    "play": "alpha.likeness.run",
    "play-cost": "alpha.cost.run",
    "melee-pad": "melee.pad_bits.run",
    "melee-shown": "melee.shown.run",
    "play-habits-tuned": "habits.kept.tuned",
    "play-habits": "habits.kept.run",
    "play-reaction": "habits.reaction.run",
    "play-demo": "alpha.demo.run",
    "play-speed": "alpha.speed.run",
    "rival": "rival.adaptation.run",
    "rival-models": "rival.adaptation.ablations",
    "even": "rival.adaptation.even",
    "cheese": "rival.cheeses.run",
    "knockdowns": "rival.cheeses.knockdowns",
    "dojo": "habits.dojo.run",
    "dojo-tuned": "habits.dojo.tuned",
    "primed": "rival.cheeses.priming",
    "tricks": "rival.repeats.run",
    "counter": "rival.counterplay.run",
    "counter-bots": "alpha.repeaters.run",
    "habits": "scouting.habits.run",
    "scout-first": "scouting.speed.first",
    "scout-known": "scouting.speed.known",
    "planted": "scouting.planted.run",
    "techniques": "scouting.techniques.run",
    "identification": "scouting.identification.run",
    "likeness": "scouting.likeness.people",
    "likeness-scale": "scouting.likeness.scale",
    "likeness-habits": "scouting.likeness.copies",
    "fidelity": "scouting.fidelity.run",
    "study": "scouting.study.run",
    "drafting": "logs.draft.run",
    "labels": "logs.labels.run",
    "footsies": "logs.footsies.run",
    "footsies-play": "footsies.play.run",
    "log-speed": "logs.speed.run",
    "emulator": "emulator.run",
    "melee-bridge": "melee.bridge.run",
    "c": "c_runtime.run",
    "scale": "scale.run",
    "teams": "teams.kept.run",
    "app": "app.speed.run",
    "nightly": "nightly.run",
    "commands": "start_up.every_command",
    "first-demo": "start_up.first_demo",
    "growth": "endurance.growth",
    "soak": "endurance.soak",
}


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Exits with 1 if a target that must be met is missed."
    )
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"by default all: {', '.join(PARTS)}"
    )
    parser.add_argument(
        "--data", type=Path, default=Path("../shared"), help="holds melee/ and logs/"
    )
    parser.add_argument(
        "--keep", type=Path, help="keep unpacked replays and bases here, and reuse them"
    )
    options = parser.parse_args()
    for name in set(options.parts) - PARTS.keys():
        parser.error(f"there is no part {name!r}")
    report = Report()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.data, options.keep or Path(scratch))
        for name in options.parts or PARTS:
            report.status(name)
            module, _, function = PARTS[name].rpartition(".")
            getattr(import_module(f"benchmarks.{module}"), function)(bench, report)
    report.finish()
    sys.exit(report.failed)


if __name__ == "__main__":
    main()
