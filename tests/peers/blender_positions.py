"""Imports each file into Blender, and writes its joints' positions to FILE.blender.csv.

  tools/blender.py tests/peers/blender_positions.py FPS FRAMES FILE...

BVH states no units or axes: a BVH whose name ends in "-cm-z" is imported as centimetres with +Z up.
"""
import sys
from pathlib import Path

import blender_scene


def main() -> None:
    fps, frames, *files = sys.argv[1:]
    for file in map(Path, files):
        turned = file.name.endswith('-cm-z.bvh')
        options = {'global_scale': 0.01, 'axis_up': 'Z', 'axis_forward': 'Y'} if turned else {}
        blender_scene.load(file, int(fps), **options)
        blender_scene.write_positions(Path(f'{file}.blender.csv'), int(frames))


main()
