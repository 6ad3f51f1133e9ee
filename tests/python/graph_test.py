import json
import pickle
import warnings

import numpy
import posebake
import pytest
from fixtures import EXAMPLES, error_of, every_kind_of_input, printed, swinging_arm, write_json


def test_a_graph_names_its_joints_curves_and_inputs(tmp_path):
    arm = posebake.Graph(swinging_arm(tmp_path), folder=tmp_path)
    assert (arm.joints, arm.parents, arm.curves, arm.warnings) == (("top", "tip"), (-1, 0), ("smile",), ())
    assert arm.rest_pose()["tip"].array.tolist() == [0, 1, 0, 0, 0, 0, 1, 1, 1, 1]
    inputs = posebake.Graph(every_kind_of_input(), folder=".").inputs
    assert inputs["r"] == posebake.Input("r", "rotator", ("pitch", "yaw", "roll"), ())
    assert inputs["q"].options == ("stand", "jump")


def test_a_dict_gives_the_hash_of_the_same_file(tmp_path):
    name = 'wal\u00df "k": #1 \U0001f600\x85'
    plain = {"include": [str(EXAMPLES / "mannequin.yaml")], "clips": {name: str(EXAMPLES / "mannequin.glb#walk")},
             "output": {"type": "lerp", "poses": [name, "run"], "value": 0.25}}
    (tmp_path / "plain.yaml").write_text(json.dumps(plain, ensure_ascii=False), encoding="utf-8")
    given = {"include": (EXAMPLES / "mannequin.yaml",), "clips": {name: "mannequin.glb#walk"},
             "output": {"type": "lerp", "poses": numpy.array([name, "run"]), "value": numpy.float32(0.25)}}
    graph = posebake.Graph(given, folder=EXAMPLES)
    assert posebake.Run(graph, duration=1).hash() == printed("bake", tmp_path / "plain.yaml", "--duration=1", "--hash")


def test_an_engines_graph_is_a_file():
    scene, timeline = EXAMPLES / "godot/hero.tscn", EXAMPLES / "godot/jump.yaml"
    expected = printed("bake", scene, timeline, "--hash")
    assert posebake.Run(posebake.Graph(scene), timeline).hash() == expected
    inputs = {"ground/blend_position": posebake.Keys([0, 2], [0, 4]), "playback": posebake.Keys([2], "jump"),
              "grounded": posebake.Keys([0, 2, 3], [True, False, True])}
    assert posebake.Run(posebake.Graph(scene), inputs=inputs, fps=60, duration=4).hash() == expected


def test_load_options_are_the_programs(tmp_path):
    file = write_json(tmp_path / "g.yaml", {"include": "locomotion.yaml"})
    graph = posebake.Graph(file, search_paths=EXAMPLES, output="walk")
    assert posebake.Run(graph, duration=1).hash() == printed(
        "bake", file, "--search-path", EXAMPLES, "--output=walk", "--duration=1", "--hash")
    assert error_of(lambda: posebake.Graph(file, search_paths=[EXAMPLES], output="wlak")).key == ("output",)


def test_an_error_in_a_file_has_its_parts_and_pickles(tmp_path):
    file = tmp_path / "h\u00e9ro.yaml"
    file.write_text("skeleton: a.glb\noutptu: idle\n")
    raised = error_of(lambda: posebake.Graph(file))
    for error in raised, pickle.loads(pickle.dumps(raised)):
        assert type(error) is posebake.Error
        assert (error.file, error.line, error.column, error.key, error.exit_status) == (str(file), 2, 1, None, 2)
        assert (error.cause, error.remedy) == ('a graph has no key "outptu"', 'did you mean "output"?')
        assert str(error).startswith(f"{file}:2:1: error: a graph has no key") and "2 | outptu: idle" in str(error)


def test_an_error_in_a_dict_names_its_key():
    def error_with(poses):
        output = {"type": "lerp", "value": 0, "poses": poses}
        return error_of(lambda: posebake.Graph({"include": "mannequin.yaml", "output": output}, folder=EXAMPLES))

    error = error_with(["idle", "wlak"])
    assert (error.key, error.file, error.line) == (("graph", "output", "poses", 1), None, None)
    assert str(error).startswith('graph["output"]["poses"][1]: error: ') and 'did you mean "walk"?' in str(error)
    assert error_with([{"idle"}]).key == ("graph", "output", "poses", 0)
    endless = []
    endless.append(endless)
    assert "nested" in error_with(endless).cause
    with pytest.raises(TypeError, match="folder="):
        posebake.Graph({})


def test_a_warning_is_issued_at_the_callers_line_and_kept(tmp_path):
    swinging_arm(tmp_path)
    arm = json.loads((tmp_path / "arm.gltf").read_text())
    arm["nodes"][1]["name"] = "tail"
    arm["animations"][0]["channels"][1]["target"]["node"] = 1
    write_json(tmp_path / "other.gltf", arm)
    graph = {"skeleton": "arm.gltf", "clips": {"it": "other.gltf"}, "output": "it"}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        loaded = posebake.Graph(graph, folder=tmp_path)
    assert [each.message for each in caught] == list(loaded.warnings)
    assert {each.filename for each in caught} == {__file__}
    warning = pickle.loads(pickle.dumps(loaded.warnings[0]))
    assert (warning.code, warning.key[:3]) == ("unbound-channel", ("graph", "clips", "it"))


def test_a_relative_path_outlasts_a_change_of_folder(tmp_path, monkeypatch):
    write_json(tmp_path / "arm.yaml", swinging_arm(tmp_path))
    monkeypatch.chdir(tmp_path)
    run = posebake.Run(posebake.Graph("arm.yaml"))
    monkeypatch.chdir(tmp_path.parent)
    source = (tmp_path / "arm.gltf").read_bytes()
    error_of(lambda: run.write(tmp_path / "arm.gltf"))
    assert (tmp_path / "arm.gltf").read_bytes() == source
