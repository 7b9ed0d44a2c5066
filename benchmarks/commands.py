"""Timing whole commands, of this Sparring or of the first release. Not on Windows."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import Bench

FIRST_RELEASE = "8c4ff56"
_ROOT = Path(__file__).parents[1]
CURRENT = _ROOT / "src"


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    output: str
    megabytes: float
    """Its peak on Linux, which is never less than the memory of the process that started it."""


def first_release(bench: Bench) -> Path:
    """Its source, from this repository's history."""
    folder = bench.folder / FIRST_RELEASE
    if not folder.exists():
        packed = subprocess.check_output(["git", "-C", _ROOT, "archive", FIRST_RELEASE, "src"])
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            archive.extractall(folder, filter="data")
    return folder.resolve() / "src"


def run_command(source: Path, *arguments: object, settings: Mapping[str, str] = {}) -> Run:
    """With Python's bytecode cached, as it is after an install."""
    installed = {"PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": ""}
    return measured([sys.executable, "-m", "sparring", *arguments], installed | dict(settings))


def measured(command: Sequence[object], settings: Mapping[str, str] = {}) -> Run:
    start, words = time.perf_counter(), list(map(str, command))
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(words, env=os.environ | settings, stdout=out, stderr=errors)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        out.seek(0), errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{' '.join(words[:4])} failed: {errors.read()}")
        used = usage.ru_utime + usage.ru_stime
        return Run(time.perf_counter() - start, used, out.read(), usage.ru_maxrss * 1024 / 1e6)
