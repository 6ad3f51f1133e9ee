"""`python -m posebake` and the `posebake` command: the program that the package holds."""
import os
import signal
import subprocess
import sys
from typing import NoReturn

from ._program import PROGRAM


def main() -> NoReturn:
    command = [str(PROGRAM), *sys.argv[1:]]
    if sys.platform == "win32":
        # A process cannot be replaced here. Ctrl-C reaches the program too, which tidies up before it ends.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    else:
        # Python ignores these, and the program would inherit that.
        for ignored in signal.SIGPIPE, signal.SIGXFSZ:
            signal.signal(ignored, signal.SIG_DFL)
        os.execv(PROGRAM, command)


if __name__ == "__main__":
    main()
