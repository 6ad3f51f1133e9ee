"""Puts a bake on the selected armature, as a new action.

Import the graph's character with Blender's glTF or FBX importer, and select its armature. Then set GRAPH and TIMELINE
below and run this in the Text Editor, or import it and call `bake_onto`. Blender's Python must have posebake.
"""
from __future__ import annotations

from typing import Any, Sequence

import bpy
import numpy
import posebake
from numpy.typing import NDArray

# // is the folder of the .blend file.
GRAPH = "//hero.yaml"
TIMELINE = "//hero.timeline.yaml"

Matrices = NDArray[numpy.float64]

# From posebake's axes, where +Y is up, to Blender's.
Z_UP = numpy.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])

# How far a bone may be from its joint, as a share of the skeleton's size.
TOLERANCE = 1e-3

# Of the bones that have a joint's name, how many must rest where that joint does.
LEAST_SHARE = 0.75


class Unsuitable(Exception):
    """The selection cannot take the bake. Nothing was changed."""


def selected_armature() -> Any:
    armatures = [item for item in bpy.context.selected_objects if item.type == "ARMATURE"]
    if len(armatures) != 1:
        raise Unsuitable(f"Select one armature; {len(armatures) or 'none'} selected.")
    return armatures[0]


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:6]) + (f" and {len(names) - 6} more" if len(names) > 6 else "")


def model_matrices(graph: posebake.Graph, local: posebake.Pose) -> Matrices:
    matrices = local.matrices()
    for joint, parent in enumerate(graph.parents):
        if parent >= 0:
            matrices[..., joint, :, :] = matrices[..., parent, :, :] @ matrices[..., joint, :, :]
    return matrices


def allowed_miss(armature: Any) -> float:
    return TOLERANCE * float(numpy.ptp([bone.head_local for bone in armature.data.bones], axis=0).max() or 1)


def best_fit(points: Matrices, onto: Matrices, likely: Matrices) -> Matrices:
    """The turn, even scale and move that bring the points nearest to the others (Umeyama's method)."""
    ours, theirs = points - points.mean(0), onto - onto.mean(0)
    # A trace of the likely fit decides what the points leave open, as those of a straight chain do.
    trace = 1e-6 * (numpy.square(ours).sum() or 1)
    left, sizes, right = numpy.linalg.svd(theirs.T @ ours + trace * likely[:3, :3])
    signs = numpy.array([1, 1, numpy.sign(numpy.linalg.det(left @ right))])
    fit = numpy.identity(4)
    fit[:3, :3] = left * signs @ right * (sizes @ signs) / (numpy.square(ours).sum() + 3 * trace)
    fit[:3, 3] = onto.mean(0) - fit[:3, :3] @ points.mean(0)
    return fit


def laid_onto(pose: Matrices, heads: Matrices, likely: Matrices, allowed: float) -> tuple[Matrices, NDArray[Any]]:
    """The pose moved onto the heads, and which of them it meets. A few may be elsewhere: unskinned bones often are."""
    kept = numpy.arange(len(heads))
    while True:
        laid = best_fit(pose[kept, :3, 3], heads[kept], likely) @ pose
        misses = numpy.linalg.norm(laid[:, :3, 3] - heads, axis=1)
        if misses[kept].max() <= allowed or len(kept) <= LEAST_SHARE * len(heads):
            return laid, misses <= allowed
        kept = numpy.delete(kept, misses[kept].argmax())


def bone_axes(graph: posebake.Graph, armature: Any, joint_of: dict[str, int],
              to_armature: Matrices) -> tuple[Matrices, list[str]]:
    """Each bone's axes in its joint's space, and the bones for which that is a guess.

    An importer gives bones axes of its own, and rests them in the pose that the mesh was bound in or in the file's
    default one. Only their heads tell which.
    """
    bones = numpy.array([armature.data.bones[name].matrix_local for name in joint_of])
    poses = [model_matrices(graph, pose)[list(joint_of.values())] for pose in (graph.bind_pose(), graph.rest_pose())]
    laid, meets = max((laid_onto(pose, bones[:, :3, 3], to_armature, allowed_miss(armature)) for pose in poses),
                      key=lambda each: int(each[1].sum()))
    elsewhere = [name for name, is_met in zip(joint_of, meets) if not is_met]
    if meets.mean() < LEAST_SHARE:
        raise Unsuitable(f"These bones do not rest where the graph's joints do: {listed(elsewhere)}. Import the "
                         "graph's `skeleton` file, or make this character the graph's skeleton.")
    axes = numpy.linalg.pinv(laid) @ bones
    axes[:, :3, 3] = 0
    return axes, elsewhere


def basis_of(bone: Any, posed: dict[str, Matrices]) -> Matrices:
    """What takes the bone from where its parents carry it to where it is posed."""
    carried = numpy.array(bone.matrix_local)
    if above := next((each for each in bone.parent_recursive if each.name in posed), None):
        carried = posed[above.name] @ numpy.linalg.inv(above.matrix_local) @ carried
    basis: Matrices = numpy.linalg.pinv(carried) @ posed[bone.name]
    return basis


def free_to_move(armature: Any, bases: dict[str, Matrices]) -> list[str]:
    """The FBX importer connects bones that touch, such as hips to a root, and Blender then ignores their locations."""
    least = allowed_miss(armature) / 10
    held = [name for name, basis in bases.items()
            if armature.data.bones[name].use_connect and abs(basis[:, :3, 3]).max() > least]
    if not held or armature.data.library:
        return []
    mode = armature.mode
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    for name in held:
        armature.data.edit_bones[name].use_connect = False
    bpy.ops.object.mode_set(mode=mode)
    return held


def quaternions_of(turns: Matrices) -> Matrices:
    """Rows of w, x, y and z, each on the side of the one before."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = turns.transpose(1, 2, 0)
    # Four times each product of two of its numbers. The row with the largest square is the most exact.
    products = numpy.array([[1 + xx + yy + zz, zy - yz, xz - zx, yx - xy],
                            [zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx],
                            [xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy],
                            [yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz]]).transpose(2, 0, 1)
    rows: Matrices = products[numpy.arange(len(turns)), products.diagonal(axis1=1, axis2=2).argmax(1)]
    rows /= numpy.linalg.norm(rows, axis=1, keepdims=True)
    rows[1:] *= numpy.where((rows[1:] * rows[:-1]).sum(1) < 0, -1, 1).cumprod()[:, None]
    return rows


def key_bone(action: Any, bone: Any, frames: Matrices, basis: Matrices) -> None:
    axes = basis[:, :3, :3]
    scales = numpy.linalg.norm(axes, axis=1) * numpy.where(numpy.linalg.det(axes) < 0, -1, 1)[:, None]
    turns = axes / numpy.where(scales == 0, 1, scales)[:, None, :]
    linear = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value
    bone.rotation_mode = "QUATERNION"
    channels = {"location": basis[:, :3, 3], "rotation_quaternion": quaternions_of(turns), "scale": scales}
    for channel, rows in channels.items():
        for index, values in enumerate(rows.T):
            curve = action.fcurves.new(bone.path_from_id(channel), index=index, action_group=bone.name)
            count = len(frames) if numpy.ptp(values) > 1e-6 else 1
            curve.keyframe_points.add(count)
            curve.keyframe_points.foreach_set("co", numpy.array([frames, values], "f").T[:count].ravel())
            curve.keyframe_points.foreach_set("interpolation", [linear] * count)
            curve.update()


def straying_bones(armature: Any, frames: Matrices, posed: dict[str, Matrices]) -> list[str]:
    """Those that Blender does not put where they were keyed, on a few of the frames."""
    scene = bpy.context.scene
    shown = scene.frame_current
    allowed = allowed_miss(armature)
    straying: dict[str, None] = {}
    for row in numpy.linspace(0, len(frames) - 1, 5, dtype=int):
        scene.frame_set(int(frames[row] // 1), subframe=frames[row] % 1)
        straying.update({name: None for name, wanted in posed.items()
                         if numpy.linalg.norm(wanted[row, :3, 3] - armature.pose.bones[name].head) > allowed})
    scene.frame_set(shown)
    return list(straying)


def bake_onto(armature: Any, run: posebake.Run, name: str = "posebake") -> list[str]:
    """Makes the run the armature's action, from the scene's first frame. Returns what its user should know."""
    if armature.mode == "EDIT":
        raise Unsuitable("Leave Edit Mode first.")
    graph, scene, bones = run.graph, bpy.context.scene, armature.data.bones
    joint_of = {joint: index for index, joint in enumerate(graph.joints) if joint in bones}
    if not joint_of:
        raise Unsuitable(f'No bone of "{armature.name}" has the name of a joint. Its bones are {listed(bones.keys())}; '
                         f"the graph's joints are {listed(graph.joints)}.")
    # The first bake plays from the world's origin. If the armature is moved after that, later ones go with it.
    first_place = numpy.array(armature.get("posebake_place", armature.matrix_world)).reshape(4, 4)
    to_armature = numpy.linalg.inv(first_place) @ Z_UP
    axes, guessed = bone_axes(graph, armature, joint_of, to_armature)
    bake = run.bake()
    joints = model_matrices(graph, bake.pose)
    posed = {bone: to_armature @ joints[:, joint] @ own for (bone, joint), own in zip(joint_of.items(), axes)}
    frames = scene.frame_start + bake.times * scene.render.fps / scene.render.fps_base
    bases = {bone: basis_of(bones[bone], posed) for bone in posed}

    armature["posebake_place"] = first_place.ravel().tolist()
    freed = free_to_move(armature, bases)
    action = bpy.data.actions.new(name)
    for bone, basis in bases.items():
        key_bone(action, armature.pose.bones[bone], frames, basis)
    for event in bake.events[bake.events["type"] == "notify"]:
        action.pose_markers.new(event["name"]).frame = round(frames[event["frame"]])
    animation = armature.animation_data_create()
    if animation.action:
        animation.action.use_fake_user = True  # else Blender would drop it on saving
    animation.action = action

    notes = []
    if freed:
        notes.append(f"These bones move, so they are no longer Connected: {listed(freed)}.")
    if unmatched := [bone.name for bone in armature.data.bones if bone.name not in joint_of]:
        notes.append(f"These bones have no joint of their name, and got no keys: {listed(unmatched)}.")
    if guessed:
        notes.append(f"These bones do not rest where their joints do, and may be turned wrongly: {listed(guessed)}.")
    if straying := straying_bones(armature, frames, posed):
        notes.append(f"These bones are not where the bake has them: {listed(straying)}. Look for constraints, and at "
                     "their Relations.")
    if graph.curves:
        notes.append(f"Curves are not keyed: {listed(graph.curves)}.")
    return notes


def main() -> None:
    render = bpy.context.scene.render
    armature = selected_armature()
    graph = posebake.Graph(bpy.path.abspath(GRAPH))
    run = posebake.Run(graph, bpy.path.abspath(TIMELINE), fps=render.fps / render.fps_base)
    notes = [*map(str, graph.warnings + run.warnings), *bake_onto(armature, run)]
    lines = [f'Baked {run.frame_count} frames onto "{armature.name}".', *"\n".join(notes).splitlines()]
    print(*lines, sep="\n")

    def draw(menu: Any, context: Any) -> None:
        for line in lines:
            menu.layout.label(text=line)

    if not bpy.app.background:
        bpy.context.window_manager.popup_menu(draw, title="posebake")


if __name__ == "__main__":
    main()
