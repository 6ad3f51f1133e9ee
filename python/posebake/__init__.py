"""Bakes animation graphs to poses, with the same bits as the posebake program.

    graph = posebake.Graph("hero.yaml")
    bake = posebake.Run(graph, inputs={"speed": numpy.linspace(0, 4, 121)}, fps=60).bake(space="model")
    bake.pose["foot_l"].translation  # 121 rows of x, y and z

Metres, seconds and degrees; right-handed, +Y up.
"""
from . import _core
from ._commands import audit, check, diff
from ._errors import Error, PosebakeWarning
from ._graph import Graph
from ._inputs import Input, Keys
from ._player import Event, Frame, Player, Report
from ._pose import Pose, Transforms
from ._program import PROGRAM
from ._results import Audit, Check, Clip, CurveDeviation, Deviation, Diff, Finding, Side, TakeDiff
from ._run import Bake, Run

__version__: str = _core.version()

__all__ = [
    "PROGRAM", "Audit", "Bake", "Check", "Clip", "CurveDeviation", "Deviation", "Diff", "Error", "Event", "Finding",
    "Frame", "Graph", "Input", "Keys", "Player", "Pose", "PosebakeWarning", "Report", "Run", "Side", "TakeDiff",
    "Transforms", "audit", "check", "diff",
]

# So that tracebacks and pickles name the package, whose private modules may change.
for _public in Error, PosebakeWarning:
    _public.__module__ = __name__
