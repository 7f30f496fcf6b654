"""The `wasserproof` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the program on the command line's arguments."""
    # Python would hear Ctrl-C only once the program had returned.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["wasserproof", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
