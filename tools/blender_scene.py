"""What our Blender scripts share: their arguments, and importing a file into an empty scene."""
import builtins
import sys
from pathlib import Path
from typing import Any
from unittest import mock

import bpy
import numpy

# Blender 3.4's glTF add-on uses a name that NumPy 1.24 dropped.
vars(numpy).setdefault('bool', bool)


def script_arguments() -> list[str]:
    return sys.argv[sys.argv.index('--') + 1:] if '--' in sys.argv else []


def import_bvh(path: Path, **options: Any) -> None:
    """Blender 3.4's add-on opens the file in a mode that Python 3.11 dropped."""
    plain_open = builtins.open

    def open_without_u(file: Any, mode: str = 'r', *rest: Any, **named: Any) -> Any:
        return plain_open(file, mode.replace('U', ''), *rest, **named)

    with mock.patch('builtins.open', open_without_u):
        bpy.ops.import_anim.bvh(filepath=str(path), frame_start=0, **options)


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
