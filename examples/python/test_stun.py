"""Tests of a graph, as a game's own repository might have them. Run `pytest` in this folder."""
from pathlib import Path

import numpy
import posebake
import pytest

EXAMPLES = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def graph() -> posebake.Graph:
    """Loading is the slow part, so the tests share one."""
    return posebake.Graph(EXAMPLES / "stun.yaml")


def test_the_graph_has_no_faults() -> None:
    result = posebake.check(EXAMPLES / "stun.yaml")
    assert result.ok, str(result)


@pytest.mark.parametrize("speed", [1.4, 4])
def test_each_gait_travels_at_the_speed_that_it_is_given(graph: posebake.Graph, speed: float) -> None:
    bake = posebake.Run(graph, inputs={"speed": speed}, duration=10).bake(space="model")
    assert bake.pose["root"].translation[-1, 2] / 10 == pytest.approx(speed, rel=0.02)


def test_the_toes_stay_out_of_the_floor_as_it_speeds_up(graph: posebake.Graph) -> None:
    run = posebake.Run(graph, inputs={"speed": numpy.linspace(0, 4, 601)}, fps=60)
    heights = run.bake(space="model", joints=["toe_l", "toe_r"]).pose.translation[:, :, 1]
    assert heights.min() > -0.02


def test_only_a_hit_without_a_shield_staggers(graph: posebake.Graph) -> None:
    inputs = {"hit": posebake.Keys([1, 2.5]), "shielded": posebake.Keys([0, 2], [True, False])}
    events = posebake.Run(graph, inputs=inputs, duration=4).bake().events
    staggers = events[(events["type"] == "transition") & (events["name"] == "staggered")]
    assert list(staggers["time"]) == [2.5]


@pytest.mark.parametrize("damage, state", [(49, "staggered"), (50, "dazed")])
def test_it_recovers_from_a_hit_at_any_moment_of_a_stride(graph: posebake.Graph, damage: float, state: str) -> None:
    walker = posebake.Player(graph)
    for _ in range(30):
        walker.step({"speed": 1.4})
        struck = walker.copy()
        struck.step({"hit": True, "damage": damage})
        assert struck.report().state("body") == state
        for _ in range(90):
            struck.step()
        assert struck.report().weight("body", "moving") == 1
