"""The ``statewalk`` command."""

import signal
import sys

from statewalk import _native
from statewalk._arguments import program


def main() -> int:
    """Runs the command in the process's arguments, and gives its exit status."""
    # Python's handler would hold Ctrl-C back until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(program(), ["statewalk", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
