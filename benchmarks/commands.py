"""Timing whole commands. Not on Windows."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

SPARRING = {"PYTHONPATH": str(Path(__file__).parents[1] / "src"), "PYTHONDONTWRITEBYTECODE": ""}
"""Settings for this clone, with Python's bytecode cached, as it is after an install."""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    output: str
    megabytes: float
    """Its peak on Linux, which is never less than the memory of the process that started it."""


def run_command(*arguments: object, **settings: str) -> Run:
    return measured([sys.executable, "-m", "sparring", *arguments], SPARRING | settings)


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
