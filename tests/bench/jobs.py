"""Many bakes in one `verify` or `batch`."""
import shutil
from functools import partial
from pathlib import Path

import workloads
from bench import SHOOTER, Bench
from measure import output_of, peak_mb_of, seconds_of


def run(bench: Bench) -> None:
    def with_goldens(count: int, seconds: float) -> Path:
        path = workloads.manifest(bench.folder / f'jobs{count}-{seconds}.yaml', *SHOOTER, count, seconds, {})
        output_of(bench.posebake('verify', path, '--update'))
        return path

    def separate_bakes() -> float:
        """A tenth of them, one after another, times ten."""
        bake = bench.timer('bake', *SHOOTER, '--duration', 10, '--no-mesh', '-o', bench.folder / 'one.glb')
        return 10 * sum(bake() for _ in range(100))

    thousand, out = with_goldens(1000, 10), bench.folder / 'batch'
    rounds = min(3, bench.table.rounds)
    bench.table.ratio('verify of 1,000 jobs / 1,000 bakes', bench.timer('verify', thousand), separate_bakes,
                      most=0.1, rounds=rounds)
    first = bench.timer('batch', thousand, '-o', out)()
    bench.table.ratio('an unchanged batch / its first run', bench.timer('batch', thousand, '-o', out), lambda: first,
                      most=0.2)
    shutil.rmtree(out)
    many, few = (bench.posebake('verify', with_goldens(count, 0.5)) for count in (10_000, 1000))
    bench.table.ratio('verify of 10,000 short jobs / of 1,000', partial(seconds_of, many), partial(seconds_of, few),
                      most=11, rounds=rounds)
    bench.table.row('the same, peak memory', [peak_mb_of(many) / peak_mb_of(few)], most=1.5)
