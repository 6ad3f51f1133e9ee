"""Generated rigs and graphs for the benchmark."""
import json
import math
import random
import shutil
from array import array
from pathlib import Path
from typing import Any

import yaml


def write_json(path: Path, content: object) -> Path:
    path.write_text(json.dumps(content))
    return path


def write_rig(path: Path, joints: int, on_grid: bool = True) -> Path:
    """A tree of joints that all turn, in three takes of a second. Off the grid, each has key times of its own."""
    dice = random.Random(1)
    floats = array('f')
    accessors: list[dict[str, Any]] = []

    def accessor(values: list[float], kind: str, width: int) -> int:
        accessors.append({'bufferView': 0, 'byteOffset': 4 * len(floats), 'componentType': 5126, 'type': kind,
                          'count': len(values) // width})
        floats.extend(values)
        return len(accessors) - 1

    def sampler() -> dict[str, int]:
        times = [key / 30 for key in range(31)] if on_grid else [0, *sorted(dice.random() for _ in range(29)), 1]
        start = dice.uniform(0, math.tau)
        halves = [0.3 * math.sin(math.tau * time + start) for time in times]
        turns = [x for half in halves for x in (0.6 * math.sin(half), 0.8 * math.sin(half), 0, math.cos(half))]
        return {'input': accessor(times, 'SCALAR', 1), 'output': accessor(turns, 'VEC4', 4)}

    nodes = [{'name': f'j{i}', 'translation': [0, 0.1, 0], 'children': list(range(2 * i + 1, min(2 * i + 3, joints)))}
             for i in range(joints)]
    channels = [{'sampler': i, 'target': {'node': i, 'path': 'rotation'}} for i in range(joints)]
    takes = [{'name': name, 'channels': channels, 'samplers': [sampler() for _ in range(joints)]} for name in 'abc']
    path.with_suffix('.bin').write_bytes(floats.tobytes())
    size = 4 * len(floats)
    return write_json(path, {'asset': {'version': '2.0'}, 'nodes': nodes, 'animations': takes, 'accessors': accessors,
                             'bufferViews': [{'buffer': 0, 'byteLength': size}],
                             'buffers': [{'uri': path.with_suffix('.bin').name, 'byteLength': size}]})


def graph_on(rig: Path, name: str, output: object) -> Path:
    graph = {'skeleton': rig.name, 'libraries': [rig.name], 'inputs': {'pace': 'float', 'low': 'float'},
             'output': output}
    return write_json(rig.with_name(f'{rig.stem}-{name}.yaml'), graph)


def blend_space(rig: Path, side: int = 0) -> Path:
    """Three samples, or a grid of side by side that the input circles through."""
    if side == 0:
        places, values = [(0, 0), (1, 0), (0, 1)], ['pace', 'low']
    else:
        places = [(x, y) for x in range(side) for y in range(side)]
        values = [f'{(side - 1) / 2} * (1 + 1.1 * {wave}(90 * time))' for wave in ('sin', 'cos')]
    samples = [{'clip': 'abc'[i % 3], 'at': place} for i, place in enumerate(places)]
    return graph_on(rig, f'space{side}', {'type': 'blend_space', 'axes': [{'value': v} for v in values],
                                          'samples': samples})


def godot_blend3(folder: Path, library: Path, timeline: Path) -> tuple[Path, Path]:
    """blend3's clips and inputs, in a BlendSpace2D. Godot's import drops `_Loop` from a name and loops the clip."""
    clips = {'Walk': '0, 0', 'Jog_Fwd': '1, 0', 'Crouch_Fwd': '0, 1'}
    lines = ['[gd_scene format=3]', f'[ext_resource type="PackedScene" path="res://{library.name}" id="1"]']
    for clip in clips:
        lines += [f'[sub_resource type="AnimationNodeAnimation" id="{clip}"]', f'animation = &"{clip}"']
    lines.append('[sub_resource type="AnimationNodeBlendSpace2D" id="space"]')
    for index, (clip, place) in enumerate(clips.items()):
        lines += [f'blend_point_{index}/node = SubResource("{clip}")', f'blend_point_{index}/pos = Vector2({place})']
    lines += ['[node name="Hero" instance=ExtResource("1")]', '[node name="Tree" type="AnimationTree" parent="."]',
              'anim_player = NodePath("../AnimationPlayer")', 'tree_root = SubResource("space")']
    project = folder / 'godot'
    project.mkdir(exist_ok=True)
    for file in library.parent.glob(f'{library.stem}.*'):
        shutil.copy(file, project)
    (project / 'project.godot').write_text('config_version=5\n')
    (project / 'blend3.tscn').write_text('\n'.join(lines) + '\n')
    (project / 'blend3.yaml').write_text(
        timeline.read_text().replace('pace:', 'blend_position.x:').replace('low:', 'blend_position.y:'))
    return project / 'blend3.tscn', project / 'blend3.yaml'


def machine(rig: Path, states: int, rule: str) -> Path:
    """The first two states hand over to each other by the rule; the others form a ring that is never entered."""
    def state(index: int) -> dict[str, Any]:
        target = 1 - index if index < 2 else 2 + (index - 1) % (states - 2)
        return {'pose': 'abc'[index % 3], 'transitions': [{'to': f's{target}', 'when': rule}]}

    output = {'type': 'state_machine', 'states': {f's{index}': state(index) for index in range(states)}}
    return graph_on(rig, f'machine{states}-{len(rule)}', output)


def repeated(source: Path, seconds: float, path: Path) -> Path:
    """The timeline over and over, so that a long run has as many jumps and shots as a short one."""
    timeline = yaml.safe_load(source.read_text())
    starts = [loop * timeline['duration'] for loop in range(math.ceil(seconds / timeline['duration']))]

    def looped(curve: Any) -> Any:
        if isinstance(curve, dict):
            return curve | {'keys': looped(curve['keys'])}
        return [[start + time, value] for start in starts for time, value in curve]

    curves = {name: looped(curve) for name, curve in timeline['curves'].items()}
    triggers = {name: [start + time for start in starts for time in moments]
                for name, moments in timeline.get('triggers', {}).items()}
    return write_json(path, timeline | {'duration': seconds, 'curves': curves, 'triggers': triggers})


def manifest(path: Path, graph: Path, timeline: Path, jobs: int, seconds: float, kind: dict[str, str]) -> Path:
    listed = [{'name': f'job{i}', 'graph': str(graph), 'timeline': str(timeline), 'duration': seconds,
               'set': {'actor': [0, 360 * i / jobs, 0]}} for i in range(jobs)]
    return write_json(path, {'goldens': f'{path.stem}-goldens', **kind, 'jobs': listed})
