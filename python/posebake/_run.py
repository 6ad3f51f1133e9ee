from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Iterable, Mapping

import numpy
from numpy.typing import NDArray

from . import _core
from ._errors import Error, PosebakeWarning, issued
from ._graph import Graph
from ._inputs import Numbers, Rate, add_input, each_input, fraction_of
from ._pose import TRANSFORM_FLOATS, Floats, Pose, Space, index_of, is_model
from ._source import File, absolute

# As for a file that is not streamed. Past the machine's memory, many systems kill a process and do not refuse it.
MOST_BYTES = 4 << 30


@dataclass(frozen=True, eq=False, repr=False)
class Bake:
    """A whole run. Its arrays are the caller's own, with a row for each frame or event."""

    fps: float
    times: Numbers
    pose: Pose
    curve_names: tuple[str, ...]
    curves: Floats
    events: NDArray[Any]  # with the fields frame, time, type, node and name

    def curve(self, name: str) -> Floats:
        return self.curves[:, index_of("curve", name, self.curve_names)]

    def __repr__(self) -> str:
        return f"<posebake.Bake of {len(self.times)} frames at {self.fps:g} fps, {len(self.events)} events>"


def allocated(*shape: int) -> Floats:
    size = 4 * numpy.prod(shape, dtype=numpy.int64)
    remedy = "ask for fewer joints=, shorten the run, or give out= an array of your own, such as a numpy.memmap"
    needs = f"{shape[0]} frames need {size / 2**30:.1f} GB"
    if size > MOST_BYTES:
        raise Error(f"{needs}, past the limit of {MOST_BYTES >> 30} GB for an array", remedy)
    try:
        return numpy.empty(shape, numpy.float32)
    except MemoryError:
        error = Error(f"out of memory: {needs}", remedy, code="system-fault")
        error.exit_status = 3
        raise error from None


def checked(out: Floats, *shape: int) -> Floats:
    if isinstance(out, numpy.ndarray) and out.shape == shape and out.dtype == numpy.float32 and out.flags.carray:
        return out
    raise Error("the poses do not fit this", f"give a writable array of float32 in C order, of shape {shape}",
                key=("out",))


def event_table(pairs: bytearray, kinds: list[tuple[str, str, str]], times: Numbers) -> NDArray[Any]:
    frames, indices = numpy.frombuffer(pairs, numpy.int64).reshape(-1, 2).T
    columns: dict[str, NDArray[Any]] = {"frame": frames, "time": times[frames]}
    for position, field in enumerate(["type", "node", "name"]):
        columns[field] = numpy.array([kind[position] for kind in kinds], str)[indices]
    table = numpy.empty(len(frames), [(field, column.dtype) for field, column in columns.items()])
    for field, column in columns.items():
        table[field] = column
    return table


class Run:
    """A graph with its inputs over time. It never changes: each method plays it from the start, with the same result.

    Each of `inputs` is one value, an array with a value for each frame, or `Keys`. They and the other arguments
    override the `timeline` file, as the program's options do. With no duration, such arrays give the run its length.
    """

    def __init__(self, graph: Graph, timeline: File | None = None, *, inputs: Mapping[str, object] | None = None,
                 fps: Rate | None = None, tick_rate: Rate | None = None, duration: float | None = None,
                 in_place: bool = False, threads: int = 0) -> None:
        if not isinstance(graph, Graph):
            raise TypeError("a Run takes a Graph, as in Run(Graph('hero.yaml'))")
        if isinstance(timeline, Mapping):
            raise TypeError("a timeline is a file; give a dict of values as inputs=")
        self.graph = graph
        options = _core.RunOptions()
        options.in_place(in_place).threads(threads)
        if timeline is not None:
            options.timeline(absolute(timeline))
        if fps is not None:
            options.fps(*fraction_of(fps, "fps"))
        if tick_rate is not None:
            options.tick_rate(*fraction_of(tick_rate, "tick_rate"))
        if duration is not None:
            options.duration(duration)
        with graph._source:
            for name, target, given in each_input(graph._graph, {} if inputs is None else inputs):
                add_input(options, name, target, given)
            self._run = _core.Run(graph._graph, options)
        self.warnings = issued(graph._source.warnings(self._run.warnings()))

    @property
    def frame_count(self) -> int:
        """Both ends included."""
        return self._run.frame_count()

    @property
    def fps(self) -> float:
        frames, seconds = self._run.frame_rate()
        return frames / seconds

    def bake(self, *, space: Space = "local", joints: str | Iterable[str] | None = None,
             out: Floats | None = None) -> Bake:
        """The poses of those joints, or of all, with the curves and events. They go into `out`, if it is given."""
        graph = self.graph
        names = graph.joints if joints is None else (joints,) if isinstance(joints, str) else tuple(joints)
        indices = range(len(names)) if joints is None else [index_of("joint", name, graph.joints) for name in names]
        shape = (self.frame_count, len(names), TRANSFORM_FLOATS)
        poses = allocated(*shape) if out is None else checked(out, *shape)
        curves = allocated(self.frame_count, len(graph.curves))
        with graph._source:
            events = self._run.record(graph._graph, is_model(space), indices, poses, curves)
        frames, seconds = self._run.frame_rate()
        times = numpy.arange(self.frame_count, dtype=numpy.float64) * seconds / frames
        return Bake(self.fps, times, Pose(poses, names, space), graph.curves, curves, event_table(*events, times))

    def hash(self) -> str:
        """What `posebake bake --hash` prints."""
        with self.graph._source:
            return self._run.hash()

    def write(self, file: File, *, mesh: bool = True) -> tuple[PosebakeWarning, ...]:
        """In the format of the extension. After an error or Ctrl-C an old file is as it was. Returns the warnings."""
        with self.graph._source:
            return issued(self.graph._source.warnings(self._run.write(absolute(file), mesh)))

    def __repr__(self) -> str:
        return f"<posebake.Run of {self.frame_count} frames at {self.fps:g} fps>"
