"""`check`, `audit` and `diff`. Their arguments are the program's options, and what they find is data."""
from __future__ import annotations

import os
import tempfile
from contextlib import contextmanager
from typing import Iterable, Iterator, Literal, Mapping

from ._errors import issued
from ._inputs import Rate
from ._program import run_program
from ._results import Audit, Check, Diff, clip_of, diff_of, finding_of
from ._source import File, Source, absolute, each_absolute, json_lines


def optional_file(file: File | None) -> str | None:
    return None if file is None else absolute(file)


def each_text(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def assignments(argument: str, values: Mapping[str, object] | None) -> list[str]:
    """NAME=VALUE, where a value that is not text is JSON."""
    def written(name: str, value: object) -> str:
        if isinstance(value, (str, os.PathLike)):
            return os.fsdecode(value)
        return "".join(line for line, _ in json_lines(value, (argument, name)))

    return [f"{name}={written(name, value)}" for name, value in (values or {}).items()]


@contextmanager
def on_disk(source: Source) -> Iterator[list[str]]:
    """Gives a dict a file for the program to read, and yields the folder that its paths must then be searched in."""
    if source.text is None:
        yield []
        return
    folder = os.path.dirname(source.file)
    with tempfile.TemporaryDirectory(prefix="posebake-") as empty:
        # Deep enough that no path finds a file beside it.
        inner = os.path.join(empty, *["in"] * max(line.count("..") for line in source.text.splitlines()))
        os.makedirs(inner, exist_ok=True)
        source.file = os.path.join(inner, "(dict).yaml")
        with open(source.file, "w", encoding="utf-8") as file:
            file.write(source.text)
        yield [folder]


def check(graph: File | Mapping[str, object], timeline: File | None = None, *, folder: File | None = None,
          inputs: Mapping[str, object] | None = None, fps: Rate | None = None, tick_rate: Rate | None = None,
          duration: float | None = None, search_paths: File | Iterable[File] = (), output: str | None = None,
          skeleton: File | None = None, strict: bool = False, silence: str | Iterable[str] = ()) -> Check:
    """Finds faults in a graph or a folder of them and, with a timeline or a duration, in a run. `inputs` are held."""
    source = Source(graph, folder)
    with on_disk(source) as own_folder:
        result, warnings = run_program("check", [source.file, *each_absolute(() if timeline is None else timeline)], {
            "set": assignments("inputs", inputs), "fps": fps,
            "tick-rate": tick_rate, "duration": duration, "search-path": own_folder + each_absolute(search_paths),
            "output": output, "skeleton": optional_file(skeleton), "strict": bool(strict),
            "silence": each_text(silence)})
    issued(warnings)
    return Check(tuple(finding_of(each, source.key_at(each["file"], each["line"])) for each in result["findings"]))


def audit(files: File | Iterable[File], *, skeleton: File | None = None, fps: Rate | None = None,
          takes: str | Iterable[str] = (), limits: File | Mapping[str, object] | None = None, strict: bool = False,
          silence: str | Iterable[str] = (), source_units: str | float | None = None,
          source_up: Literal["y", "z"] | None = None) -> Audit:
    """Measures the clips of files or folders, and finds their faults. `limits` is a file, or a dict of its keys."""
    result, warnings = run_program("audit", each_absolute(files), {
        "skeleton": optional_file(skeleton), "fps": fps, "take": each_text(takes),
        "limits": None if isinstance(limits, Mapping) else optional_file(limits),
        "limit": assignments("limits", limits) if isinstance(limits, Mapping) else None,
        "strict": bool(strict), "silence": each_text(silence), "source-units": source_units, "source-up": source_up})
    issued(warnings)
    return Audit(tuple(map(finding_of, result["findings"])), tuple(map(clip_of, result["clips"])))


def diff(a: File, b: File, *, position: float | None = None, rotation: float | None = None, scale: float | None = None,
         curve: float | None = None, event: float | None = None,
         joints: Mapping[str, tuple[float, float]] | None = None, shared: bool = False, skeleton: File | None = None,
         source_units: str | float | None = None, source_up: Literal["y", "z"] | None = None) -> Diff:
    """Compares two animations, exactly or within tolerances. `joints` gives some their own metres and degrees."""
    result, warnings = run_program("diff", [absolute(a), absolute(b)], {
        "position": position, "rotation": rotation, "scale": scale, "curve": curve, "event": event,
        "joint": [f"{joint}={metres},{degrees}" for joint, (metres, degrees) in (joints or {}).items()],
        "shared": bool(shared), "skeleton": optional_file(skeleton), "source-units": source_units,
        "source-up": source_up})
    issued(warnings)
    return diff_of(result)
