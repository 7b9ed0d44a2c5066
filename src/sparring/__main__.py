"""The `sparring` command. It imports little before it is ready for Ctrl-C."""

import atexit
import gc

from sparring.support.process import collect_garbage_seldom, ending_on_signals


def main() -> None:
    collect_garbage_seldom()
    atexit.register(gc.freeze)  # the last collection would take longer than many a command
    with ending_on_signals():
        from sparring import cli

        cli.main()


if __name__ == "__main__":
    main()
