"""Jobs whose cost must grow no faster than their size. Each function makes one, and gives posebake's arguments."""
import math
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import Bench
from controllers import write_controller
from workloads import write_json, write_rig

Arguments = list[str | Path]


def init_of_files(folder: Path, files: int) -> Arguments:
    rig = write_rig(folder / 'rig.gltf', 60)
    clips = [shutil.copyfile(rig, folder / f'clip{number}.gltf') for number in range(files)]
    return ['init', *clips, '-o', folder / 'hero', '--force']


def batch_of_clips(folder: Path, files: int) -> Arguments:
    """One graph names all the files, and a job bakes each alone."""
    rig = write_rig(folder / 'rig.gltf', 60)
    names = [f'clip{number}' for number in range(files)]
    for name in names:
        shutil.copyfile(rig, folder / f'{name}.gltf')
    write_json(folder / 'graph.yaml',
               {'skeleton': rig.name, 'clips': {name: f'{name}.gltf#a' for name in names}, 'output': names[0]})
    manifest = write_json(folder / 'bakes.yaml', {'defaults': {'graph': 'graph.yaml', 'duration': 1},
                                                  'jobs': [{'name': name, 'output': name} for name in names]})
    return ['batch', manifest, '-o', folder / 'baked', '--force']


def explore_of_switch(folder: Path, poses: int) -> Arguments:
    rig = write_rig(folder / 'rig.gltf', 60)
    switch = {'type': 'switch', 'index': 'pick', 'poses': ['abc'[number % 3] for number in range(poses)]}
    graph = {'skeleton': rig.name, 'libraries': [rig.name], 'inputs': {'pick': 'int'}, 'output': switch}
    return ['explore', write_json(folder / 'graph.yaml', graph), '-o', folder / 'suite']


def bake_of_chain(solver: str, folder: Path, joints: int) -> Arguments:
    """A curled tentacle, a metre long, follows a point that circles in and out of its reach."""
    half = 0.5 / joints
    turn = [0.6 * math.sin(half), 0, 0.8 * math.sin(half), math.cos(half)]
    nodes = [{'name': f'j{i}', 'translation': [0, 1 / joints, 0], 'rotation': turn,
              **({'children': [i + 1]} if i + 1 < joints else {})} for i in range(joints)]
    rig = write_json(folder / 'rig.gltf', {'asset': {'version': '2.0'}, 'nodes': nodes})
    node = {'type': solver, 'base': 'rest', 'chain': [f'j{i}' for i in range(joints)],
            'target': 'vector(sin(time * 90), 0.5, 0.6 * cos(time * 90))'}
    graph = write_json(folder / 'graph.yaml', {'skeleton': rig.name, 'output': node})
    return ['bake', graph, '--duration', '20', '--hash', '--threads', '1']


def check_of_controller(folder: Path, states: int) -> Arguments:
    """Its random conditions have faults. A silenced one is looked for all the same."""
    silenced = [word for code in ('shadowed-transition', 'thrash', 'constant-rule', 'unreachable-state')
                for word in ('--silence', code)]
    return ['check', write_controller(folder, states), '--skeleton', write_rig(folder / 'rig.gltf', 60), *silenced]


# What grows, its smaller size, and how to make it.
JOBS: list[tuple[str, int, Callable[[Path, int], Arguments]]] = [
    ('`init`, files', 200, init_of_files),
    ('`batch` with a job for each clip, files', 20, batch_of_clips),
    ('`explore` of a switch, poses', 50, explore_of_switch),
    ('`check` of a Unity controller with 20 transitions to 3 states, states', 30, check_of_controller),
    ('`fabrik`, joints', 100, partial(bake_of_chain, 'fabrik')),
    ('`look_at`, joints', 100, partial(bake_of_chain, 'look_at')),
]


def run(bench: Bench) -> None:
    for name, size, make in JOBS:
        large, small = (make(Path(tempfile.mkdtemp(dir=bench.folder)), count) for count in (10 * size, size))
        bench.table.ratio(f'{name}: {10 * size:,} / {size}', bench.timer(*large), bench.timer(*small), most=12)
