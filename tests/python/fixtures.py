"""What the package's tests share. They need BUILD/python on PYTHONPATH; see CMakeLists.txt."""
import base64
import csv
import json
import math
import struct
import subprocess
from pathlib import Path
from typing import Any, Callable

import numpy
import posebake
import pytest
from numpy.typing import NDArray

TOP = Path(__file__).resolve().parents[2]
EXAMPLES = TOP / "examples"
SHOOTER = (EXAMPLES / "shooter.yaml", EXAMPLES / "shooter.timeline.yaml")


def printed(*words: object) -> str:
    """By the program, which is what the package is held to."""
    return subprocess.check_output([posebake.PROGRAM, *map(str, words)], text=True).strip()


def csv_poses(text: str, joints: tuple[str, ...]) -> NDArray[numpy.float32]:
    columns = ["tx", "ty", "tz", "qx", "qy", "qz", "qw", "sx", "sy", "sz"]
    rows = list(csv.DictReader(text.splitlines()))
    assert tuple(row["joint"] for row in rows[:len(joints)]) == joints
    return numpy.array([[float(row[column]) for column in columns] for row in rows], "f").reshape(-1, len(joints), 10)


def error_of(work: Callable[[], object]) -> posebake.Error:
    with pytest.raises(posebake.Error) as caught:
        work()
    return caught.value


def write_json(path: Path, content: object) -> Path:
    path.write_text(json.dumps(content))
    return path


def swinging_arm(folder: Path) -> dict[str, Any]:
    """Over a second, `top` goes 2 m along x and turns 90 degrees about z, and `smile` goes to 1. `tip` is 1 m up it."""
    half = math.sqrt(0.5)
    floats = [0, 1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 1, 0, 0, half, half, 0, 0, 0, 1, 0, 0, 0, 1, 0]
    data = base64.b64encode(struct.pack(f"<{len(floats)}f", *floats)).decode()
    accessors = [{"bufferView": 0, "byteOffset": 4 * start, "componentType": 5126, "count": count, "type": kind}
                 for start, count, kind in [(0, 2, "SCALAR"), (2, 2, "VEC3"), (8, 2, "VEC4"), (16, 3, "VEC3")]]
    channels = [(0, "translation", 1), (0, "rotation", 2), (1, "weights", 0)]
    write_json(folder / "arm.gltf", {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "accessors": accessors,
        "nodes": [{"name": "top", "children": [1]}, {"name": "tip", "translation": [0, 1, 0], "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 3}, "targets": [{"POSITION": 3}]}],
                    "extras": {"targetNames": ["smile"]}}],
        "buffers": [{"uri": f"data:application/octet-stream;base64,{data}", "byteLength": 4 * len(floats)}],
        "bufferViews": [{"buffer": 0, "byteLength": 4 * len(floats)}],
        "animations": [{"name": "swing", "samplers": [{"input": 0, "output": output} for _, _, output in channels],
                        "channels": [{"sampler": index, "target": {"node": node, "path": path}}
                                     for index, (node, path, _) in enumerate(channels)]}]})
    return {"skeleton": "arm.gltf", "nodes": {"player": {"type": "clip", "clip": "swing"}}, "output": "player",
            "clips": {"swing": {"file": "arm.gltf", "loop": False, "notifies": [{"name": "midway", "time": 0.5}]}}}


def every_kind_of_input() -> dict[str, Any]:
    """Each number of each input moves the pose."""
    total = ("f + 2 * n + if(b, 3, 0) + if(t, 5, 0) + v.x + 2 * v.y + 3 * v.z + 4 * w.x + 5 * w.y"
             " + (r.pitch + 2 * r.yaw + 3 * r.roll) / 100 + 7 * q + 11 * k")
    return {"include": str(EXAMPLES / "mannequin.yaml"), "variables": {"total": total},
            "inputs": {"f": "float", "n": "int", "b": "bool", "t": "trigger", "v": "vector", "w": "vector2",
                       "r": "rotator", "q": {"type": "request", "options": ["stand", "jump"]}, "k": "request"},
            "output": {"type": "lerp", "poses": ["idle", "run"], "value": "0.5 + total / 400"}}
