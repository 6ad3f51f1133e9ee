"""Plays every take of each FBX in Blender, and writes FILE.blender.json as three_takes.js does.

  tools/blender.py tests/peers/blender_takes.py FPS FRAMES FILE...
"""
import json
import sys
from pathlib import Path
from typing import Any

import blender_scene
import bpy
import numpy


def mesh_bounds() -> list[float]:
    graph = bpy.context.evaluated_depsgraph_get()
    points = []
    for item in (item.evaluated_get(graph) for item in bpy.context.scene.objects if item.type == 'MESH'):
        own = numpy.empty(3 * len(item.data.vertices), 'f')
        item.data.vertices.foreach_get('co', own)
        matrix = numpy.array(item.matrix_world)
        points.append(own.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])
    upright = numpy.concatenate(points)[:, [0, 2, 1]] * [1, 1, -1]
    return [*upright.min(axis=0), *upright.max(axis=0)]


def actions_by_take() -> dict[str, list[tuple[Any, Any]]]:
    """The importer makes an action OWNER|TAKE|LAYER for each object and each set of shape keys."""
    owners = {owner.name: owner for owner in [*bpy.data.objects, *bpy.data.shape_keys]}
    takes: dict[str, list[tuple[Any, Any]]] = {}
    for action in bpy.data.actions:
        owner, take = action.name.split('|')[:2]
        takes.setdefault(take, []).append((owners[owner], action))
    return takes


def main() -> None:
    fps, frames, *files = sys.argv[1:]
    for file in map(Path, files):
        blender_scene.load(file, int(fps))
        takes: dict[str, list[dict[str, Any]]] = {}
        for take, actions in actions_by_take().items():
            for owner, action in actions:
                owner.animation_data.action = action
            for frame in range(int(frames)):
                bpy.context.scene.frame_set(frame)
                takes.setdefault(take, []).append({'joints': blender_scene.positions(), 'bounds': mesh_bounds()})
        bones = [bone.name for rig in blender_scene.armatures() for bone in rig.data.bones]
        Path(f'{file}.blender.json').write_text(json.dumps({'bones': bones, 'takes': takes}))


main()
