"""An hour into a NumPy array, through the build's Python package, against the same hour to glb."""
import subprocess
import sys
from functools import partial

from bench import BLEND3, HOUR, Bench
from measure import output_of, peak_mb_of, seconds_of

# Prints the seconds of loading and baking, and the array's megabytes.
SCRIPT = f'''
import sys, time
sys.path.insert(0, sys.argv[1])
import posebake
start = time.perf_counter()
bake = posebake.Run(posebake.Graph(sys.argv[2]), sys.argv[3], duration={HOUR}).bake()
print(time.perf_counter() - start, bake.pose.array.nbytes / 2**20)
'''


def run(bench: Bench) -> None:
    python = [sys.executable, '-c', SCRIPT, bench.build / 'python', *BLEND3]
    glb = bench.folder / 'hour.glb'

    def printed(index: int) -> float:
        return float(output_of(python).split()[index])

    def to_glb() -> float:
        glb.unlink(missing_ok=True)
        return bench.timer('bake', *BLEND3, '--duration', HOUR, '-o', glb)()

    try:
        megabytes = printed(1)
    except subprocess.CalledProcessError as failure:
        return bench.table.skip('arrays', f'build the target posebake_python ({failure.stderr.splitlines()[-1]})')
    bench.table.ratio('an hour into a NumPy array / to glb', partial(printed, 0), to_glb, most=1)
    bench.table.ratio('the same, with starting Python and importing NumPy', partial(seconds_of, python), to_glb)
    bench.table.row("an hour into a NumPy array: Python's peak memory / the array", [peak_mb_of(python) / megabytes],
                    most=1.2)
