#!/usr/bin/env python3
"""Renders frames of a glb to one PNG contact sheet with Blender's Workbench. A file with no mesh is drawn as sticks.

  tools/render.py baked.glb -o sheet.png --frames 0 15 30
  tools/render.py examples/mannequin.glb -o sheet.png --takes walk 'aim_*' --count 6 --yaw 90
"""
import argparse
import fnmatch
import math
import sys
from pathlib import Path
from typing import Any, NamedTuple

from blender import run_in_blender

try:
    import blender_scene
    import bpy
    from mathutils import Matrix, Vector
except ImportError:
    if 'bpy' in sys.modules:
        raise
    run_in_blender(__file__, sys.argv[1:])


class Snapshot(NamedTuple):
    label: str
    meshes: list[Any]  # in world space, where +Z is up
    low: Any
    high: Any


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser('render.py', description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument('file', type=Path)
    parser.add_argument('-o', '--output', type=Path, required=True)
    parser.add_argument('--takes', nargs='+', default=['*'], help='names or globs (default: all)')
    parser.add_argument('--frames', nargs='+', type=int, help='default: --count frames spread over each take')
    parser.add_argument('--count', type=int, default=6)
    parser.add_argument('--fps', type=int, default=30, help='the rate that frame numbers are counted in')
    parser.add_argument('--yaw', type=float, default=35, help="degrees round to the character's right; 0 is its front")
    parser.add_argument('--pitch', type=float, default=10, help='degrees above the horizon')
    parser.add_argument('--columns', type=int, default=6)
    parser.add_argument('--size', type=int, default=300, help='pixels a picture')
    return parser.parse_args()


def play(take: str) -> float:
    """Makes the take the only one that plays, and returns its last frame."""
    for armature in blender_scene.armatures():
        for bone in armature.pose.bones:
            bone.matrix_basis = Matrix()
    tracks = blender_scene.take_tracks()
    for owner, track in tracks:
        owner.animation_data.action, track.mute = None, True
    last = 0.0
    for owner, track in tracks:
        if track.name == take:
            owner.animation_data.action = action = track.strips[0].action
            last = max([last, *(curve.range()[1] for curve in action.fcurves)])
    return last


def stick_figure() -> Any:
    bones = [(armature.matrix_world @ (bone.parent or bone).head, armature.matrix_world @ bone.head)
             for armature in blender_scene.armatures() for bone in armature.pose.bones]
    points: list[Any] = []
    faces = []
    for start, end in bones:
        side = (end - start).orthogonal().normalized() * (end - start).length / 12
        other = side.cross((end - start).normalized())
        faces += [(len(points) + corner, len(points) + (corner + 1) % 4, len(points) + 4) for corner in range(4)]
        points += [start + side, start + other, start - side, start - other, end]
    mesh = bpy.data.meshes.new('sticks')
    mesh.from_pydata(points, [], faces)
    return mesh


def snapshot(label: str) -> Snapshot:
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = []
    for item in bpy.context.scene.objects:
        if item.type == 'MESH':
            meshes.append(bpy.data.meshes.new_from_object(item.evaluated_get(graph)))
            meshes[-1].transform(item.matrix_world)
    meshes = meshes or [stick_figure()]
    axes = list(zip(*(vertex.co[:] for mesh in meshes for vertex in mesh.vertices)))
    return Snapshot(label, meshes, Vector([min(axis) for axis in axes]), Vector([max(axis) for axis in axes]))


def take_snapshots(options: argparse.Namespace) -> list[Snapshot]:
    names = list(dict.fromkeys(track.name for _, track in reversed(blender_scene.take_tracks()))) or ['rest']
    snapshots = []
    for pattern in options.takes:
        takes = [name for name in names if fnmatch.fnmatchcase(name, pattern)]
        if not takes:
            sys.exit(f'no take {pattern!r} in {options.file}; it has {", ".join(names)}')
        for take in takes:
            last = play(take)
            spread = sorted({round(last * step / max(1, options.count - 1)) for step in range(options.count)})
            for frame in options.frames or spread:
                bpy.context.scene.frame_set(frame)
                snapshots.append(snapshot(f'{take} {frame}'))
    return snapshots


def place(data: Any, matrix: Any) -> Any:
    item = bpy.data.objects.new('sheet', data)
    item.matrix_world = matrix
    bpy.context.scene.collection.objects.link(item)
    return item


def flat_colour(grey: float) -> Any:
    material = bpy.data.materials.new('sheet')
    material.diffuse_color = (grey, grey, grey, 1)
    return material


def floor_under(centre: Any, side: float, shades: list[Any]) -> Any:
    """Squares that are fixed in the world, so that travel and sliding feet show."""
    first_x, first_y = round(centre.x / side) - 2, round(centre.y / side) - 2
    squares = [(first_x + x, first_y + y) for x in range(4) for y in range(4)]
    points = [((x + u) * side, (y + v) * side, 0) for x, y in squares for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))]
    mesh = bpy.data.meshes.new('floor')
    mesh.from_pydata(points, [], [range(4 * square, 4 * square + 4) for square in range(len(squares))])
    for shade in shades:
        mesh.materials.append(shade)
    for face, (x, y) in zip(mesh.polygons, squares):
        face.material_index = (x + y) % 2
    return mesh


def lay_out(snapshots: list[Snapshot], options: argparse.Namespace) -> None:
    """Stands the snapshots side by side before one camera, which looks down -Z, so that one render makes the sheet."""
    bpy.data.batch_remove(list(bpy.data.objects))
    bottom, top = min(0, *(shot.low.z for shot in snapshots)), max(shot.high.z for shot in snapshots)
    cell = 1.22 * max(top - bottom, *((shot.high - shot.low).xy.length for shot in snapshots))
    view = Matrix.Rotation(math.radians(options.pitch - 90), 4, 'X')
    view = view @ Matrix.Rotation(math.radians(options.yaw), 4, 'Z')
    columns = min(options.columns, len(snapshots))
    rows = math.ceil(len(snapshots) / columns)
    shades, ink = [flat_colour(0.3), flat_colour(0.4)], flat_colour(0)
    for index, shot in enumerate(snapshots):
        corner = Vector((index % columns - columns / 2, rows / 2 - index // columns, 0)) * cell
        centre = Vector((*((shot.low + shot.high) / 2).xy, (bottom + top) / 2))
        matrix = Matrix.Translation(corner + Vector((cell, -cell, 0)) / 2) @ view @ Matrix.Translation(-centre)
        for mesh in [*shot.meshes, floor_under(centre, cell / 7, shades)]:
            place(mesh, matrix)
        text = bpy.data.curves.new('label', 'FONT')
        text.body, text.size = shot.label, cell / 14
        text.materials.append(ink)
        place(text, Matrix.Translation(corner + Vector((0.03, -0.07, 1)) * cell))

    scene, camera = bpy.context.scene, bpy.data.cameras.new('sheet')
    camera.type, camera.ortho_scale = 'ORTHO', cell * max(columns, rows)
    camera.clip_start, camera.clip_end = cell / 10, cell * 6
    scene.camera = place(camera, Matrix.Translation((0, 0, cell * 3)))
    scene.render.resolution_x, scene.render.resolution_y = columns * options.size, rows * options.size


def render(output: Path) -> None:
    scene = bpy.context.scene
    scene.render.engine, scene.render.filepath = 'BLENDER_WORKBENCH', str(output.resolve())
    scene.display.shading.color_type, scene.display.render_aa = 'TEXTURE', '5'
    scene.view_settings.view_transform, scene.view_settings.exposure = 'Standard', 0.6
    scene.world.color = (0.25, 0.29, 0.34)
    bpy.ops.render.render(write_still=True)


def main() -> None:
    options = parse_arguments()
    blender_scene.load(options.file, options.fps)
    lay_out(take_snapshots(options), options)
    render(options.output)


main()
