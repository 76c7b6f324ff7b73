"""`python -m spargo` is the command, with PyArrow for its Parquet and Arrow files."""

import os
import signal
import sys

from . import _native


def main() -> int:
    for number in (signal.SIGINT, signal.SIGPIPE):  # Python has handlers of its own for these
        signal.signal(number, signal.SIG_DFL)
    return _native.run_command(*map(os.fsencode, sys.argv))


if __name__ == "__main__":
    sys.exit(main())
