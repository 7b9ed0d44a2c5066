"""A CSV log to a recording, beside Polars parsing it."""

import lzma
import time
import tracemalloc

import numpy as np
import polars as pl

import sparring
from benchmarks.data import Bench
from benchmarks.report import Report


def run(bench: Bench, report: Report) -> None:
    source = bench.shared / "logs" / "street_fighter_2" / "prefixed_columns.csv.xz"
    header, _, rows = lzma.decompress(source.read_bytes()).partition(b"\n")
    profile, path, peaks = bench.folder / "sf2.toml", bench.folder / "long.csv", []
    sparring.draft(source, profile)
    for copies in (4, 40):
        path.write_bytes(header + b"\n" + rows * copies)
        tracemalloc.start()
        sparring.read(path, game=profile, listener=_Deaf())
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    jobs = (lambda: pl.read_csv(path), lambda: sparring.read(path, game=profile, listener=_Deaf()))
    peer, ours = np.median([[_seconds(job) for job in jobs] for _ in range(7)], axis=0)
    report.target(
        f"Reading a CSV log ({ours:.2f} s), against Polars", ours / peer, "<=", 3, None, "{:.1f}x"
    )
    report.target(
        "Python's peak memory, for ten times the rows",
        peaks[1] / peaks[0],
        "<=",
        11,
        None,
        "{:.1f}x",
    )


class _Deaf(sparring.Listener):
    def warn(self, message: str) -> None:
        """The log skips frames."""


def _seconds(job: object) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start
