"""The blend workloads in other programs. docs/performance.md says how a peer is called."""
import json
import shutil
import subprocess
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from bench import BLEND3, BLENDS, LIBRARY, TOP, Bench, Workload
from measure import FPS, RUN_SECONDS, Command, json_line_of, output_of, seconds_of, words
from workloads import write_json

# Peers blend three rotations in another order, and some compress their keys.
PEER_TOLERANCE = 0.02


def check_positions(bench: Bench, name: str, peer: Command, label: str) -> None:
    ours, theirs = bench.folder / 'ours.csv', bench.folder / 'theirs.csv'
    output_of(bench.posebake('bake', *bench.workload(name), '--duration', 2, '--space', 'model', '-o', ours))
    output_of([*peer, 'dump', 2 * FPS + 1, theirs])
    miss = json_line_of([TOP / 'tests/peers/positions.py', ours, theirs, PEER_TOLERANCE])
    bench.table.row(f"{name}: {label}'s furthest joint from ours, mm", [1000 * miss['distance']])


def compare(bench: Bench, name: str, peer: Command, targets: list[str]) -> str:
    """Gives the peer's name."""
    trial = json_line_of([*peer, 'time', 500])
    label = '{peer} {version}'.format(**trial)
    check_positions(bench, name, peer, label)
    frames = max(1000, round(RUN_SECONDS * 1e9 / trial['ns_per_pose']))

    def own_parts(simd: str) -> dict[str, float]:
        whole = bench.hash_cost(name, '--simd', simd)
        # bench_passes goes over its frames four times.
        return {f'pose, {simd}': bench.passes(bench.workload(name), simd, whole.seconds / 4)['pose'],
                f'whole, {simd}': whole()}

    ratios: dict[str, list[float]] = {}
    for _ in range(bench.table.rounds):
        theirs = json_line_of([*peer, 'time', frames])['ns_per_pose']
        for simd in targets:
            for part, ours in own_parts(simd).items():
                ratios.setdefault(part, []).append(theirs / ours)
    for part, values in ratios.items():
        bench.table.row(f'{name}: {label} / our {part}', values)
    return label


def as_gltf(bench: Bench, workload: Workload, clip: str, folder: Path) -> str:
    """A clip as FILE#TAKE. One that is not in glTF is baked on the workload's skeleton, at its own key rate."""
    graph = yaml.safe_load(workload.graph.read_text())
    source = graph['clips'][clip] if 'clips' in graph else f'{graph["libraries"][0]}#{clip}'
    file = (workload.graph.parent / source).resolve()
    if not source.endswith('.fbx'):
        return str(file)
    take = json.loads(output_of(bench.posebake('inspect', file, '--json')))['takes'][0]
    once = write_json(folder / f'{clip}.yaml', {'skeleton': str(workload.graph.parent / graph['skeleton']),
                                                'clips': {clip: {'file': str(file), 'loop': False}}, 'output': clip})
    glb, seconds = folder / f'{clip}.glb', round(take['duration'] * take['fps']) / take['fps']
    output_of(bench.posebake('bake', once, '--fps', take['fps'], '--duration', seconds, '--take', clip, '-o', glb))
    return f'{glb}#{clip}'


def clips_of(workload: Workload) -> list[str]:
    graph = yaml.safe_load(workload.graph.read_text())
    space: dict[str, Any] = graph['nodes'][graph['output']] if 'nodes' in graph else graph['output']
    return [sample['clip'] for sample in space['samples']]


def has_simd(bench: Bench, name: str) -> bool:
    trial = bench.posebake('bake', *BLEND3, '--duration', 0, '--hash', '--simd', name)
    return subprocess.run(words(trial), capture_output=True).returncode == 0


def compare_with_given_peer(bench: Bench) -> None:
    if not bench.peer:
        return bench.table.skip('a further peer', 'give one with --peer')
    targets = [simd for simd in ('avx512', 'avx2') if has_simd(bench, simd)] or ['auto']
    for name in BLENDS:
        workload, folder = bench.workload(name), bench.folder / f'peer-{name}'
        folder.mkdir()
        clips = [as_gltf(bench, workload, clip, folder) for clip in clips_of(workload)]
        output_of([bench.peer, folder, 'prepare', *clips])
        compare(bench, name, [bench.peer, folder], targets)


def compare_with_tools(bench: Bench) -> None:
    def compare_tool(script: Command, cold_goal: float) -> None:
        label = compare(bench, 'blend3', [*script, LIBRARY], ['auto'])
        bench.table.ratio(f'cold ten seconds to glb: {label} / ours',
                          partial(seconds_of, [*script, LIBRARY, 'cold', bench.folder / 'theirs.glb']),
                          bench.timer('bake', *BLEND3, '--duration', 10, '-o', bench.folder / 'ours.glb'), cold_goal)

    scripts = Path(__file__).parent / 'peers'
    if (TOP / 'node_modules/three').exists():
        compare_tool(['node', scripts / 'three_blend3.js'], 4)
    else:
        bench.table.skip('three.js', 'run `npm ci`')
    if shutil.which('blender'):
        compare_tool([TOP / 'tools/blender.py', scripts / 'blender_blend3.py'], 15)
    else:
        bench.table.skip('Blender', 'not installed')
