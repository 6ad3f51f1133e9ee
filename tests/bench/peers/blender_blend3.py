"""The blend3 workload in Blender's NLA. GLTF is Quaternius's AnimationLibrary_Godot_Standard.gltf.

  tools/blender.py blender_blend3.py GLTF dump FRAMES OUT.csv   model-space positions, for tests/peers/positions.py
  tools/blender.py blender_blend3.py GLTF time FRAMES           prints {"peer", "version", "frames", "ns_per_pose"} as
                                                                the one line that starts with a brace: the armature
                                                                alone, after the import and a warm-up
  tools/blender.py blender_blend3.py GLTF cold OUT.glb          imports, bakes ten seconds and writes them with the
                                                                mesh; time the whole process

Blender interpolates quaternion keys part by part where posebake slerps them, so check its positions to 0.002 m.
"""
import json
import sys
import time
from pathlib import Path
from typing import Any

import blender_scene
import bpy

FPS = 60
TAKES = ['Walk_Loop', 'Jog_Fwd_Loop', 'Crouch_Fwd_Loop']
COLD_FRAMES = 10 * FPS + 1
WARM_UP_FRAMES = 20
LINEAR = 1  # the number of that interpolation


def weights_at(frame: int) -> list[float]:
    """The workload's timeline, as the blend space's weights."""
    progress = min(1, frame / FPS / 36000)
    pace, low = 0.1 + 0.5 * progress, 0.3 - 0.2 * progress
    return [1 - pace - low, pace, low]


def key_every_frame(curve: Any, values: list[float]) -> None:
    curve.keyframe_points.add(len(values) - len(curve.keyframe_points))
    curve.keyframe_points.foreach_set('co', [part for key in enumerate(values) for part in key])
    curve.keyframe_points.foreach_set('interpolation', [LINEAR] * len(values))
    curve.update()


def make_w_positive(action: Any) -> None:
    """The NLA mixes quaternions part by part, so a bone's keys must be on the same side in all actions."""
    for group in action.groups:
        parts = [curve for curve in group.channels if curve.data_path.endswith('rotation_quaternion')]
        if parts and sum(key.co.y for key in parts[0].keyframe_points) < 0:
            for key in (key for curve in parts for key in curve.keyframe_points):
                key.co.y = -key.co.y


def set_up(file: str, frames: int) -> Any:
    """Stacks a strip for each take, with its time and influence keyed on every frame. Returns the armature."""
    blender_scene.load(Path(file), FPS)
    [armature] = blender_scene.armatures()
    data = armature.animation_data
    actions = [data.nla_tracks[take].strips[0].action for take in TAKES]
    data.action = None
    for track in list(data.nla_tracks):
        data.nla_tracks.remove(track)

    lengths = [action.frame_range[1] for action in actions]
    weights, phases = [weights_at(frame) for frame in range(frames)], [0.0]
    for shares in weights[1:]:
        phases.append((phases[-1] + 1 / sum(share * length for share, length in zip(shares, lengths))) % 1)
    for index, action in enumerate(actions):
        make_w_positive(action)
        strip = data.nla_tracks.new().strips.new(action.name, 0, action)
        strip.scale = max(1, frames / lengths[index])  # past its end a strip holds, whatever its keys say
        strip.use_animated_time = strip.use_animated_influence = True
        key_every_frame(strip.fcurves.find('strip_time'), [phase * lengths[index] for phase in phases])
        # A strip replaces a part of all those under it.
        key_every_frame(strip.fcurves.find('influence'), [row[index] / sum(row[:index + 1]) for row in weights])
    return armature


def remove_meshes() -> None:
    bpy.data.batch_remove([item for item in bpy.data.objects if item.type == 'MESH'])


def dump(file: str, frames: str, output: str) -> None:
    set_up(file, int(frames))
    blender_scene.write_positions(Path(output), int(frames))


def measure(file: str, count: str) -> None:
    frames, scene = int(count), bpy.context.scene
    set_up(file, frames)
    remove_meshes()
    for frame in range(WARM_UP_FRAMES):
        scene.frame_set(frame)
    start = time.perf_counter_ns()
    for frame in range(frames):
        scene.frame_set(frame)
    per_pose = (time.perf_counter_ns() - start) / frames
    print(json.dumps({'peer': 'Blender', 'version': bpy.app.version_string, 'frames': frames, 'ns_per_pose': per_pose}))


def cold(file: str, output: str) -> None:
    """Keys the poses in bulk, which is several times quicker than Blender's own Bake Action."""
    armature = set_up(file, COLD_FRAMES)
    meshes = [item for item in bpy.data.objects if item.type == 'MESH']
    for mesh in meshes:
        mesh.hide_viewport = True
    channels = [(bone, name) for bone in armature.pose.bones for name in ('location', 'rotation_quaternion', 'scale')]
    poses = []
    for frame in range(COLD_FRAMES):
        bpy.context.scene.frame_set(frame)
        poses.append([getattr(bone, name)[:] for bone, name in channels])
    for mesh in meshes:
        mesh.hide_viewport = False

    bpy.data.batch_remove(list(bpy.data.actions))
    action = armature.animation_data.action = bpy.data.actions.new('baked')
    for (bone, name), values in zip(channels, zip(*poses)):
        for index, part in enumerate(zip(*values)):
            curve = action.fcurves.new(bone.path_from_id(name), index=index, action_group=bone.name)
            key_every_frame(curve, list(part))
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, COLD_FRAMES - 1
    bpy.ops.export_scene.gltf(filepath=output, export_nla_strips=False, export_force_sampling=False)


match sys.argv[1:]:
    case [source, 'dump', frame_count, target]:
        dump(source, frame_count, target)
    case [source, 'time', frame_count]:
        measure(source, frame_count)
    case [source, 'cold', target]:
        cold(source, target)
    case _:
        sys.exit(__doc__)
