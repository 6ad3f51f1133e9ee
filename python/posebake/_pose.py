"""Named views of arrays of transforms."""
from __future__ import annotations

from typing import Any, Literal, Sequence

import numpy
from numpy.typing import NDArray

from ._errors import unknown_name

Space = Literal["local", "model"]
Floats = NDArray[numpy.float32]

TRANSFORM_FLOATS = 10


def is_model(space: Space) -> bool:
    if space not in ("local", "model"):
        raise unknown_name("space", space, ["local", "model"], ("space",))
    return space == "model"


def index_of(noun: str, name: str, names: Sequence[str]) -> int:
    try:
        return names.index(name)
    except ValueError:
        raise unknown_name(noun, name, names) from None


class Transforms:
    """An array whose last axis is a translation, a rotation and a scale. Its properties are views, not copies."""

    def __init__(self, array: Floats) -> None:
        self.array = array

    @property
    def translation(self) -> Floats:
        """x, y and z, in metres."""
        return self.array[..., 0:3]

    @property
    def rotation(self) -> Floats:
        """A quaternion: x, y, z and w."""
        return self.array[..., 3:7]

    @property
    def scale(self) -> Floats:
        return self.array[..., 7:10]

    def matrices(self) -> NDArray[numpy.float64]:
        """A 4 by 4 matrix for each, which multiplies a column: the translation is in `[..., :3, 3]`."""
        x, y, z, w = numpy.moveaxis(self.rotation.astype(numpy.float64), -1, 0)
        turn = numpy.array([[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
                            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
                            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)]])
        matrices = numpy.zeros((*self.array.shape[:-1], 4, 4))
        matrices[..., :3, :3] = numpy.moveaxis(turn, (0, 1), (-2, -1)) * self.scale[..., None, :]
        matrices[..., :3, 3] = self.translation
        matrices[..., 3, 3] = 1
        return matrices

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return numpy.array(self.array, dtype) if copy else numpy.asarray(self.array, dtype)

    def __repr__(self) -> str:
        return f"<posebake.Transforms of shape {self.array.shape[:-1]}>"


class Pose(Transforms):
    """Transforms by joint, or by frame and joint. `pose["hand_r"]` is one joint's."""

    # Else Python would iterate by asking for joint 0.
    __iter__ = None

    def __init__(self, array: Floats, joints: tuple[str, ...], space: Space) -> None:
        super().__init__(array)
        self.joints = joints
        self.space = space

    def __contains__(self, joint: object) -> bool:
        return joint in self.joints

    def __getitem__(self, joint: str) -> Transforms:
        if not isinstance(joint, str):
            raise TypeError("a Pose takes a joint's name; for a frame, index its translation, rotation, scale or array")
        return Transforms(self.array[..., index_of("joint", joint, self.joints), :])

    def __repr__(self) -> str:
        return f"<posebake.Pose of shape {self.array.shape[:-1]}, in {self.space} space>"
