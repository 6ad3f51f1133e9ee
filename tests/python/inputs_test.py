from fractions import Fraction

import numpy
import posebake
import pytest
from fixtures import error_of, every_kind_of_input, printed, write_json
from posebake import Keys, Run

FRAMES = 40


@pytest.fixture(scope="module")
def graph():
    return posebake.Graph(every_kind_of_input(), folder=".")


@pytest.fixture
def hash_of(tmp_path):
    graph = write_json(tmp_path / "graph.yaml", every_kind_of_input())
    return lambda timeline: printed("bake", graph, write_json(tmp_path / "timeline.yaml", timeline), "--hash")


def random_inputs(seed):
    dice = numpy.random.default_rng(seed)
    return {"f": dice.normal(size=FRAMES).astype("f"), "n": dice.integers(-3, 4, FRAMES, numpy.int8),
            "b": dice.random(FRAMES) < 0.5, "v": dice.normal(size=(3, FRAMES)).T, "t": dice.random(FRAMES) < 0.2,
            "w": dice.normal(size=(2 * FRAMES, 2)).astype(">f8")[::-2], "r": dice.uniform(-179, 179, (FRAMES, 3)),
            "q": dice.choice(numpy.array([None, None, "stand", "jump"]), FRAMES),
            "k": dice.choice(numpy.array([None, None, 0, 2.5]), FRAMES)}


def timeline_of(times, inputs, interpolation="linear"):
    keys = {name: list(zip(times.tolist(), values.tolist())) for name, values in inputs.items()}
    return {"curves": {name: {"keys": keys[name], "interpolation": interpolation} for name in "fnbvwr"},
            "triggers": {"t": [time for time, fires in keys["t"] if fires]},
            "requests": {name: [key for key in keys[name] if key[1] is not None] for name in "qk"}}


@pytest.mark.parametrize("fps, tick_rate", [(30, 30), (Fraction(30000, 1001), 100), (29.97, 7)])
def test_arrays_for_each_frame_give_the_bits_of_a_timeline(graph, hash_of, fps, tick_rate):
    inputs = random_inputs(1)
    times = numpy.array([float(frame / fps) for frame in range(FRAMES)])
    expected = hash_of({**timeline_of(times, inputs), "fps": str(fps), "tick_rate": tick_rate, "duration": times[-1]})
    for given in inputs, {name: values.tolist() for name, values in inputs.items()}:
        run = Run(graph, inputs=given, fps=fps, tick_rate=tick_rate)
        assert (run.frame_count, run.hash()) == (FRAMES, expected)


@pytest.mark.parametrize("interpolation", ["step", "linear", "cubic"])
def test_keys_give_the_bits_of_a_timeline(graph, hash_of, interpolation):
    inputs, times = random_inputs(2), numpy.sort(numpy.random.default_rng(3).uniform(0, 5, FRAMES))
    run = Run(graph, inputs={name: Keys(times, values, interpolation) for name, values in inputs.items()})
    assert run.hash() == hash_of(timeline_of(times, inputs, interpolation))


def test_constants_and_parts_override_a_timeline(graph, hash_of, tmp_path):
    old = write_json(tmp_path / "old.yaml", {"duration": 1, "fps": 2, "curves": {"f": 9, "r": [1, 2, 3], "n": 2},
                                             "triggers": {"t": [0.5]}})
    inputs = {"F": numpy.float16(0.5), "r.yaw": [10, 20, 30], "v": (1, 2, 3), "q": "jump", "t": False}
    run = Run(graph, old, inputs=inputs)
    assert run.hash() == hash_of({"duration": 1, "fps": 2, "requests": {"q": [[0, "jump"]]}, "curves": {
        "f": 0.5, "n": 2, "v": [1, 2, 3], "r.pitch": 1, "r.roll": 3, "r.yaw": [[0, 10], [0.5, 20], [1, 30]]}})


def test_a_player_takes_the_same_values(graph):
    inputs = random_inputs(4)
    player = posebake.Player(graph)
    frames = [player.step({name: values[frame] for name, values in inputs.items()}) for frame in range(FRAMES)]
    expected = Run(graph, inputs=inputs).bake().pose.array
    numpy.testing.assert_array_equal([frame.pose.array for frame in frames], expected)


def test_a_run_keeps_its_own_copy(graph):
    values = numpy.arange(5.0)
    run = Run(graph, inputs={"f": values})
    before = run.hash()
    values[:] = 0
    assert run.hash() == before != Run(graph, inputs={"f": values}).hash()


@pytest.mark.parametrize("inputs, words", [
    ({"ff": 1}, 'no input "ff"'),
    ({"r.yew": 1}, 'did you mean "yaw"'),
    ({"f": [0, 1]}, "2 values, and the run has 3 frames"),
    ({"f": []}, "no values"),
    ({"f": [0, numpy.nan, 1]}, "nan on frame 1"),
    ({"v": Keys([0, 1], [[0, 0, 0], [0, numpy.inf, 0]])}, "inf on key 1"),
    ({"f": [0, None, 1]}, "found None"),
    ({"f": "1.5"}, "expected a number"),
    ({"f": 1j}, "expected a number"),
    ({"f": numpy.ma.array([0, 1, 2], mask=[0, 1, 0])}, "masked"),
    ({"f": [[0, 0], [1, 4]]}, "shape (2, 2)"),
    ({"v": [1, 2]}, "[x, y, z]"),
    ({"n": 0.5}, "whole number"),
    ({"b": [0, 1, 2]}, "true or false"),
    ({"t": True}, "needs its times"),
    ({"t": Keys([-1])}, "time -1"),
    ({"q": "jmup"}, 'did you mean "jump"'),
    ({"k": -2}, "from 0 up"),
    ({"f": Keys([0, 1])}, "need values"),
    ({"f": Keys([0, 1], [1, 2, 3])}, "its 2 times"),
    ({"f": Keys([1, 0], [1, 2])}, "order of time"),
    ({"f": Keys([0, numpy.nan], [1, 2])}, "time nan"),
    ({"f": Keys([0, 1], [1, 2], "smooth")}, "interpolations"),
    ({"r": (0, 0, 0), "r.yaw": 1}, "gives this already"),
])
def test_a_bad_input_is_refused(graph, inputs, words):
    error = error_of(lambda: Run(graph, inputs=inputs, fps=2, duration=1))
    assert words in str(error) and error.key[0] == "inputs" and error.file is None


def test_inputs_warn_as_a_timeline_does(graph):
    with pytest.warns(posebake.PosebakeWarning):
        run = Run(graph, inputs={"r.yaw": Keys([700, 701], [0, 360])})
    assert [warning.code for warning in run.warnings] == ["whole-turn", "late-first-key"]
