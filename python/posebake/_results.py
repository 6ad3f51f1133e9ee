"""What `check`, `audit` and `diff` return: the program's JSON, with types."""
from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any, Literal, NoReturn, TypeVar

from ._errors import Key, place_of, rendered
from ._program import key_of_option

FrameRange = tuple[int, int]  # the first and the last


class Verdict:
    def __bool__(self) -> NoReturn:
        """Else `assert check(...)` would always pass."""
        raise TypeError(f"a {type(self).__name__} is neither true nor false; ask for `.ok` of a check or an audit, and "
                        "`.same` of a diff")


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Literal["note", "warning", "error"]
    cause: str
    remedy: str
    file: str | None
    line: int | None
    column: int | None
    key: Key | None  # in place of those three, in a dict or another argument
    node: str | None
    take: str | None
    frames: FrameRange | None

    def __str__(self) -> str:
        place = place_of(self.file, self.line, self.column, self.key)
        return rendered(place, self.severity, self.cause, self.code, self.remedy)


@dataclass(frozen=True)
class Check(Verdict):
    findings: tuple[Finding, ...]

    @property
    def ok(self) -> bool:
        """Whether there are only notes, so that the program would end with 0."""
        return all(finding.severity == "note" for finding in self.findings)

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings)) or "no findings"


@dataclass(frozen=True)
class Clip:
    file: str
    take: str
    duration: float
    fps: float | None
    loop: bool
    seam_millimetres: float
    seam_degrees: float
    speed: float
    direction: float
    in_place: bool
    contacts: dict[str, tuple[tuple[float, float], ...]]  # for each ankle, the times on the ground
    slide: float | None
    below_floor_millimetres: float | None
    missing_joints: tuple[str, ...]
    extra_joints: tuple[str, ...]
    worst_frame: int


@dataclass(frozen=True)
class Audit(Check):
    clips: tuple[Clip, ...]


@dataclass(frozen=True)
class Deviation:
    """Of one joint on one frame, in the measures that apply."""

    joint: str
    frame: int
    millimetres: float | None = None
    degrees: float | None = None
    percent: float | None = None


@dataclass(frozen=True)
class CurveDeviation:
    name: str
    first_frame: int
    worst_frame: int
    error: float


@dataclass(frozen=True)
class Side:
    """One of two animations, and what it alone has."""

    file: str
    fps: float | None
    frames: FrameRange
    only_joints: tuple[str, ...]
    only_frames: tuple[FrameRange, ...]
    only_curves: tuple[str, ...]
    only_events: tuple[tuple[int, str, str, str], ...]  # frame, type, node and name


@dataclass(frozen=True)
class TakeDiff(Verdict):
    name: str | None  # None unless takes were paired by name
    same: bool
    is_noise: bool  # paired by name, and differs only as a re-export would
    fps: float
    compared_frames: int
    first_frame: int | None
    ranges: tuple[FrameRange, ...]
    origin: str | None
    excess: Deviation | None
    position: Deviation | None
    rotation: Deviation | None
    scale: Deviation | None
    curves: tuple[CurveDeviation, ...]
    reparented: tuple[str, ...]
    a: Side
    b: Side


@dataclass(frozen=True)
class Diff(Verdict):
    same: bool
    takes: tuple[TakeDiff, ...]  # one, unless the files have several
    only_in_a: tuple[str, ...]  # takes
    only_in_b: tuple[str, ...]


Result = TypeVar("Result", Finding, Clip, Deviation, CurveDeviation, Side, TakeDiff)


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def made(kind: type[Result], data: dict[str, Any], **others: object) -> Result:
    """Its fields from the JSON's keys of the same names, but for the others."""
    given = {field.name: frozen(data[field.name]) for field in fields(kind) if field.name in data}
    return kind(**{**given, **others})


def finding_of(data: dict[str, Any], key: Key | None = None) -> Finding:
    key = key or key_of_option(data["file"])
    place = {part: None if key else data[part] or None for part in ("file", "line", "column")}
    return made(Finding, data, cause=data["message"], take=data.get("take"), key=key, **place)


def clip_of(data: dict[str, Any]) -> Clip:
    return made(Clip, data, seam_millimetres=data["seam"]["millimetres"], seam_degrees=data["seam"]["degrees"],
                contacts={joint: frozen(times) for joint, times in data["contacts"].items()})


def side_of(data: dict[str, Any]) -> Side:
    only = data["only"]
    events = tuple((event["frame"], event["type"], event["node"], event["name"]) for event in only["events"])
    return made(Side, data, only_events=events,
                **{f"only_{what}": frozen(only[what]) for what in ("joints", "frames", "curves")})


def take_diff_of(data: dict[str, Any], noisy: list[str]) -> TakeDiff:
    deviations = {what: data[what] and made(Deviation, data[what])
                  for what in ("excess", "position", "rotation", "scale")}
    return made(TakeDiff, data, name=data.get("name"), is_noise=data.get("name") in noisy,
                a=side_of(data["a"]), b=side_of(data["b"]),
                curves=tuple(made(CurveDeviation, curve) for curve in data["curves"]), **deviations)


def diff_of(data: dict[str, Any]) -> Diff:
    takes = tuple(take_diff_of(take, data.get("noise", [])) for take in data.get("takes", [data]))
    only_in_a, only_in_b = (tuple(data[side]["only"].get("takes", ())) for side in "ab")
    return Diff(data["same"], takes, only_in_a, only_in_b)
