"""What our Blender scripts share: importing a file into an empty scene, and reading its animation."""
import builtins
import csv
from pathlib import Path
from typing import Any
from unittest import mock

import bpy
import numpy

# Blender 3.4's glTF add-on uses a name that NumPy 1.24 dropped.
vars(numpy).setdefault('bool', bool)


def import_bvh(path: Path, **options: Any) -> None:
    """Blender 3.4's add-on opens the file in a mode that Python 3.11 dropped."""
    plain_open = builtins.open

    def open_without_u(file: Any, mode: str = 'r', *rest: Any, **named: Any) -> Any:
        return plain_open(file, mode.replace('U', ''), *rest, **named)

    with mock.patch('builtins.open', open_without_u):
        bpy.ops.import_anim.bvh(filepath=str(path), frame_start=1, **options)
    # The add-on starts no earlier than frame 1.
    for curve in bpy.context.object.animation_data.action.fcurves:
        for key in curve.keyframe_points:
            key.co.x -= 1


def load(path: Path, fps: int, **options: Any) -> None:
    """Replaces the scene with the file's, whose time 0 falls on frame 0. The options go to Blender's importer."""
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.armatures, *bpy.data.actions])
    bpy.context.scene.render.fps = fps
    if path.suffix == '.fbx':
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0, **options)
    elif path.suffix == '.bvh':
        import_bvh(path, **options)
    else:
        bpy.ops.import_scene.gltf(filepath=str(path), loglevel=40, **options)


def armatures() -> list[Any]:
    return [item for item in bpy.context.scene.objects if item.type == 'ARMATURE']


def take_tracks() -> list[tuple[Any, Any]]:
    """The glTF importer leaves each take as a track of that name on everything that the take animates."""
    owners = [*bpy.data.objects, *bpy.data.shape_keys]
    return [(owner, track) for owner in owners if owner.animation_data for track in owner.animation_data.nla_tracks]


def positions() -> dict[str, list[float]]:
    """Where each object and bone is now, with +Y up."""
    points = {item.name: item.matrix_world.translation for item in bpy.context.scene.objects}
    points |= {bone.name: rig.matrix_world @ bone.head for rig in armatures() for bone in rig.pose.bones}
    return {name: [x, z, -y] for name, (x, y, z) in points.items()}


def write_positions(output: Path, frames: int) -> None:
    """Writes the positions of each frame."""
    with output.open('w', newline='', encoding='utf-8') as file:
        rows = csv.writer(file)
        rows.writerow(['frame', 'joint', 'tx', 'ty', 'tz'])
        for frame in range(frames):
            bpy.context.scene.frame_set(frame)
            rows.writerows([frame, name, *point] for name, point in positions().items())
