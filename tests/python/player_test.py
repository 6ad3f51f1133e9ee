import copy
import gc
from concurrent.futures import ThreadPoolExecutor

import numpy
import posebake
import pytest
from fixtures import EXAMPLES, error_of, swinging_arm
from numpy.testing import assert_allclose, assert_array_equal


@pytest.fixture(scope="module")
def graph():
    return posebake.Graph(EXAMPLES / "stun.yaml")


def test_frames_and_reports_outlast_their_player_and_graph(tmp_path):
    player = posebake.Player(posebake.Graph(swinging_arm(tmp_path), folder=tmp_path), tick_rate=2)
    frames = [player.step() for _ in range(3)]
    report = player.report()
    del player
    gc.collect()
    assert [(frame.index, frame.time, frame.curve("smile")) for frame in frames] == [(0, 0, 0), (1, .5, .5), (2, 1, 1)]
    assert [frame.events for frame in frames] == [(), (posebake.Event("notify", "player", "midway"),), ()]
    half = 0.5 ** 0.5
    assert_allclose([frame.model_pose["tip"].translation for frame in frames],
                    [[0, 1, 0], [1 - half, half, 0], [1, 0, 0]], atol=1e-6)
    assert report.weight("player") == 1


def test_model_space_is_a_runs(graph):
    player = posebake.Player(graph, in_place=True)
    poses = [player.step({"speed": 3}).model_pose.matrices() for _ in range(31)]
    run = posebake.Run(graph, inputs={"speed": 3}, duration=1, in_place=True)
    assert_array_equal(poses, run.bake(space="model").pose.matrices())


@pytest.mark.parametrize("copied", [posebake.Player.copy, copy.copy, copy.deepcopy])
def test_a_copy_goes_on_alone(graph, copied):
    player = posebake.Player(graph)
    player.step({"damage": 60})
    before = player.report()
    branch = copied(player)
    assert branch.step({"hit": True}).index == player.step().index == 1
    assert (branch.report().state("body"), player.report().state("body")) == ("dazed", "moving")
    player.step({"damage": 1})
    assert (before.value("damage"), before.weight("body", "moving"), before.state("ground")) == (60, 1, None)


def test_a_refused_step_changes_nothing(graph):
    player = posebake.Player(graph)
    assert "step()" in error_of(player.report).remedy
    for bad in {"speed": numpy.nan}, {"sped": 1}, {"speed": [1, 2]}, {"shielded": 2}:
        assert error_of(lambda: player.step({"hit": True, **bad})).key[0] == "inputs"
    assert player.step().index == 0
    assert player.report().value("hit") == 0
    assert error_of(lambda: player.report().state("bdoy")).remedy == 'did you mean "body"?'


def test_threads_that_share_a_player_take_turns(graph):
    player = posebake.Player(graph)

    def step(_):
        frame = player.step({"speed": 2, "damage": 1})
        assert player.copy().report().value("speed") == 2
        return frame

    with ThreadPoolExecutor(4) as pool:
        frames = sorted(pool.map(step, range(601)), key=lambda frame: frame.index)
    expected = posebake.Run(graph, inputs={"speed": 2}, duration=20).bake()
    assert_array_equal([frame.pose.array for frame in frames], expected.pose.array)
