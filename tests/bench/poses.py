"""What a frame's pose costs: by its parts, by workload, against an earlier release, and on two threads."""
import sys

import workloads
from bench import BLEND3, BLENDS, LIBRARY, LOOPED, Bench, Workload, longest_run
from measure import FPS, output_of, seconds_of


def time_passes(bench: Bench) -> None:
    table, blend3 = bench.table, bench.nanoseconds(BLEND3)
    runs = [bench.passes(BLEND3) for _ in range(table.rounds)]
    table.row('blend3: import, ms', [run['import_ms'] for run in runs])
    for part in 'control', 'pose', 'whole':
        table.row(f'blend3: {part}, ns a frame', [run[part] for run in runs])
    table.row('blend3: control pass / whole', [run['control'] / run['whole'] for run in runs], most=0.25)
    table.ratio('blend3: scalar / vector', bench.nanoseconds(BLEND3, 'scalar', 600), blend3, least=3)
    table.ratio('shooter / blend3', bench.nanoseconds(bench.workload('shooter' + LOOPED)), blend3, most=4)
    godot = Workload(*workloads.godot_blend3(bench.folder, LIBRARY, BLEND3.timeline))
    table.ratio('blend3 as a Godot scene / blend3', bench.nanoseconds(godot), blend3, most=2)


def compare_workloads(bench: Bench) -> None:
    sentry, shooter = 'examples/sentry', 'examples/shooter'
    pairs = ('cubic3', 'dense3', 3), (sentry, shooter, 2.5), (sentry + LOOPED, shooter + LOOPED, 2.5)
    for costly, plain, goal in pairs:
        top, bottom = bench.hash_cost(costly), bench.hash_cost(plain)
        rounds = [(top(), bottom()) for _ in range(bench.table.rounds)]
        bench.table.row(f'{costly} / {plain}', [a / b for a, b in rounds], most=goal)
        for name, times in zip((costly, plain), zip(*rounds)):
            bench.table.row(f'{name}: whole, ns a frame', times)


def compare_releases(bench: Bench) -> None:
    if not bench.earlier:
        return bench.table.skip('an earlier release', 'give one with --earlier')
    release = output_of([bench.earlier, '--version']).strip()
    for name in *BLENDS, 'shooter' + LOOPED, 'examples/sentry':
        earlier, present = bench.hash_cost(name, program=bench.earlier), bench.hash_cost(name)
        hashes = {output_of(cost.command_for(earlier.seconds)).strip() for cost in (earlier, present)}
        if len(hashes) != 1:
            sys.exit(f'{name}: {earlier.seconds} s have another hash than in {release}: {" and ".join(sorted(hashes))}')
        bench.table.ratio(f'{name}: {release} / this one, with equal hashes', earlier, present,
                          least=1.4 if name in ('blend3', 'mocap3', 'dense3') else None)


def threads_over_processes(bench: Bench, name: str) -> float:
    cost = bench.hash_cost(name)
    seconds = min(cost.seconds, longest_run(name) // 2)
    half = cost.command_for(seconds)
    whole = bench.posebake('bake', *bench.workload(name), '--hash', '--threads', 2, '--fps', FPS,
                           '--duration', 2 * seconds)
    return (seconds_of(half, half) - cost.start_up) / (seconds_of(whole) - cost.start_up)


def compare_threads(bench: Bench) -> None:
    for name in *BLENDS, 'shooter' + LOOPED, 'examples/sentry':
        bench.table.row(f'{name}: throughput of two threads / of two processes',
                        [threads_over_processes(bench, name) for _ in range(bench.table.rounds)], least=0.9)
