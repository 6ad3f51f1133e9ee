"""Runs in Blender, for blender_test.py: tries examples/python/blender_bake.py, and writes what came of it as JSON."""
import json
import sys
from pathlib import Path
from typing import Any

import blender_bake
import blender_scene
import bpy
import posebake
from mathutils import Matrix, kdtree

FPS = 30


def load(file: Path, **options: Any) -> Any:
    """Returns its armature."""
    blender_scene.load(file, FPS, **options)
    scene = bpy.context.scene
    scene.frame_start, scene.render.fps, scene.render.fps_base = 0, FPS, 1  # the FBX importer takes the file's rate
    return max(blender_scene.armatures(), key=lambda each: len(each.data.bones))


def skin_points(frame: int) -> list[Any]:
    bpy.context.scene.frame_set(frame)
    shown = bpy.context.evaluated_depsgraph_get()
    meshes = [item.evaluated_get(shown) for item in bpy.context.scene.objects
              if item.type == "MESH" and item.find_armature()]
    return [item.matrix_world @ vertex.co for item in meshes for vertex in item.data.vertices]


def skin_miss(run: posebake.Run, file: Path) -> float:
    """How far the mesh is from that of the same bake as a file. Unlike heads, this shows each bone's turn."""
    points = skin_points(run.frame_count - 1)
    run.write(file)
    load(file)
    expected = skin_points(run.frame_count - 1)
    tree = kdtree.KDTree(len(expected))
    for index, point in enumerate(expected):
        tree.insert(point, index)
    tree.balance()
    return float(max(tree.find(point)[2] for point in points))


def outcome_of(case: dict[str, Any], folder: Path) -> dict[str, Any]:
    armature = load(Path(case["character"]), **case.get("options", {}))
    for item in bpy.context.scene.objects:
        item.select_set(item == armature and case.get("selected", True))
    for bone in list(armature.data.bones):
        if case.get("rename") in ("*", bone.name):
            bone.name = f"other_{bone.name}"
    if "pin" in case:
        pin = armature.pose.bones[case["pin"]].constraints.new("COPY_LOCATION")
        pin.target, pin.subtarget = armature, "root"
    run = posebake.Run(posebake.Graph(case["graph"]), inputs=case.get("inputs"), fps=FPS, duration=case["seconds"])
    try:
        notes = blender_bake.bake_onto(blender_bake.selected_armature(), run)
    except blender_bake.Unsuitable as refusal:
        return {"refusal": str(refusal)}
    if "move" in case:
        armature.matrix_world = Matrix.Translation((case["move"], 0, 0)) @ armature.matrix_world
        bpy.context.view_layer.update()
        notes = blender_bake.bake_onto(armature, run)
    frames = []
    for frame in range(run.frame_count):
        bpy.context.scene.frame_set(frame)
        frames.append({name: at for name, at in blender_scene.positions().items() if name in armature.data.bones})
    markers = [[marker.frame, marker.name] for marker in armature.animation_data.action.pose_markers]
    return {"notes": notes, "frames": frames, "markers": markers, "skin_miss": skin_miss(run, folder / "baked.glb")}


request = Path(sys.argv[1])
cases = json.loads(request.read_text())
Path(sys.argv[2]).write_text(json.dumps({name: outcome_of(case, request.parent) for name, case in cases.items()}))
