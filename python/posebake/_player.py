from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Mapping, NamedTuple

import numpy

from . import _core
from ._graph import Graph
from ._inputs import Rate, each_input, fraction_of, settings_of
from ._pose import Floats, Pose, index_of
from ._source import Source


class Event(NamedTuple):
    type: str  # as in a trace: "state_start", "transition", "notify", ...
    node: str
    name: str


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """One step's result, which later steps leave alone."""

    graph: Graph
    index: int
    time: float
    pose: Pose
    curves: Floats  # in the order of the graph's
    events: tuple[Event, ...]

    @cached_property
    def model_pose(self) -> Pose:
        return self.graph._pose(bytearray(self.pose.array.data), "model")

    def curve(self, name: str) -> float:
        return float(self.curves[index_of("curve", name, self.graph.curves)])

    def __repr__(self) -> str:
        return f"<posebake.Frame {self.index} at {self.time:g} s>"


class Report:
    """What the graph did on one step, under the names that a trace shows. Later steps leave it alone."""

    def __init__(self, report: _core.Report, source: Source) -> None:
        self._report = report
        self._source = source

    def value(self, name: str) -> float:
        """Of an input, a variable, or a part such as "aim.yaw". A bool is 0 or 1."""
        with self._source:
            return self._report.value(name)

    def weight(self, node: str, part: str | None = None) -> float:
        """A node's in the output, or that of one of its states, samples, layers or montages within it."""
        with self._source:
            return self._report.weight(node, part)

    def state(self, node: str) -> str | None:
        """A machine's current state, or a slot's playing montage."""
        with self._source:
            return self._report.state(node) or None


class Player:
    """Plays a graph one tick at a time. It gives the frames of a Run with the same inputs."""

    def __init__(self, graph: Graph, *, tick_rate: Rate = 30, in_place: bool = False) -> None:
        if not isinstance(graph, Graph):
            raise TypeError("a Player takes a Graph, as in Player(Graph('hero.yaml'))")
        self.graph = graph
        with graph._source:
            self._player = _core.Player(graph._graph, *fraction_of(tick_rate, "tick_rate"), in_place)

    def step(self, inputs: Mapping[str, object] | None = None) -> Frame:
        """Sets the inputs and runs a tick; the first is frame 0. If one is refused, nothing has changed.

        An input keeps its value until it is set again. A trigger or a request holds on this step alone.
        """
        graph = self.graph
        with graph._source:
            settings = [setting for each in each_input(graph._graph, {} if inputs is None else inputs)
                        for setting in settings_of(*each)]
            index, time, pose, curves, events = self._player.step(settings)
        return Frame(graph, index, time, graph._pose(pose, "local"), numpy.frombuffer(curves, numpy.float32),
                     tuple(Event(*event) for event in events))

    def report(self) -> Report:
        """About the last step."""
        with self.graph._source:
            return Report(self._player.report(), self.graph._source)

    def copy(self) -> Player:
        """One that carries on from the same state, on its own."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _player=self._player.copy())
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Player:
        return self.copy()
