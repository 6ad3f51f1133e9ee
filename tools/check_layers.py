"""Fails if a file of lib/ includes a header from a folder that its CMakeLists.txt does not use, however indirectly."""
import functools
import pathlib
import re
import sys

LIB = pathlib.Path(__file__).resolve().parent.parent / 'lib'


def layer_of(file: pathlib.Path) -> pathlib.Path:
    return next(folder for folder in file.parents if (folder / 'CMakeLists.txt').exists())


@functools.cache
def reach_of(layer: pathlib.Path) -> frozenset[pathlib.Path]:
    uses = re.search(r'USES\s+(.*?)(LIBRARIES|WITHOUT|\))', (layer / 'CMakeLists.txt').read_text(), re.S)
    return frozenset({layer}).union(*(reach_of(LIB / name) for name in (uses[1].split() if uses else [])))


def main() -> bool:
    # The public library is no layer: nothing uses it, and it may use them all.
    sources = [file for file in sorted(LIB.rglob('*')) if file.suffix in ('.h', '.cpp') and file.parent != LIB / 'api']
    faults = [f'{file}: includes {name}, from a layer that it does not use'
              for file in sources for name in re.findall(r'(?m)^#include "(.+)"', file.read_text())
              if (LIB / name).exists() and layer_of(LIB / name) not in reach_of(layer_of(file))]
    for fault in faults:
        print(fault)
    return bool(faults)


if __name__ == '__main__':
    sys.exit(main())
