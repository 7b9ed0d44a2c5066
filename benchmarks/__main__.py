import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import prediction, size, speed
from benchmarks.data import unpack
from benchmarks.report import Report

PARTS = {
    "prediction": prediction.run,
    "reading": speed.reading,
    "learning": speed.learning,
    "size": size.file_size,
    "memory": size.memory,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Exits with 1 if a target that must be met is missed."
    )
    parser.add_argument("data", type=Path, help="the folder that holds games.csv and games/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--keep",
        type=Path,
        help="keep the unpacked replays and the folds' bases here, and reuse them",
    )
    options = parser.parse_args()
    if not (options.data / "games.csv").is_file():
        parser.error(f"{options.data} has no games.csv")
    report = Report()
    with tempfile.TemporaryDirectory() as scratch:
        data = unpack(options.data, options.keep or Path(scratch))
        for name in options.only:
            report.status(name)
            PARTS[name](data, report)
    report.finish()
    sys.exit(report.failed)


main()
