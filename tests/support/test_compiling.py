"""Kernels work without Numba's private names, and without a folder beside the code."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as st_numpy

from sparring.support import compilers
from sparring.support.compiled import compiled

KERNELS = """
import numpy as np
from sparring.support.compiled import bound, compiled, inlined, prefetch

@inlined
def at(values, index):
    prefetch(values, index + 8)
    return values[index]

@compiled
def total(values, count):
    found = 0
    for index in range(count):
        found += at(values, index)
    return found

def main():
    print(total(np.arange(9), 9), bound(total, np.arange(9), numbers=1)(4))
"""


def run_kernels(write, before="", **surroundings):
    script = f"{before}\nimport kernels, sys; kernels.main(); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-B", "-c", script],
        cwd=write("kernels.py", KERNELS).parent,
        env=os.environ | surroundings,
        capture_output=True,
        text=True,
    )
    assert done.stdout.startswith("36 6\n"), done.stderr
    return done


def test_the_tested_numba_has_the_private_names():
    assert compilers.has_private_names()


@compiled
def _everyday(table, flags, row, column, number, out):
    out[0] = table[row, column] + table[np.uint64(abs(row)), -1] + table[:, 1][row]
    out[1] = min(table[row, 0], column, 7) * max(row, table[0, column])
    out[2] = int(number) + int(max(number, 0.5) * 2) + (row in (column, 1)) + flags[column]
    table[row, column], flags[row] = number, column


@given(
    st_numpy.arrays(np.int16, (3, 5), elements=st.integers(-99, 99)),
    st.integers(-2, 2),
    st.integers(-5, 4),
    st.floats(-99, 99),
)
def test_a_kernel_computes_what_python_does(table, row, column, number):
    def after(function):
        changed, flags, out = table.copy(), table[0] > 0, np.zeros(3, np.int64)
        function(changed, flags, row, column, number, out)
        return changed.tolist(), flags.tolist(), out.tolist()

    assert after(_everyday) == after(_everyday.__wrapped__)


def test_kernels_compile_in_the_ordinary_way_without_them(write, tmp_path):
    without = "import numba; del numba.core.cpu._options_mixin._nrt"
    done = run_kernels(write, without, NUMBA_CACHE_DIR="")
    assert "sparring.support.callees" not in done.stdout
    assert list(tmp_path.glob("__pycache__/*.nbc"))


@pytest.mark.skipif(sys.platform != "linux", reason="it moves the user's cache folder")
@pytest.mark.parametrize("is_private", [True, False])
def test_with_no_usual_folder_it_uses_a_private_one_or_says_so(write, tmp_path, is_private):
    blocked = write("__pycache__", "a file, so that even the superuser can make no folder")
    (folder := tmp_path / f"sparring-code-{os.getuid()}").mkdir()
    folder.chmod(0o700 if is_private else 0o777)
    done = run_kernels(write, XDG_CACHE_HOME=str(blocked), TMPDIR=str(tmp_path), NUMBA_CACHE_DIR="")
    assert bool(list(folder.rglob("*.nbc"))) == is_private
    assert done.stderr.count("Set NUMBA_CACHE_DIR") == (not is_private)
