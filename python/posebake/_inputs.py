"""From what a caller gives for an input to the library's numbers. The library checks their range."""
from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any, Iterator, Literal, Mapping, Union

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import Error, Key, unknown_name

Numbers = NDArray[numpy.float64]
Rate = Union[float, Fraction]

NO_REQUEST = -1


@dataclass(frozen=True)
class Input:
    """As a graph declares it."""

    name: str
    type: str  # "float", "int", "bool", "trigger", "vector", "vector2", "rotator" or "request"
    parts: tuple[str, ...]  # such as pitch, yaw and roll; empty for one number
    options: tuple[str, ...]  # of a request


@dataclass(frozen=True, eq=False)
class Keys:
    """An input's values at those times, in seconds. A trigger needs only the times."""

    times: ArrayLike
    values: object = None
    interpolation: Literal["step", "linear", "cubic"] = "linear"


def fraction_of(rate: Rate, argument: str) -> tuple[float, float]:
    if not isinstance(rate, (int, float, Real)):
        raise TypeError(f"{argument} is a number, or a Fraction such as Fraction(30000, 1001), and not {rate!r}")
    return (rate.numerator, rate.denominator) if isinstance(rate, Fraction) else (float(rate), 1)


def input_called(graph: _core.Graph, name: str) -> Input:
    """For a name such as "aim.yaw", with that part alone."""
    whole, kind, parts, options = graph.input(name)
    return Input(whole, kind, tuple(parts), tuple(options))


def numbers_of(given: object, key: Key) -> Numbers:
    """NumPy by itself would read text as numbers and None as NaN, and drop masks and imaginary parts."""
    if isinstance(given, numpy.ma.MaskedArray) and numpy.any(given.mask):
        raise Error("some values are masked", "fill them, or give Keys for the others", key=key)
    try:
        array = numpy.asarray(given)
    except ValueError:
        raise Error("its rows have different lengths", "give each the same number of values", key=key) from None
    if array.dtype.kind not in "biuf":
        for item in array.flat:
            if not isinstance(item, (Real, numpy.bool_)) or isinstance(item, numpy.timedelta64):
                raise Error(f"expected a number, but found {item!r:.60}", "give numbers or bools", key=key)
    return numpy.array(array, numpy.float64, order="C")


def option_of(item: object, target: Input, key: Key) -> float:
    if item is None or item == "":
        return NO_REQUEST
    if item not in target.options:
        raise unknown_name("option", item, target.options, key)
    return target.options.index(item)


def values_of(given: object, target: Input, key: Key) -> Numbers:
    if target.type != "request":
        return numbers_of(given, key)
    items = numpy.asarray(given, object)
    asked = [option_of(item, target, key) if target.options else NO_REQUEST if item is None else item
             for item in items.flat]
    return numbers_of(numpy.array(asked, object), key).reshape(items.shape)


def shape_of(target: Input) -> tuple[int, ...]:
    """That of one value."""
    return (len(target.parts),) if len(target.parts) > 1 else ()


def wrong_shape(values: Numbers, target: Input, key: Key, rows: str | None) -> Error:
    one = f"[{', '.join(target.parts)}]" if shape_of(target) else "one value"
    return Error(f"this {target.type} cannot take an array of shape {values.shape}",
                 f"give {one}" + (f", or that for each {rows}" if rows else ""), key=key)


def each_input(graph: _core.Graph, inputs: Mapping[str, object]) -> Iterator[tuple[str, Input, object]]:
    if not isinstance(inputs, Mapping):
        raise TypeError(f"inputs is a dict from names to values, and not a {type(inputs).__name__}")
    name_of_part: dict[tuple[str, str], str] = {}
    for name, given in inputs.items():
        target = input_called(graph, name)
        for part in target.parts or ("",):
            if (earlier := name_of_part.setdefault((target.name, part), name)) != name:
                raise Error(f'"{earlier}" gives this already', "remove one of them", key=("inputs", name))
        yield name, target, given


def add_keys(options: _core.RunOptions, name: str, target: Input, keys: Keys) -> None:
    key = ("inputs", name)
    times = numpy.atleast_1d(numbers_of(keys.times, key))
    if times.ndim != 1:
        raise Error(f"its times have shape {times.shape}", "write Keys(times, values), with two lists", key=key)
    if keys.values is None and target.type != "trigger":
        raise Error(f"the keys of a {target.type} need values", "write Keys(times, values)", key=key)
    values = values_of(True if keys.values is None else keys.values, target, key)
    if values.shape == shape_of(target):
        values = numpy.repeat(values[None], len(times), axis=0)
    if values.shape != (len(times), *shape_of(target)):
        raise wrong_shape(values, target, key, f"of its {len(times)} times")
    options.keys(name, times, values, keys.interpolation)


def add_input(options: _core.RunOptions, name: str, target: Input, given: object) -> None:
    if isinstance(given, Keys):
        return add_keys(options, name, target, given)
    key = ("inputs", name)
    values = values_of(given, target, key)
    if values.shape == shape_of(target):
        if target.type == "trigger" and values.any():
            raise Error("a trigger needs its times", "give Keys([1, 2.5]), or a bool for each frame", key=key)
        options.keys(name, numpy.zeros(1), values, "step")
    elif values.shape[1:] == shape_of(target):
        options.per_frame(name, values)
    else:
        raise wrong_shape(values, target, key, "frame, or Keys(times, values)")


def settings_of(name: str, target: Input, given: object) -> list[tuple[str, Any]]:
    """What a Player must be told, for one value."""
    key = ("inputs", name)
    values = values_of(given, target, key)
    if values.shape != shape_of(target):
        raise wrong_shape(values, target, key, None)
    numbers = values.reshape(-1).tolist()
    if target.type == "request" and numbers[0] == NO_REQUEST:
        return []
    if target.options:
        return [(name, target.options[int(numbers[0])])]
    if len(numbers) == 2:
        return [(f"{target.name}.{part}", [number]) for part, number in zip(target.parts, numbers)]
    return [(name, numbers)]
