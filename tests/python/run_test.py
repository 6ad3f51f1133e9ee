import json
import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy
import posebake
import pytest
from fixtures import SHOOTER, csv_poses, error_of, printed, swinging_arm
from numpy.testing import assert_allclose, assert_array_equal


@pytest.fixture(scope="module")
def run():
    return posebake.Run(posebake.Graph(SHOOTER[0]), SHOOTER[1])


def test_a_bake_has_what_arithmetic_says(tmp_path):
    run = posebake.Run(posebake.Graph(swinging_arm(tmp_path), folder=tmp_path), duration=1, fps=4000)
    local, model = run.bake(), run.bake(space="model")
    times = numpy.arange(4001) / 4000
    angles, zeros = times * numpy.pi / 2, 0 * times
    assert_array_equal(local.times, times)
    turns = [zeros, zeros, numpy.sin(angles / 2), numpy.cos(angles / 2)]
    assert_allclose(local.pose["top"].rotation.T, turns, atol=1e-6)
    assert "tip" in local.pose and "toe" not in local.pose
    assert numpy.shares_memory(numpy.asarray(local.pose), local.pose.array)
    assert (local.pose["tip"].translation == [0, 1, 0]).all()
    tip = [2 * times - numpy.sin(angles), numpy.cos(angles), zeros]
    assert_allclose(model.pose["tip"].translation.T, tip, atol=1e-6)
    assert_allclose((local.pose["top"].matrices() @ [0, 1, 0, 1])[:, :3].T, tip, atol=1e-6)
    for bake in local, run.bake(joints=[]):
        assert_allclose(bake.curve("smile"), times, atol=1e-6)
        assert bake.events.tolist() == [(2000, 0.5, "notify", "player", "midway")]


@pytest.mark.parametrize("space", ["local", "model"])
def test_poses_are_those_of_the_programs_csv(run, space):
    expected = csv_poses(printed("bake", *SHOOTER, "--space", space, "--format=csv", "-o", "-"), run.graph.joints)
    assert_array_equal(run.bake(space=space).pose.array, expected)
    some = ["toe_r", "hips"]
    assert_array_equal(run.bake(space=space, joints=some).pose.array,
                       expected[:, [run.graph.joints.index(joint) for joint in some]])


def test_events_are_those_of_the_programs_trace(run):
    rows = map(json.loads, printed("trace", *SHOOTER, "--format=jsonl", "-o", "-").splitlines())
    expected = [(row["frame"], each["type"], each["node"], each["name"]) for row in rows for each in row["events"]]
    assert len(expected) > 50
    assert run.bake().events[["frame", "type", "node", "name"]].tolist() == expected


@pytest.mark.parametrize("name, mesh", [("a.glb", True), ("a.glb", False), ("a.csv", True)])
def test_a_file_has_the_programs_bytes(run, tmp_path, name, mesh):
    digest = printed("bake", *SHOOTER, "--hash", "-o", tmp_path / "theirs" / name, *[] if mesh else ["--no-mesh"])
    assert run.write(tmp_path / name, mesh=mesh) == ()
    assert (tmp_path / name).read_bytes() == (tmp_path / "theirs" / name).read_bytes()
    assert run.hash() == digest


def test_an_export_warns_of_what_it_leaves_out(run, tmp_path):
    with pytest.warns(posebake.PosebakeWarning, match="notifies"):
        assert [warning.code for warning in run.write(tmp_path / "a.fbx")] == ["lost-in-format"]


def test_run_options_are_the_programs(run):
    ours = posebake.Run(run.graph, SHOOTER[1], fps=24, tick_rate=50, duration=3, in_place=True, threads=1)
    assert (ours.frame_count, ours.fps) == (73, 24)
    assert ours.hash() == printed("bake", *SHOOTER, *"--fps=24 --tick-rate=50 --duration=3 --in-place --hash".split())
    assert error_of(lambda: posebake.Run(run.graph, fps=0)).key == ("fps",)


def test_a_failure_of_the_system_has_status_3(run, tmp_path):
    (tmp_path / "file").touch()
    assert error_of(lambda: run.write(tmp_path / "file/a.glb")).exit_status == 3


def test_a_wrong_name_gets_a_hint(run):
    assert error_of(lambda: run.bake(joints="hipz")).remedy == 'did you mean "hips"?'
    assert error_of(lambda: run.bake(joints="hips").pose["root"]).remedy == "joints: hips"
    assert error_of(lambda: run.bake(space="world")).key == ("space",)


def test_the_callers_array_is_filled_if_it_fits(run):
    out = numpy.zeros((run.frame_count, len(run.graph.joints), 10), "f")
    assert run.bake(out=out).pose.array is out
    assert_array_equal(out, run.bake().pose.array)
    for wrong in out[1:], out[::-1], out.astype("d"), out.astype(">f"), numpy.broadcast_to(out, out.shape), [0]:
        assert error_of(lambda: run.bake(out=wrong)).key == ("out",)


def test_a_run_too_large_for_an_array_is_refused(run):
    error = error_of(posebake.Run(run.graph, duration=3e6).bake)
    assert "90000001 frames need 80.5 GB" in error.cause and "joints=" in error.remedy


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the address space")
def test_memory_that_is_refused_is_an_error():
    done = subprocess.run([sys.executable, "-c", f"""
import posebake, resource
run = posebake.Run(posebake.Graph({str(SHOOTER[0])!r}), duration=140000)
resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
run.bake()"""], capture_output=True, text=True, check=False)
    assert "posebake.Error: posebake: error: out of memory" in done.stderr


def test_threads_share_a_run(run):
    with ThreadPoolExecutor(4) as pool:
        bakes = list(pool.map(lambda _: run.bake().pose.array.tobytes(), range(8)))
    assert set(bakes) == {run.bake().pose.array.tobytes()}


def hash_for(duration):
    return posebake.Run(posebake.Graph(SHOOTER[0]), SHOOTER[1], duration=duration).hash()


def test_worker_processes_return_hashes_and_errors():
    expected = hash_for(60)
    with multiprocessing.Pool(1) as pool:
        assert pool.apply_async(hash_for, [60]).get(60) == expected
        assert error_of(lambda: pool.apply_async(hash_for, [-1]).get(60)).key == ("duration",)
