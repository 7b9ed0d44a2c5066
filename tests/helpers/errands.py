"""Work for the app's workers to do in tests. It imports little, so that they start quickly."""

import os
import signal
import sys
import time

from sparring.support.errors import SparringError


def tick_for_ever(file, listener):
    """A file beside it says that it has been held. It is given any time to clean up."""
    sys.modules["__main__"]._SECONDS_TO_END = 600
    hold = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, lambda *_: (file.with_name("held").touch(), hold()))
    try:
        with file.open("wb", buffering=0) as ticks:
            while True:
                ticks.write(b".")
                time.sleep(0.01)
    finally:
        file.unlink()


def wait_for(file, listener):
    while not file.exists():
        time.sleep(0.05)


def double(number, listener):
    print("a library's chatter", flush=True)
    return 2 * number


def fail(listener):
    listener.note("looking")
    raise SparringError("no disc")


def die(listener):
    os._exit(9)
