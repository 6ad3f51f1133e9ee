from __future__ import annotations

from types import MappingProxyType
from typing import Iterable, Mapping

import numpy

from . import _core
from ._errors import issued
from ._inputs import Input, input_called
from ._pose import TRANSFORM_FLOATS, Pose, Space, is_model
from ._source import File, Source, absolute, each_absolute


class Graph:
    """A graph with its skeleton and clips. Loading is the slow part; it then never changes, and threads may share it.

    `graph` is a file, an engine's too, or a dict with a file's keys whose paths start from `folder`. The other
    arguments are the program's --search-path, --output and --skeleton.
    """

    def __init__(self, graph: File | Mapping[str, object], *, folder: File | None = None,
                 search_paths: File | Iterable[File] = (), output: str | None = None,
                 skeleton: File | None = None) -> None:
        self._source = Source(graph, folder)
        with self._source:
            self._graph = _core.Graph(self._source.file, self._source.text, each_absolute(search_paths), output,
                                      None if skeleton is None else absolute(skeleton))
        self.joints = tuple(self._graph.joint_names())
        self.parents = tuple(self._graph.joint_parents())  # each before its children; -1 for none
        self.curves = tuple(self._graph.curve_names())
        self.inputs: Mapping[str, Input] = MappingProxyType(
            {name: input_called(self._graph, name) for name in self._graph.input_names()})
        self.warnings = issued(self._source.warnings(self._graph.warnings()))

    def rest_pose(self, space: Space = "local") -> Pose:
        return self._pose(self._graph.rest_pose(), space)

    def bind_pose(self, space: Space = "local") -> Pose:
        """The pose in which the mesh was skinned, or the rest pose if there is none."""
        with self._source:
            return self._pose(self._graph.bind_pose(), space)

    def _pose(self, local: bytearray, space: Space) -> Pose:
        floats = self._graph.in_model_space(numpy.frombuffer(local, numpy.float32)) if is_model(space) else local
        return Pose(numpy.frombuffer(floats, numpy.float32).reshape(-1, TRANSFORM_FLOATS), self.joints, space)

    def __repr__(self) -> str:
        return f"<posebake.Graph {self._source.file!r}: {len(self.joints)} joints, inputs {list(self.inputs)}>"
