"""Other programs must see a batch's takes in the one file that it writes: an FBX, or a crowd texture.

  python3 tests/peers/takes_test.py build/posebake [UNITTEST ARGUMENTS]
"""
import base64
import json
import math
import platform
import shutil
import struct
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, NamedTuple

from peer_programs import DATA, HERE, TOLERANCE, TOP, needs_blender, needs_data, needs_node, run
from positions import read_positions

PROGRAM = Path(sys.argv.pop(1)).resolve()
FBX2GLTF = TOP / 'node_modules/fbx2gltf/bin/Linux/FBX2glTF'
FPS, FRAMES = 30, 10

needs_sdk = unittest.skipUnless(FBX2GLTF.exists() and platform.machine() == 'x86_64', 'run `npm ci` on x86-64 first')


def gltf_json(file: Path) -> Any:
    data = file.read_bytes()
    return json.loads(data[20:20 + int.from_bytes(data[12:16], 'little')] if data[:4] == b'glTF' else data)


class Character(NamedTuple):
    name: str
    file: Path
    takes: list[str]
    skin_file: Path | None = None  # a glb whose skins list the bones, if `file` is none

    def bones(self) -> set[str]:
        scene = gltf_json(self.skin_file or self.file)
        return {scene['nodes'][joint]['name'] for skin in scene.get('skins', []) for joint in skin['joints']}


MANNEQUIN = Character('mannequin', TOP / 'examples/mannequin.glb', ['run', 'melee'])
KAYKIT = Character('kaykit', DATA / 'kaykit/fbx/Rig_Medium_MovementBasic.fbx', ['Running_A', 'Jump_Full_Short'],
                   DATA / 'kaykit/gltf/Rig_Medium_MovementBasic.glb')
ROBOT = Character('robot', DATA / 'robot-expressive/RobotExpressive.glb', ['Dance', 'Death', 'Walking'])
SCALED = Character('scaled', DATA.parent / 'faults/scaled_armature.gltf', ['take'])
MORPHING = Character('morphing', DATA.parent / 'faults/morph_at_top.gltf', ['take'])
CUBE = Character('cube', DATA / 'khronos/AnimatedMorphCube/AnimatedMorphCube.gltf', ['Square'])


def scene_with_curves(names: list[str]) -> dict[str, Any]:
    """One node, whose morph weights go from 0 to 1 in a second."""
    floats = struct.pack(f'{2 + 2 * len(names)}f', 0, 1, *[0] * len(names), *[1] * len(names))
    scalars = {'bufferView': 0, 'componentType': 5126, 'type': 'SCALAR'}
    return {'asset': {'version': '2.0'}, 'nodes': [{'name': 'root', 'mesh': 0}],
            'meshes': [{'primitives': [{'targets': [{}] * len(names)}], 'extras': {'targetNames': names}}],
            'animations': [{'samplers': [{'input': 0, 'output': 1}],
                            'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'weights'}}]}],
            'accessors': [scalars | {'count': 2}, scalars | {'count': 2 * len(names), 'byteOffset': 8}],
            'bufferViews': [{'buffer': 0, 'byteLength': len(floats)}],
            'buffers': [{'byteLength': len(floats), 'uri': f'data:;base64,{base64.b64encode(floats).decode()}'}]}


class Batches(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def batch(self, character: Character, option: str, suffix: str, *flags: str) -> Path:
        jobs = []
        for take in character.takes:
            graph = self.folder / f'{character.name}-{take}.yaml'
            graph.write_text(json.dumps({'skeleton': str(character.file), 'output': 'it',
                                         'clips': {'it': f'{character.file}#{take}'}}))
            jobs.append({'name': f'our-{take}', 'graph': graph.name, 'fps': FPS, 'duration': (FRAMES - 1) / FPS})
        manifest, output = self.folder / f'{character.name}.jobs.yaml', self.folder / f'{character.name}{suffix}'
        manifest.write_text(json.dumps({'jobs': jobs}))
        run(PROGRAM, 'batch', manifest, option, output, *flags)
        return output


def seen_by_three(files: list[Path]) -> list[Any]:
    run('node', HERE / 'three_takes.js', FPS, FRAMES, *files)
    return [json.loads(Path(f'{file}.three.json').read_text()) for file in files]


def seen_by_blender(files: list[Path]) -> list[Any]:
    run(sys.executable, TOP / 'tools/blender.py', HERE / 'blender_takes.py', FPS, FRAMES, *files)
    return [json.loads(Path(f'{file}.blender.json').read_text()) for file in files]


def converted_by_autodesks_sdk(file: Path, *flags: str) -> Path:
    """The package's program is not marked as one, so a copy is run."""
    program = Path(shutil.copy(FBX2GLTF, file.parent))
    program.chmod(0o755)
    run(program, '--binary', '--anim-framerate', f'bake{FPS}', '-i', file, '-o', f'{file}.glb', *flags)
    return Path(f'{file}.glb')


@needs_node
class ManyTakeFbx(Batches):
    def check(self, peer: Any) -> None:
        """Joints are compared with our csv, and the meshes' bounds with three.js's on our glb."""
        characters = [KAYKIT, ROBOT, SCALED, MORPHING, CUBE]
        glbs = seen_by_three([self.batch(character, '--into', '.glb') for character in characters])
        tables = [self.batch(one, '-o', '-csv', '--format', 'csv', '--space', 'model') for one in characters]
        files = [self.batch(character, '--into', suffix, *flags) for character in characters
                 for suffix, *flags in (['.fbx'], ['-cm-z.fbx', '--units', 'cm', '--up', 'z'])]
        if peer is seen_by_three:
            files.pop()  # it cannot stand the cube upright, which is all under one animated null
        for index, seen in enumerate(peer(files)):
            character, glb, csv_folder = characters[index // 2], glbs[index // 2], tables[index // 2]
            with self.subTest(files[index].name):
                self.assertEqual(set(seen['bones']), character.bones())
                self.assertEqual(set(seen['takes']), {f'our-{take}' for take in character.takes})
                misses = []
                for take, frames in seen['takes'].items():
                    misses += [math.dist(position, frames[frame]['joints'][joint])
                               for (frame, joint), position in read_positions(csv_folder / f'{take}.csv').items()]
                    misses += [math.dist(ours['bounds'], theirs['bounds'])
                               for ours, theirs in zip(glb['takes'][take], frames, strict=True)]
                print(f'{files[index].name:24}{max(misses) * 1000:.4f} mm')
                self.assertTrue(all(miss <= TOLERANCE for miss in misses), max(misses))

    @needs_data
    def test_three_js_reads_an_fbx_of_many_takes(self) -> None:
        self.check(seen_by_three)

    @needs_data
    @needs_blender
    def test_blender_reads_an_fbx_of_many_takes(self) -> None:
        self.check(seen_by_blender)

    @needs_data
    @needs_sdk
    def test_autodesks_sdk_reads_an_fbx_of_many_takes(self) -> None:
        self.check(lambda files: seen_by_three([converted_by_autodesks_sdk(file) for file in files]))

    @needs_sdk
    def test_autodesks_sdk_reads_curves_and_events(self) -> None:
        written = {'Show': 'Show_curve', 'Freeze': 'Freeze_curve', 'Visibility': 'Visibility_curve',
                   'GeometricScaling': 'GeometricScaling_curve', 'a|b': 'a_b', 'grip': 'grip'}
        source, graph, file = (self.folder / name for name in ('in.gltf', 'graph.yaml', 'out.fbx'))
        source.write_text(json.dumps(scene_with_curves(list(written))))
        clip = {'file': source.name, 'notifies': [{'name': 'step', 'time': 0.1}]}
        graph.write_text(json.dumps({'skeleton': source.name, 'clips': {'it': clip}, 'output': 'it'}))
        run(PROGRAM, 'bake', graph, '--duration', 0.5, '--fps', FPS, '--no-mesh', '--events',
            '--take', 'Walk', '-o', file)
        nodes = gltf_json(converted_by_autodesks_sdk(file, '--user-properties'))['nodes']
        found = next(node for node in nodes if node['name'] == 'root')['extras']['fromFBX']['userProperties']
        events = json.loads(found.pop('posebake_events')['value'])
        self.assertEqual([(event['name'], event['frame']) for event in events['Walk']], [('step', 3)])
        self.assertEqual({name: value['type'] for name, value in found.items()},
                         dict.fromkeys(written.values(), 'eFbxDouble'))


@needs_node
class CrowdTextures(Batches):
    def check(self, character: Character, *kinds: str) -> None:
        takes = self.batch(character, '--into', '.glb')
        for kind in kinds:
            texture = self.batch(character, '--into', f'-{kind}.exr', '--crowd', kind)
            run('node', HERE / 'validate.js', texture.with_suffix('.mesh.glb'))
            worst = json.loads(run('node', HERE / 'three_crowd.js', texture.with_suffix('.json'), takes))
            print(texture.name, worst)
            self.assertGreaterEqual(worst['vertices'], 3 * FRAMES * len(character.takes))
            self.assertLess(worst['position'], TOLERANCE)
            self.assertLess(worst['normal'], 1e-4)

    def test_crowd_textures_give_three_js_skinning(self) -> None:
        self.check(MANNEQUIN, 'matrices', 'vertices')

    @needs_data
    def test_crowd_textures_of_real_characters_give_three_js_skinning(self) -> None:
        for character in KAYKIT, ROBOT:
            self.check(character, 'matrices', 'vertices')
        self.check(CUBE, 'vertices')


if __name__ == '__main__':
    unittest.main(verbosity=2)
