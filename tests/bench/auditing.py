"""An audit of a thousand clips against their import, and its memory against that for a hundred."""
import os
import shutil
from functools import partial
from pathlib import Path

from bench import DATA, Bench
from measure import output_of, peak_mb_of, seconds_of
from workloads import write_json

# An audit that finds a fault has done its work.
MAY_FIND = ['sh', '-c', '"$@"; [ $? -le 1 ]', 'sh']


def drop_of(folder: Path, source: Path, files: int) -> Path:
    folder.mkdir()
    first = shutil.copyfile(source, folder / f'0{source.suffix}')
    for number in range(1, files):
        os.link(first, folder / f'{number}{source.suffix}')
    return folder


def run(bench: Bench) -> None:
    table, build, folder = bench.table, bench.build, bench.folder
    walk, library = DATA / 'ozz-pab/walk.fbx', DATA / 'kaykit/gltf/Rig_Medium_CombatRanged.glb'
    graph = write_json(folder / 'walk.yaml', {'skeleton': str(walk), 'clips': {'walk': str(walk)}, 'output': 'walk'})
    bare = folder / 'walk.glb'
    output_of([build / 'posebake', 'bake', graph, '--duration', 4 / 3, '--no-mesh', '-o', bare])
    for name, source, files in ('an FBX each', walk, 1000), ('a glb each', bare, 1000), ('20 to a glb', library, 50):
        many, few = (drop_of(folder / f'{name} {count}', source, count) for count in (files, files // 10))
        audit = [*MAY_FIND, build / 'posebake', 'audit', '--json', '--threads', 1]
        table.ratio(f'audit of 1,000 clips, {name} / their import', partial(seconds_of, [*audit, many]),
                    partial(seconds_of, [build / 'tests/bench_takes', many]), most=3)
        table.row('the same, peak memory for 1,000 / for 100', [peak_mb_of([*audit, many]) / peak_mb_of([*audit, few])],
                  most=1.2)
