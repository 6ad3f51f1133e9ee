"""What writing a run costs, in time and in memory."""
from functools import partial
from pathlib import Path

from bench import BLEND3, HOUR, LOOPED, SHOOTER, Bench
from measure import Command, FrameCost, peak_mb_of, seconds_of


def compare_formats_of(bench: Bench, name: str) -> None:
    def written(command: str, kind: str, *options: object) -> FrameCost:
        return bench.frame_cost(name, command, '-o', '/dev/null', '--format', kind, *options)

    table, glb = bench.table, written('bake', 'glb')
    table.ratio(f'{name}: to fbx / to glb', written('bake', 'fbx'), glb, most=4)
    table.ratio(f'{name}: to bvh / to csv', written('bake', 'bvh'), written('bake', 'csv'), most=2)
    table.ratio(f'{name}: to glb with `--reduce 0.001` / without', written('bake', 'glb', '--reduce', 0.001), glb,
                most=6)
    table.ratio(f'{name}: `trace` to jsonl / `--hash`', written('trace', 'jsonl'), bench.hash_cost(name), most=4)


def compare_formats(bench: Bench) -> None:
    for name in 'shooter', 'shooter' + LOOPED:
        compare_formats_of(bench, name)


def long_runs(bench: Bench) -> None:
    glb, copy = bench.folder / 'long.glb', bench.folder / 'copy.glb'
    bake = ['bake', *BLEND3, '--duration', HOUR]

    def fresh(file: Path, command: Command) -> float:
        file.unlink(missing_ok=True)
        return seconds_of(command)

    def allowance() -> float:
        return bench.timer(*bake, '--hash')() + 3 * fresh(copy, ['cp', '--reflink=never', glb, copy])

    bench.table.ratio('an hour to glb / (--hash + 3 copies of it)',
                      partial(fresh, glb, bench.posebake(*bake, '-o', glb)), allowance, most=1)
    bench.table.row('an hour to glb: peak memory / output',
                    [peak_mb_of(bench.posebake(*bake, '-o', glb)) / (glb.stat().st_size / 2**20)], most=1.2)
    csv = ['bake', *BLEND3, '-o', '/dev/null', '--format', 'csv']
    bench.table.ratio('an hour to csv: one thread / two', bench.timer(*csv, '--duration', HOUR, '--threads', 1),
                      bench.timer(*csv, '--duration', HOUR, '--threads', 2))
    trace = ['trace', *SHOOTER, '-o', '/dev/null', '--format', 'jsonl']
    for name, command, hours in ('--hash', ['bake', *BLEND3, '--hash'], 10), ('csv', csv, 1), ('trace', trace, 1):
        bench.flat_memory(f'{name}: peak memory for {hours} h / for a minute', command, hours * HOUR, 60)
