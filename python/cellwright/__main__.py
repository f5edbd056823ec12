"""The `cellwright` command, which is also `python -m cellwright`."""

import os
import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would only take note of Ctrl-C, until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Without this variable, Mesa's search for a Wayland display prints errors that are none.
    if sys.platform == "linux":
        os.environ.setdefault("XDG_RUNTIME_DIR", "/nonexistent")
    return _native.main(["cellwright", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
