#!/usr/bin/python3
"""Measures posebake against its peers and against itself, and prints a table of ratios from this one run."""
import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import auditing
import growth
import unity_project
import workloads
import yaml
from measure import Command, Table, output_of, peak_mb_of, seconds_of
from retargeting import Retargeting

TOP = Path(__file__).resolve().parents[2]
SHARED = TOP.parent / 'shared'
LIBRARY = SHARED / 'data/quaternius-ual/AnimationLibrary_Godot_Standard.gltf'
BLEND3 = (SHARED / 'workloads/blend3.yaml', SHARED / 'workloads/blend3.timeline.yaml')
SHOOTER = (SHARED / 'workloads/shooter.yaml', SHARED / 'workloads/shooter.timeline.yaml')
HOUR = 3600

# Peers blend three rotations in another order, and some compress their keys.
PEER_TOLERANCE = 0.02


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.table = Table(options.rounds)
        self.build: Path = options.build.resolve()
        self.extra_peer: Path | None = options.peer
        self.folder = folder
        self.timeline = workloads.write_json(folder / 'timeline.yaml', {
            'fps': 60, 'curves': {'pace': [[0, 0.1], [36000, 0.6]], 'low': [[0, 0.3], [36000, 0.1]]}})
        self.rig = workloads.write_rig(folder / 'rig50.gltf', 50)

    def posebake(self, *arguments: object) -> Command:
        return [self.build / 'posebake', *arguments]

    def timer(self, *arguments: object) -> 'partial[float]':
        return partial(seconds_of, self.posebake(*arguments))

    def passes(self, files: tuple[Path, Path], simd: str = 'auto', seconds: float = HOUR) -> dict[str, Any]:
        """The second of two rounds, so that the caches are warm."""
        printed = output_of([self.build / 'tests/bench_passes', *files, simd, 2, seconds])
        result: dict[str, Any] = json.loads(printed.splitlines()[-1])
        return result

    def nanoseconds(self, files: tuple[Path, Path], part: str = 'whole', simd: str = 'auto',
                    seconds: float = HOUR) -> 'partial[float]':
        return partial(lambda: float(self.passes(files, simd, seconds)[part]))

    def long_shooter(self) -> tuple[Path, Path]:
        timeline = yaml.safe_load(SHOOTER[1].read_text())
        return SHOOTER[0], workloads.repeated(timeline, HOUR // timeline['duration'], self.folder / 'shooter.yaml')

    def has_simd(self, name: str) -> bool:
        trial = self.posebake('bake', *BLEND3, '--duration', 0, '--hash', '--simd', name)
        return subprocess.run([str(word) for word in trial], capture_output=True).returncode == 0

    def core(self) -> None:
        runs = [self.passes(BLEND3) for _ in range(self.table.rounds)]
        self.table.row('blend3: import, ms', [run['import_ms'] for run in runs])
        for part in 'control', 'pose', 'whole':
            self.table.row(f'blend3, {runs[0]["simd"]}: {part}, ns a frame', [run[part] for run in runs])
        self.table.row('blend3: control pass / whole', [run['control'] / run['whole'] for run in runs], most=0.25)
        self.table.ratio('blend3: scalar / vector', self.nanoseconds(BLEND3, simd='scalar', seconds=600),
                         self.nanoseconds(BLEND3), least=3)
        self.table.ratio('shooter / blend3', self.nanoseconds(self.long_shooter()), self.nanoseconds(BLEND3), most=4)
        self.table.ratio('blend3 as a Godot scene / blend3',
                         self.nanoseconds(workloads.godot_blend3(self.folder, LIBRARY, BLEND3[1])),
                         self.nanoseconds(BLEND3), most=2)

    def threads(self) -> None:
        for name, files, seconds in ('blend3', BLEND3, 20 * HOUR), ('shooter', self.long_shooter(), 10 * HOUR):
            bake = self.posebake('bake', *files, '--hash', '--duration')
            half = [*bake, seconds / 2, '--threads', 1]
            self.table.ratio(f'{name}: throughput of two threads / of two processes', partial(seconds_of, half, half),
                             partial(seconds_of, [*bake, seconds, '--threads', 2]), least=0.9)

    def peer(self, command: Command, frames: int, cold_goal: float | None) -> None:
        ours, theirs = self.folder / 'ours.csv', self.folder / 'theirs.csv'
        output_of(self.posebake('bake', *BLEND3, '--duration', 2, '--space', 'model', '-o', ours))
        output_of([*command, LIBRARY, 'dump', 121, theirs])
        miss = json.loads(output_of([TOP / 'tests/peers/positions.py', ours, theirs, PEER_TOLERANCE]))

        def timed() -> dict[str, Any]:
            lines = output_of([*command, LIBRARY, 'time', frames]).splitlines()
            result: dict[str, Any] = json.loads(next(line for line in lines if line.startswith('{')))
            return result

        extra = cold_goal is None
        sets = [simd for simd in ('avx512', 'avx2') if extra and self.has_simd(simd)] or ['auto']
        rounds = [(timed(), {simd: self.passes(BLEND3, simd) for simd in sets}) for _ in range(self.table.rounds)]
        name = '{peer} {version}'.format(**rounds[0][0])
        self.table.row(f'{name}: furthest joint from ours, mm', [1000 * miss['distance']])
        for simd in sets:
            for part in 'pose', 'whole':
                self.table.row(f'blend3: {name} / our {part}, {simd}',
                               [peer['ns_per_pose'] / own[simd][part] for peer, own in rounds])
        if not extra:
            self.table.ratio(f'cold ten seconds to glb: {name} / ours',
                             partial(seconds_of, [*command, LIBRARY, 'cold', self.folder / 'theirs.glb']),
                             self.timer('bake', *BLEND3, '--duration', 10, '-o', self.folder / 'ours.glb'), cold_goal)

    def peers(self) -> None:
        scripts = Path(__file__).parent / 'peers'
        if self.extra_peer:
            self.peer([self.extra_peer], 100_000, None)
        if (TOP / 'node_modules/three').exists():
            self.peer(['node', scripts / 'three_blend3.js'], 10_000, 4)
        else:
            self.table.skip('three.js', 'run `npm ci`')
        if shutil.which('blender'):
            self.peer([TOP / 'tools/blender.py', scripts / 'blender_blend3.py'], 1000, 15)
        else:
            self.table.skip('Blender', 'not installed')

    def outputs(self) -> None:
        glb, copy = self.folder / 'long.glb', self.folder / 'copy.glb'
        bake = ['bake', *BLEND3, '--duration', HOUR]

        def fresh(file: Path, command: Command) -> float:
            file.unlink(missing_ok=True)
            return seconds_of(command)

        def allowance() -> float:
            return self.timer(*bake, '--hash')() + 3 * fresh(copy, ['cp', '--reflink=never', glb, copy])

        self.table.ratio('an hour to glb / (--hash + 3 copies of it)',
                         partial(fresh, glb, self.posebake(*bake, '-o', glb)), allowance, most=1)
        self.table.row('an hour to glb: peak memory / output',
                       [peak_mb_of(self.posebake(*bake, '-o', glb)) / (glb.stat().st_size / 2**20)], most=1.2)
        csv = ['bake', *BLEND3, '-o', '/dev/null', '--format', 'csv']
        self.table.ratio('an hour to csv: one thread / two', self.timer(*csv, '--duration', HOUR, '--threads', 1),
                         self.timer(*csv, '--duration', HOUR, '--threads', 2))
        trace = ['trace', *SHOOTER, '-o', '/dev/null', '--format', 'jsonl']
        for name, command, hours in ('--hash', ['bake', *BLEND3, '--hash'], 10), ('csv', csv, 1), ('trace', trace, 1):
            self.flat_memory(f'{name}: peak memory for {hours} h / for a minute', command, hours * HOUR, 60)

    def flat_memory(self, name: str, command: Command, long: float, short: float) -> None:
        peaks = [peak_mb_of(self.posebake(*command, '--duration', seconds)) for seconds in (long, short)]
        self.table.row(name, [peaks[0] / peaks[1]], most=1.1)

    def scaling(self) -> None:
        def cost(graph: Path, seconds: float = 600) -> 'partial[float]':
            return self.nanoseconds((graph, self.timeline), seconds=seconds)

        plain = workloads.blend_space(self.rig)
        large = workloads.blend_space(workloads.write_rig(self.folder / 'rig500.gltf', 500))
        scattered = workloads.blend_space(workloads.write_rig(self.folder / 'scattered.gltf', 50, on_grid=False))
        self.table.ratio('500 joints / 50', cost(large), cost(plain), most=11)
        self.table.ratio('keys off any grid / on one', cost(scattered), cost(plain))
        self.table.ratio('900 samples / 81', cost(workloads.blend_space(self.rig, 30)),
                         cost(workloads.blend_space(self.rig, 9)), most=11)
        frames = ['bake', plain, self.timeline, '--hash', '--threads', 1, '--duration']
        self.table.ratio('ten hours / one', self.timer(*frames, 10 * HOUR), self.timer(*frames, HOUR), most=11)
        self.table.ratio('200 states / 2', cost(workloads.machine(self.rig, 200, 'state_time > 0.3'), HOUR),
                         cost(workloads.machine(self.rig, 2, 'state_time > 0.3'), HOUR), most=1.2)
        restless = workloads.machine(self.rig, 2, 'true')
        self.table.ratio('switching on every frame: a frame of an hour / of six minutes', cost(restless, HOUR),
                         cost(restless, 360), most=1.1)
        self.flat_memory('switching on every frame: peak memory for an hour / a minute',
                         ['bake', restless, self.timeline, '--hash'], HOUR, 60)

    def jobs(self) -> None:
        def with_goldens(count: int, seconds: float) -> Path:
            path = workloads.manifest(self.folder / f'jobs{count}-{seconds}.yaml', *SHOOTER, count, seconds, {})
            output_of(self.posebake('verify', path, '--update'))
            return path

        def separate_bakes() -> float:
            """A tenth of them, one after another, times ten."""
            bake = self.timer('bake', *SHOOTER, '--duration', 10, '--no-mesh', '-o', self.folder / 'one.glb')
            return 10 * sum(bake() for _ in range(100))

        thousand, out = with_goldens(1000, 10), self.folder / 'batch'
        rounds = min(3, self.table.rounds)
        self.table.ratio('verify of 1,000 jobs / 1,000 bakes', self.timer('verify', thousand), separate_bakes,
                         most=0.1, rounds=rounds)
        first = self.timer('batch', thousand, '-o', out)()
        self.table.ratio('an unchanged batch / its first run', self.timer('batch', thousand, '-o', out), lambda: first,
                         most=0.2)
        shutil.rmtree(out)
        many, few = (self.posebake('verify', with_goldens(count, 0.5)) for count in (10_000, 1000))
        self.table.ratio('verify of 10,000 short jobs / of 1,000', partial(seconds_of, many), partial(seconds_of, few),
                         most=11, rounds=rounds)
        self.table.row('the same, peak memory', [peak_mb_of(many) / peak_mb_of(few)], most=1.5)

    def retarget(self) -> None:
        Retargeting(self.table, self.build, self.folder).run()

    def unity(self) -> None:
        unity_project.measure(self.table, self.build / 'posebake', Path(tempfile.mkdtemp(dir=self.folder)))

    def audit(self) -> None:
        auditing.run(self.table, self.build, SHARED / 'data', self.folder)

    def growth(self) -> None:
        for name, size, make in growth.JOBS:
            large, small = (make(Path(tempfile.mkdtemp(dir=self.folder)), count) for count in (10 * size, size))
            self.table.ratio(f'{name}: {10 * size:,} / {size}', self.timer(*large), self.timer(*small), most=12)

    def play(self) -> None:
        if not shutil.which('chromium') or not (TOP / 'node_modules/playwright-core').exists():
            return self.table.skip('play', 'it needs Chromium and `npm ci`')
        found = json.loads(output_of(['node', TOP / 'tests/web/reload_bench.js', *self.posebake(self.table.rounds)]))
        for key, name in ('plain', 'no mesh'), ('dressed', 'mesh'):
            rounds = found[key]
            self.table.row(f'play, {name}: from a save to the picture, ms', [each['picture'] for each in rounds])
            self.table.row('the same / `report`', [each['picture'] / each['report'] for each in rounds], most=2)
            self.table.row('the same / `report` and opening its page',
                           [each['picture'] / (each['report'] + each['opening']) for each in rounds])
        early, late = found['sizes']
        for part in 'server', 'page':
            self.table.row(f"play: the {part}'s memory after 1,000 reloads / after 100", [late[part] / early[part]],
                           most=1.2)

    def fbx(self) -> None:
        print('\n' + output_of([self.build / 'tests/bench_import', SHARED / 'data/ozz-pab/run.fbx']))


def main() -> None:
    groups = ['core', 'threads', 'peers', 'outputs', 'scaling', 'jobs', 'growth', 'unity', 'retarget', 'audit', 'play',
              'fbx']
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--only', nargs='+', choices=groups, default=groups, help='the groups of figures to measure')
    parser.add_argument('--rounds', type=int, default=5)
    parser.add_argument('--build', type=Path, default=TOP / 'build', help='a release build')
    parser.add_argument('--peer', type=Path, help='a further peer: a program with the `dump` and `time` modes of '
                                                  'peers/three_blend3.js')
    options = parser.parse_args()
    targets = ['posebake', 'bench_passes', 'bench_import', 'bench_retarget']
    subprocess.run(['cmake', '--build', options.build, '--target', *targets], check=True, stdout=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        for group in options.only:
            if group in ('scaling', 'growth', 'unity', 'play') or SHARED.exists():
                getattr(bench, group)()
            else:
                bench.table.skip(group, 'the real characters in ../shared are not there')


if __name__ == '__main__':
    main()
