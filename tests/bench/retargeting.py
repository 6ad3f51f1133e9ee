"""Retargeting beside three.js's SkeletonUtils.retargetClip, and its growth with a capture's length."""
import csv
import json
import math
from functools import partial
from pathlib import Path
from typing import Any

from bench import DATA, LIBRARY, TOP, Bench
from measure import Command, Table, output_of, peak_mb_of, seconds_of

KAYKIT = DATA / 'kaykit/gltf/Rig_Medium_MovementBasic.glb'
HUMAN = DATA / 'mesh2motion-human/human-male.glb'

# Each travels, so that a planted foot is one that stands still. All these rigs rest in a T pose.
PAIRS = {
    "the mannequin's walk on KayKit": (TOP / 'examples/mannequin.glb', 'walk', KAYKIT),
    "Quaternius's sword attack on KayKit": (LIBRARY, 'Sword_Attack_RM', KAYKIT),
    "Quaternius's sword attack on Mesh2Motion": (LIBRARY, 'Sword_Attack_RM', HUMAN),
}
STILL = 0.0001  # metres a frame

Paths = dict[str, list[list[float]]]


def read_paths(file: Path) -> Paths:
    paths: Paths = {}
    with file.open() as rows:
        for row in csv.DictReader(rows):
            paths.setdefault(row['joint'], []).append([float(row[axis]) for axis in ('tx', 'ty', 'tz')])
    return paths


def milliseconds(command: Command, key: str = 'ms') -> float:
    return float(json.loads(output_of(command))[key])


class Retargeting:
    def __init__(self, table: Table, build: Path, folder: Path) -> None:
        self.table, self.build, self.folder = table, build, folder
        self.program = build / 'posebake'

    def inspect(self, file: Path) -> Any:
        return json.loads(output_of([self.program, 'inspect', file, '--json']))

    def played(self, skeleton: Path, file: Path, take: str, seconds: float) -> Paths:
        graph, poses = self.folder / 'retarget.yaml', self.folder / 'retarget.csv'
        clip = {'file': str(file), 'take': take, 'loop': False, 'retarget': True}
        graph.write_text(json.dumps({'skeleton': str(skeleton), 'clips': {'it': clip}, 'output': 'it'}))
        output_of([self.program, 'bake', graph, '--duration', seconds, '--space', 'model', '-o', poses])
        return read_paths(poses)

    def three_settings(self, source: Any, target: Any) -> Path:
        """Our own map, with the fingers' further joints, and the scale that puts the hips at their own height."""
        theirs, ours = source['humanoid'], target['humanoid']
        names = dict(zip(ours['spine'], theirs['spine'])) | dict(zip(ours['neck'], theirs['neck']))

        def child(rig: Any, joint: str) -> str | None:
            return next((str(other['name']) for other in rig['joints'] if other['parent'] == joint), None)

        for role, joint in ours['roles'].items():
            other = theirs['roles'][role]
            for _ in range(3 if role.split('_')[-1] in ('thumb', 'index', 'middle', 'ring', 'little') else 1):
                if joint and other and role != 'root':
                    names[joint] = other
                    joint, other = child(target, joint), child(source, other)

        def hips_height(rig: Any) -> float:
            hips = rig['humanoid']['roles']['hips']
            return next(float(joint['position'][1]) for joint in rig['joints'] if joint['name'] == hips)

        settings = self.folder / 'three.json'
        settings.write_text(json.dumps({'names': names, 'hip': theirs['roles']['hips'],
                                        'scale': hips_height(target) / hips_height(source)}))
        return settings

    def beside_three(self, name: str, file: Path, take: str, skeleton: Path) -> None:
        source, target = self.inspect(file), self.inspect(skeleton)
        seconds = next(entry['duration'] for entry in source['takes'] if entry['name'] == take)
        poses = self.folder / 'three.csv'
        three = ['node', Path(__file__).parent / 'peers/three_retarget.js', file, take, skeleton,
                 self.three_settings(source, target), poses]
        timed: Command = [self.build / 'tests/bench_retarget', file, take, skeleton]
        for label, key in ('our time', 'ms'), ('our time with the map known', 'mapped_ms'):
            self.table.ratio(f'{name}: {label} / three.js\'s', partial(milliseconds, timed, key),
                             partial(milliseconds, three), most=0.1)
        before = self.played(file, file, take, seconds)

        def slide(after: Paths) -> float:
            """How far ankles and toes move on the frames where the source's stand still."""
            total = 0.0
            for role in 'left_foot', 'right_foot', 'left_toes', 'right_toes':
                theirs, ours = before[source['humanoid']['roles'][role]], after[target['humanoid']['roles'][role]]
                total += sum(math.dist(c, d) for a, b, c, d in zip(theirs, theirs[1:], ours, ours[1:])
                             if math.dist(a, b) < STILL)
            return total

        own, peer = slide(self.played(skeleton, file, take, seconds)), slide(read_paths(poses))
        self.table.row(f'{name}: three.js\'s foot slide, mm', [1000 * peer])
        self.table.row(f'{name}: our foot slide / three.js\'s', [own / peer], most=0.1)

    def long_capture(self, minutes: int) -> Path:
        """CMU's walk, there and back again, at its 120 frames a second."""
        head, motion = (DATA / 'cmu/cmu_12_01_walk.bvh').read_text().split('Frames:')
        _, frame_time, _, *frames = motion.strip().splitlines()
        frames += frames[::-1]
        count = minutes * 60 * 120
        path = self.folder / f'capture{minutes}.bvh'
        path.write_text(f'{head}Frames: {count}\n{frame_time}\n'
                        + ''.join(frames[i % len(frames)] + '\n' for i in range(count)))
        return path

    def growth(self) -> None:
        long, short = ([self.program, 'retarget', self.long_capture(minutes), '--source-units', 0.0564, '--onto', HUMAN,
                        '-o', self.folder / 'capture.glb'] for minutes in (10, 1))
        self.table.ratio('retarget: ten minutes of capture / one', partial(seconds_of, long),
                         partial(seconds_of, short), most=11)
        self.table.row('the same, peak memory', [peak_mb_of(long) / peak_mb_of(short)], most=11)

    def run(self) -> None:
        if (TOP / 'node_modules/three').exists():
            for name, pair in PAIRS.items():
                self.beside_three(name, *pair)
        else:
            self.table.skip('three.js', 'run `npm ci`')
        self.growth()


def run(bench: Bench) -> None:
    Retargeting(bench.table, bench.build, bench.folder).run()
