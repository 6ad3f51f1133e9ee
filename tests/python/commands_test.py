import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import posebake
import pytest
from fixtures import EXAMPLES, SHOOTER, error_of, printed, swinging_arm

THRASHING = (EXAMPLES / "symptoms/thrashing.yaml", EXAMPLES / "symptoms/thrashing.timeline.yaml")


def test_check_gives_findings_as_data():
    result = posebake.check(*THRASHING)
    (finding,) = result.findings
    assert (finding.code, finding.severity, finding.node) == ("thrash", "warning", "output")
    assert "speed" in Path(finding.file).read_text().splitlines()[finding.line - 1]
    assert finding.frames[0] < finding.frames[1] and not result.ok
    assert str(result).startswith(f"{finding.file}:{finding.line}:{finding.column}: warning: ")
    assert pickle.loads(pickle.dumps(result)) == result
    assert posebake.check(*THRASHING, silence="thrash").ok
    with pytest.raises(TypeError, match=r"\.ok"):
        bool(result)


def test_check_holds_inputs():
    def frames_at(speed):
        return posebake.check(THRASHING[0], duration=1, inputs={"speed": speed}).findings[0].frames

    # Its rules both hold from 0.3 to 0.6.
    assert frames_at(0.5)[1] == 30 != frames_at(0)[1]
    assert posebake.check(SHOOTER[0], inputs={"control": (0, 10, 0), "in_air": False}).ok
    assert posebake.check(SHOOTER[0], inputs={"sped": 1}).findings[-1].key == ("inputs",)


def test_check_takes_a_dict():
    graph = {"include": "../mannequin.yaml", "nodes": {"spare": {"type": "clip", "clip": "run"}}, "output": "idle"}
    (finding,) = posebake.check(graph, folder=EXAMPLES / "symptoms").findings
    assert (finding.code, finding.key, finding.file) == ("unused-node", ("graph", "nodes", "spare"), None)


def test_a_graph_that_does_not_load_is_a_finding_and_a_bad_option_an_error(tmp_path):
    (tmp_path / "bad.yaml").write_text("skeleton: a.glb\noutptu: idle\n")
    (finding,) = posebake.check(tmp_path / "bad.yaml").findings
    assert (finding.severity, finding.code, finding.line) == ("error", "bad-input", 2)
    assert "no graph" in error_of(lambda: posebake.check(EXAMPLES / "cpp")).cause


def test_audit_measures_clips(tmp_path):
    result = posebake.audit(EXAMPLES / "mannequin.glb", takes=["walk", "run"])
    # As tools/mannequin makes them.
    assert {clip.take: (clip.speed, clip.loop) for clip in result.clips} == {"walk": (1.4, True), "run": (4, True)}
    assert result.ok and set(result.clips[0].contacts) == {"foot_l", "foot_r"}
    limits = {"silence": ["pop"], "slide": 1e-4}
    strict = posebake.audit([EXAMPLES / "mannequin.glb"], takes="walk", fps=24, limits=limits)
    assert {(each.code, each.take) for each in strict.findings} == {("frame-rate", "walk"), ("foot-slide", "walk")}
    (tmp_path / "broken.glb").write_text("not a glb")
    assert [each.code for each in posebake.audit(tmp_path).findings] == ["bad-input"]
    assert "no take fits" in error_of(lambda: posebake.audit(EXAMPLES / "mannequin.glb", takes="none")).cause


def test_diff_measures_a_difference_whatever_the_names_are(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arm = swinging_arm(tmp_path)
    a, b = "--json.glb", "-b; $(b) \u52d5.glb"
    posebake.Run(posebake.Graph(arm, folder="."), duration=1).write(a)
    posebake.Run(posebake.Graph(arm, folder=".", output="rest"), duration=1).write(b)
    assert posebake.diff(a, a).same
    result = posebake.diff(a, b, position=0.01, joints={"tip": (0.5, 1)})
    (take,) = result.takes
    assert not result.same and take.ranges == ((1, 30),) and take.origin == "top"
    assert take.position == posebake.Deviation("top", 30, millimetres=pytest.approx(2000))
    assert take.rotation.degrees == pytest.approx(90)
    assert take.curves == (posebake.CurveDeviation("smile", 1, 30, 1),)
    assert take.a.only_events == ((15, "notify", "player", "midway"),) and take.b.file == str(Path.cwd() / b)
    assert error_of(lambda: posebake.diff(a, b, position=-1)).key == ("position",)


def test_diff_pairs_takes_by_name(tmp_path):
    result = posebake.diff(EXAMPLES / "mannequin.glb", shutil.copy(EXAMPLES / "mannequin.glb", tmp_path))
    assert result.same and {"walk", "run"} < {take.name for take in result.takes} and result.only_in_a == ()


def test_an_error_of_the_program_has_its_parts(tmp_path):
    (tmp_path / "limits.yaml").write_text("fps: 30\nslied: 1\n")
    error = error_of(lambda: posebake.audit(EXAMPLES / "mannequin.glb", limits=tmp_path / "limits.yaml"))
    assert (error.file, error.line, error.column) == (str(tmp_path / "limits.yaml"), 2, 1)
    assert (error.remedy, error.exit_status) == ('did you mean "slide"?', 2)


def test_the_module_runs_the_program():
    def run(*words):
        return subprocess.run([sys.executable, "-m", "posebake", *words], capture_output=True, text=True, check=False)

    assert run("--version").stdout == f"posebake {posebake.__version__}\n"
    assert run("bake", *SHOOTER, "--hash").stdout.strip() == printed("bake", *SHOOTER, "--hash")
    assert run("check", *THRASHING).returncode == 1
