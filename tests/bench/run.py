#!/usr/bin/python3
"""Measures posebake against its peers and against itself, and prints a table of ratios from this one run."""
import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import arrays
import auditing
import growth
import importing
import jobs
import machine
import outputs
import peer_bakes
import playing
import poses
import retargeting
import scaling
import unity_project
from bench import SHARED, TOP, Bench

GROUPS: dict[str, Callable[[Bench], None]] = {
    'core': poses.time_passes,
    'workloads': poses.compare_workloads,
    'earlier': poses.compare_releases,
    'threads': poses.compare_threads,
    'peer': peer_bakes.compare_with_given_peer,
    'tools': peer_bakes.compare_with_tools,
    'formats': outputs.compare_formats,
    'outputs': outputs.long_runs,
    'arrays': arrays.run,
    'scaling': scaling.run,
    'jobs': jobs.run,
    'growth': growth.run,
    'unity': unity_project.run,
    'retarget': retargeting.run,
    'audit': auditing.run,
    'play': playing.run,
    'fbx-peer': importing.compare_with_given_peer,
    'fbx': importing.compare_with_assimp,
}
WITHOUT_REAL_CHARACTERS = 'scaling', 'growth', 'unity', 'play'
TARGETS = 'posebake', 'bench_passes', 'bench_import', 'bench_takes', 'bench_retarget'


def absolute(word: str) -> Path:
    return Path(word).resolve()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog='docs/performance.md says how peers are called.')
    parser.add_argument('--only', nargs='+', choices=GROUPS, default=GROUPS, help='the groups of figures to measure')
    parser.add_argument('--rounds', type=int, default=5)
    parser.add_argument('--build', type=absolute, default=TOP / 'build', help='a release build')
    parser.add_argument('--no-rebuild', action='store_true', help='use its programs as they are')
    parser.add_argument('--earlier', type=absolute, metavar='PROGRAM', help='an earlier release of posebake')
    parser.add_argument('--peer', type=absolute, metavar='PROGRAM', help='a further program that blends three clips')
    parser.add_argument('--fbx-peer', type=absolute, metavar='PROGRAM', help="a program that bakes an FBX file's takes")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    if not options.no_rebuild:
        subprocess.run(['cmake', '--build', options.build, '--target', *TARGETS], check=True, stdout=sys.stderr)
    print(f'{machine.describe(options.build)}; {options.rounds} rounds\n')
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        for group in options.only:
            if group in WITHOUT_REAL_CHARACTERS or SHARED.exists():
                GROUPS[group](bench)
            else:
                bench.table.skip(group, 'the real characters in ../shared are not there')


if __name__ == '__main__':
    main()
