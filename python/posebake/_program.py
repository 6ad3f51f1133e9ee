"""Running the program that the package holds."""
from __future__ import annotations

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any, Iterable, Mapping

from ._errors import AnyMessage, Error, Key, PosebakeWarning

PROGRAM = Path(__file__).with_name("posebake.exe" if os.name == "nt" else "posebake")

# The documented form of a message: its headline, the echoed source line, and the remedy.
MESSAGE = re.compile(r"^(?P<file>\S.*?)(?::(?P<line>\d+):(?P<column>\d+))?: (?P<label>error|warning): "
                     r"(?P<cause>.*?)(?: \[(?P<code>[a-z0-9-]+)\])?\n"
                     r"(?:[ \d]{5,} \| .*\n)*(?P<remedy>(?:  .*\n)*)", re.M)


# Where the name of an argument is not that of its option.
ARGUMENT_OF_OPTION = {"--set": "inputs", "--take": "takes", "--limit": "limits", "--joint": "joints"}


def key_of_option(place: str) -> Key | None:
    """Files are given by absolute paths, so none looks like an option."""
    return (ARGUMENT_OF_OPTION.get(place, place[2:].replace("-", "_")),) if place.startswith("--") else None


def message_of(kind: type[AnyMessage], found: re.Match[str], code: str) -> AnyMessage:
    file = found["file"]
    key = key_of_option(file)
    line, column = (int(found[part]) if found[part] and not key else None for part in ("line", "column"))
    return kind(found["cause"], "\n".join(row[2:] for row in found["remedy"].splitlines()), code=found["code"] or code,
                file=None if key or file == "posebake" else file, line=line, column=column, key=key, text=found[0])


def run_program(command: str, files: Iterable[str], options: Mapping[str, object]) -> tuple[Any, list[PosebakeWarning]]:
    """Its JSON and its warnings. An option is None, a bool for a flag, a value, or a list of values."""
    words = [str(PROGRAM), command, "--json"]
    for name, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                words.append(f"--{name}" if value is True else f"--{name}={value}")
    # On Windows, a host with no console would flash a window.
    done = subprocess.run([*words, "--", *files], stdin=subprocess.DEVNULL, capture_output=True, check=False,
                          creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0))
    printed = done.stderr.decode(errors="backslashreplace")
    messages = list(MESSAGE.finditer(printed))
    warnings = [message_of(PosebakeWarning, found, "load-warning") for found in messages if found["label"] == "warning"]
    errors = [found for found in messages if found["label"] == "error"]
    if done.returncode in (0, 1, 2):
        try:
            result = json.loads(done.stdout)
        except ValueError:
            result = None
        # Status 2 is no failure where the findings say what did not load.
        if result and (done.returncode < 2 or any(each["severity"] == "error" for each in result.get("findings", []))):
            return result, warnings
    bad_input = done.returncode == 2
    code = "bad-input" if bad_input else "system-fault"
    error = message_of(Error, errors[-1], code) if errors else Error(
        f"{PROGRAM} ended with status {done.returncode}", printed, code=code)
    error.exit_status = 2 if bad_input else 3
    raise error
