"""How a frame's cost follows the size of the rig, the graph and the run."""
from functools import partial
from pathlib import Path

import workloads
from bench import HOUR, Bench, Workload


def run(bench: Bench) -> None:
    timeline = workloads.write_json(bench.folder / 'timeline.yaml', {
        'fps': 60, 'curves': {'pace': [[0, 0.1], [36000, 0.6]], 'low': [[0, 0.3], [36000, 0.1]]}})
    rig = workloads.write_rig(bench.folder / 'rig50.gltf', 50)

    def cost(graph: Path, seconds: float = 600) -> 'partial[float]':
        return bench.nanoseconds(Workload(graph, timeline), seconds=seconds)

    plain = workloads.blend_space(rig)
    large = workloads.blend_space(workloads.write_rig(bench.folder / 'rig500.gltf', 500))
    scattered = workloads.blend_space(workloads.write_rig(bench.folder / 'scattered.gltf', 50, on_grid=False))
    bench.table.ratio('500 joints / 50', cost(large), cost(plain), most=11)
    bench.table.ratio('keys off any grid / on one', cost(scattered), cost(plain))
    bench.table.ratio('900 samples / 81', cost(workloads.blend_space(rig, 30)),
                      cost(workloads.blend_space(rig, 9)), most=11)
    frames = ['bake', plain, timeline, '--hash', '--threads', 1, '--duration']
    bench.table.ratio('ten hours / one', bench.timer(*frames, 10 * HOUR), bench.timer(*frames, HOUR), most=11)
    bench.table.ratio('200 states / 2', cost(workloads.machine(rig, 200, 'state_time > 0.3'), HOUR),
                      cost(workloads.machine(rig, 2, 'state_time > 0.3'), HOUR), most=1.2)
    restless = workloads.machine(rig, 2, 'true')
    bench.table.ratio('switching on every frame: a frame of an hour / of six minutes', cost(restless, HOUR),
                      cost(restless, 360), most=1.1)
    bench.flat_memory('switching on every frame: peak memory for an hour / a minute',
                      ['bake', restless, timeline, '--hash'], HOUR, 60)
