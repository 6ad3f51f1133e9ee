"""What every group of figures is given: the programs, the workloads, a scratch folder and the table."""
import argparse
import json
import sys
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import workloads
from measure import Command, FrameCost, Table, output_of, peak_mb_of, seconds_of

TOP = Path(__file__).resolve().parents[2]
SHARED = TOP.parent / 'shared'
DATA = SHARED / 'data'
LIBRARY = DATA / 'quaternius-ual/AnimationLibrary_Godot_Standard.gltf'
HOUR = 3600


class Workload(NamedTuple):
    graph: Path
    timeline: Path

    @staticmethod
    def named(stem: Path) -> 'Workload':
        return Workload(stem.with_suffix('.yaml'), stem.with_suffix('.timeline.yaml'))


BLEND3 = Workload.named(SHARED / 'workloads/blend3')
SHOOTER = Workload.named(SHARED / 'workloads/shooter')

# Each blends three clips by blend3's timeline.
BLENDS = ['blend3', 'mocap3', 'dense3', 'cubic3']

# Each has a short timeline of its own. A long run holds its last inputs, unless LOOPED follows the name.
STORIES = {'shooter': SHOOTER, 'examples/shooter': Workload.named(TOP / 'examples/shooter'),
           'examples/sentry': Workload.named(TOP / 'examples/sentry')}
LOOPED = ', looped'


def longest_run(name: str) -> int:
    return HOUR if name.endswith(LOOPED) else 10 * HOUR


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.table = Table(options.rounds)
        self.build: Path = options.build
        self.earlier: Path | None = options.earlier
        self.peer: Path | None = options.peer
        self.fbx_peer: Path | None = options.fbx_peer
        self.folder = folder
        self._frame_costs: dict[tuple[object, ...], FrameCost] = {}

    def posebake(self, *arguments: object) -> Command:
        return [self.build / 'posebake', *arguments]

    def timer(self, *arguments: object) -> 'partial[float]':
        return partial(seconds_of, self.posebake(*arguments))

    def workload(self, name: str) -> Workload:
        """One of BLENDS or STORIES. Its files are written when they are first asked for."""
        if name in STORIES:
            return STORIES[name]
        if name.endswith(LOOPED):
            graph, once = STORIES[name.removesuffix(LOOPED)]
            timeline = self.folder / f'{name.replace("/", "-")}.yaml'
            return Workload(graph, timeline if timeline.exists() else workloads.repeated(once, HOUR, timeline))
        graph = SHARED / f'workloads/{name}.yaml'
        if not graph.exists():
            graph = self.folder / graph.name
        if not graph.exists():
            output_of([sys.executable, SHARED / 'workloads/dense.py', self.folder])
        return Workload(graph, BLEND3.timeline)

    def frame_cost(self, name: str, command: str, *options: object, program: Path | None = None) -> FrameCost:
        key = (name, command, options, program)
        if key not in self._frame_costs:
            words = [program or self.build / 'posebake', command, *self.workload(name), *options, '--threads', 1]
            self._frame_costs[key] = FrameCost(words, longest_run(name))
        return self._frame_costs[key]

    def hash_cost(self, name: str, *options: object, program: Path | None = None) -> FrameCost:
        return self.frame_cost(name, 'bake', '--hash', *options, program=program)

    def passes(self, files: Workload, simd: str = 'auto', seconds: float = HOUR) -> dict[str, Any]:
        """The second of two rounds, so that the caches are warm."""
        printed = output_of([self.build / 'tests/bench_passes', *files, simd, 2, seconds])
        result: dict[str, Any] = json.loads(printed.splitlines()[-1])
        return result

    def nanoseconds(self, files: Workload, simd: str = 'auto', seconds: float = HOUR) -> 'partial[float]':
        return partial(lambda: float(self.passes(files, simd, seconds)['whole']))

    def flat_memory(self, name: str, command: Command, long: float, short: float) -> None:
        peaks = [peak_mb_of(self.posebake(*command, '--duration', seconds)) for seconds in (long, short)]
        self.table.row(name, [peaks[0] / peaks[1]], most=1.1)
