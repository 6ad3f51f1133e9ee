"""Where a graph comes from, and so how to say where in it a message points."""
from __future__ import annotations

import json
import os
import re
from types import TracebackType
from typing import TYPE_CHECKING, Any, Iterable, Iterator, Mapping, Union

import numpy

from . import _core
from ._errors import AnyMessage, Error, Key, PosebakeWarning

if TYPE_CHECKING:
    from ._core import _Diagnosis

File = Union[str, "os.PathLike[str]"]

# The library blames its own calls, where a Python caller knows arguments.
ARGUMENT_OF_CALL = {
    "LoadOptions::output": "output", "LoadOptions::skeleton": "skeleton", "RunOptions::fps": "fps",
    "RunOptions::tick_rate": "tick_rate", "RunOptions::duration": "duration", "RunOptions::threads": "threads",
    "RunOptions::keys": "inputs", "RunOptions::per_frame": "inputs", "Graph::input": "inputs",
    "PlayerOptions::tick_rate": "tick_rate", "Player::set": "inputs", "Player::request": "inputs",
    "Player": "player", "Report": "report",
}

DEEPEST = 200  # as for a file


def absolute(file: File) -> str:
    """Safe from a later chdir, and from being taken for an option. `..` stays, since it may follow a link."""
    if not isinstance(file, (str, bytes, os.PathLike)):
        raise TypeError(f"expected one file's path, and not a {type(file).__name__}")
    path = os.fsdecode(file)
    if not path or "\0" in path:
        raise Error(f"{path!r} is not a path", "name a file")
    return path if os.path.isabs(path) else os.path.join(os.getcwd(), path)


def each_absolute(files: File | Iterable[File]) -> list[str]:
    return [absolute(files)] if isinstance(files, (str, bytes, os.PathLike)) else [absolute(file) for file in files]


def json_scalar(value: object, key: Key) -> str:
    if isinstance(value, os.PathLike):
        value = os.fsdecode(value)
    if value is not None and not isinstance(value, (str, int, float)):
        raise Error(f"a graph cannot hold a {type(value).__name__}", "use dicts, lists, text and numbers", key=key)
    if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise Error(f"{value!r} is not Unicode text", "decode it, or rename the file", key=key)
    # YAML takes only printable characters as they are.
    return re.sub("[\x7f-\x9f\u2028\u2029\ufeff]", lambda found: f"\\u{ord(found[0]):04x}",
                  json.dumps(value, ensure_ascii=False))


def json_lines(value: Any, key: Key, label: str = "", comma: str = "") -> Iterator[tuple[str, Key]]:
    """A line for each value, so that a line's number tells its key."""
    if len(key) > DEEPEST:
        raise Error(f"this is nested deeper than the limit of {DEEPEST}", "see whether it holds itself", key=key[:6])
    if isinstance(value, (numpy.ndarray, numpy.generic)):
        value = value.tolist()
    if isinstance(value, Mapping):
        brackets = "{}"
        names = [name.item() if isinstance(name, numpy.generic) else name for name in value]
        items = [(name, json_scalar(name, key) + ": ", item) for name, item in zip(names, value.values())]
    elif isinstance(value, (list, tuple)):
        brackets = "[]"
        items = [(index, "", item) for index, item in enumerate(value)]
    else:
        yield label + json_scalar(value, key) + comma, key
        return
    yield label + brackets[0], key
    for count, (step, inner_label, item) in enumerate(items, 1):
        yield from json_lines(item, (*key, step), inner_label, "," if count < len(items) else "")
    yield brackets[1] + comma, key


class Source:
    """A graph's file, or a dict as the text of a file in its folder. As a context, it makes Errors of the library's."""

    def __init__(self, graph: File | Mapping[str, object], folder: File | None) -> None:
        self.text: str | None = None
        self.keys: list[Key] = []  # of each line
        if isinstance(graph, Mapping):
            if folder is None:
                raise TypeError("a graph from a dict needs folder=, which its paths start from")
            lines = list(json_lines(graph, ("graph",)))
            self.text = "".join(line + "\n" for line, _ in lines)
            self.keys = [key for _, key in lines]
            self.file = os.path.join(absolute(folder), "(dict)")
        elif folder is None:
            self.file = absolute(graph)
        else:
            raise TypeError("folder= is for a dict; a file's paths start from its own folder, or from search_paths=")

    def key_at(self, file: str, line: int) -> Key | None:
        if self.keys and file == self.file:
            return self.keys[min(max(line, 1), len(self.keys)) - 1]
        return (ARGUMENT_OF_CALL[file],) if file in ARGUMENT_OF_CALL else None

    def message(self, kind: type[AnyMessage], parts: _Diagnosis) -> AnyMessage:
        code, file, line, column = parts[1], os.fsdecode(parts[2]), parts[3], parts[4]
        text, cause, remedy = (part.decode(errors="backslashreplace") for part in (parts[0], parts[5], parts[6]))
        if key := self.key_at(file, line):
            return kind(cause, remedy, code=code, key=key)
        return kind(cause, remedy, code=code, file=file or None, line=line or None, column=column or None, text=text)

    def warnings(self, found: list[_Diagnosis]) -> list[PosebakeWarning]:
        return [self.message(PosebakeWarning, parts) for parts in found]

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, raised: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(raised, _core.Failure):
            error = self.message(Error, raised.args[0])
            error.exit_status = raised.args[1]
            raise error from None
