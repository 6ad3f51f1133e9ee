"""Errors and warnings, which have the parts that the program prints."""
from __future__ import annotations

import difflib
import json
import warnings
from typing import Iterable, Sequence, TypeVar, Union

# An argument's name, and then the keys and indices that lead into it.
Key = tuple[Union[str, int], ...]


class Message(Exception):
    """`str()` of it is the whole text. It is at `file`, `line` and `column`, or at `key`; the others are None."""

    label = "error"

    def __init__(self, cause: str, remedy: str = "", *, code: str = "bad-input", file: str | None = None,
                 line: int | None = None, column: int | None = None, key: Key | None = None,
                 text: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.code = code
        self.file = file
        self.line = line
        self.column = column
        self.key = key
        self._text = text

    def __str__(self) -> str:
        if self._text is not None:
            return self._text.rstrip("\n")
        code = None if self.code in ("bad-input", "system-fault") else self.code
        place = place_of(self.file, self.line, self.column, self.key)
        return rendered(place, self.label, self.cause, code, self.remedy)


class Error(Message):
    """Bad input, or a failure of the system."""

    exit_status = 2  # what the program would end with: 3 if the system failed


class PosebakeWarning(Message, UserWarning):
    """Issued through `warnings`, so that it can be filtered or made an exception."""

    label = "warning"


AnyMessage = TypeVar("AnyMessage", bound=Message)


def place_of(file: str | None, line: int | None, column: int | None, key: Key | None) -> str:
    if key:
        return str(key[0]) + "".join(f"[{json.dumps(step, ensure_ascii=False)}]" for step in key[1:])
    return f"{file}:{line}:{column or 1}" if line else file or "posebake"


def rendered(place: str, label: str, cause: str, code: str | None, remedy: str) -> str:
    return "\n  ".join([f"{place}: {label}: {cause}" + (f" [{code}]" if code else ""), *remedy.splitlines()])


def issued(found: Iterable[PosebakeWarning]) -> tuple[PosebakeWarning, ...]:
    """Blames the line that called this function's caller."""
    kept = tuple(found)
    for warning in kept:
        warnings.warn(warning, stacklevel=3)
    return kept


def unknown_name(noun: str, name: object, names: Sequence[str], key: Key | None = None) -> Error:
    close = difflib.get_close_matches(str(name), names, 1)
    listing = ", ".join(names[:40]) + (f" and {len(names) - 40} more" if len(names) > 40 else "")
    remedy = f'did you mean "{close[0]}"?' if close else f"{noun}s: {listing}" if names else f"there are no {noun}s"
    return Error(f'no {noun} "{name}"', remedy, key=key)
