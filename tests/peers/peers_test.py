"""Other programs must accept what posebake writes, and see the same joint positions in it.

  python3 tests/peers/peers_test.py build/posebake [UNITTEST ARGUMENTS]
"""
import json
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from peer_programs import DATA, HERE, TOLERANCE, TOP, needs_blender, needs_data, needs_node, run
from positions import largest_miss

PROGRAM = Path(sys.argv.pop(1)).resolve()

FPS, FRAMES = 30, 19
REDUCE = 0.002


def one_clip(skeleton: Path, take: str = '', clip_file: Path | None = None) -> dict[str, Any]:
    clip = f'{clip_file or skeleton}#{take}' if take else str(skeleton)
    return {'skeleton': str(skeleton), 'clips': {'it': clip}, 'output': 'it'}


class Characters:
    """The checks, for a set of graphs. Each peer starts once for all of them."""

    graphs: dict[str, dict[str, Any]]
    folder: Path

    def bake(self, graph: str, suffix: str, *flags: object) -> Path:
        output = self.folder / f'{graph}{suffix}'
        if not output.exists():
            source = self.folder / f'{graph}.yaml'
            source.write_text(json.dumps(self.graphs[graph]))
            run(PROGRAM, 'bake', source, '--fps', FPS, '--duration', (FRAMES - 1) / FPS, '-o', output, *flags)
        return output

    def bake_glbs(self, graph: str) -> list[Path]:
        return [self.bake(graph, '.glb'), self.bake(graph, '-bare.glb', '--no-mesh'),
                self.bake(graph, '-reduced.glb', '--reduce', REDUCE)]

    def check_positions(self, peer: str, baked: dict[str, list[Path]]) -> None:
        failures = []
        for graph, files in baked.items():
            for file in files:
                miss = largest_miss(self.bake(graph, '.csv', '--space', 'model'), Path(f'{file}.{peer}.csv'))
                print(f'{peer:8}{file.name:28}{miss.distance * 1000:.4f} mm')
                if miss.distance > TOLERANCE + (REDUCE if 'reduced' in file.name else 0):
                    failures.append(f'{file.name}: {miss}')
        assert not failures, '\n'.join(failures)

    @needs_node
    def test_the_validator_finds_no_error(self) -> None:
        baked = {graph: [*self.bake_glbs(graph), self.bake(graph, '.gltf')] for graph in self.graphs}
        run('node', HERE / 'validate.js', *every_file(baked))

    @needs_node
    def test_three_js_gives_our_positions(self) -> None:
        baked = {graph: self.bake_glbs(graph) for graph in self.graphs}
        run('node', HERE / 'three_positions.js', FPS, *every_file(baked))
        self.check_positions('three', baked)

    @needs_blender
    def test_blender_gives_our_positions(self) -> None:
        turned = ('--units', 'cm', '--up', 'z')
        baked = {graph: [self.bake(graph, '.glb'), self.bake(graph, '-bare.glb', '--no-mesh'),
                         self.bake(graph, '.fbx'), self.bake(graph, '-cm-z.fbx', *turned),
                         self.bake(graph, '-reduced.fbx', '--no-mesh', '--reduce', REDUCE),
                         self.bake(graph, '.bvh'), self.bake(graph, '-cm-z.bvh', *turned)] for graph in self.graphs}
        run(sys.executable, TOP / 'tools/blender.py', HERE / 'blender_positions.py', FPS, FRAMES, *every_file(baked))
        self.check_positions('blender', baked)


def every_file(baked: dict[str, list[Path]]) -> list[Path]:
    return [file for files in baked.values() for file in files]


def setUpModule() -> None:
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    Characters.folder = Path(scratch.name)


class Mannequin(Characters, unittest.TestCase):
    graphs = {'mannequin': {'include': [str(TOP / 'examples/mannequin.yaml')],
                            'output': {'type': 'lerp', 'poses': ['run', 'turn_right'], 'value': 0.4}}}


@needs_data
class RealCharacters(Characters, unittest.TestCase):
    graphs = {
        'quaternius': one_clip(DATA / 'quaternius-ual/AnimationLibrary_Godot_Standard.gltf', 'Jog_Fwd_Loop'),
        'robot': one_clip(DATA / 'robot-expressive/RobotExpressive.glb', 'Dance'),
        'textured': one_clip(DATA / 'kaykit/gltf/Rig_Medium_MovementBasic.glb', 'Walking_A'),
        'morphs': one_clip(DATA / 'khronos/AnimatedMorphCube/AnimatedMorphCube.gltf'),
        'kenney': one_clip(DATA / 'kenney-characters/characterMedium.fbx', 'Run', DATA / 'kenney-characters/run.fbx'),
        'kaykit': one_clip(DATA / 'kaykit/fbx/Rig_Medium_MovementBasic.fbx', 'Running_A'),
    }


if __name__ == '__main__':
    unittest.main(verbosity=2)
