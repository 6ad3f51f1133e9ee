"""examples/python/blender_bake.py, on armatures as Blender's own importers make them."""
import json
import os
import shutil
import subprocess
import sys

import numpy
import posebake
import pytest
from fixtures import EXAMPLES, SHOOTER, TOP, write_json

DATA = TOP.parent / "shared/data"
TOLERANCE = 2e-4  # metres; Blender keeps a bone's rest as a head, a tail and a roll, in floats

pytestmark = [pytest.mark.skipif(not shutil.which("blender"), reason="Blender is not installed"),
              pytest.mark.filterwarnings("ignore::posebake.PosebakeWarning")]


def outcomes_of(cases, folder):
    """Blender starts once for all of them."""
    (folder / "cases.json").write_text(json.dumps(cases, default=str))
    paths = os.pathsep.join([os.path.dirname(posebake.__path__[0]), str(EXAMPLES / "python")])
    done = subprocess.run([sys.executable, TOP / "tools/blender.py", TOP / "tests/python/in_blender.py",
                           folder / "cases.json", folder / "outcomes.json"],
                          env={**os.environ, "PYTHONPATH": paths}, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return json.loads((folder / "outcomes.json").read_text())


def check_positions(case, outcome):
    run = posebake.Run(posebake.Graph(case["graph"]), inputs=case.get("inputs"), duration=case["seconds"])
    pose = run.bake(space="model").pose
    assert len(outcome["frames"][0]) > len(pose.joints) / 2 and numpy.ptp(pose.translation, axis=0).max() > 0.1
    for bone in set(outcome["frames"][0]) & set(pose.joints):
        theirs = numpy.array([frame[bone] for frame in outcome["frames"]]) - [case.get("move", 0), 0, 0]
        numpy.testing.assert_allclose(theirs, pose[bone].translation, rtol=0, atol=TOLERANCE, err_msg=bone)
    assert "move" in case or outcome["skin_miss"] < TOLERANCE


def test_the_mannequin(tmp_path):
    plain = {"character": EXAMPLES / "mannequin.glb", "graph": SHOOTER[0], "seconds": 0.6,
             "inputs": {"speed": 1.4, "control": [20, 40, 0]}}
    posebake.Run(posebake.Graph(plain["graph"], output="rest")).write(tmp_path / "rest.fbx")
    posebake.Run(posebake.Graph(plain["graph"], output="rest")).write(tmp_path / "rest.glb")
    bare = {**plain, "character": tmp_path / "rest.glb"}  # with no takes, which are slow to import
    fitting = {"glTF": plain, "moved": {**bare, "move": 3},
               "FBX": {**plain, "character": tmp_path / "rest.fbx", "options": {"automatic_bone_orientation": True}}}
    others = {"none selected": {**bare, "selected": False}, "other names": {**bare, "rename": "*"},
              "one other name": {**bare, "rename": "spine2"}, "pinned": {**bare, "pin": "hips"},
              "other build": {**bare, "graph": taller_mannequin(tmp_path), "inputs": {}}}
    outcomes = outcomes_of({**fitting, **others}, tmp_path)
    for name, case in fitting.items():
        check_positions(case, outcomes[name])
    assert outcomes["glTF"]["notes"] == []
    assert outcomes["FBX"]["notes"] == ["These bones move, so they are no longer Connected: hips."]
    assert outcomes["glTF"]["markers"] == [[0, "footstep"], [15, "footstep"]]
    assert "Select one armature" in outcomes["none selected"]["refusal"]
    assert "has the name of a joint" in outcomes["other names"]["refusal"]
    assert "do not rest where" in outcomes["other build"]["refusal"]
    assert "got no keys: other_spine2" in outcomes["one other name"]["notes"][0]
    assert "not where the bake has them: hips" in outcomes["pinned"]["notes"][0]


def taller_mannequin(folder):
    """Its names, on bones of other proportions."""
    graph = posebake.Graph(EXAMPLES / "mannequin.yaml", output="rest")
    nodes = [{"name": name, "translation": (graph.rest_pose()[name].translation * [1, 1.3, 1]).tolist(),
              "children": [child for child, parent in enumerate(graph.parents) if parent == index]}
             for index, name in enumerate(graph.joints)]
    write_json(folder / "tall.gltf", {"asset": {"version": "2.0"}, "nodes": nodes})
    return write_json(folder / "tall.yaml", {"skeleton": "tall.gltf", "output": "rest"})


@pytest.mark.skipif(not DATA.exists(), reason="the real characters in ../shared are not there")
def test_real_characters(tmp_path):
    # The first is bound in another pose than its default one. The second's armature is its hips, in centimetres.
    takes = {"mannequiny/mannequiny-0.3.0.glb": "mannequiny/mannequiny-0.3.0.glb#run",
             "ozz-pab/arnaud.fbx": "ozz-pab/run.fbx"}
    cases = {}
    for index, (character, take) in enumerate(takes.items()):
        graph = {"skeleton": str(DATA / character), "clips": {"it": str(DATA / take)}, "output": "it"}
        cases[character] = {"character": DATA / character, "seconds": 0.4,
                            "graph": write_json(tmp_path / f"{index}.yaml", graph)}
    for name, outcome in outcomes_of(cases, tmp_path).items():
        check_positions(cases[name], outcome)
        assert outcome["notes"] == []
