"""What the figures were measured on."""
import os
import platform
import re
from pathlib import Path

from bench import STORIES
from measure import json_line_of, output_of


def processor() -> str:
    """A virtual machine may give only the brand, so the family and model numbers follow it."""
    facts = dict(re.findall(r'^\s*(.+?):\s+(.+)$', output_of(['env', 'LC_ALL=C', 'lscpu']), re.MULTILINE))
    numbers = ', '.join(f'{key} {facts[key]}' for key in ('CPU family', 'Model') if key in facts)
    return f'{facts.get("Model name", platform.machine())} ({numbers.lower()})'


def compiler(build: Path) -> str:
    program = re.findall(r'^CMAKE_CXX_COMPILER:\w+=(.+)$', (build / 'CMakeCache.txt').read_text(), re.MULTILINE)[0]
    return output_of([Path(program).resolve(), '--version']).splitlines()[0]


def vector_target(build: Path) -> str:
    return str(json_line_of([build / 'tests/bench_passes', *STORIES['examples/sentry'], 'auto', 1])['simd'])


def describe(build: Path) -> str:
    return f'{processor()}, {os.cpu_count()} cores; {compiler(build)}; vector target {vector_target(build)}'
