#!/usr/bin/env python3
"""Runs a Python script inside Blender, with no window. It sees the usual sys.argv and can import blender_scene.

  tools/blender.py SCRIPT [ARGUMENT...]
"""
import os
import shutil
import sys
from pathlib import Path
from typing import NoReturn


def run_in_blender(script: str, arguments: list[str]) -> NoReturn:
    blender = shutil.which('blender') or sys.exit('blender is not on the PATH')
    # A distribution's Blender takes its Python from the PATH, where a version manager's may come first.
    os.environ['PATH'] = os.pathsep.join([os.path.dirname(blender), os.environ['PATH']])
    start = (f'import runpy, sys; sys.dont_write_bytecode = True; sys.path.insert(0, {str(Path(__file__).parent)!r}); '
             f'sys.argv = {[script, *arguments]!r}; runpy.run_path(sys.argv[0], run_name="__main__")')
    os.execv(blender, [blender, '--background', '--factory-startup', '--python-exit-code', '1', '--python-expr', start])


if __name__ == '__main__':
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    run_in_blender(sys.argv[1], sys.argv[2:])
